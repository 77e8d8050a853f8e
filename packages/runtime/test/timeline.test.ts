import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { replay, replayAsync, startRecording, Timeline } from '../src/index.js';
import { advance, createJourney, SlowTally, tally } from './journey.js';

async function createTimeline(options, journey) {
  const stack = createJourney(journey);
  const timeline = new Timeline(stack, options);
  await advance(stack, 10);
  stack.get(tally).add(1, 5);
  await advance(stack, 10);
  return { stack, timeline };
}

it('refuses changes in the past, until it goes on from there or returns', async () => {
  const { stack, timeline } = await createTimeline();
  await timeline.seek({ tickCount: 7 });
  expect([stack.get(tally).values, timeline.isAtHead]).toEqual([[7, 0], false]);
  expectError(() => stack.tick(), 'in-past', 'at tick 7 of 20');
  expectError(() => stack.get(tally).add(1, 1), 'in-past');
  await timeline.seek(timeline.head);
  stack.tick();
  expect(stack.get(tally).values).toEqual([21, 5]);

  await timeline.seek({ tickCount: 10, sequence: 0 });
  timeline.continueFromHere();
  stack.tick();
  expect([stack.get(tally).values, timeline.head]).toEqual([[11, 0], { tickCount: 11, sequence: 0 }]);
});

it('keeps the future on the old branch, and exports either as a linear replay', async () => {
  const { stack, timeline } = await createTimeline();
  await timeline.seek({ tickCount: 12 });
  timeline.createBranch();
  stack.get(tally).add(1, 100);
  stack.tick();
  expect(timeline.branches).toEqual([
    { name: 'main', fork: undefined, head: { tickCount: 20, sequence: 1 } },
    {
      name: 'branch 2',
      fork: { branch: 'main', position: { tickCount: 12, sequence: 1 } },
      head: { tickCount: 13, sequence: 2 },
    },
  ]);
  const copy = createJourney();
  replay(copy, timeline.toRecording());
  expect(copy.get(tally).values).toEqual([13, 105]);
  replay(copy, timeline.toRecording('main'));
  expect(copy.get(tally).values).toEqual([20, 5]);

  expectError(() => timeline.createBranch('main'), 'duplicate');
  expectError(() => timeline.deleteBranch('branch 2'), 'invalid-argument', 'is selected');
  timeline.deleteBranch('main');
  await expect(timeline.selectBranch('main')).rejects.toMatchObject({ code: 'unknown-branch' });
  await timeline.seek({ tickCount: 11 });
  expect(stack.get(tally).values).toEqual([11, 5]);
});

it('runs only from the nearest checkpoint, or from the present if that is nearer', async () => {
  const replayed = [];
  const onTick = (_, { isReplaying, tickCount }) => isReplaying && replayed.push(tickCount + 1);
  const { timeline } = await createTimeline({ checkpointInterval: 8 }, { onTick });
  for (const tickCount of [10, 12, 20, 1]) await timeline.seek({ tickCount });
  expect(replayed).toEqual([9, 10, 11, 12, 1]);
});

it('thins its checkpoints evenly to stay under the cap, and frees those of a lost future', async () => {
  const stack = createJourney();
  const timeline = new Timeline(stack, { checkpointInterval: 1, maxCheckpointBytes: 8000 });
  for (let tick = 0; tick < 1024; tick++) {
    stack.tick();
    expect(timeline.checkpointBytes).toBeLessThanOrEqual(8000);
  }
  const ticks = timeline.checkpoints.map(({ tickCount }) => tickCount);
  expect(timeline.checkpointBytes).toBeGreaterThan(7000);
  expect(Math.max(...ticks.map((tick, i) => tick - (ticks[i - 1] ?? 0)))).toBeLessThanOrEqual(
    2048 / ticks.length,
  );
  await timeline.seek(timeline.start);
  timeline.continueFromHere();
  expect([timeline.checkpointBytes, timeline.checkpoints]).toEqual([0, []]);
});

it('stays where it was if a seek fails, and recovers from a fault', async () => {
  let isBroken = false;
  const { stack, timeline } = await createTimeline({}, { onTick: () => expect(isBroken).toBe(false) });
  const hash = stack.computeStateHash();
  isBroken = true;
  await expect(timeline.seek({ tickCount: 5 })).rejects.toThrow();
  expect([stack.computeStateHash(), timeline.isAtHead]).toEqual([hash, true]);
  expect(() => stack.tick()).toThrow();
  expectError(() => timeline.createBranch(), 'faulted');
  isBroken = false;
  await timeline.seek(timeline.head);
  expect(stack.computeStateHash()).toBe(hash);
  stack.tick();
  expect(timeline.head.tickCount).toBe(21);
});

it('opens a recording, and one made under other rules only at its checkpoints', async () => {
  const { stack, timeline } = await createTimeline({ checkpointInterval: 8 });
  timeline.dispose();
  const recording = structuredClone(timeline.toRecording());
  await expect(timeline.seek(timeline.start)).rejects.toMatchObject({ code: 'disposed' });

  const reopened = new Timeline(stack, { recording });
  expect([stack.tickCount, reopened.isAtHead]).toEqual([0, false]);
  expectError(() => startRecording(stack), 'recording');
  await reopened.seek(reopened.head);
  expect(stack.computeStateHash()).toBe(recording.endHash);
  reopened.dispose();

  recording.start.members[0].checkpoint.info.rulesVersion = 0;
  const old = new Timeline(stack, { recording, maxCheckpointBytes: 0 });
  await old.seek(old.checkpoints[1]);
  expect(stack.get(tally).values).toEqual([16, 5]);
  await expect(old.seek({ tickCount: 17 })).rejects.toMatchObject({ code: 'other-rules' });
  expectError(() => old.continueFromHere(), 'other-rules');
});

it('refuses a second seek while one is awaited', async () => {
  const { timeline } = await createTimeline({}, { engine: new SlowTally() });
  const first = timeline.seek({ tickCount: 5 });
  expectError(() => timeline.createBranch(), 'busy');
  await expect(timeline.seek({ tickCount: 6 })).rejects.toMatchObject({ code: 'busy' });
  await first;
  expect(timeline.position).toEqual({ tickCount: 5, sequence: 0 });
});

it('agrees with a list of every state, whatever is done to it', async () => {
  const kinds = ['tick', 'tick', 'tick', 'add', 'add', 'seek', 'continue', 'branch', 'select', 'delete'];
  const actions = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat()), { minLength: 40, maxLength: 80 });
  const property = fc.asyncProperty(actions, fc.boolean(), fc.nat(4000), async (steps, isSlow, cap) => {
    const create = () => createJourney(isSlow ? { engine: new SlowTally() } : {});
    const stack = create();
    const options = { checkpointInterval: 2, hashInterval: 3, maxCheckpointBytes: cap, audit: true };
    const timeline = new Timeline(stack, options);
    const now = () => ({ position: timeline.position, hash: stack.computeStateHash() });
    const lines = new Map([['main', [now()]]]);
    let [name, index] = ['main', 0];
    for (const [kind, pick] of steps) {
      const states = lines.get(name);
      const other = [...lines.keys()][pick % lines.size];
      if (kind === 'seek' || kind === 'select') {
        if (kind === 'select') name = other;
        index = pick % lines.get(name).length;
        const { position } = lines.get(name)[index];
        await (kind === 'seek' ? timeline.seek(position) : timeline.selectBranch(name, position));
      } else if (kind === 'delete') {
        if (other !== name && lines.delete(other)) timeline.deleteBranch(other);
      } else {
        if (kind === 'branch') name = timeline.createBranch().name;
        else timeline.continueFromHere();
        lines.set(name, states.slice(0, index + 1));
        if (kind === 'tick') await advance(stack, 1);
        if (kind === 'add') stack.get(tally).add(1, pick % 50);
        if (kind === 'tick' || kind === 'add') index = lines.get(name).push(now()) - 1;
      }
      expect(now()).toEqual(lines.get(name)[index]);
      expect(timeline.checkpointBytes).toBeLessThanOrEqual(cap);
    }
    for (const [branch, states] of lines) {
      const recording = timeline.toRecording(branch);
      expect(recording.endHash).toBe(states.at(-1).hash);
      await replayAsync(create(), recording);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
