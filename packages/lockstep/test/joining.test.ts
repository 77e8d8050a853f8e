import { Random } from '@orrery/maths';
import { defineGame } from '@orrery/runtime';
import { decodeSave, encodeSave } from '@orrery/serialization';
import { describe, expect, it } from 'vitest';
import {
  bang,
  collect,
  createTable,
  expectAgreement,
  grab,
  options,
  replayed,
  sending,
  set,
  setups,
  shoot,
  stateOf,
  steer,
  world,
} from './arena.js';

const noise = (length) => Uint8Array.from({ length }, (_, index) => Random.uint32At(1, index));

describe.each(setups)('$name', ({ setup }) => {
  it('a late player gets the world, and the inputs that are held, in a compressed checkpoint', () => {
    const table = createTable({ ...setup, seed: 5, hashInterval: undefined });
    const [a] = table.seat(1, { seed: 5 });
    table.room.apply(set.create({ notes: [noise(20_000), new Uint8Array(20_000)] }));
    a.setInput(steer, 3);
    table.run(2);
    const [b] = table.seat(1);
    expect(b.statuses).toEqual(['loading', 'playing']);
    expect(b.stats.bytesReceived).toBeGreaterThan(20_000);
    expect(b.stats.bytesReceived).toBeLessThan(30_000);
    expect(stateOf(b)).toMatchObject({ seed: 5, events: ['join 0', 'join 1'] });
    expectAgreement(table.room, table.clients);
  });

  it.each([
    { seconds: 2, recordings: 1 },
    { seconds: 40, recordings: 2 },
  ])('a player who is cut off for $seconds s returns to the same seat', ({ seconds, recordings }) => {
    const table = createTable(setup);
    const [a, b] = table.seat(2);
    b.setInput(steer, 1);
    table.run(1);
    b.send(shoot, 1);
    table.run(0.06);
    b.transport.disconnect(seconds);
    table.run(1);
    b.send(shoot, 2);
    const away = stateOf(a).places[1];
    table.run(seconds - 1);
    expect([b.status, stateOf(a).places[1]]).toEqual(['reconnecting', away]);
    table.run(4);
    expect(stateOf(a).places[1]).toBeGreaterThan(away);
    expect(stateOf(a).events).toEqual(['join 0', 'join 1', 'disconnect 1', 'reconnect 1']);
    expect(stateOf(a).shots).toEqual([
      [1, 1],
      [1, 2],
    ]);
    expect(b.toRecordings()).toHaveLength(recordings);
    expectAgreement(table.room, table.clients);
  });

  it('connections that keep breaking lose no action and repeat none', () => {
    const table = createTable({ ...setup, network: { secondsBetweenDrops: 3, jitterSeconds: 0.05 } });
    const clients = [0, 1, 2].map(() => table.join());
    table.run(5);
    const sent = [];
    table.run(30, (frame) => {
      if (frame % 20 > 0 || frame > 1300) return;
      clients[frame % 3].setInput(steer, frame % 7);
      clients[(frame / 20) % 3].send(shoot, frame);
      sent.push([clients[(frame / 20) % 3].player, frame]);
    });
    for (const client of clients) {
      expect(stateOf(client).shots.toSorted((x, y) => x[1] - y[1])).toEqual(sent);
      expect(client.statuses.filter((status) => status === 'reconnecting').length).toBeGreaterThan(2);
    }
    expect(table.desyncs).toEqual([]);
  });

  it('a seat is given up at once on leaving, and after a time on vanishing', () => {
    const table = createTable({ ...setup, reconnectSeconds: 5 });
    const [a, b, c] = table.seat(3);
    a.dispose();
    c.transport.disconnect(8);
    table.run(7);
    expect(table.room.players.map(({ player }) => player)).toEqual([1]);
    table.run(5);
    expect(stateOf(b).events.slice(3).sort()).toEqual(['disconnect 2', 'join 0', 'leave 0', 'leave 2']);
    expect([a.status, a.error, c.player]).toEqual(['closed', undefined, 0]);
    c.send(shoot, 1);
    table.run(1);
    expect(stateOf(b).shots).toEqual([[0, 1]]);
    expectAgreement(table.room, [b, c]);
  });

  it('a reloaded page takes its seat back with its key', () => {
    const table = createTable(setup);
    const [a, b] = table.seat(2);
    a.send(shoot, 1);
    table.run(1);
    const [again] = table.seat(1, { seatKey: a.seatKey });
    again.send(shoot, 2);
    table.run(1);
    expect([a.error.code, again.player]).toEqual(['replaced', 0]);
    expect(stateOf(b).shots).toEqual([
      [0, 1],
      [0, 2],
    ]);
    expectAgreement(table.room, [b, again]);
  });

  it('every peer exports a replay file that gives its confirmed hashes', () => {
    const table = createTable({ ...setup, hashInterval: 7 });
    const [a, b] = table.seat(2);
    table.run(3, (frame) => {
      a.setInput(steer, frame % 3);
      if (frame % 40 === 0) b.send(grab);
    });
    for (const peer of 'game' in setup ? [a, b] : [a, b, table.room]) {
      const [recording, ...rest] = peer.toRecordings();
      const stack = replayed(decodeSave(encodeSave(recording)).recording);
      expect([rest, stack.tickCount]).toEqual([[], peer.confirmedTickCount ?? peer.tickCount]);
      expect(recording.endHash).toBe(stack.computeStateHash());
      const shared = recording.waypoints.filter(({ tickCount }) => a.hashes.has(tickCount));
      expect(shared.length).toBeGreaterThan(10);
      expect(shared.map(({ hash }) => hash)).toEqual(shared.map(({ tickCount }) => a.hashes.get(tickCount)));
      peer.dispose();
      expect(peer.toRecordings()).toEqual([recording]);
    }
  });

  it.each([
    [{ version: 2 }, 'the game is "arena" version 1 in the room, but "arena" version 2 in this client'],
    [{ commands: [shoot] }, 'but action "shoot" in this client'],
    [
      { create: () => ({ members: [{ ...world, version: 2 }], tickRate: 20 }) },
      'member "world" is system world with rules 1',
    ],
    [
      { create: () => ({ members: [world, { ...world, key: 'extra' }], tickRate: 20 }) },
      'member "extra" is absent in the room',
    ],
    [
      { create: () => ({ members: [{ ...world, options: { drag: 2 } }], tickRate: 20 }) },
      'the option drag of system "world" is absent in the room, but 2 in this client',
    ],
    [
      { create: () => ({ members: [{ ...world, options: { table: Array(9999).fill(1) } }], tickRate: 20 }) },
      'the option table of system "world" is absent in the room, but data with the hash',
    ],
    [{ create: () => ({ members: [world], tickRate: 30 }) }, 'at 30 Hz in this client'],
  ])('other rules are refused in the handshake: %#', (change, message) => {
    const table = createTable(setup);
    table.seat(1);
    const stranger = table.join({ game: defineGame({ ...options, ...change }) });
    table.run(1);
    expect(stranger.error).toMatchObject({ code: 'other-rules', message: expect.stringContaining(message) });
    expect(table.room.players).toHaveLength(1);
  });
});

it('the handshake also checks the protocol, the token and the number of seats', () => {
  const table = createTable({ token: 'sesame', maxPlayers: 1 });
  const [a] = table.seat(1, { token: 'sesame' });
  const newer = sending((message) => [message.replace('["hello",2,', '["hello",3,')]);
  const others = [{}, { token: 'sesam' }, { token: 'sesame' }, { wrap: newer }].map(table.join);
  table.run(1);
  expect(others.map(({ error }) => error.code)).toEqual([
    'wrong-token',
    'wrong-token',
    'room-full',
    'other-rules',
  ]);
  table.room.kick(0, 'no singing');
  table.run(1);
  expect(a.error).toMatchObject({ code: 'kicked', message: expect.stringContaining('no singing') });
});

it('a client that is disposed before it is welcomed leaves no seat behind', () => {
  const table = createTable();
  table.join().dispose();
  table.run(1);
  expect(table.room.players).toEqual([]);
});

it('a client gives up on a room that it cannot reach', () => {
  const table = createTable();
  const [a] = table.seat(1, { reconnectSeconds: 5 });
  a.transport.disconnect(100);
  table.run(4.5);
  expect(a.status).toBe('reconnecting');
  table.run(1);
  expect([a.status, a.error.code]).toEqual(['closed', 'unreachable']);
});

it('a match can be exported and ended from an effect, in the middle of a tick', () => {
  const table = createTable({ mode: 'wait', hashInterval: 100 });
  const [a, b] = table.seat(2);
  for (const peer of [a, table.room]) peer.simulation.onEffect(bang, { play: () => peer.dispose() });
  b.send(shoot, 1);
  table.run(1);
  expect([a.error, b.error.code]).toEqual([undefined, 'room-closed']);
  for (const peer of [a, table.room])
    expect(replayed(peer.toRecordings()[0]).tickCount).toBe(table.room.tickCount - 1);
});

it('a long match keeps its latest recordings, each of which replays', () => {
  const table = createTable({ maxRecordingBytes: 50_000 });
  table.seat(1)[0].setInput(steer, 1);
  table.run(30);
  const recordings = table.room.toRecordings();
  expect(recordings).toHaveLength(2);
  expect(recordings[0].start.tickCount).toBeGreaterThan(300);
  expect(recordings.map((each) => replayed(each).tickCount)).toEqual([
    recordings[1].start.tickCount,
    table.room.tickCount,
  ]);
});

describe('with no authority', () => {
  const uploading = (change) =>
    sending((message) => (typeof message === 'string' ? [message] : change(message)));

  it('a hidden tab still supplies the world', () => {
    const table = createTable({ game: undefined });
    const [a] = table.seat(1);
    table.suspended.add(a);
    table.run(10);
    const [b] = table.seat(1);
    table.run(5);
    table.suspended.clear();
    table.run(1);
    expectAgreement(table.room, [a, b]);
  });

  it.each([
    ['sends nothing', () => []],
    ['sends rubbish', (piece) => [piece.map((byte) => ~byte)]],
  ])('another peer is asked when the first %s', (_, change) => {
    const table = createTable({ game: undefined });
    table.seat(1);
    table.seat(1, { wrap: uploading(change) });
    table.seat(1);
    table.clients.shift().dispose();
    table.run(3);
    table.join();
    table.run(6);
    expectAgreement(table.room, table.clients);
  });

  it('a peer cannot supply a world other than the agreed one', () => {
    const table = createTable({ game: undefined });
    const forge = (message) => {
      if (typeof message === 'string') return message.startsWith('["upload"') ? [] : [message];
      const { checkpoint } = decodeSave(message);
      checkpoint.members[0].checkpoint.header.state.coins = 1000;
      const forged = encodeSave(checkpoint);
      return [`["upload",${forged.length}]`, forged];
    };
    table.seat(1);
    table.seat(1, { wrap: sending(forge) });
    table.seat(1);
    table.clients.shift().dispose();
    table.run(3);
    const late = table.join();
    table.run(3, () => expect(stateOf(late).coins).toBe(1));
    expectAgreement(table.room, table.clients);
  });

  it('a world over the limit turns the newcomer away, and not those who play', () => {
    const table = createTable({ game: undefined, limits: { maxCheckpointBytes: 5000 } });
    const playing = table.seat(2);
    table.room.apply(set.create({ map: noise(6000) }));
    table.run(3);
    const late = table.join();
    table.run(2);
    expect(late.error).toMatchObject({
      code: 'limit-exceeded',
      message: expect.stringContaining('5000 bytes'),
    });
    expectAgreement(table.room, playing);
  });

  it('a new match starts when everyone who had the world has gone', () => {
    const table = createTable({ game: undefined, reconnectSeconds: 3 });
    const [a] = table.seat(1);
    a.send(grab);
    table.run(3);
    a.transport.disconnect(1000);
    const b = table.join();
    const changes = collect((listener) => table.room.onPresence(listener));
    table.run(2);
    expect(b.status).toBe('loading');
    table.run(4);
    expect(changes.at(-1)).toMatchObject({ player: 0, event: 'join' });
    expect(stateOf(b)).toMatchObject({ coins: 1, events: ['join 0'] });
    expectAgreement(table.room, [b]);
  });
});

it('a seat that changes hands while the match is paused is left and joined in the world', () => {
  const table = createTable();
  const [a, b] = table.seat(2);
  table.suspended.add(a);
  const pauseOnReturn = b.onStatus((status) => status === 'playing' && table.suspended.add(b));
  b.transport.disconnect(1);
  table.run(4);
  pauseOnReturn();
  b.dispose();
  table.run(0.5);
  const c = table.join();
  table.suspended.add(c);
  table.run(0.5);
  c.transport.disconnect(60);
  table.run(0.5);
  table.suspended.delete(a);
  table.run(2);
  expect(stateOf(a).events.slice(-3)).toEqual(['leave 1', 'join 1', 'disconnect 1']);
});
