import { describe, expect, it } from 'vitest';
import { addRoom, at, createWorld } from './rooms.js';

const link = (room, x) => room.world.createPortal(room.getCell(at(0)), room.getCell(at(x, 3)));
const isAlive = (handle) => handle.isAlive ?? !handle.isDisposed;

describe.each([
  ['a simulation', (room) => addRoom(room.world)],
  ['a chunk', (room) => room.createChunk(at(1))],
  ["a voxel's mixture", (room) => room.createChunk(at(1)).getMixture(0)],
  ['a container', (room) => room.world.createContainer({ volume: 1 })],
  ['a link set', (room) => link(room, 1)],
])("%s's handle", (_, create) => {
  function jump(onBranch) {
    const room = addRoom(createWorld());
    const { world } = room;
    const start = world.captureCheckpoint();
    onBranch(room);
    const branch = structuredClone(world.captureCheckpoint());
    const hash = world.computeStateHash();
    world.restoreCheckpoint(start);
    const handle = create(room);
    world.restoreCheckpoint(branch);
    expect(world.computeStateHash()).toBe(hash);
    world.tick();
    return handle;
  }

  it('is stale on a branch that created another with its id', () => {
    const handle = jump((room) => {
      room.tick();
      create(room);
    });
    expect(isAlive(handle)).toBe(false);
  });

  it('works on a branch, or in a save, with the same creation', () => {
    expect(isAlive(jump(create))).toBe(true);
  });
});

it.each([
  ['a container of another volume', (room, size) => room.world.createContainer({ volume: size })],
  ['a link set with other ends', link],
])('%s is another, even if made in the same tick', (_, create) => {
  const room = addRoom(createWorld());
  const start = room.world.captureCheckpoint();
  create(room, 2);
  const branch = room.world.captureCheckpoint();
  room.world.restoreCheckpoint(start);
  const handle = create(room, 3);
  room.world.restoreCheckpoint(branch);
  expect(handle.isAlive).toBe(false);
});

it("a link follows the chunk that a grid's restore puts in the place of its own", () => {
  const world = createWorld();
  const [room, other] = [addRoom(world, { fill: { oxygen: 1 } }), addRoom(world)];
  const checkpoint = room.captureCheckpoint();
  world.tick();
  room.chunks[0].destroy();
  const later = room.createChunk(at(0));
  world.createPortal(later.getCell(0), other.getCell(at(0)));
  world.tick();
  room.restoreCheckpoint(checkpoint);
  world.tick();
  expect([later.isAlive, other.getTotals().moles > 0]).toEqual([false, true]);
});
