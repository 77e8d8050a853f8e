import { describe, expect, it } from 'vitest';
import { createTable, expectAgreement, sending, setups } from './arena.js';

/** A simulation that owes nothing to Orrery's engines. With `isSlow` it must be awaited, like one on a GPU. */
function createCounter(isSlow) {
  let [total, isReady] = [0, true];
  const counter = {
    info: { kind: 'counter', stateVersion: 1, rulesVersion: 1, tickRate: 20 },
    tickCount: 0,
    tick() {
      if (!isReady) throw new Error('ticked before it was ready');
      isReady = !isSlow;
      counter.tickCount++;
    },
    apply({ args }) {
      total += args;
    },
    computeStateHash: () => BigInt(total),
    captureCheckpoint: () => ({
      info: counter.info,
      tickCount: counter.tickCount,
      header: total,
      blocks: [],
      members: [],
    }),
    restoreCheckpoint({ tickCount, header }) {
      [counter.tickCount, total] = [tickCount, header];
    },
  };
  const whenReady = async () => {
    await null;
    isReady = true;
  };
  return isSlow ? Object.assign(counter, { whenReady }) : counter;
}

const add = { key: 'add', role: 'action', create: ({ args }) => ({ type: 'add', args }) };

describe.each(setups)('$name', ({ setup }) => {
  it.each([false, true])('any Simulation can be driven, awaited: %s', async (isSlow) => {
    const game = { id: 'counter', version: 1, commands: [add], start: () => createCounter(isSlow) };
    const table = createTable({ game, ...setup });
    const clients = [table.join({ game })];
    for (let frame = 0; frame < 400; frame++) {
      if (frame === 100) clients.push(table.join({ game }));
      if (frame % 10 === 0 && frame < 300) clients.at(-1).send(add, 2);
      table.frame();
      await new Promise(setImmediate);
    }
    expect(clients.map(({ simulation }) => simulation.computeStateHash())).toEqual([60n, 60n]);
    expect(table.room.tickCount).toBeGreaterThan(120);
    expectAgreement(table.room, clients);
  });
});

it.each(['[-0]', '{"$":["Float32Array",[-1e-60]]}'])(
  'an authority and its peers read %s alike',
  (written) => {
    const sign = { ...add, create: ({ args }) => ({ type: 'add', args: 1 / args[0] < 0 ? 2 : 1 }) };
    const game = { id: 'counter', version: 1, commands: [sign], start: () => createCounter(false) };
    const table = createTable({ game });
    const [honest] = table.seat(1);
    const [odd] = table.seat(1, { wrap: sending((text) => [text.replace('"odd"', () => written)]) });
    odd.send(sign, 'odd');
    table.run(2);
    expect([table.desyncs, honest.simulation.computeStateHash()]).toEqual([[], 1n]);
  },
);
