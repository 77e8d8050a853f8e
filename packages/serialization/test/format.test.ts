import { hashCheckpoint, replay, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodeSave, decodeSaveInfo, encodeSave, isSave } from '../src/index.js';
import { add, assemble, checkpointOf, counter, createStack, info, record } from './samples.js';

it('brings back a replay, which then runs', () => {
  const recording = record();
  const save = decodeSave(encodeSave(recording));
  expect(save.recording).toStrictEqual(recording);
  expect(hashCheckpoint(save.checkpoint)).toBe(recording.endHash);
  const stack = createStack();
  replay(stack, save.recording);
  expect(stack.stateOf(counter).total).toBe(3n * 2n ** 70n);
});

it('stores a command that a replay repeats once, as format 2', () => {
  const command = add.create({
    amount: 1n,
    noise: Float32Array.from({ length: 5000 }, (_, i) => Math.sin(i)),
  });
  const commands = Array.from({ length: 1000 }, (_, tickCount) => ({ tickCount, command }));
  const start = createStack().captureCheckpoint();
  const bytes = encodeSave({ start, commands, waypoints: [], endTickCount: 1000 });
  const { info, recording } = decodeSave(bytes, { maxBytes: 2 ** 20 });
  const stack = createStack();
  replay(stack, recording);
  expect([info.formatVersion, stack.stateOf(counter).total]).toEqual([2, 1000n]);
});

it('writes a long replay on further lines, as format 2', () => {
  const stack = createStack();
  const recorder = startRecording(stack, { hashInterval: 1, checkpointInterval: 3000 });
  for (let tick = 0; tick < 9000; tick++) {
    if (tick % 2 === 0) stack.apply(add.create({ amount: 1n, noise: Float32Array.of(tick) }));
    stack.tick();
  }
  const recording = recorder.stop();
  const save = decodeSave(encodeSave(recording));
  expect(save.info.formatVersion).toBe(2);
  expect(save.recording).toStrictEqual(recording);
});

it('reads back a replay that needs more than 512 MiB, however well it packs', () => {
  // Brackets in strings count as objects, which makes a large need cheap to test.
  const command = { type: 'say', args: '['.repeat(1000) };
  const commands = Array.from({ length: 5000 }, () => ({ tickCount: 5, command: { ...command } }));
  const file = encodeSave({ start: checkpointOf({}), commands, waypoints: [], endTickCount: 5 });
  expect(decodeSave(file).recording.commands).toEqual(commands);
  expect(file.length).toBeLessThan(11e6);
  expectError(() => decodeSave(file, { maxBytes: 2 ** 29 }), 'limit-exceeded', 'Raise maxBytes');
});

it('brings back any plain data, with its keys in order', () => {
  const key = fc.oneof(
    fc.string(),
    fc.constantFrom('$', '$$', '$bigint', '$array', 'constructor', 'toJSON', '7'),
  );
  const finite = { noNaN: true, noDefaultInfinity: true };
  const { data } = fc.letrec((tie) => ({
    data: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, '\ud800', '\ufeff', 'größe 😀'),
      fc.double(finite).map((value) => value + 0),
      fc.bigInt(),
      fc.oneof(
        fc.int8Array(),
        fc.uint8ClampedArray(),
        fc.uint16Array(),
        fc.int32Array(),
        fc.bigUint64Array(),
      ),
      fc.float64Array(finite).map((values) => values.subarray(1)),
      fc.array(tie('data')),
      fc
        .array(fc.tuple(key, tie('data')))
        .map((pairs) => Object.fromEntries(pairs.filter(([k]) => k !== '__proto__'))),
    ),
  }));
  const listed = (value) =>
    typeof value === 'object' && value && !ArrayBuffer.isView(value)
      ? [Array.isArray(value), Object.entries(value).map(([name, item]) => [name, listed(item)])]
      : value;
  const property = fc.property(data, (value) => {
    const save = decodeSave(encodeSave(checkpointOf(value), { metadata: value }));
    expect([save.checkpoint.header, save.info.metadata].map(listed)).toEqual([value, value].map(listed));
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

it('stores a shared block once, and shares it again', () => {
  const noise = Uint32Array.from(fc.sample(fc.nat(), { seed: 1, numRuns: 20_000, unbiased: true }));
  const start = checkpointOf({}, [{ key: 'noise', fields: { noise } }]);
  const waypoints = [6, 7, 8].map((tickCount) => ({
    tickCount,
    sequence: 0,
    hash: 0n,
    checkpoint: { ...start, tickCount },
  }));
  const file = encodeSave({ start, commands: [], waypoints, endTickCount: 8 });
  expect(file.length).toBeLessThan(noise.byteLength + 1000);
  const { recording } = decodeSave(file);
  expect(recording.start).toEqual(start);
  expect(recording.waypoints[2].checkpoint.blocks[0]).toBe(recording.start.blocks[0]);
});

it('tells what a file holds from its first part', () => {
  const recording = record();
  const file = encodeSave(recording, { metadata: { title: 'Tag 1', thumbnail: Uint8Array.of(1, 2) } });
  const view = new DataView(file.buffer);
  const firstPart = file.slice(0, 64 + view.getUint32(12, true) + view.getUint32(24, true));
  expect(decodeSaveInfo(firstPart.buffer)).toEqual({
    formatVersion: 1,
    kind: 'replay',
    game: { id: 'counting', version: 3 },
    simulation: { kind: 'stack', stateVersion: 1, rulesVersion: 1, tickRate: 60 },
    members: [{ name: 'counter', kind: 'system counter', stateVersion: 1, rulesVersion: 1, tickRate: 60 }],
    tickCount: 9,
    hash: recording.endHash,
    replay: { startTickCount: 0, commandCount: 3, waypointCount: 5, checkpointCount: 3 },
    metadata: { title: 'Tag 1', thumbnail: Uint8Array.of(1, 2) },
  });
  expect([isSave(file), isSave(file.subarray(1))]).toEqual([true, false]);
});

it('reads a file that was put together from the specification', () => {
  const summary = { kind: 'checkpoint', simulation: info, members: [], tickCount: 5, laterKey: 1 };
  const contents = {
    blocks: [{ key: 'a', fields: { values: { $array: ['Uint16Array', 0, 2] } } }],
    checkpoint: { ...checkpointOf({ $$price: { $bigint: '-12' } }), blocks: [0] },
  };
  const file = assemble([JSON.stringify(summary), '', JSON.stringify(contents), Buffer.of(1, 2, 3, 4)]);
  expect(decodeSave(file).checkpoint).toEqual(
    checkpointOf({ $price: -12n }, [{ key: 'a', fields: { values: Uint16Array.of(0x0301, 0x0402) } }]),
  );
});

it('refuses to write what would not read back', () => {
  const loop = {};
  loop.self = loop;
  expectError(() => encodeSave(createStack()), 'invalid-argument', 'not a checkpoint or a recording');
  const attempt = (options) => () => encodeSave(checkpointOf({}), options);
  expectError(
    attempt({ metadata: { at: new Date(0) } }),
    'invalid-argument',
    'metadata.at is an instance of Date',
  );
  expectError(attempt({ metadata: [Number.NaN] }), 'invalid-argument', 'metadata.0 is NaN');
  expectError(attempt({ metadata: loop }), 'invalid-argument', 'contains itself');
  expectError(
    attempt({ metadata: new Uint8Array(9000), maxBytes: 9000 }),
    'limit-exceeded',
    'Raise maxBytes',
  );
  expectError(() => decodeSave('save.orrery'), 'invalid-argument', 'Uint8Array');
});
