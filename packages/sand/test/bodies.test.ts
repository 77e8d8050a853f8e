import { describe, expect, it } from 'vitest';
import { SandWorld, standardMaterials } from '../src/index.js';
import { run, withCode } from './support.js';

function createYard(floor = 'stone') {
  const plank = { name: 'plank', kind: 'solid', collision: 'platform', palette: ['#aa7744'] } as const;
  const world = new SandWorld({ materials: [...standardMaterials, plank] });
  world.fillRect({ x: -200, y: 0, width: 400, height: 1, material: floor });
  const body = world.createBody({ x: 0, y: -20, width: 6, height: 12 });
  run(world, 30);
  return { world, body };
}

describe('a grid body', () => {
  it('lands and sleeps, and wakes when its floor goes', () => {
    const { world, body } = createYard();
    body.walk(0);
    expect([body.y, body.isOnFloor, body.isSleeping]).toEqual([-12, true, true]);
    world.setCell({ x: 150, y: 0, material: 'wood' });
    expect(body.isSleeping).toBe(true);
    world.fillRect({ x: -1, y: 0, width: 8, height: 1, material: 'empty' });
    run(world, 10);
    expect(body.y).toBeGreaterThan(-8);
  });

  it.each([1, -1])('climbs a step, follows it down, and stops at a wall (side %i)', (side) => {
    const { world, body } = createYard();
    const block = (x: number, height: number) =>
      world.fillRect({ x: side > 0 ? x : -x - 14, y: -height, width: 20, height, material: 'stone' });
    block(20, 4);
    block(80, 5);
    body.walk(60 * side);
    const heights = new Set<number>();
    for (let tick = 0; tick < 120; tick++) {
      const before = body.smoothY;
      world.tick();
      heights.add(body.y);
      expect(body.isOnFloor).toBe(true);
      expect(Math.abs(body.smoothY - before)).toBeLessThanOrEqual(1);
    }
    expect([...heights]).toEqual([-12, -16]);
    expect([body.x, body.wallSide]).toEqual([74 * side, side]);
  });

  it('does not climb into a ceiling, and bumps its head', () => {
    const { world, body } = createYard();
    world.fillRect({ x: 20, y: -3, width: 20, height: 3, material: 'stone' });
    world.fillRect({ x: -50, y: -15, width: 100, height: 1, material: 'stone' });
    body.walk(60);
    run(world, 40);
    expect(body.x).toBe(14);
    body.jump(200);
    world.tick();
    expect([body.y, body.isOnCeiling, body.velocity.y]).toEqual([-14, true, 0]);
  });

  it('jumps up through a platform, stands on it, and drops through', () => {
    const { world, body } = createYard();
    world.fillRect({ x: -10, y: -20, width: 30, height: 2, material: 'plank' });
    body.jump(180);
    run(world, 60);
    expect(body.y).toBe(-32);
    body.set({ dropsThrough: true });
    run(world, 60);
    expect(body.y).toBe(-12);
  });

  it('never tunnels', () => {
    const { world, body } = createYard();
    world.fillRect({ x: 150, y: -300, width: 1, height: 300, material: 'glass' });
    body.set({ y: -100.3, velocity: { x: 4000, y: 4000 } });
    run(world, 10);
    expect([body.x, body.y]).toEqual([144, -12]);
  });

  it('slides on ice, and sinks slowly in water', () => {
    const slideOn = (floor: string) => {
      const { world, body } = createYard(floor);
      body.set({ velocity: { x: 100, y: 0 } });
      run(world, 120);
      return body.x;
    };
    expect(slideOn('ice')).toBeGreaterThan(10 * slideOn('stone'));
    const pool = new SandWorld({ bounds: { x: 0, y: 0, width: 20, height: 200 } });
    pool.fillRect({ ...pool.bounds!, material: 'water' });
    const diver = pool.createBody({ x: 5, y: 0, width: 4, height: 4 });
    run(pool, 90);
    expect(diver.isInLiquid).toBe(true);
    expect(diver.velocity.y).toBeCloseTo(31, 0);
  });

  it('rises out of sand that settles around it', () => {
    const { world, body } = createYard();
    world.fillRect({ x: -20, y: -6, width: 46, height: 6, material: 'sand' });
    run(world, 100);
    expect([body.y, body.isSleeping]).toEqual([-18, true]);
  });

  it('has a handle that dies with it, and an id that rewinds', () => {
    const { world, body } = createYard();
    const before = world.captureCheckpoint();
    const later = world.createBody({ x: 50, y: -50, width: 2, height: 2 });
    body.destroy();
    world.restoreCheckpoint(before);
    expect([body.isAlive, later.isAlive]).toEqual([true, false]);
    expect(() => later.x).toThrow(withCode('stale-handle'));
    expect(body.y).toBe(-12);
    expect(world.createBody({ x: 0, y: 0, width: 1, height: 1 }).id).toBe(later.id);
  });
});

it('a body sleeps where it floats in a world without gravity', () => {
  const world = new SandWorld({ gravity: 0 });
  const body = world.createBody({ x: 0, y: 0, width: 4, height: 4 });
  world.tick();
  expect([body.y, body.isSleeping]).toEqual([0, true]);
});

it.each([30, 60, 240])('a step is eased out in the same time at %i Hz', (tickRate) => {
  const world = new SandWorld({ tickRate, bounds: { x: 0, y: 0, width: 20, height: 20 } });
  world.fillRect({ x: 8, y: 16, width: 12, height: 4, material: 'stone' });
  const body = world.createBody({ x: 0, y: 16, width: 4, height: 4, walkSpeed: 30 });
  while (body.y === 16) world.tick();
  const start = world.tickCount;
  while (body.smoothY !== body.y) world.tick();
  const seconds = (world.tickCount - start) / tickRate;
  expect(seconds).toBeGreaterThan(0.2);
  expect(seconds).toBeLessThan(0.32);
});
