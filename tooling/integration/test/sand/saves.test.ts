import { readFileSync } from 'node:fs';
import { defineEdit, definePass, SandWorld, type SandWorldOptions, standardMaterials } from '@orrery/sand';
import { decodeSave, encodeSave, restoreSave } from '@orrery/serialization';
import { describe, expect, it } from 'vitest';

const bounds = { x: 0, y: 0, width: 256, height: 256 };

describe('a save', () => {
  it('is compressed, embeds stored chunks, and carries on the same', () => {
    const world = new SandWorld({ bounds });
    for (const [i, material] of ['water', 'sand', 'oil', 'stone'].entries()) {
      world.fillRect({ x: 0, y: 40 + 54 * i, width: 256, height: 54, material });
    }
    for (let tick = 0; tick < 10; tick++) world.tick();
    world.unloadChunks();
    expect(world.stats).toMatchObject({ loadedChunks: 0, storedChunks: 16 });
    const bytes = encodeSave(world.captureCheckpoint());
    expect(bytes.length).toBeLessThan((4 * 256 * 256) / 4);

    const copy = new SandWorld();
    restoreSave(copy, decodeSave(bytes));
    for (let tick = 0; tick < 20; tick++) for (const each of [world, copy]) each.tick();
    expect(copy.computeStateHash()).toBe(world.computeStateHash());
  });

  it("is fitted to a patch's materials by name", () => {
    const world = new SandWorld({ bounds, seed: 7 });
    for (const [i, material] of ['stone', 'wood', 'ice'].entries()) {
      world.fillRect({ x: 10 * i, y: 100, width: 5, height: 5, material });
    }
    world.addParticle({ x: 100, y: 0, material: 'ice' });
    world.tick();
    const save = decodeSave(encodeSave(world.captureCheckpoint()));
    const materials: SandWorldOptions['materials'] = [
      { name: 'timber', kind: 'solid', palette: ['#885522'] },
      { ...standardMaterials.find(({ name }) => name === 'sand')!, name: 'stone' },
    ];
    const patched = new SandWorld({ materials });
    expect(() => restoreSave(patched, save)).toThrow('cells of "wood"');
    restoreSave(patched, save, { rename: { wood: 'timber', ice: null } });
    for (let tick = 0; tick < 100; tick++) patched.tick();
    expect([patched.seed, patched.stats.particles]).toEqual([7, 0]);
    expect(patched.countMaterials(bounds)).toEqual({ empty: 65536 - 50, boundary: 0, timber: 25, stone: 25 });
    expect(patched.materialAt(2, 255).name).toBe('stone');
  });
});

describe('a save from before a patch', () => {
  const saveOf = (world: SandWorld) => decodeSave(encodeSave(world.captureCheckpoint()));
  const materials: SandWorldOptions['materials'] = [{ name: 'timber', kind: 'solid', palette: ['#885522'] }];
  const run = (world: SandWorld, ticks: number) => {
    for (let tick = 0; tick < ticks; tick++) world.tick();
  };

  it('lets a sleeping body fall when its floor is gone', () => {
    const world = new SandWorld({ bounds });
    world.fillRect({ x: 0, y: 100, width: 50, height: 1, material: 'ice' });
    const body = world.createBody({ x: 9, y: 96, width: 4, height: 4 });
    run(world, 5);
    expect(body.isSleeping).toBe(true);
    const patched = new SandWorld({ materials });
    restoreSave(patched, saveOf(world), { rename: { ice: null } });
    run(patched, 100);
    expect(patched.bodies[0].y).toBe(252);
  });

  it('keeps heat and pieces, without the cells of a dropped material', () => {
    const world = new SandWorld({ bounds });
    const blueprint = { width: 3, height: 1, materials: ['empty', 'wood', 'ice'], cells: [1, 1, 2] };
    const id = world.pieces.create({ x: 20, y: 20, blueprint, angle: 1 });
    world.setTemperature({ x: 90, y: 90, radius: 1, temperature: 70 });
    const patched = new SandWorld({ materials });
    restoreSave(patched, saveOf(world), { rename: { wood: 'timber', ice: null } });
    patched.pieces.move([{ id, x: 50, y: 50, angle: 0 }]);
    expect(patched.countMaterials(bounds).timber).toBe(2);
    expect([patched.materialAt(49, 50).name, patched.temperatureAt(90, 90)]).toEqual(['timber', 70]);
  });

  it('repairs a protected region that a new pass no longer makes', () => {
    const wall = { x: 0, y: 0, width: 4, height: 4 };
    const passOf = (version: number, material: string) =>
      definePass({ key: 'wall', version, generate: (canvas) => canvas.fillRect({ ...wall, material }) });
    const world = new SandWorld({ passes: [passOf(1, 'brick')] });
    const region = world.protect(wall);
    run(world, 2);
    expect(region.isIntact).toBe(true);
    const patched = new SandWorld({ passes: [passOf(2, 'empty')] });
    restoreSave(patched, saveOf(world));
    run(patched, 20);
    expect(patched.countMaterials(wall).brick).toBe(16);
  });

  it('has its scheduled edits renamed too, or is refused', () => {
    const editOf = (key: string, material: string) =>
      defineEdit({ key, apply: (x: number, editor) => void editor.setCell({ x, y: 9, material }) });
    const world = new SandWorld({ bounds, edits: [editOf('plant', 'wood'), editOf('freeze', 'ice')] });
    const strip = { x: 0, y: 0, width: 3, height: 1 };
    const blueprint = { width: 2, height: 1, materials: ['empty', 'wood', 'ice'], cells: [1, 2] };
    const edits = {
      fillRect: { ...strip, material: 'wood', color: 1, replace: ['empty', 'ice'] },
      paste: { x: 0, y: 5, blueprint },
      throwCells: { ...strip, velocity: { x: 0, y: 0 }, only: '#frozen' },
      plant: 1,
      freeze: 2,
    };
    for (const [key, args] of Object.entries(edits)) world.schedule({ tick: 1, key, args });
    const patched = new SandWorld({ materials, edits: [editOf('sow', 'timber')] });
    expect(() => restoreSave(patched, saveOf(world))).toThrow('scheduled a fillRect that names "wood"');
    const rename = { wood: 'timber', ice: null, '#frozen': null, plant: 'sow', freeze: null };
    restoreSave(patched, saveOf(world), { rename });
    run(patched, 2);
    expect(patched.countMaterials(bounds).timber).toBe(3 + 1 + 1);
  });
});

describe("the handles of a game's set-up", () => {
  function setUp(x: number, height = 6) {
    const world = new SandWorld();
    const region = world.protect({ x: -8, y: 2, width: 16, height: 2 });
    return { world, region, hero: world.createBody({ x, y: -4, width: 3, height }) };
  }
  const fixture = new URL('../saving/fixtures/format-1/sand.checkpoint.orrery', import.meta.url);

  it.each([
    ['restoreSave', restoreSave],
    ['restoreCheckpoint', (world, { checkpoint }) => world.restoreCheckpoint(checkpoint)],
  ])('work after %s of a save without identities', (_, restore) => {
    const games = [setUp(4), setUp(9), setUp(4, 7)];
    for (const { world } of games) restore(world, decodeSave(readFileSync(fixture)));
    expect(games.map(({ hero }) => hero.isAlive)).toEqual([true, true, false]);
    expect(new Set(games.map(({ world }) => world.computeStateHash())).size).toBe(1);
    const [{ world, hero, region }] = games;
    hero.walk(5);
    expect([world.bodies[0].walkSpeed, region.rate]).toEqual([5, 30]);
  });

  it('work after a load, although the set-up has moved since', () => {
    const [before, after] = [setUp(4), setUp(9)];
    const start = after.world.captureCheckpoint();
    before.world.tick();
    restoreSave(after.world, decodeSave(encodeSave(before.world.captureCheckpoint())));
    expect([after.hero.x, after.hero.identity]).toEqual([4, before.hero.identity]);
    after.world.restoreCheckpoint(start);
    expect(after.hero.x).toBe(9);
  });
});
