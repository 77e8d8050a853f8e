import { describe, expect, it } from 'vitest';
import { SandCell, SandWorld, type SandWorldOptions, standardMaterials } from '../src/index.js';
import { createBox, mean, placesOf, run, settle, withCode } from './support.js';

const solid = (name: string, tags: string[] = []) =>
  ({ name, kind: 'solid', palette: ['#808080'], tags }) as const;
const rock = solid('rock');
const abc = [solid('a', ['early']), solid('b', ['early']), solid('c')];
const area = { x: -40, y: -40, width: 80, height: 80 };

describe('materials', () => {
  it.each<[unknown, string]>([
    [{ materials: [rock, rock] }, '"rock" is listed twice'],
    [{ materials: [solid('empty')] }, 'is built in'],
    [{ materials: [solid('#rock')] }, 'Leave out the #'],
    [{ materials: [{ ...rock, kind: 'plasma' }] }, 'rock.kind must be one of'],
    [{ materials: [{ ...rock, palette: ['red'] }] }, 'rock.palette[0] must be #rrggbb'],
    [{ materials: [{ ...rock, palette: [] }] }, 'at least one colour'],
    [{ materials: [{ ...rock, desnity: 3 }] }, 'no option "desnity"'],
    [{ materials: [{ ...rock, kind: 'liquid', density: 1 }] }, 'rock.density'],
    [{ materials: [{ ...rock, texture: ['01'] }] }, 'rock.texture'],
    [{ materials: [{ ...rock, debris: 'dust' }] }, 'no material "dust"'],
    [{ materials: Array.from({ length: 254 }, (_, i) => solid(`m${i}`)) }, 'at most 253'],
    [{ reactions: [{ material: '#cold' }] }, 'no material has the tag "#cold"'],
    [{ reactions: [{ material: 'sand', becomes: '#hot' }] }, 'no material "#hot"'],
    [{ reactions: [{ material: 'sand', chance: 2 }] }, 'reactions[0].chance'],
    [{ reactions: [{ material: 'sand', partnerBecomes: 'soil' }] }, 'needs a partner'],
    [{ reactions: [{ material: 'empty', touching: 'sand' }] }, 'Swap it'],
    [{ reactions: [{ material: 'sand', touching: 'boundary' }] }, 'never changes'],
    [{ unloading: { store: {} } }, 'store.set'],
  ])('are refused with the cause (%#)', (options, cause) => {
    expect(() => new SandWorld(options as SandWorldOptions)).toThrow(cause);
  });

  it('move and react with all 253 in use', () => {
    const materials = Array.from({ length: 253 }, (_, i) => ({
      ...solid(`m${i}`),
      kind: 'liquid' as const,
      density: 100 + i,
    }));
    const reactions = [{ material: 'm252', touching: 'm130', partnerBecomes: 'm200' }];
    const { world } = createBox(1, 8, { materials, reactions });
    for (const [y, material] of ['m252', 'm130', 'm0'].entries()) world.setCell({ x: 0, y: y - 4, material });
    settle(world);
    expect([1, 2, 3].map((y) => world.materialAt(0, y).name)).toEqual(['m0', 'm200', 'm252']);
  });

  it('shade a cell when it is made, for life', () => {
    const { world, bounds } = createBox(40, 100);
    world.fillRect({ ...bounds, height: 20, material: 'sand' });
    const shades = () =>
      [...world.readRegion(bounds)]
        .filter(Boolean)
        .map((cell) => `${SandCell.color(cell)}/${SandCell.darken(cell)}`)
        .sort();
    const before = shades();
    expect(new Set(before).size).toBe(4 * 7);
    settle(world);
    expect(shades()).toEqual(before);
  });

  it('tile a texture across the origin', () => {
    const world = new SandWorld({
      materials: [{ ...rock, palette: ['#000000', '#ffffff'], texture: ['100'] }],
    });
    const rect = { x: -3, y: -1, width: 6, height: 1 };
    world.fillRect({ ...rect, material: 'rock' });
    expect([...world.readRegion(rect)].map(SandCell.color)).toEqual([1, 0, 0, 1, 0, 0]);
  });
});

describe('reactions', () => {
  it('happen with their chance', () => {
    const world = new SandWorld({
      materials: abc,
      reactions: [{ material: 'a', becomes: 'b', chance: 0.25 }],
    });
    world.fillRect({ ...area, material: 'a' });
    world.tick();
    expect(world.countMaterials(area).b / 6400).toBeCloseTo(0.25, 1);
    settle(world);
    expect(world.countMaterials(area).b).toBe(6400);
  });

  it('match tags on all four sides across seams, and try earlier ones first', () => {
    const reactions = [
      { material: 'c', touching: 'b', partnerBecomes: 'empty' },
      { material: 'c', touching: '#early', partnerBecomes: 'c' },
    ];
    const world = new SandWorld({ materials: abc, reactions });
    world.fillRect({ ...area, material: 'a' });
    world.setCell({ x: 0, y: 1, material: 'b' });
    world.setCell({ x: 0, y: 0, material: 'c' });
    run(world, 5);
    const spread = placesOf(world, area, 'c');
    expect(Math.max(...spread.map(({ x, y }) => Math.abs(x) + Math.abs(y)))).toBeLessThanOrEqual(5);
    settle(world);
    expect(world.countMaterials(area)).toMatchObject({ a: 0, b: 0, c: 6399, empty: 1 });
  });

  it('report events in reading order, and a listener may edit', () => {
    const world = new SandWorld({
      materials: abc,
      reactions: [{ material: 'a', touching: 'b', partnerBecomes: 'empty', event: 'ate' }],
    });
    const places = [
      [70, -70],
      [-1, 0],
      [63, 0],
      [-90, 5],
    ];
    for (const [x, y] of places.toReversed()) {
      world.setCell({ x, y, material: 'a' });
      world.setCell({ x: x + 1, y, material: 'b' });
    }
    const events: unknown[] = [];
    world.onReaction((event) => {
      events.push(event);
      world.setCell({ x: event.partnerX, y: event.partnerY, material: 'c' });
    });
    run(world, 3);
    expect(events).toEqual(places.map(([x, y]) => ({ name: 'ate', x, y, partnerX: x + 1, partnerY: y })));
    expect(world.materialAt(64, 0).name).toBe('c');
  });

  it.each([true, false])('keep a chunk awake only if asked to (%s)', (keepsAwake) => {
    const world = new SandWorld({
      materials: abc,
      reactions: [{ material: 'a', becomes: 'b', chance: 1e-7, keepsAwake }],
    });
    world.setCell({ x: 9, y: 9, material: 'a' });
    run(world, 10);
    expect(world.isSettled).toBe(!keepsAwake);
  });
});

describe('the standard set', () => {
  function mix(lower: string, upper: string) {
    const { world, bounds } = createBox(40, 60, { reactions: undefined });
    world.fillRect({ x: -20, y: 20, width: 40, height: 10, material: lower });
    world.fillRect({ x: -10, y: 17, width: 20, height: 3, material: upper });
    settle(world, 20_000);
    return { world, bounds, counts: world.countMaterials(bounds) };
  }

  it('has the twelve playable materials', () => {
    const names = 'sand soil stone water oil wood fire smoke steam lava acid ice'.split(' ');
    expect(standardMaterials.map(({ name }) => name)).toEqual(expect.arrayContaining(names));
  });

  it('burns wood to ash and oil to nothing, and the smoke clears', () => {
    const { counts } = mix('wood', 'ember');
    expect(counts).toMatchObject({ ember: 0, fire: 0, smoke: 0 });
    expect(counts.wood).toBeLessThan(10);
    expect(counts.ash).toBeGreaterThan(30);
    expect(mix('oil', 'fire').counts.empty).toBe(2400);
  });

  it('quenches lava, melts ice and lets acid eat stone but not glass', () => {
    expect(mix('water', 'lava').counts.stone).toBeGreaterThan(30);
    expect(mix('ice', 'lava').counts.ice).toBeLessThan(400);
    const { world, bounds, counts } = mix('stone', 'acid');
    expect(counts.acid).toBe(0);
    expect(counts.stone).toBeLessThan(340);
    expect(mean(placesOf(world, bounds, 'stone').map(({ y }) => y))).toBeGreaterThan(24.5);
    expect(mix('glass', 'acid').counts).toMatchObject({ glass: 400, acid: 60 });
  });

  it('names an unknown material and lists the others', () => {
    expect(() => new SandWorld().setCell({ x: 0, y: 0, material: 'snad' })).toThrow(
      withCode('unknown-material'),
    );
  });
});

it('refuses reactions whose tags would expand to too many pairs', () => {
  const materials = Array.from({ length: 253 }, (_, i) => ({
    name: `rock ${i}`,
    kind: 'solid' as const,
    palette: ['#808080'],
  }));
  const reactions = Array(1024).fill({ material: '#solid', touching: '#solid', event: 'touch' });
  expect(() => new SandWorld({ materials, reactions })).toThrow('65545216 pairs of materials');
});

describe('the default reactions', () => {
  const bedrock = { name: 'bedrock', kind: 'solid', palette: ['#111111'] } as const;

  it.each([
    ['with a material added', [...standardMaterials, bedrock]],
    ['copied and tuned', standardMaterials.map((material) => ({ ...material, hardness: 9 }))],
    [
      'recoloured',
      standardMaterials.map((each) => ({ ...each, palette: each.palette.map(() => '#123456') })),
    ],
    ['in part', standardMaterials.filter(({ name }) => /lava|water|stone|gravel|steam/.test(name))],
  ])('come with the standard materials %s', (_, materials) => {
    const bounds = { x: 0, y: 0, width: 2, height: 1 };
    const world = new SandWorld({ materials, bounds });
    world.setCell({ x: 0, y: 0, material: 'lava' });
    world.setCell({ x: 1, y: 0, material: 'water' });
    for (let tick = 0; tick < 20; tick++) world.tick();
    expect(world.countMaterials(bounds)).toMatchObject({ lava: 0, stone: 1 });
  });

  it("leave alone a game's own materials, and give way to its own list", () => {
    const smoke = { name: 'smoke', kind: 'gas', palette: ['#111111'] } as const;
    expect(new SandWorld({ materials: [smoke] }).reactions).toEqual([]);
    expect(new SandWorld({ reactions: [] }).reactions).toEqual([]);
  });
});
