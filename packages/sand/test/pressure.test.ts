import { describe, expect, it } from 'vitest';
import { SandWorld } from '../src/index.js';
import { createBox, depthsOf, mean, placesOf, run, settle } from './support.js';

/** Two vessels 40 wide, joined along the floor through a wall. */
function createVessels({ wall = 4, gap = 4, ...options } = {}) {
  const { world, bounds } = createBox(80 + wall, 100, options);
  world.fillRect({ ...bounds, x: bounds.x + 40, width: wall, height: 100 - gap, material: 'stone' });
  world.fillRect({ ...bounds, y: -30, width: 40, height: 80, material: 'water' });
  const sides = [bounds.x, bounds.x + 40 + wall].map((x) => ({ ...bounds, x, width: 40 }));
  return {
    world,
    bounds,
    sides,
    depths: (material = 'water') => sides.map((side) => mean(depthsOf(world, side, material))),
  };
}

describe('joined vessels', () => {
  it.each([
    [4, 4],
    [4, 1],
    [300, 2],
  ])('level through a wall %i thick with a gap of %i, and sleep', (wall, gap) => {
    const { world, bounds, depths } = createVessels({ wall, gap });
    settle(world);
    const [left, right] = depths();
    expect(Math.abs(left - right)).toBeLessThanOrEqual(1);
    expect(world.countMaterials(bounds).water).toBe(3200);
    const { blocks } = world.captureCheckpoint();
    run(world, 10);
    expect(world.captureCheckpoint().blocks).toEqual(blocks);
  });

  it('level sooner through a wider gap', () => {
    const [narrow, wide] = [1, 6].map((gap) => {
      const { world, depths } = createVessels({ gap });
      run(world, 90);
      return depths()[1];
    });
    expect(wide).toBeGreaterThan(2 * narrow);
    expect(narrow).toBeGreaterThan(3);
  });

  it('balance by weight when oil lies on one side', () => {
    const { world, sides, depths } = createVessels();
    settle(world);
    world.fillRect({ ...sides[1], y: -20, height: 20, material: 'oil' });
    settle(world);
    const [left, right] = depths();
    expect(depths('oil')).toEqual([0, 20]);
    expect(Math.abs(left - right - 0.85 * 20)).toBeLessThan(2);
  });

  it('keep their levels while the way between them is shut, and level when it opens', () => {
    const { world, depths } = createVessels({ gap: 0 });
    settle(world);
    expect(depths()).toEqual([80, 0]);
    world.fillRect({ x: -2, y: 48, width: 4, height: 2, material: 'empty' });
    settle(world);
    expect(depths()[1]).toBeGreaterThan(39);
  });

  it('give the same hashes with workers, with unloading, and after a restore', () => {
    const hashes = [{}, { workers: 2 }, { unloading: { afterTicks: 1 } }].map((options, index) => {
      const { world } = createVessels({ wall: 200, ...options });
      run(world, 100);
      const middle = structuredClone(world.captureCheckpoint());
      run(world, 9 * index);
      world.restoreCheckpoint(middle);
      run(world, 100);
      const hash = world.computeStateHash();
      world.dispose();
      return hash;
    });
    expect(new Set(hashes).size).toBe(1);
  });
});

it.each([4, 12])('water does not climb a stream of sand %i wide', (width) => {
  const { world, bounds } = createBox(160, 160);
  world.fillRect({ ...bounds, y: 20, material: 'water' });
  for (let tick = 0; tick < 150; tick++) {
    world.fillRect({ x: 0, y: -60, width, height: 4, material: 'sand', replace: 'empty' });
    world.tick();
    if (tick % 10 !== 9) continue;
    const level = Math.min(...placesOf(world, { ...bounds, width: 20 }, 'water').map(({ y }) => y));
    expect(world.countMaterials({ ...bounds, height: level - 10 - bounds.y }).water).toBe(0);
  }
});

it('cells move and react by the second, at any tick rate', () => {
  const [usual, ...others] = [60, 30, 120, 50].map((tickRate) => {
    const bounds = { x: 0, y: 0, width: 60, height: 300 };
    const world = new SandWorld({ bounds, tickRate });
    const events: unknown[] = [];
    world.onReaction((event) => events.push(event));
    world.fillRect({ x: 10, y: 0, width: 4, height: 4, material: 'sand' });
    world.fillRect({ x: 0, y: 290, width: 20, height: 10, material: 'water' });
    world.fillRect({ x: 30, y: 270, width: 8, height: 8, material: 'lava' });
    run(world, tickRate);
    return { events, cells: world.readRegion(bounds).join(), top: placesOf(world, bounds, 'sand')[0].y };
  });
  expect(usual.top).toBeGreaterThan(200);
  expect(usual.events.length).toBeGreaterThan(5);
  for (const other of others) expect(other).toEqual(usual);
});
