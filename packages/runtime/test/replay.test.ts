import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { hashCheckpoint, replay, replayAsync, startRecording } from '../src/index.js';
import { advance, createJourney, SlowTally, tally } from './journey.js';

/** Ten ticks, with three commands after the fourth. */
async function record(options, stack = createJourney()) {
  const recorder = startRecording(stack, options);
  await advance(stack, 4);
  for (const amount of [1, 10, 100]) stack.get(tally).add(1, amount);
  await advance(stack, 6);
  return recorder.stop();
}

it('replays to an exact tick and sequence', async () => {
  const recording = await record({ checkpointInterval: 3 });
  const copy = createJourney();
  const valuesAt = (to) => {
    replay(copy, recording, { to });
    return copy.get(tally).values;
  };
  expect([0, 1, 2, 3].map((sequence) => valuesAt({ tickCount: 4, sequence })[1])).toEqual([0, 1, 11, 111]);
  expect(valuesAt({ tickCount: 4 })).toEqual([4, 111]);
  expect(valuesAt({ tickCount: 0 })).toEqual([0, 0]);
  expectError(() => valuesAt({ tickCount: 5, sequence: 2 }), 'invalid-argument', 'sequence must be');
  expectError(() => valuesAt({ tickCount: 11 }), 'invalid-argument', 'from 0 to 10');
  expectError(() => valuesAt({ tickCount: 4, sequense: 1 }), 'invalid-argument', 'sequense');
});

it('keeps hashes and checkpoints at their intervals, and the end', async () => {
  const { waypoints, endHash } = await record({ hashInterval: 3, checkpointInterval: 4 });
  expect(waypoints.map((each) => [each.tickCount, each.sequence, 'checkpoint' in each])).toEqual([
    [3, 0, false],
    [4, 0, true],
    [6, 3, false],
    [8, 3, true],
    [9, 3, false],
    [10, 3, true],
  ]);
  expect(hashCheckpoint(waypoints.at(-1).checkpoint)).toBe(endHash);
  expect((await record()).waypoints).toEqual([]);
});

it('brackets a divergence by the recorded hashes', async () => {
  const recording = await record({ hashInterval: 2 });
  const other = createJourney({ onTick: (state, { tickCount }) => (state.mix += Number(tickCount === 6)) });
  expectError(() => replay(other, recording), 'replay-diverged', /at tick 8 .* match was at tick 6/);
  expect(other.tickCount).toBe(0);
});

it('says that the rules have changed, and still opens the checkpoints', async () => {
  const recording = structuredClone(await record({ checkpointInterval: 5 }));
  for (const checkpoint of [recording.start, ...recording.waypoints.map((each) => each.checkpoint)])
    checkpoint.members[0].checkpoint.info.rulesVersion = 0;
  const copy = createJourney();
  expectError(() => replay(copy, recording), 'other-rules', '"tally" had rules version 0, and now has 1');
  expectError(() => replay(copy, recording, { to: { tickCount: 6 } }), 'other-rules');
  replay(copy, recording, { to: recording.waypoints[0] });
  expect(copy.get(tally).values).toEqual([5, 111]);
});

it('refuses waypoints that are out of order or place', async () => {
  const recording = await record({ checkpointInterval: 5 });
  const [five, ten] = recording.waypoints;
  const attempt = (waypoints) => () => replay(createJourney(), { ...recording, waypoints });
  expectError(attempt([ten, five]), 'invalid-argument', 'waypoints[1] is out of order');
  expectError(attempt([{ ...five, sequence: 0 }]), 'invalid-argument', 'waypoints[0].sequence');
  expectError(attempt([{ ...five, checkpoint: ten.checkpoint }]), 'invalid-argument', 'another tick');
});

it('resumes a recording only from the state in which it ended', async () => {
  const stack = createJourney();
  const first = await record({}, stack);
  const whole = await record({ resume: first }, stack);
  expect([first.commands.length, whole.commands.length, whole.start]).toEqual([3, 6, first.start]);
  replay(createJourney(), whole);
  expectError(() => startRecording(stack, { resume: first }), 'replay-diverged', 'Replay it first');
});

it('awaits a simulation that needs it, and has it to itself meanwhile', async () => {
  const recording = await record({}, createJourney({ engine: new SlowTally() }));
  const copy = createJourney({ engine: new SlowTally() });
  expectError(() => replay(copy, recording), 'not-ready', 'replayAsync');
  const running = replayAsync(copy, recording);
  expect(copy.isReplaying).toBe(true);
  expectError(() => copy.get(tally).add(1, 1), 'busy', 'a replay is running');
  expectError(() => copy.tick(), 'busy');
  expectError(() => copy.restoreCheckpoint(recording.start), 'recording');
  await running;
  expect([copy.get(tally).values, copy.isReplaying]).toEqual([[10, 111], false]);

  copy.get(tally).failWith(new Error('device lost'));
  await expect(replayAsync(copy, recording)).rejects.toThrow('device lost');
  expect([copy.computeStateHash(), copy.isReplaying]).toEqual([recording.endHash, false]);
});

it('updates a stack that must be awaited, and carries over the time of overlapping frames', async () => {
  const stack = createJourney({ engine: new SlowTally() });
  expect(await Promise.all([stack.updateAsync(0.15), stack.updateAsync(0.1)])).toEqual([3, 0]);
  expect([await stack.updateAsync(0), stack.tickCount]).toEqual([2, 5]);
});
