import { replay, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { defineChunkField } from '../src/index.js';
import { addRoom, at, createWorld, runTicks, runUntilAsleep } from './rooms.js';

const field = (options) => defineChunkField({ key: 'mod/field', type: 'f32', ...options });

function setUp(solve = () => {}) {
  const room = addRoom(createWorld(), { size: at(3, 1, 1), fill: { oxygen: 1 } });
  room.world.solvers.register('solver', () => solve(room.chunks[0]));
  return { room, world: room.world, chunk: room.chunks[0] };
}

it('has one typed value a voxel, or a fixed length, and rolls back', () => {
  const [exposure, count] = [field(), field({ key: 'mod/count', type: 'i32', length: 1 })];
  const { world, chunk } = setUp((live) => {
    live.field(exposure)[2] += 0.5;
    live.field(count)[0]++;
  });
  world.tick();
  const checkpoint = world.captureCheckpoint();
  runTicks(world, 2);
  expect([chunk.readField(exposure), chunk.readField(count)]).toEqual([
    Float32Array.of(0, 0, 1.5),
    Int32Array.of(3),
  ]);
  world.restoreCheckpoint(checkpoint);
  expect([chunk.readField(exposure)[2], chunk.readField(count)[0]]).toEqual([0.5, 1]);
});

it('is scratch if it says so: outside the hash, and zero after a restore', () => {
  const scratch = field({ rollback: false });
  const { world, chunk } = setUp();
  const hash = world.computeStateHash();
  chunk.setField(scratch, 0, 4);
  expect([world.computeStateHash(), chunk.readField(scratch)[0]]).toEqual([hash, 4]);
  world.restoreCheckpoint(world.captureCheckpoint());
  expect(chunk.readField(scratch)[0]).toBe(0);
});

it('does not change the hash by being looked at, and is dropped by a restore to before it', () => {
  const [looking, blind] = [setUp((chunk) => chunk.field(field())), setUp()];
  for (const { world } of [looking, blind]) world.tick();
  const checkpoint = looking.world.captureCheckpoint();
  looking.chunk.setField(field(), 1, 1);
  expect(looking.world.computeStateHash()).not.toBe(blind.world.computeStateHash());
  looking.world.restoreCheckpoint(checkpoint);
  expect(looking.world.computeStateHash()).toBe(blind.world.computeStateHash());
});

it('clears on sleep, also in a world that has only seen it in a checkpoint', () => {
  const [cleared, kept] = [field({ clearOnSleep: true }), field({ key: 'mod/kept' })];
  const source = setUp();
  for (const each of [cleared, kept]) source.chunk.setField(each, 0, 7);
  const { world, chunk } = setUp();
  world.restoreCheckpoint(source.world.captureCheckpoint());
  runUntilAsleep(world);
  expect([chunk.readField(cleared)[0], chunk.readField(kept)[0]]).toEqual([0, 7]);
});

it.each([
  ['an edit', (room, x) => room.getMixture(at(x)).remove()],
  [
    'clean-up',
    (room, x) => {
      room.getMixture(at(x)).setMoles('oxygen', 1e-6);
      room.tick();
    },
  ],
])('clears on vacuum by %s: a voxel at a time, or once the whole chunk is empty', (_, empty) => {
  const [perVoxel, fixed] = [
    field({ clearOnVacuum: true }),
    field({ key: 'mod/fixed', length: 2, clearOnVacuum: true }),
  ];
  const { room, chunk } = setUp();
  room.setClassification(at(1), 'solid');
  for (const index of [0, 1, 2]) chunk.setField(perVoxel, index, 5);
  chunk.setField(fixed, 0, 5);
  const values = () => [...chunk.readField(perVoxel), ...chunk.readField(fixed)];
  empty(room, 0);
  expect(values()).toEqual([0, 5, 5, 5, 0]);
  empty(room, 2);
  expect(values()).toEqual([0, 5, 0, 0, 0]);
});

it('refuses bad definitions and writes', () => {
  const { chunk } = setUp();
  chunk.setField(field(), 0, 1);
  expectError(() => chunk.readField(field({ type: 'u8' })), 'duplicate', /"f32".*"u8"/);
  expectError(() => field({ key: undefined }), 'invalid-argument', 'key');
  expectError(() => field({ rollback: 'yes' }), 'invalid-argument', 'rollback');
  expectError(() => field({ type: 'float' }), 'invalid-argument', '"f32"');
  expectError(() => chunk.field(field()), 'not-in-tick', 'setField');
  expectError(() => chunk.setField(field(), 3, 1), 'invalid-argument', 'index');
  expectError(() => chunk.setField(field(), 0, 1e39), 'invalid-argument', 'does not fit');
  expectError(
    () => chunk.setField(field({ key: 'byte', type: 'u8' }), 0, 256),
    'invalid-argument',
    'does not fit',
  );
});

it('faults the tick that leaves NaN in it', () => {
  const { world } = setUp((chunk) => chunk.field(field()).fill(Number.NaN));
  expectError(() => world.tick(), 'invalid-argument', 'mod/field[0] is NaN');
});

describe.each(['u8', 'f32', 'f64'])('a kept array of %s', (type) => {
  const count = field({ type });
  function keep() {
    const kept = {};
    const parts = setUp((chunk) => {
      kept.array ??= chunk.field(count);
      kept.array[2]++;
    });
    runUntilAsleep(parts.world);
    return { ...parts, array: kept.array, start: kept.array[2] };
  }

  it('is hashed, saved and restored, and stays live', () => {
    const { world, chunk, array, start } = keep();
    const checkpoint = world.captureCheckpoint();
    runTicks(world, 5);
    const [later, hash] = [world.captureCheckpoint(), world.computeStateHash()];
    world.tick();
    world.restoreCheckpoint(checkpoint);
    expect([chunk.readField(count)[2], array[2]]).toEqual([start, start]);
    runTicks(world, 5);
    expect(world.computeStateHash()).toBe(hash);
    const other = setUp();
    other.world.restoreCheckpoint(structuredClone(later));
    expect(other.chunk.readField(count)[2]).toBe(start + 5);
  });

  it('is put back by a restore that no capture preceded, also to before its first use', () => {
    const { world, room, array, start } = keep();
    const [checkpoint, grid] = [world.captureCheckpoint(), room.captureCheckpoint()];
    for (const restore of [() => world.restoreCheckpoint(checkpoint), () => room.restoreCheckpoint(grid)]) {
      array[0] = 9;
      restore();
      expect([...array]).toEqual([0, 0, start]);
    }
    world.restoreCheckpoint(setUp().world.captureCheckpoint());
    world.tick();
    expect([...room.chunks[0].readField(count)]).toEqual([0, 0, 1]);
  });

  it('is recorded, also where the host writes between ticks', () => {
    const { world, chunk, array, start } = keep();
    const recorder = startRecording(world);
    world.tick();
    array[0] = 9;
    const hash = world.computeStateHash();
    array[0] = 0;
    expect(world.computeStateHash()).not.toBe(hash);
    array[0] = 8;
    world.computeStateHash();
    chunk.setField(count, 1, 4);
    world.tick();
    const recording = recorder.stop();
    const other = setUp((live) => live.field(count)[2]++);
    replay(other.world, recording);
    expect([recording.commands.length, ...other.chunk.readField(count)]).toEqual([2, 8, 4, start + 2]);
  });
});

it('is not copied again while it is fetched but not changed', () => {
  const { world } = setUp((chunk) => chunk.field(field()).fill(1));
  runUntilAsleep(world);
  const { blocks } = world.captureCheckpoint();
  world.tick();
  expect(world.captureCheckpoint().blocks).toBe(blocks);
});

it('refuses NaN from a kept array before it is saved', () => {
  const kept = [];
  const { world } = setUp((chunk) => kept.push(chunk.field(field())));
  world.tick();
  const hash = world.computeStateHash();
  kept[0][1] = Number.NaN;
  expectError(() => world.captureCheckpoint(), 'invalid-argument', 'mod/field[1] is NaN');
  expect(world.computeStateHash()).toBe(hash);
});
