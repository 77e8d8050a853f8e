import { AtmosWorld } from '@orrery/api';
import { Random } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { Stack } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { defineWalls } from '../src/atmos-physics.js';
import { defineGridTransform } from '../src/index.js';
import { createCabin } from './cabin.js';

it('one edit shuts a door on both gas and bodies, and one opens it', () => {
  const { deck, addCrate, run } = createCabin({ wind: null });
  const door = { min: { x: 6, y: 1 }, max: { x: 6, y: 10 } };
  deck.editBox({ ...door, classification: 'solid' });
  deck.addGas({ x: 5, y: 5 }, { gas: 'helium', moles: 50 });
  const crate = addCrate({ x: 3, y: 5 }, { linearVelocity: { x: 4, y: 0 } });
  run(60);
  expect(crate.position.x).toBeCloseTo(5.75, 1);
  expect(deck.sampleMoles({ x: 7, y: 5 }, 'helium')).toBe(0);

  deck.editBox({ ...door, classification: 'open' });
  crate.setLinearVelocity({ x: 4, y: 0 });
  run(120);
  expect(crate.position.x).toBeCloseTo(10.75, 1);
  expect(deck.sampleMoles({ x: 7, y: 5 }, 'helium')).toBeGreaterThan(0.1);
});

it.each([
  ['3d', ['+x', '+z', '+y']],
  ['3d', ['-y', '+x', '-z']],
  ['3d', ['+z', '-y', '-x']],
  ['2d', ['+x', '+z', '+y']],
  ['2d', ['-z', '-x', '-y']],
])('puts each %s wall where the transform %j has its voxel', (dimension, axes) => {
  const transform = defineGridTransform({
    origin: { x: 5, y: -9, z: 2 },
    voxelVolume: 8,
    axes,
  });
  const depth = dimension === '2d' ? 0 : 1;
  const box = { min: { x: -1, y: 2, z: 3 * depth }, max: { x: 5, y: 9, z: 7 * depth } };
  const { deck, physics, run } = createCabin({
    dimension,
    transform,
    wind: null,
    walls: box,
    voxelVolume: 8,
  });
  const random = Random.create(3);
  const pick = () => ({
    x: Random.int(random, -1, 6),
    y: Random.int(random, 2, 10),
    z: depth * Random.int(random, 3, 8),
  });
  for (let round = 0; round < 3; round++) {
    for (let i = 0; i < 60; i++) deck.editBox({ min: pick(), classification: i % 2 ? 'solid' : 'open' });
    run(1);
    for (const cell of Array.from({ length: 100 }, pick)) {
      const hit = depth
        ? physics.query3D.overlap({
            shape: { type: 'sphere', radius: 0.1 },
            position: transform.centerOf(cell),
          })
        : physics.query2D.overlap({
            shape: { type: 'circle', radius: 0.1 },
            position: transform.centerOf2D(cell),
          });
      // At x = -1 there is no chunk, which is a wall to gas.
      expect(hit !== undefined, JSON.stringify(cell)).toBe(
        (deck.sample(cell)?.classification ?? 'solid') === 'solid',
      );
    }
  }
});

it('copies an edit again after a restore to just before it was copied', () => {
  const { stack, deck, physics, run } = createCabin({ wind: null });
  run(10);
  deck.editBox({ min: { x: 5, y: 5 }, classification: 'solid', clearGas: true });
  const checkpoint = stack.captureCheckpoint();
  run(1);
  const hash = stack.computeStateHash();
  stack.restoreCheckpoint(checkpoint);
  run(1);
  expect(stack.computeStateHash()).toBe(hash);
  expect(
    physics.query2D.raycast({ origin: { x: 2, y: 5.5 }, direction: { x: 1, y: 0 } }).distance,
  ).toBeCloseTo(3);
});

it('undoes an edit of its physics grid, with or without a restore in between', () => {
  const { stack, physics, run } = createCabin({ wind: null });
  run(10);
  const grid = physics.gridWorld.getTileGrid(stack.stateOf({ key: 'walls' }).grid);
  const walls = grid.getCells();
  grid.fillCells({ x: 0, y: 2 }, { x: 0, y: 6 }, 0);
  grid.setCell({ x: 4, y: 4 }, 9);
  const edited = stack.captureCheckpoint();
  const late = createCabin({ wind: null }).stack;
  run(1);
  expect(grid.getCells()).toEqual(walls);
  const hash = stack.computeStateHash();
  for (const peer of [stack, late]) {
    peer.restoreCheckpoint(edited);
    peer.tick();
    expect(peer.computeStateHash()).toBe(hash);
  }
});

it('gives its collider the properties asked for, and makes it again if it is destroyed', () => {
  const { physics, run } = createCabin({ walls: { collider: { layer: 7 } } });
  run(1);
  physics.getCollider2D(physics.getColliderIds()[0]).destroy();
  run(1);
  expect(physics.getColliderIds().map((id) => physics.getCollider2D(id).layer)).toEqual([7]);
});

it('can be built before the first tick, and then keeps that collider', () => {
  const atmos = new AtmosWorld();
  atmos.createSimulation({ flat: true }).createChunk({ x: 0, y: 0 });
  const physics = new PhysicsContext();
  const walls = defineWalls({ transform: defineGridTransform(), min: { x: 0, y: 0 }, max: { x: 20, y: 3 } });
  expectError(
    () => walls.build({ atmos: atmos.simulations[0], physics }),
    'invalid-argument',
    'atmos must be',
  );
  const built = walls.build({ atmos, physics });
  const hit = physics.query3D.raycast({ origin: { x: 1, y: 0.5, z: 1 }, direction: { x: 1, y: 0, z: 0 } });
  expect(hit.distance).toBeCloseTo(15);
  const stack = new Stack({
    members: [{ name: 'atmos', simulation: atmos }, built, { name: 'physics', simulation: physics }],
  });
  stack.tick();
  expect([physics.getColliderIds(), stack.stateOf(walls).collider]).toEqual([[hit.collider], hit.collider]);
});

it('refuses a box that cannot be', () => {
  const options = { transform: defineGridTransform(), min: { x: 0, y: 0 }, max: { x: 3, y: 3, z: 2 } };
  expectError(() => defineWalls({ ...options, min: { x: 0, y: 4 } }), 'invalid-argument', 'min.y is 4');
  expectError(() => defineWalls({ ...options, max: undefined }), 'invalid-argument', 'max.x');
  expectError(() => defineWalls({ ...options, dimension: '2d' }), 'invalid-argument', 'one cell thick');
  expectError(() => defineWalls({ ...options, dimension: 2 }), 'invalid-argument', '"2d"');
  expectError(() => defineWalls({ ...options, max: { x: 9000, y: 9000 } }), 'limit-exceeded', 'at most');
});

it.each([undefined, { origin: { x: 0, y: 0, z: 0 } }])(
  'takes its cell size from voxelVolume (%j)',
  (transform) => {
    const { physics, run } = createCabin({ voxelVolume: 8, wind: { transform }, walls: { transform } });
    run(1);
    const { distance } = physics.query2D.raycast({ origin: { x: 10, y: 10 }, direction: { x: 1, y: 0 } });
    expect(distance).toBeCloseTo(2 * 11 - 10);
  },
);

it.each([
  ['walls', defineGridTransform()],
  ['wind', defineGridTransform({ cellSize: { x: 1, y: 2, z: 4 } })],
  ['wind', { cellSize: 1 }],
])('refuses another cell size for the %s', (name, transform) => {
  const options = { voxelVolume: 8, transform: defineGridTransform({ cellSize: 2 }), [name]: { transform } };
  expectError(() => createCabin(options), 'invalid-argument', 'cubes of 2 m');
});

it.each([
  ['2d', ['+x', '+z', '+y']],
  ['3d', ['-z', '+x', '+y']],
])(
  'a %s barrier stops bodies at its face while it is less than half open, also after a rewind',
  (dimension, axes) => {
    const transform = defineGridTransform({ axes, origin: { x: 3, y: 0, z: -7 } });
    const { stack, deck, physics, addCrate, run } = createCabin({ dimension, transform, wind: null });
    const cell = { x: 6, y: 5, z: dimension === '2d' ? 0 : 5 };
    const along = transform.turnToWorld({ x: 2, y: 0 });
    const velocity = dimension === '2d' ? { x: along.x, y: along.z } : along;
    const crate = addCrate({ ...cell, x: 4 }, { linearVelocity: velocity });
    const reached = () =>
      transform.toGrid(
        dimension === '2d' ? { x: crate.position.x, y: 0, z: crate.position.y } : crate.position,
      ).x;
    deck.setBarrier(cell, '+x', { open: 0.4 });
    run(120);
    // The face is at 7, the barrier reaches 0.05 from it, and the crate 0.25 from its centre.
    expect(reached()).toBeCloseTo(6.7, 1);
    const shut = stack.captureCheckpoint();

    deck.setBarrier(cell, '+x', { open: 0.6 });
    crate.setLinearVelocity(velocity);
    run(60);
    expect([reached() > 8, physics.getColliderIds(dimension).length]).toEqual([true, 2]);
    stack.restoreCheckpoint(shut);
    crate.setLinearVelocity(velocity);
    run(60);
    expect(reached()).toBeCloseTo(6.7, 1);
  },
);
