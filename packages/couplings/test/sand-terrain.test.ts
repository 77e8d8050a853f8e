import { PhysicsContext } from '@orrery/physics';
import { checkDeterminism, Stack } from '@orrery/runtime';
import { definePass, SandWorld } from '@orrery/sand';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { defineGridTransform } from '../src/index.js';
import { defineSandTerrain } from '../src/physics-sand.js';

const area = { x: -48, y: -70, width: 96, height: 90 };
const transforms = {
  '2d': defineGridTransform({ cellSize: 0.1, axes: ['+x', '-z', '+y'] }),
  '3d': defineGridTransform({
    origin: { x: 0, y: 0, z: -2 },
    cellSize: { x: 0.1, y: 0.1, z: 4 },
    axes: ['+x', '-y', '+z'],
  }),
};

/** Two metres of a material, whose surface is at height 0. */
function createBeach(dimension, { material = 'sand', ...options } = {}) {
  const sand = new SandWorld({ bounds: area, gravity: 98 });
  sand.fillRect({ ...area, y: 0, height: 20, material });
  const physics = new PhysicsContext();
  const terrain = defineSandTerrain({ transform: transforms[dimension], area, dimension, ...options });
  const stack = new Stack({
    members: [{ name: 'sand', simulation: sand }, terrain, { name: 'physics', simulation: physics }],
  });
  const drop = (height, speed = 0, z = 0) =>
    dimension === '2d'
      ? physics.createBody2D({
          shape: { type: 'box', size: { x: 0.6, y: 0.6 } },
          position: { x: 0, y: height },
          linearVelocity: { x: 0, y: -speed },
          mass: 30,
        })
      : physics.createBody({
          shape: { type: 'cuboid', size: { x: 0.6, y: 0.6, z: 0.6 } },
          position: { x: 0, y: height, z },
          linearVelocity: { x: 0, y: -speed, z: 0 },
          mass: 30,
        });
  const run = (ticks) => {
    for (let tick = 0; tick < ticks; tick++) stack.tick();
  };
  const count = () => sand.countMaterials({ ...area, particles: true })[material];
  return { stack, sand, physics, drop, run, count, thrown: () => stack.stateOf(terrain).thrownCells };
}

describe.each(['2d', '3d'])('with %s bodies', (dimension) => {
  it('carries a crate that is set down, until the sand is dug away', () => {
    const { sand, drop, run, thrown } = createBeach(dimension);
    const crate = drop(0.5);
    run(90);
    expect([crate.position.y.toFixed(2), crate.isSleeping, thrown()]).toEqual(['0.30', true, 0]);
    sand.fillRect({ ...area, y: 0, height: 3, material: 'empty' });
    run(90);
    expect(crate.position.y).toBeCloseTo(0, 1);
  });

  it('throws sand up from a hard landing, loses none, and comes to rest around the crate', () => {
    const { sand, drop, run, count, thrown } = createBeach(dimension);
    const [crate, grains] = [drop(1, 12), count()];
    run(20);
    const { y } = sand.readParticles();
    expect(y.length).toBeGreaterThan(10);
    expect(Math.min(...y)).toBeLessThan(-5);
    run(300);
    // Its 2,400 J above the threshold clear 60 J cells, six to a row.
    expect(thrown()).toBeGreaterThan(30);
    expect(thrown()).toBeLessThan(45);
    expect(crate.position.y).toBeLessThan(-0.1);
    expect(crate.position.y).toBeGreaterThan(-0.5);
    expect([count(), sand.isSettled, crate.isSleeping]).toEqual([grains, true, true]);
  });

  it('leaves a crate where it is while sand buries it, and fills its place once it is gone', () => {
    const { sand, drop, run } = createBeach(dimension);
    const crate = drop(0.3);
    run(5);
    sand.fillRect({ ...area, y: -30, height: 10, material: 'sand' });
    run(120);
    expect(Math.hypot(crate.position.x, crate.position.y - 0.3)).toBeLessThan(0.05);
    crate.setPosition({ ...crate.position, y: 2 });
    run(90);
    expect(sand.materialAt(0, -3).name).toBe('sand');
    expect(crate.position.y).toBeGreaterThan(0.9);
  });

  it('holds sand back, and floats by its density until the water is gone', () => {
    const { sand, physics, run, count } = createBeach(dimension, { material: 'water', area: undefined });
    const water = count();
    const options = { position: { x: 0, y: 0.5, z: 0 }, density: 500 };
    const raft =
      dimension === '2d'
        ? physics.createBody2D({
            ...options,
            position: { x: 0, y: 0.5 },
            shape: { type: 'box', size: { x: 3, y: 0.8 } },
          })
        : physics.createBody({ ...options, shape: { type: 'cuboid', size: { x: 3, y: 0.8, z: 3 } } });
    run(480);
    // Half under water, whose level it has raised by 12.5 cm.
    expect(Math.abs(raft.position.y - 0.125)).toBeLessThan(0.1);
    expect([count(), raft.isSleeping]).toEqual([water, true]);
    sand.fillRect({ x: Math.round(10 * raft.position.x) - 2, y: -12, width: 4, height: 4, material: 'sand' });
    run(60);
    expect(sand.countMaterials({ ...area, height: 68 }).sand).toBe(16);
    sand.fillRect({ ...area, material: 'empty', replace: 'water' });
    run(120);
    expect(raft.position.y).toBeCloseTo(-1.6, 1);
  });

  it('gives the same ticks after a rewind', async () => {
    const { stack, drop, thrown } = createBeach(dimension);
    drop(1, 12);
    expect(await checkDeterminism(stack, { ticks: 60 })).toBeUndefined();
    expect(thrown()).toBeGreaterThan(0);
  });
});

it('follows a ball through an endless world, and keeps no ground behind it', () => {
  const generate = (canvas) =>
    canvas.fillRect({ x: canvas.x, y: 0, width: 64, height: 8, material: 'stone' });
  const sand = new SandWorld({ passes: [definePass({ key: 'floor', version: 1, generate })] });
  const physics = new PhysicsContext();
  const ball = physics.createBody2D({
    shape: { type: 'circle', radius: 0.4 },
    position: { x: -5000, y: 0.4 },
  });
  const terrain = defineSandTerrain({ transform: transforms['2d'], dimension: '2d' });
  const stack = new Stack({
    members: [{ name: 'sand', simulation: sand }, terrain, { name: 'physics', simulation: physics }],
  });
  for (let tick = 0; tick < 600; tick++) {
    ball.setLinearVelocity({ x: 10, y: ball.linearVelocity.y });
    stack.tick();
    expect(physics.colliderCount).toBeLessThanOrEqual(3);
  }
  expect(ball.position.x).toBeGreaterThan(-4910);
  expect(ball.position.y).toBeCloseTo(0.4, 1);
});

it('undoes an edit of its physics grid, as a peer that joins after it does', () => {
  const [{ stack, physics, drop, run }, late] = [createBeach('2d'), createBeach('2d')];
  drop(0.3);
  run(10);
  const grid = physics.gridWorld.getTileGrid(stack.stateOf({ key: 'sand-terrain' }).grid);
  const ground = grid.getCells();
  grid.fillCells({ x: 30, y: 5 }, { x: 60, y: 30 }, 0);
  late.stack.restoreCheckpoint(stack.captureCheckpoint());
  for (const peer of [run, late.run]) peer(3);
  expect(grid.getCells()).toEqual(ground);
  expect(late.stack.computeStateHash()).toBe(stack.computeStateHash());
});

it('splashes water and bobs up again, and only stops on stone', () => {
  const [pool, rock] = ['water', 'stone'].map((material) => createBeach('2d', { material }));
  const crates = [pool, rock].map(({ drop }) => drop(1, 8));
  for (const { run } of [pool, rock]) run(20);
  expect([pool.thrown() > 10, rock.thrown()]).toEqual([true, 0]);
  expect(crates[0].position.y).toBeLessThan(0.25);
  pool.run(400);
  expect(crates[0].position.y).toBeGreaterThan(0.2);
  expect(crates[1].position.y).toBeCloseTo(0.3, 1);
});

it('throws nothing for a body outside its layers, or beside its depth', () => {
  const [masked, beside] = [createBeach('3d', { layerMask: 2 }), createBeach('3d')];
  const crates = [masked.drop(1, 12), beside.drop(1, 12, 3)];
  for (const { run } of [masked, beside]) run(30);
  expect([masked.thrown(), beside.thrown()]).toEqual([0, 0]);
  expect(crates.map(({ position }) => position.y > 0)).toEqual([true, false]);
});

it('names a bad option', () => {
  expectError(() => createBeach('2d', { transform: transforms['3d'] }), 'invalid-argument', 'X/Z plane');
  expectError(() => createBeach('3d', { area: {} }), 'invalid-argument', 'area.x');
  expectError(() => createBeach('3d', { resistance: -1 }), 'invalid-argument', 'resistance');
});

it('asks for the dimension when it is given the axes for 2D', () => {
  const build = (options, environment = {}) =>
    new Stack({
      members: [
        { name: 'sand', simulation: new SandWorld() },
        defineSandTerrain({ transform: transforms['2d'], ...options }),
        { name: 'physics', simulation: new PhysicsContext({ environment }) },
      ],
    });
  expect(() => build({})).toThrow(/Pass the dimension "2d"/);
  expect(() => build({ dimension: '3d' })).not.toThrow();
  expect(() => build({}, { gravity: { x: 0, y: 0, z: -9.8 } })).not.toThrow();
});
