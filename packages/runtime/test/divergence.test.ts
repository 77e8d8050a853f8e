import { describe, expect, it } from 'vitest';
import { checkDeterminism, diffRecordings, startRecording } from '../src/index.js';
import { advance, createJourney, SlowTally, tally } from './journey.js';

describe('checkDeterminism', () => {
  it('passes a deterministic game, and applies its input once', async () => {
    const stack = createJourney({ engine: new SlowTally() });
    const beforeTick = (tickCount) => stack.get(tally).add(1, tickCount);
    expect(await checkDeterminism(stack, { ticks: 5, beforeTick })).toBeUndefined();
    expect(stack.get(tally).values).toEqual([5, 10]);
  });

  it('names the field that depends on something outside the world', async () => {
    let calls = 0;
    const stack = createJourney({
      onTick(state, { tickCount }) {
        if (tickCount === 3) state.mix = ++calls;
      },
    });
    expect(await checkDeterminism(stack, { ticks: 9 })).toEqual({
      tickCount: 4,
      comparedTickCount: 4,
      differences: [{ member: 'mixer', field: 'state.mix', left: 1, right: 2 }],
    });
  });

  it('stops recording when the input throws', async () => {
    const stack = createJourney();
    const beforeTick = () => stack.get(tally).add(9, 1);
    await expect(checkDeterminism(stack, { ticks: 1, beforeTick })).rejects.toThrow('counter');
    expect(await checkDeterminism(stack, { ticks: 1 })).toBeUndefined();
  });
});

describe('diffRecordings', () => {
  async function record({ adds = { 2: [4] }, ticks = 12, flipAt, ...options } = {}) {
    const stack = createJourney({
      onTick(state, { tickCount }) {
        if (tickCount + 1 === flipAt) state.mix ^= 1;
      },
    });
    const recorder = startRecording(stack, options);
    for (let tick = 0; tick < ticks; tick++) {
      for (const amount of adds[tick] ?? []) stack.get(tally).add(1, amount);
      await advance(stack, 1);
    }
    return recorder.stop();
  }
  const unused = () => expect.unreachable('no simulation is needed');

  it('finds nothing in equal runs, or in other commands with the same result', async () => {
    expect(await diffRecordings(await record(), await record({ hashInterval: 1 }), unused)).toBeUndefined();
    expect(
      await diffRecordings(await record(), await record({ adds: { 2: [1, 3] } }), createJourney),
    ).toBeUndefined();
  });

  it('runs both to trace one bit of a command, and puts the simulation back', async () => {
    const stack = createJourney();
    stack.tick();
    const [left, right] = [
      await record({ adds: { 2: [1, 3], 7: [8] } }),
      await record({ adds: { 2: [4], 7: [9] } }),
    ];
    expect(await diffRecordings(left, right, stack)).toEqual({
      tickCount: 7,
      comparedTickCount: 7,
      differences: [{ member: 'tally', field: 'b.values[0]', left: 12, right: 13 }],
    });
    expect(stack.get(tally).values).toEqual([1, 0]);
  });

  it('traces a bit that flipped by itself as closely as the waypoints allow', async () => {
    const diff = async (options) =>
      diffRecordings(await record(options), await record({ ...options, flipAt: 3 }), unused);
    expect(await diff({ checkpointInterval: 1 })).toEqual({
      tickCount: 3,
      comparedTickCount: 3,
      differences: [{ member: 'mixer', field: 'state.mix', left: 4, right: 5 }],
    });
    expect(await diff({ hashInterval: 1, checkpointInterval: 4 })).toMatchObject({
      tickCount: 3,
      comparedTickCount: 4,
      differences: [{ left: 128, right: 159 }],
    });
    expect(await diff({})).toEqual({ tickCount: 12, comparedTickCount: 12, differences: [] });
  });

  it('reports that one is longer', async () => {
    const longer = await record({ ticks: 15, adds: { 2: [4], 14: [1] } });
    expect(await diffRecordings(await record(), longer, unused)).toMatchObject({
      tickCount: 12,
      differences: [{ field: 'endTickCount', left: 12, right: 15 }],
    });
  });
});
