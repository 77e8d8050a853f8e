import type { Checkpoint } from '@orrery/runtime';
import { describe, expect, it } from 'vitest';
import {
  createNoise,
  definePass,
  defineStructure,
  Random,
  type SandCanvas,
  SandWorld,
  type SandWorldOptions,
} from '../src/index.js';
import { placesOf, run, settle, withCode } from './support.js';

const ground = definePass({
  key: 'ground',
  version: 1,
  generate: (canvas) => canvas.fillRect({ x: canvas.x, y: 0, width: 64, height: 1e6, material: 'stone' }),
});
const caverns = defineStructure({
  key: 'caverns',
  version: 1,
  spacing: 100,
  reach: 45,
  place: (site) => (site.y > 50 ? site : undefined),
  build(canvas, { x, y, random }) {
    const radius = Random.int(random, 20, 45);
    canvas.fillCircle({ x, y, radius, material: 'empty' });
    canvas.fillCircle({ x, y, radius, material: 'brick', layer: 'background' });
    canvas.fillCircle({ x, y, radius: 6, material: Random.chance(random, 0.5) ? 'sand' : 'water' });
  },
});
const createLand = (options: SandWorldOptions = {}) =>
  new SandWorld({ passes: [ground, caverns], ...options });
const view = { x: -128, y: 0, width: 256, height: 256 };
const bytesOf = (world: SandWorld) =>
  Buffer.concat(
    (['foreground', 'background'] as const).map((layer) =>
      Buffer.from(world.readRegion({ ...view, layer }).buffer),
    ),
  );
const isSameView = (a: SandWorld, b: SandWorld) => bytesOf(a).equals(bytesOf(b));

describe('generation', () => {
  it('depends on the seed, and not on the order of visits', () => {
    const [a, b] = [createLand(), createLand()];
    const chunks = Array.from({ length: 16 }, (_, i) => [64 * (i % 4) - 128, 64 * (i >> 2)]);
    for (const [x, y] of Random.shuffle(Random.create(1), chunks)) b.getCell(x, y);
    expect(isSameView(a, b)).toBe(true);
    expect(isSameView(a, createLand({ seed: 2 ** 32 }))).toBe(false);
    expect(a.computeStateHash()).toBe(createLand().computeStateHash());
  });

  it('draws a structure whole across chunks', () => {
    const disc = defineStructure({
      key: 'disc',
      version: 1,
      spacing: 1000,
      reach: 90,
      place: ({ x, y }) => (x >= 0 && x < 1000 && y >= 0 && y < 1000 ? { x: 3, y: 5 } : undefined),
      build: (canvas, { x, y }) => canvas.fillCircle({ x, y, radius: 90, material: 'stone' }),
    });
    const area = new SandWorld().fillCircle({ x: 3, y: 5, radius: 90, material: 'stone' });
    expect(
      new SandWorld({ passes: [disc] }).countMaterials({ x: -200, y: -200, width: 400, height: 400 }).stone,
    ).toBe(area);
  });

  it('makes smooth noise that spans its range', () => {
    const noise = createNoise({ seed: 3, scale: 50, octaves: 2 });
    const values = Array.from({ length: 5000 }, (_, x) => noise(x - 2500, 7));
    expect(Math.max(...values.slice(1).map((value, i) => Math.abs(value - values[i])))).toBeLessThan(0.09);
    expect([Math.min(...values), Math.max(...values)]).toEqual([
      expect.closeTo(-0.75, 0),
      expect.closeTo(0.75, 0),
    ]);
  });

  it('lets loose cells settle once they are requested', () => {
    const world = createLand();
    const hanging = () =>
      placesOf(world, view, 'sand').filter(({ x, y }) => world.getCell(x, y + 1) === 0).length;
    run(world, 5);
    expect(hanging()).toBeGreaterThan(0);
    world.requestChunks({ key: 'me', ...view });
    settle(world);
    expect(hanging()).toBe(0);
  });

  it('refuses a fraction of a cell, and a misspelt option', () => {
    const generating = (generate: (canvas: SandCanvas) => void) => () =>
      new SandWorld({ passes: [{ key: 'slip', version: 1, generate }] }).getCell(0, -1);
    expect(generating((canvas) => canvas.set(0, -0.5, 'stone'))).toThrow(/canvas\.set: y .*-0\.5/);
    expect(generating((canvas) => canvas.get(0.5, -1))).toThrow(/canvas\.get: x .*0\.5/);
    const brush = { material: 'stone', replaces: 'sand' };
    const point = { x: 0, y: 0 };
    expect(generating((canvas) => canvas.fillRect({ ...view, ...brush }))).toThrow('replaces');
    expect(generating((canvas) => canvas.fillCircle({ ...point, radius: 1, ...brush }))).toThrow('replaces');
    expect(generating((canvas) => canvas.drawLine({ from: point, to: point, ...brush }))).toThrow('replaces');
  });

  it('keeps a pass from using the world, and undoes an edit whose chunk cannot be made', () => {
    const nosy = definePass({
      key: 'nosy',
      version: 1,
      generate: ({ x }) => void (x > 0 && world.getCell(0, 0)),
    });
    const world = new SandWorld({ passes: [nosy] });
    expect(() => world.fillRect({ x: 0, y: 0, width: 100, height: 1, material: 'sand' })).toThrow(
      withCode('busy'),
    );
    expect([world.getCell(0, 0), world.stats.changedChunks]).toEqual([0, 0]);
  });
});

describe('the budget', () => {
  function createColumns(maxChunksPerTick: number) {
    const world = new SandWorld({ maxChunksPerTick });
    for (let i = 0; i < 6; i++) world.setCell({ x: 128 * i + 30, y: 5, material: 'snow' });
    const depths = () =>
      Array.from(
        { length: 6 },
        (_, i) => placesOf(world, { x: 128 * i, y: 0, width: 64, height: 64 }, 'snow')[0].y - 5,
      );
    return { world, depths };
  }

  it('is shared by waiting time', () => {
    const { world, depths } = createColumns(2);
    run(world, 30);
    expect([world.stats.steppedChunks, depths()]).toEqual([2, Array(6).fill(10)]);
  });

  it('goes to requested chunks first', () => {
    const { world, depths } = createColumns(2);
    world.requestChunks({ key: 'player', x: 512, y: 0, width: 64, height: 64 });
    run(world, 30);
    expect(depths()).toEqual([6, 6, 6, 6, 30, 6]);
    world.releaseChunks('player');
    run(world, 6);
    expect(depths()).toEqual([8, 8, 8, 8, 32, 8]);
    world.setMaxChunksPerTick(0);
    run(world, 6);
    expect(depths()).toEqual([8, 8, 8, 8, 32, 8]);
  });
});

describe('unloading', () => {
  function play(world: SandWorld, afterTick = () => {}) {
    const random = Random.create(4);
    const hashes: bigint[] = [];
    world.createBody({ x: -100, y: -20, width: 4, height: 8, walkSpeed: 90 });
    for (let tick = 0; tick < 120; tick++) {
      const place = { x: Random.int(random, -300, 300), y: Random.int(random, -20, 200) };
      if (tick % 10 === 0) world.explode({ ...place, radius: 9 });
      if (tick % 10 === 5) world.fillCircle({ ...place, radius: 4, material: 'wood', layer: 'background' });
      world.tick();
      afterTick();
      if (tick % 7 === 0) hashes.push(world.computeStateHash());
    }
    return hashes;
  }

  it.each([null, 3])('never changes a hash (budget %s)', (maxChunksPerTick) => {
    const [kept, idle, forced] = [false as const, { afterTicks: 1 }, {}].map((unloading) =>
      createLand({ unloading, maxChunksPerTick }),
    );
    const hashes = play(kept);
    expect(play(idle)).toEqual(hashes);
    expect(play(forced, () => forced.tickCount % 15 === 0 && forced.unloadChunks())).toEqual(hashes);
    expect(idle.stats.storedChunks).toBeGreaterThan(0);
    expect(idle.stats.loadedChunks).toBeLessThan(kept.stats.loadedChunks);
    expect(isSameView(idle, kept)).toBe(true);
  });

  it('pins stored chunks in checkpoints: unload, edit, unload again and restore', () => {
    const store = new Map<string, Uint8Array>();
    const world = createLand({ unloading: { store } });
    const states = ['wood', 'ice', 'glass'].map((material) => {
      world.fillRect({ x: 10, y: 10, width: 20, height: 20, material });
      world.unloadChunks();
      expect([...store.keys()]).toEqual(['chunk 0,0']);
      return { material, checkpoint: world.captureCheckpoint() };
    });
    expect(store.get('chunk 0,0')!.length).toBeLessThan(16384 / 3);
    for (const { material, checkpoint } of [...states, ...states.toReversed()]) {
      world.restoreCheckpoint(checkpoint);
      world.unloadChunks();
      expect(world.materialAt(15, 15).name).toBe(material);
    }
    world.unloadChunks();
    const last = world.captureCheckpoint();
    world.dispose();
    expect(store.size).toBe(0);
    const fresh = createLand();
    fresh.restoreCheckpoint(structuredClone(last));
    expect(fresh.materialAt(15, 15).name).toBe('wood');
  });

  it('survives a store that fails', () => {
    const store = new Map<string, Uint8Array>();
    const world = new SandWorld({ unloading: { store, afterTicks: 1 } });
    world.setCell({ x: 9, y: 9, material: 'wood' });
    store.set = () => {
      throw new Error('disk full');
    };
    expect(() => run(world, 9)).toThrow('disk full');
    store.set = Map.prototype.set;
    run(world, 9);
    const bytes = store.get('chunk 0,0')!;
    store.set('chunk 0,0', bytes.slice(1));
    expect(() => world.getCell(9, 9)).toThrow(withCode('damaged-store'));
    store.set('chunk 0,0', bytes);
    expect(world.materialAt(9, 9).name).toBe('wood');
  });

  it('keeps memory flat while a body travels 100,000 cells, and sand falls for ever', () => {
    const floor = definePass({
      key: 'floor',
      version: 1,
      generate: (canvas) => canvas.fillRect({ x: canvas.x, y: 0, width: 64, height: 1, material: 'stone' }),
    });
    const world = new SandWorld({ passes: [floor], unloading: { afterTicks: 30 } });
    const body = world.createBody({ x: 0, y: -8, width: 4, height: 8, walkSpeed: 3000, acceleration: 1e5 });
    world.setCell({ x: 0, y: 70, material: 'sand' });
    const peaks = [0, 0];
    while (body.x < 100_000) {
      world.requestChunks({ key: 'body', x: Math.floor(body.x), y: -8, width: 4, height: 8 });
      world.tick();
      const half = Number(body.x > 10_000);
      peaks[half] = Math.max(peaks[half], world.stats.memoryBytes);
    }
    expect(peaks[1]).toBeLessThan(1.1 * peaks[0]);
    expect(world.stats.changedChunks).toBeLessThanOrEqual(2);
    expect(world.stats.storedChunks).toBe(0);
  });
});

describe('checkpoints', () => {
  it('share the chunks that have not changed, and raise revisions only', () => {
    const world = createLand();
    world.fillRect({ x: 0, y: -9, width: 128, height: 1, material: 'wood' });
    settle(world);
    const first = world.captureCheckpoint();
    const revisions = () => [0, 1, 5].map((x) => world.getChunkRevision(x, -1));
    const before = revisions();
    for (const x of [9, 330]) world.setCell({ x, y: -30, material: 'wood' });
    const blockOf = ({ blocks }: Checkpoint, key: string) => blocks.find((block) => block.key === key)!;
    expect(blockOf(world.captureCheckpoint(), 'chunk 1,-1')).toBe(blockOf(first, 'chunk 1,-1'));
    const edited = revisions();
    world.restoreCheckpoint(first);
    expect(edited.map((revision, i) => Math.sign(revision - before[i]))).toEqual([1, 0, 1]);
    expect(revisions().map((revision, i) => Math.sign(revision - edited[i]))).toEqual([1, 0, 1]);
    expect(world.getCell(330, -30)).toBe(0);
  });

  it('bring their own configuration, but need the same passes', () => {
    const materials = [{ name: 'goo', kind: 'liquid', palette: ['#00ff00'] }] as const;
    const source = new SandWorld({ materials, seed: 9, bounds: { x: 0, y: 0, width: 30, height: 30 } });
    source.fillCircle({ x: 9, y: 9, radius: 5, material: 'goo' });
    const target = new SandWorld();
    target.fillCircle({ x: 0, y: 0, radius: 80, material: 'lava' });
    target.restoreCheckpoint(source.captureCheckpoint());
    for (const world of [source, target]) run(world, 30);
    expect(target.computeStateHash()).toBe(source.computeStateHash());
    expect(target.materialAt(-20, 0).name).toBe('boundary');
    expect(() => target.restoreCheckpoint(createLand().captureCheckpoint())).toThrow('"caverns" version 1');
  });

  it('are refused whole when any field is damaged', () => {
    const world = new SandWorld({ bounds: { x: 0, y: 0, width: 50, height: 50 } });
    world.fillRect({ x: 0, y: 0, width: 9, height: 9, material: 'sand' });
    world.setCell({ x: 0, y: 0, material: 'wood', layer: 'background' });
    world.addParticle({ x: 20, y: 20, material: 'sand' });
    world.createBody({ x: 30, y: 30, width: 2, height: 2 });
    world.protect({ x: 0, y: 0, width: 2, height: 2 });
    const good = world.captureCheckpoint();
    run(world, 3);
    const hash = world.computeStateHash();
    // biome-ignore lint/suspicious/noExplicitAny: the damage defies the types.
    const damages: ((blocks: any, header: any) => unknown)[] = [
      (blocks) => blocks['chunk 0,0'].fields.cells.fill(200, 0, 1),
      (blocks) => blocks['chunk 0,0'].fields.cells.fill(0, 60, 61),
      (blocks) => blocks['chunk 0,0'].fields.background.fill(1 << 20),
      (blocks) => Object.assign(blocks['chunk 0,0'], { key: 'chunk 7,0' }),
      (blocks) => blocks.awake.fields.x.fill(9),
      (blocks) => blocks.particles.fields.x.fill(-5),
      (blocks) => blocks.bodies.fields.width.fill(1e9),
      (blocks) => blocks.bodies.fields.id.fill(7),
      (blocks) => blocks.bodies.fields.x.fill(0.3),
      (blocks) => blocks.bodies.fields.wallSide.fill(7),
      (blocks) => delete blocks.config.header.seed,
      (blocks) => delete blocks.config.header.materials,
      (blocks) => Object.assign(blocks.config.header.materials[0], { kind: 'plasma' }),
      (_, header) => Object.assign(header.regions[0], { cursor: 99 }),
      (_, header) => Object.assign(header, { regions: [] }),
      (_, header) => Object.assign(header, { wind: 7 }),
    ];
    for (const damage of damages) {
      const bad = structuredClone(good);
      damage(Object.fromEntries(bad.blocks.map((block) => [block.key, block])), bad.header);
      expect(() => world.restoreCheckpoint(bad), String(damage)).toThrow(withCode('invalid-checkpoint'));
      expect(world.computeStateHash()).toBe(hash);
    }
  });
});
