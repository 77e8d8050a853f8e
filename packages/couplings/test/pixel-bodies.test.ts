import { checkDeterminism } from '@orrery/runtime';
import { Random, standardMaterials } from '@orrery/sand';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { defineGridTransform } from '../src/index.js';
import { definePixelBodies } from '../src/physics-sand.js';
import { bounds, createQuarry, spriteOf } from './quarry.js';

const flood = (sand, depth = 30, material = 'water') =>
  sand.fillRect({ ...bounds, y: -depth, height: depth, material, replace: 'empty' });
const hull = (material) => spriteOf(material, 40, 14, (x, y) => x < 2 || x > 37 || y > 11);

describe('a solid', () => {
  function createShelf(options = {}) {
    const quarry = createQuarry(options);
    quarry.sand.fillRect({ x: -40, y: -50, width: 6, height: 50, material: 'stone' });
    quarry.sand.fillRect({ x: -34, y: -50, width: 40, height: 4, material: 'wood' });
    quarry.run(0.2);
    const cut = () => quarry.sand.fillRect({ x: -34, y: -50, width: 2, height: 4, material: 'empty' });
    return { ...quarry, cut };
  }

  it.each([30, 60, 120])(
    'stays while it is held, falls freely when cut, and rejoins the grid (%i Hz)',
    (tickRate) => {
      const { sand, physics, run, count, cut } = createShelf({ tickRate });
      expect(sand.pieces.list()).toEqual([]);
      cut();
      run(0.8);
      const [{ box, cellCount }] = sand.pieces.list();
      expect(cellCount).toBe(152);
      expect(Math.abs(box.y + 50 - 0.5 * 98 * 0.8 ** 2)).toBeLessThan(4);
      run(4);
      expect([sand.stats.pieces, physics.colliderCount, sand.isSettled]).toEqual([0, 0, true]);
      expect(count({ ...bounds, y: -4, height: 4 }).wood).toBe(152);
    },
  );

  it('stays a body with rejoinAfter null, and then nothing changes', () => {
    const { stack, sand, run, cut, bodyOf, pixels } = createShelf({ rejoinAfter: null });
    cut();
    run(7);
    const [{ id }] = sand.pieces.list();
    expect([bodyOf(id).isSleeping, pixels.pieceOf(stack, bodyOf(id).id)]).toEqual([true, id]);
    expect(bodyOf(id).mass).toBeCloseTo(152 * 0.01 * 700);
    const [before, state] = [sand.captureCheckpoint().blocks, stack.stateOf(pixels)];
    run(1);
    expect(sand.captureCheckpoint().blocks).toBe(before);
    expect(stack.stateOf(pixels)).toEqual(state);
  });

  it.each([1.4, 1.6, 2.5, 4])('falls when its floor goes, after resting on it for %f s', (seconds) => {
    const { sand, run } = createQuarry();
    const id = sand.pieces.create({ x: 0, y: -3, blueprint: spriteOf('wood', 6, 6) });
    run(seconds);
    sand.fillRect({ ...bounds, y: 0, height: 8, material: 'empty' });
    run(0.8);
    expect(sand.pieces.get(id).y).toBe(5);
  });

  it('hangs if its material does, stands on sand, and stays if it is too large', () => {
    const { sand, run } = createQuarry({ maxCells: 50 });
    sand.fillRect({ x: -60, y: -60, width: 5, height: 5, material: 'stone' });
    sand.fillRect({ x: -40, y: -60, width: 8, height: 8, material: 'brick' });
    flood(sand, 5, 'sand');
    sand.fillRect({ x: 0, y: -10, width: 5, height: 5, material: 'wood' });
    run(0.5);
    expect(sand.stats.pieces).toBe(0);
    sand.fillRect({ ...bounds, material: 'empty', replace: 'sand' });
    run(0.2);
    expect(sand.pieces.list().map(({ cellCount }) => cellCount)).toEqual([25]);
  });

  it('is found later on a small budget', () => {
    const found = (searchRate) => {
      const { sand, run } = createQuarry({ searchRate });
      for (const x of [-60, 4])
        for (const y of [-88, -40]) sand.fillRect({ x, y, width: 20, height: 20, material: 'wood' });
      return [0.1, 1.9].map((seconds) => {
        run(seconds);
        return sand.stats.pieces;
      });
    };
    expect(found(250_000)).toEqual([4, 4]);
    expect(found(2000)).toEqual([1, 4]);
  });
});

describe('a pixel body', () => {
  it('tumbles with the turn of its body, and keeps every cell', () => {
    const { sand, run, count, bodyOf } = createQuarry();
    const blueprint = spriteOf('brick', 31, 5);
    const id = sand.pieces.create({ x: 0, y: -60, blueprint, velocity: { x: 0, y: -30 }, spin: 1.5 });
    for (let step = 0; step < 10; step++) {
      run(0.05);
      expect(sand.countMaterials(bounds).brick).toBe(155);
    }
    // Clockwise, so its right end has gone down.
    const { x, y, angle } = sand.pieces.get(id);
    expect(angle).toBeCloseTo(0.73, 1);
    expect(sand.materialAt(Math.floor(x + 10), Math.floor(y + 9)).name).toBe('brick');
    expect(bodyOf(id).rotation).toBeCloseTo(-0.75, 1);
    run(4);
    expect([count().brick, sand.stats.pieces]).toEqual([155, 1]);
    bodyOf(id).destroy();
    run(0.05);
    expect([count().brick, sand.stats.pieces]).toEqual([0, 0]);
  });

  it('can be dug, and splits into bodies that go on as it did', () => {
    const { sand, run, bodyOf } = createQuarry();
    const id = sand.pieces.create({
      x: 0,
      y: -70,
      blueprint: spriteOf('wood', 30, 6),
      velocity: { x: 20, y: 0 },
    });
    run(0.2);
    const { box } = sand.pieces.get(id);
    sand.fillRect({ x: box.x + 10, y: box.y, width: 2, height: 6, material: 'empty' });
    run(1 / 60);
    const pieces = sand.pieces.list();
    expect(pieces.map(({ cellCount, parentId }) => [cellCount, parentId])).toEqual([
      [108, undefined],
      [60, id],
    ]);
    for (const { id, cellCount } of pieces) {
      expect(bodyOf(id).mass).toBeCloseTo(7 * cellCount);
      expect(bodyOf(id).linearVelocity.x).toBeCloseTo(2, 2);
    }
  });

  it.each([
    ['lava', 2],
    ['acid', 20],
  ])('is consumed by %s', (material, depth) => {
    const { sand, run, count } = createQuarry();
    sand.fillRect({ ...bounds, y: 0, height: 10, material: 'glass' });
    flood(sand, depth, material);
    sand.pieces.create({ x: 0, y: -depth - 5, blueprint: spriteOf('wood', 8, 4) });
    run(16);
    expect(count().wood).toBe(0);
    // An ember that is alone in the air lasts long.
    expect(Math.max(count().ember, sand.stats.pieces)).toBeLessThan(4);
  });

  it.each([
    ['wood', 0.7],
    ['grass', 0.4],
  ])('of %s floats with %f of it under water, and sleeps', (material, share) => {
    const { sand, run, count, bodyOf } = createQuarry();
    const water = flood(sand);
    const id = sand.pieces.create({ x: 0, y: -45, blueprint: spriteOf(material, 36, 10) });
    run(12);
    const level = -sand.countMaterials({ ...bounds, x: 60, width: 1 }).water;
    const { box } = sand.pieces.get(id);
    expect(Math.abs(box.y + box.height - level - 10 * share)).toBeLessThan(1.6);
    expect([count().water, bodyOf(id).isSleeping, sand.isSettled]).toEqual([water, true, true]);
  });

  it('of brick sinks as a block, and floats dry as a boat, until the water is gone', () => {
    const { sand, run, count } = createQuarry();
    const water = flood(sand);
    const block = sand.pieces.create({ x: -50, y: -40, blueprint: spriteOf('brick', 8, 8) });
    const boat = sand.pieces.create({
      x: 15,
      y: -43,
      blueprint: spriteOf('brick', 60, 24, (x, y) => x < 2 || x > 57 || y > 21),
    });
    run(8);
    const bottomOf = (id) => sand.pieces.get(id).box.y + sand.pieces.get(id).box.height;
    const { box } = sand.pieces.get(boat);
    expect([bottomOf(block), count().water]).toEqual([0, water]);
    expect(bottomOf(boat)).toBeLessThan(-20);
    expect(count({ x: box.x + 4, y: box.y, width: 52, height: 20 }).water).toBeLessThan(20);
    sand.fillRect({ ...bounds, material: 'empty', replace: 'water' });
    run(3);
    expect(bottomOf(boat)).toBe(0);
  });

  it('comes to rest afloat even if it is a crumb', () => {
    const { sand, run, bodyOf } = createQuarry();
    flood(sand, 10);
    const ids = [1, 2, 3].map((side) =>
      sand.pieces.create({ x: 20 * side - 40, y: -16, blueprint: spriteOf('wood', side, side), spin: 3 }),
    );
    run(6);
    expect(ids.map((id) => bodyOf(id).isSleeping && bodyOf(id).position.y > 0.7)).toEqual([true, true, true]);
  });

  it('carries sand, and lies deeper for it', () => {
    const { sand, run, count } = createQuarry();
    flood(sand);
    const id = sand.pieces.create({ x: 0, y: -38, blueprint: hull('wood') });
    run(4);
    const { x, y } = sand.pieces.get(id);
    const grains = sand.fillRect({ x: Math.round(x) - 17, y: -50, width: 34, height: 2, material: 'sand' });
    run(6);
    const after = sand.pieces.get(id);
    expect(count(after.box).sand).toBe(grains);
    // 68 grains weigh as much as 4.5 rows of its width, and the pool rises by 1.3.
    expect(after.y - y).toBeGreaterThan(2);
    expect(after.y - y).toBeLessThan(5);
  });

  it('is thrown by a blast, but not from behind a wall', () => {
    const { sand, run } = createQuarry();
    sand.fillRect({ x: -18, y: -40, width: 3, height: 40, material: 'stone' });
    const ids = [-22, 20].map((x) => sand.pieces.create({ x, y: -3, blueprint: spriteOf('wood', 6, 6) }));
    run(1);
    sand.explode({ x: 0, y: -4, radius: 13 });
    run(1);
    expect(sand.pieces.get(ids[0]).x).toBe(-22);
    expect(sand.pieces.get(ids[1]).x).toBeGreaterThan(30);
  });
});

describe('cutting, blasting and flooding', () => {
  const materials = standardMaterials.map((material) => ({ ...material, debris: material.name }));
  const totals = ({ count }) => ({ ...count(), empty: 0 });

  it.each(Array.from({ length: Number(process.env.ORRERY_SEEDS ?? 3) }, (_, seed) => seed))(
    'conserve each material, and give the same hashes after any restore (seed %i)',
    (seed) => {
      const random = Random.create(seed);
      const int = (min, max) => Random.int(random, min, max);
      const point = () => ({ x: int(-65, 65), y: int(-85, 0) });
      const world = { seed, materials, reactions: [] };
      const first = createQuarry({ world, rejoinAfter: 0.5 });
      const other = createQuarry({ world: { ...world, unloading: { afterTicks: 1 } }, rejoinAfter: 0.5 });
      for (const material of ['wood', 'brick', 'ice', 'wood', 'stone', 'glass'])
        first.sand.drawLine({ from: point(), to: point(), radius: int(1, 4), material });
      first.physics.createBody2D({
        shape: { type: 'circle', radius: 0.5 },
        position: { x: 0, y: 8 },
        density: 500,
      });
      const expected = totals(first);
      const actions = [
        (sand, { x, y }) =>
          sand.throwCells({ x, y: -90, width: 2, height: 90 + y, only: '#solid', velocity: { x: 60, y: 0 } }),
        (sand, at) => sand.explode({ ...at, radius: 9, rubble: 1, speed: 120 }),
        (sand, at) => sand.fillCircle({ ...at, radius: 14, material: 'water', replace: 'empty' }),
        (sand, at) => sand.fillCircle({ ...at, radius: 8, material: 'sand', replace: 'empty' }),
      ];
      const rounds = [];
      let mostPieces = 0;
      for (let round = 0; round < 16; round++) {
        const [checkpoint, at, ticks] = [first.stack.captureCheckpoint(), point(), int(5, 25)];
        const play = ({ sand, stack }) => {
          const changed = actions[round % 4](sand, at);
          for (let tick = 0; tick < ticks; tick++) stack.tick();
          return [changed, stack.computeStateHash()];
        };
        const result = play(first);
        if (round % 4 >= 2) expected[round % 4 === 2 ? 'water' : 'sand'] += result[0];
        expect(totals(first)).toEqual(expected);
        mostPieces = Math.max(mostPieces, first.sand.stats.pieces);
        rounds.push({ checkpoint, play, result });
      }
      expect(mostPieces).toBeGreaterThan(2);
      for (let again = 0; again < 10; again++) {
        const { checkpoint, play, result } = rounds[int(0, 15)];
        const quarry = again % 2 ? first : other;
        quarry.stack.restoreCheckpoint(again % 3 ? checkpoint : structuredClone(checkpoint));
        expect(play(quarry)).toEqual(result);
      }
    },
  );

  it('give the same ticks after each rewind while a body burns', async () => {
    const { stack, sand } = createQuarry();
    flood(sand, 3, 'lava');
    sand.pieces.create({ x: 0, y: -8, blueprint: spriteOf('wood', 30, 3), spin: 1 });
    expect(await checkDeterminism(stack, { ticks: 120 })).toBeUndefined();
    expect(sand.countMaterials(bounds).wood).toBeLessThan(80);
  });
});

it('names a bad option', () => {
  const transform = defineGridTransform({ cellSize: { x: 1, y: 2, z: 1 }, axes: ['+x', '-z', '+y'] });
  expectError(() => definePixelBodies({ transform }), 'invalid-argument', 'square');
  expectError(() => createQuarry({ body: { mass: 1 } }), 'invalid-argument', 'mass');
  expectError(() => createQuarry({ maxCells: 1e6 }), 'invalid-argument', 'maxCells');
});

it('refuses axes along which pieces would fall upwards', () => {
  const upsideDown = defineGridTransform({ cellSize: 0.1 });
  expect(() => createQuarry({ transform: upsideDown })).toThrow(/fall upwards.*"-z"/);
});
