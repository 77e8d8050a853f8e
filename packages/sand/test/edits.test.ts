import { describe, expect, it } from 'vitest';
import { defineEdit, Random, SandCell, type SandEditor, type SandSplash, SandWorld } from '../src/index.js';
import { createBox, mean, placesOf, run, settle, withCode } from './support.js';

const area = { x: -100, y: -100, width: 200, height: 200 };
const picture = (world: SandWorld, width: number, height: number) =>
  Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => (world.getCell(x, y) ? '#' : '.')).join(''),
  );

describe('shapes', () => {
  it('draw a circle and a line without diagonal gaps', () => {
    const world = new SandWorld();
    expect(world.fillCircle({ x: 2, y: 2, radius: 2, material: 'stone' })).toBe(21);
    world.drawLine({ from: { x: 6, y: 0 }, to: { x: 12, y: 3 }, material: 'stone' });
    expect(picture(world, 13, 5)).toEqual([
      '.###..##.....',
      '#####..###...',
      '#####....###.',
      '#####......##',
      '.###.........',
    ]);
    expect(world.drawLine({ from: { x: 50, y: 0 }, to: { x: 50, y: 0 }, material: 'stone' })).toBe(1);
    expect(world.drawLine({ from: { x: 60, y: 9 }, to: { x: 60, y: 0 }, radius: 1, material: 'stone' })).toBe(
      32,
    );
  });

  it('flood a closed shape, and stop at their reach', () => {
    const world = new SandWorld();
    world.fillRect({ x: -5, y: -5, width: 10, height: 10, material: 'stone' });
    world.fillRect({ x: -4, y: -4, width: 8, height: 8, material: 'empty' });
    expect(world.floodFill({ x: 0, y: 0, material: 'wood' })).toBe(64);
    expect(world.floodFill({ x: 500, y: 0, reach: 3, material: 'wood' })).toBe(49);
  });

  it('replace only what they name, recolour, and stay in bounds', () => {
    const { world, bounds } = createBox(10, 10);
    expect(world.fillRect({ ...area, height: 100, material: 'stone' })).toBe(50);
    world.setCell({ x: 0, y: 2, material: 'water' });
    expect(world.fillRect({ ...area, material: 'wood', replace: ['#liquid', 'ice'] })).toBe(1);
    world.fillRect({ ...bounds, color: 2, replace: 'stone' });
    expect(placesOf(world, bounds, 'stone').map(({ x, y }) => SandCell.color(world.getCell(x, y)))).toEqual(
      Array(50).fill(2),
    );
    expect([world.materialAt(5, 0).name, world.materialAt(9000, 0).name]).toEqual(['boundary', 'boundary']);
    expect(world.countMaterials(area)).toMatchObject({ empty: 49, boundary: 0, stone: 50, wood: 1 });
  });

  it('paint a background that is inert, and free when empty', () => {
    const world = new SandWorld();
    world.getCell(0, 0);
    const { memoryBytes } = world.stats;
    world.setCell({ x: 3, y: 3, material: 'sand', layer: 'background' });
    expect(world.stats.memoryBytes).toBe(memoryBytes + 16384);
    run(world, 5);
    const seen: string[] = [];
    world.forEachCell(
      { x: 3, y: 3, radius: 0 },
      (_x, _y, front, back) => void seen.push(front.name, back.name),
    );
    expect(seen).toEqual(['empty', 'sand']);
    world.setCell({ x: 3, y: 3, material: 'empty', layer: 'background' });
    expect(world.stats.memoryBytes).toBe(memoryBytes);
  });

  it('work at the far corners of the world', () => {
    const world = new SandWorld({ reactions: [] });
    const edge = 2 ** 29;
    world.setCell({ x: edge - 1, y: edge - 30, material: 'sand' });
    world.setCell({ x: -edge, y: -edge + 30, material: 'steam' });
    settle(world);
    const copy = new SandWorld();
    copy.restoreCheckpoint(world.captureCheckpoint());
    expect(copy.countMaterials({ x: edge - 4, y: edge - 1, width: 4, height: 1 }).sand).toBe(1);
    expect(() => world.fillRect({ x: 0, y: 0, width: 1e6, height: 1, material: 'sand' })).toThrow(
      withCode('limit-exceeded'),
    );
  });

  it('read as solid only what is at rest', () => {
    const world = new SandWorld();
    for (const [x, material] of ['stone', 'sand', 'water'].entries())
      world.setCell({ x: 2 * x, y: 0, material });
    expect([...world.readSolids({ x: 0, y: 0, width: 5, height: 1 })]).toEqual([1, 0, 1, 0, 0]);
    world.tick();
    expect([...world.readSolids({ x: 0, y: 1, width: 5, height: 1 })]).toEqual([0, 0, 0, 0, 0]);
    expect(() => world.readRegion({ ...area, out: new Uint32Array(5) })).toThrow('at least 40000');
  });
});

describe('particles', () => {
  it('fly in an arc and rejoin the grid', () => {
    const { world, bounds } = createBox(400, 200);
    world.addParticle({ x: 0.5, y: 99.5, material: 'stone', velocity: { x: 100, y: -200 } });
    run(world, 22);
    expect(99.5 - world.readParticles().y[0]).toBeCloseTo(33, -1);
    settle(world);
    expect(placesOf(world, bounds, 'stone')).toEqual([{ x: expect.closeTo(60, -1), y: 99 }]);
  });

  it('never pass through a thin wall, however fast', () => {
    const { world } = createBox(100, 100);
    world.drawLine({ from: { x: 10, y: -50 }, to: { x: 30, y: 49 }, material: 'glass' });
    world.fillRect({ x: -20, y: 0, width: 20, height: 20, material: 'sand' });
    world.throwCells({ x: -20, y: 0, width: 20, height: 20, velocity: { x: 3000, y: 0 }, scatter: 900 });
    settle(world);
    world.floodFill({ x: 49, y: -50, material: 'wood' });
    const sand = placesOf(world, world.bounds!, 'sand');
    expect(sand).toHaveLength(400);
    expect(sand.filter(({ x, y }) => x > 10 + (y + 50) / 5)).toEqual([]);
  });

  it('wait in a full box, and land once there is room', () => {
    const { world, bounds } = createBox(10, 40);
    world.fillRect({ ...bounds, material: 'water' });
    world.addParticle({ x: 0, y: 15, material: 'sand' });
    run(world, 50);
    expect(world.stats.particles).toBe(1);
    world.setCell({ x: 3, y: 19, material: 'empty' });
    settle(world);
    expect(world.countMaterials(bounds)).toMatchObject({ sand: 1, water: 399 });
  });

  it('are thrown by a mask, and by an explosion that spares what is hard', () => {
    const { world, bounds } = createBox(200, 200);
    world.fillRect({ x: -100, y: 60, width: 200, height: 40, material: 'sand' });
    expect(
      world.throwCells({ x: 0, y: 60, width: 3, height: 1, velocity: { x: 0, y: -50 }, mask: [1, 0, 1] }),
    ).toBe(2);
    for (const [x, material] of ['brick', 'stone', 'wood'].entries()) world.setCell({ x, y: 55, material });
    world.explode({ x: 0, y: 60, radius: 12, power: 2 });
    expect(world.stats.particles).toBeGreaterThan(200);
    expect(mean([...world.readParticles().velocityY])).toBeLessThan(-30);
    settle(world);
    expect(world.countMaterials(bounds)).toMatchObject({
      sand: 8000,
      brick: 1,
      stone: 0,
      gravel: 1,
      wood: 0,
    });
  });

  it('splash, as do cells and bodies', () => {
    const { world } = createBox(100, 200);
    world.fillRect({ x: -50, y: 60, width: 100, height: 40, material: 'water' });
    const splashes: SandSplash[] = [];
    world.onSplash((splash) => splashes.push(splash));
    world.addParticle({ x: -30, y: 0, material: 'sand' });
    world.setCell({ x: -10, y: 0, material: 'sand' });
    world.setCell({ x: 10, y: 0, material: 'oil' });
    world.createBody({ x: 28, y: 0, width: 4, height: 4 });
    run(world, 60);
    expect(splashes.map(({ x, width }) => [x, width]).sort((a, b) => a[0] - b[0])).toEqual([
      [-30, 1],
      [-10, 1],
      [10, 1],
      [30, 4],
    ]);
    expect(splashes.every(({ y, speed }) => y >= 58 && y < 65 && speed > 100)).toBe(true);
  });
});

describe('registered edits', () => {
  let kept: SandEditor;
  const sprinkle = defineEdit({
    key: 'sprinkle',
    apply({ fails }: { fails?: boolean }, editor) {
      kept = editor;
      editor.setCell({ x: Random.int(editor.random, -100, 100), y: 0, material: 'stone' });
      editor.fillRect({ x: 0, y: 20, width: 90, height: 5, material: 'wood', layer: 'background' });
      editor.addParticle({ x: 0, y: -50, material: 'sand' });
      if (fails) throw new Error('no');
    },
  });

  it("use the grid's random numbers, which rewind", () => {
    const world = new SandWorld({ edits: [sprinkle] });
    const start = world.captureCheckpoint();
    const play = () => {
      for (let i = 0; i < 5; i++) world.edit(sprinkle, {});
      return placesOf(world, area, 'stone');
    };
    const places = play();
    expect(places).toHaveLength(5);
    world.restoreCheckpoint(start);
    expect(play()).toEqual(places);
    expect(() => kept.setCell({ x: 0, y: 0, material: 'sand' })).toThrow(withCode('stale-handle'));
  });

  it('leave nothing behind when they throw', () => {
    const reentrant = defineEdit({ key: 'reentrant', apply: () => world.setWind(1) });
    const world = new SandWorld({ edits: [sprinkle, reentrant] });
    const hash = world.computeStateHash();
    expect(() => world.edit(sprinkle, { fails: true })).toThrow('no');
    expect(() => world.schedule({ tick: 5, key: 'sprinkle', args: { fails: true } })).toThrow('no');
    expect(() => world.edit(reentrant)).toThrow(withCode('busy'));
    expect(() => new SandWorld().edit(sprinkle, {})).toThrow(withCode('unknown-edit'));
    expect(world.computeStateHash()).toBe(hash);
    expect([
      world.countMaterials(area).empty,
      world.countMaterials({ ...area, layer: 'background' }).empty,
    ]).toEqual([40000, 40000]);
  });

  it('run at their tick, in the order of scheduling', () => {
    const world = new SandWorld();
    for (const [tick, material] of [
      [3, 'ice'],
      [2, 'stone'],
      [3, 'wood'],
    ] as const) {
      world.schedule({ tick, key: 'setCell', args: { x: 0, y: 0, material } });
    }
    const seen = Array.from({ length: 4 }, () => {
      world.tick();
      return world.materialAt(0, 0).name;
    });
    expect(seen).toEqual(['empty', 'empty', 'stone', 'wood']);
    expect(() => world.schedule({ tick: 3, key: 'setCell' })).toThrow('at least 4');
  });
});

describe('blueprints', () => {
  const hut = { x: -6, y: -6, width: 12, height: 12 };
  function createHut() {
    const world = new SandWorld();
    world.fillRect({ ...hut, material: 'brick' });
    world.fillRect({ ...hut, material: 'wood', layer: 'background' });
    world.fillRect({ x: -4, y: -4, width: 4, height: 8, material: 'empty' });
    return world;
  }

  it('paste both layers with their shades, through JSON and into other materials', () => {
    const world = createHut();
    const blueprint = world.copy(hut);
    world.paste({ x: 100, y: 0, blueprint });
    expect(world.copy({ ...hut, x: 100, y: 0 })).toEqual(blueprint);
    const json = JSON.parse(
      JSON.stringify(blueprint, (_, value) => (value instanceof Uint32Array ? [...value] : value)),
    );
    const other = new SandWorld({
      materials: ['wood', 'brick'].map((name) => ({ name, kind: 'solid', palette: ['#111111'] })),
    });
    other.fillRect({ ...hut, material: 'wood' });
    other.paste({ x: -6, y: -6, blueprint: json, flipX: true });
    expect(placesOf(other, hut, 'wood')[0]).toEqual({ x: 0, y: -4 });
    other.paste({ x: -6, y: -6, blueprint: json, clears: true });
    expect(other.countMaterials(hut)).toMatchObject({ brick: 112, empty: 32 });
    expect(() => other.paste({ x: 0, y: 0, blueprint: { ...json, width: 5 } })).toThrow('60 cells');
  });

  it('repair a protected region at its rate, from the ground up', () => {
    const world = createHut();
    const blueprint = world.copy(hut);
    const region = world.protect({ ...hut, rate: 30 });
    run(world, 2);
    expect(region.isIntact).toBe(true);
    world.fillRect({ ...hut, material: 'empty' });
    expect(region.isIntact).toBe(false);
    run(world, 24);
    expect(placesOf(world, hut, 'brick').map(({ y }) => y)).toEqual(Array(12).fill(5));
    region.setRate(600);
    run(world, 5);
    expect(world.countMaterials(hut).brick).toBe(62);
    run(world, 8);
    expect(world.copy(hut)).toEqual(blueprint);
    expect(region.isIntact).toBe(true);
    region.destroy();
    world.fillRect({ ...hut, material: 'empty' });
    run(world, 5);
    expect(world.countMaterials(hut).brick).toBe(0);
    expect(() => region.setRate(1)).toThrow(withCode('stale-handle'));
  });

  it.each([true, false])('build a blueprint, and clear its hollows only if asked to (%s)', (clears) => {
    const world = new SandWorld();
    world.fillRect({ ...hut, material: 'stone' });
    world.protect({ x: -6, y: -6, blueprint: createHut().copy(hut), rate: 6000, clears });
    run(world, 3);
    expect(world.countMaterials(hut)).toMatchObject({ brick: 112, stone: clears ? 0 : 32 });
  });
});
