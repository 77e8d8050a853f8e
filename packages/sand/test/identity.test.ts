import { describe, expect, it } from 'vitest';
import { SandWorld } from '../src/index.js';
import { withCode } from './support.js';

const place = { x: 0, y: 0, width: 4, height: 8 };

describe.each([
  ['body', (world: SandWorld, options = {}) => world.createBody({ ...place, ...options })],
  ['region', (world: SandWorld, options = {}) => world.protect({ ...place, ...options })],
])('the handle of a %s', (_, create) => {
  it('stays good when the same creation runs again, and agrees with a peer', () => {
    const world = new SandWorld();
    const start = world.captureCheckpoint();
    const first = create(world);
    const { identity } = first;
    world.restoreCheckpoint(start);
    expect(first.isAlive).toBe(false);
    expect(create(world)).toBe(first);
    expect([first.identity, create(new SandWorld()).identity]).toEqual([identity, identity]);
  });

  it.each([
    ['in another place', (world: SandWorld) => create(world, { x: 1 })],
    ['of another size', (world: SandWorld) => create(world, { width: 5 })],
    ['a tick later', (world: SandWorld) => (world.tick() as undefined) ?? create(world)],
  ])('never names one that took its id on another branch, %s', (_, createOther) => {
    const world = new SandWorld();
    const start = world.captureCheckpoint();
    const other = createOther(world);
    const branch = world.captureCheckpoint();
    world.restoreCheckpoint(start);
    const own = create(world);
    expect([own.id, other.isAlive]).toEqual([other.id, false]);
    world.restoreCheckpoint(branch);
    expect([own.isAlive, other.isAlive]).toEqual([false, true]);
    expect(() => own.destroy()).toThrow(withCode('stale-handle'));
  });

  it('follows its key to another id', () => {
    const [yesterday, today] = [new SandWorld(), new SandWorld()];
    const [dog, hero] = ['dog', 'hero'].map((key) => create(yesterday, { key, x: 7 }));
    const held = ['hero', 'dog', 'cat'].map((key) => create(today, { key }));
    today.restoreCheckpoint(yesterday.captureCheckpoint());
    expect(held.map((handle) => handle.isAlive && handle.id)).toEqual([hero.id, dog.id, false]);
    expect([...today.bodies, ...today.regions][1]).toBe(held[0]);
    expect(today.findBodyId('hero') ?? today.findRegionId('hero')).toBe(hero.id);
    expect(() => create(today, { key: 'dog' })).toThrow(withCode('duplicate'));
  });

  it('does not pass to a later one with its key', () => {
    const world = new SandWorld();
    const first = create(world, { key: 'hero' });
    first.destroy();
    create(world, { key: 'hero' });
    world.restoreCheckpoint(world.captureCheckpoint());
    expect(first.isAlive).toBe(false);
  });
});
