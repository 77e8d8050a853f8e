import { defineServerState, MemoryNetwork } from '@orrery/lockstep';
import { Random } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { collect, createTable, expectAgreement, sending, setups, stateOf, TICK_RATE } from './arena.js';

/** A seated client whose connection a test can also write to. */
function seatWithTap(table) {
  const extra = [];
  const [client] = table.seat(1, { wrap: sending((message) => [...extra.splice(0), message]) });
  return { client, inject: (...messages) => extra.push(...messages) };
}

const action = (sequence, command, args) => `["do",${sequence},0,${command},${args}]`;
const many = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const [STEER, SHOOT, NOTE, PRESENCE] = [0, 1, 3, 4];

describe.each(setups.filter(({ setup }) => setup.mode === 'predict'))('$name', ({ setup }) => {
  it.each([
    ['text that is not JSON', ['{'], 'bad-message'],
    ['an unknown message', ['["constructor"]'], 'bad-message'],
    ['a wrong value', ['["to","soon"]'], 'bad-message'],
    ['a presence event', [action(1, PRESENCE, '"leave"')], 'bad-message'],
    ["a command of the server's", [action(1, -2, '{"type":"set"}')], 'bad-message'],
    ['a command that the game lacks', [action(1, 5, 1)], 'bad-message'],
    ['an infinite number', [action(1, NOTE, '1e999')], 'bad-message'],
    ['an array that overflows', [action(1, NOTE, '{"$":["Float32Array",[1e300]]}')], 'bad-message'],
    ['a reserved key', [action(1, NOTE, '{"$__proto__":1}')], 'bad-message'],
    ['deep nesting', [action(1, NOTE, '['.repeat(5000) + ']'.repeat(5000))], 'bad-message'],
    ['a checkpoint that nobody asked for', [new Uint8Array(9)], 'bad-message'],
    ['a report of nothing', ['["loaded",[]]'], 'bad-message'],
    ['a large message', [action(1, NOTE, `"${'x'.repeat(17_000)}"`)], 'limit-exceeded'],
    ['too many messages', many(2100, () => '["ping",1]'), 'limit-exceeded'],
    ['too many bytes', many(10, (n) => action(n, NOTE, `"${'x'.repeat(16_000)}"`)), 'limit-exceeded'],
    ['too many commands', many(300, (n) => action(n, SHOOT, n)), 'limit-exceeded'],
  ])('a client that sends %s is removed, and nobody else notices', (_, messages, code) => {
    const table = createTable(setup);
    const [a] = table.seat(1);
    const { client, inject } = seatWithTap(table);
    const before = table.room.tickCount;
    inject(...messages);
    table.run(2);
    expect([client.error.code, stateOf(a).events.at(-1)]).toEqual([code, 'leave 1']);
    expect(table.room.tickCount - before).toBeGreaterThanOrEqual(2 * TICK_RATE - 1);
    expectAgreement(table.room, [a]);
  });

  it('a player cannot act as another, pass a check by skipping it, or hurry the match', () => {
    const table = createTable(setup);
    const [a] = table.seat(1);
    const { inject } = seatWithTap(table);
    const before = table.room.tickCount;
    inject(
      action(1, SHOOT, '{"player":0,"args":1}'),
      action(2, STEER, 1000),
      action(3, SHOOT, 3),
      action(3, SHOOT, 4),
    );
    inject('["to",1000000]', '["hashes",1000000,["0000000000000000"]]');
    table.run(2);
    expect(stateOf(a)).toMatchObject({ shots: [[1, 3]], places: { 0: 0, 1: 0 } });
    expect(table.room.tickCount - before).toBeLessThanOrEqual(2 * TICK_RATE + 1);
    expectAgreement(table.room, [a]);
  });

  it('damaged messages never disturb the others', () => {
    const random = Random.create(3);
    const damage = (message) => {
      if (typeof message !== 'string' || !Random.chance(random, 0.05)) return [message];
      const at = Random.int(random, 0, message.length);
      return [message.slice(0, at) + '0199[]",-e'[Random.int(random, 0, 10)] + message.slice(at + 1)];
    };
    const table = createTable({ ...setup, maxPlayers: 100 });
    const good = table.seat(2);
    const bad = many(40, () => {
      const client = table.join({ wrap: sending(damage) });
      table.run(0.5);
      return client;
    });
    expect(bad.filter(({ error }) => error).length).toBeGreaterThan(20);
    expect(table.desyncs.filter(({ player }) => player < 2)).toEqual([]);
    expectAgreement(table.room, good);
  });
});

describe('a connection of the host', () => {
  /** Puts a connection that a test controls between the room and one client. */
  function joinThrough(table, changes) {
    const accept = (connection) =>
      table.room.accept(Object.assign(changes(connection), { close: connection.close }));
    return table.join({ wrap: () => table.network.createTransport({ accept }) });
  }

  it('that does not drain is closed at the backlog limit', () => {
    const table = createTable();
    const [a] = table.seat(1);
    const changes = collect((listener) => table.room.onPresence(listener));
    let stuck;
    joinThrough(table, (connection) => (stuck = { send: connection.send, bufferedBytes: 0 }));
    table.run(2);
    stuck.send = (message) => (stuck.bufferedBytes += message.length);
    table.room.onTick(() => table.room.publish(defineServerState('map'), 'x'.repeat(200_000)));
    const first = stuck;
    table.run(1.5);
    expect(changes[1]).toMatchObject({
      player: 1,
      event: 'disconnect',
      reason: expect.stringContaining('4194304 bytes'),
    });
    expect(first.bufferedBytes).toBeLessThan(4.5e6);
    expectAgreement(table.room, [a]);
  });

  it('that throws is closed', () => {
    const table = createTable();
    const [a] = table.seat(1);
    const send = () => {
      throw new Error('broken pipe');
    };
    joinThrough(table, () => ({ send }));
    table.run(2);
    expect(table.room.players.filter(({ isConnected }) => isConnected)).toHaveLength(1);
    expectAgreement(table.room, [a]);
  });

  it('that says nothing is closed', () => {
    const table = createTable();
    let isClosed = false;
    table.room.accept({ send() {}, close: () => (isClosed = true) });
    table.run(9);
    expect(isClosed).toBe(false);
    table.run(2);
    expect(isClosed).toBe(true);
  });
});

it('the network in memory delays by its seed, and keeps the order', () => {
  function arrivals(seed) {
    const network = new MemoryNetwork({ seed, roundTripSeconds: 0.2, jitterSeconds: 0.05 });
    const all = [];
    let now = 0;
    const host = {
      accept: () => ({ receive: (sent) => all.push([Number(sent), now - Number(sent)]), close() {} }),
    };
    const connection = network.createTransport(host).connect({ receive() {}, close() {} });
    while (now < 3000) {
      if (now % 20 === 0 && now < 2000) connection.send(String(now));
      now++;
      network.update(0.001);
    }
    return all;
  }
  const delays = arrivals(1).map(([, delay]) => delay);
  expect(arrivals(1).map(([sent]) => sent)).toEqual(many(100, (n) => 20 * (n - 1)));
  expect([Math.min(...delays) >= 50, Math.max(...delays) <= 151, new Set(delays).size > 30]).toEqual([
    true,
    true,
    true,
  ]);
  expect(arrivals(1)).toEqual(arrivals(1));
  expect(arrivals(2)).not.toEqual(arrivals(1));
});

it('a peer that drips a huge checkpoint keeps a newcomer out for ten seconds at most', () => {
  const table = createTable({ game: undefined, hashInterval: 5 });
  let isDripping = false;
  const drip = (message) => {
    if (typeof message !== 'string') return [];
    if (!message.startsWith('["upload"')) return isDripping ? [message, new Uint8Array(16_384)] : [message];
    isDripping = true;
    return ['["upload",30000000]'];
  };
  const [founder] = table.seat(1, {
    wrap: sending((message) => (table.clients.length > 2 ? drip(message) : [message])),
  });
  const [honest] = table.seat(1);
  table.run(1);
  const late = table.join();
  table.run(9);
  expect([isDripping, founder.status, late.status]).toEqual([true, 'playing', 'loading']);
  table.run(4);
  expectAgreement(table.room, [honest, late]);
});
