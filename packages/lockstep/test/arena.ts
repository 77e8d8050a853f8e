import {
  defineAction,
  defineInput,
  definePresence,
  LockstepClient,
  MemoryNetwork,
  Room,
} from '@orrery/lockstep';
import { defineCommand, defineEffect, defineGame, defineSystem, replay } from '@orrery/runtime';
import { expect, onTestFinished, vi } from 'vitest';
import * as z from 'zod/mini';

export const TICK_RATE = 20;
export const FRAME = 1 / 60;

export const world = defineSystem({
  key: 'world',
  version: 1,
  state: {
    seed: 0,
    places: {},
    inputs: {},
    shots: [],
    events: [],
    coins: 1,
    clock: 0,
    notes: [],
    isBroken: false,
  },
  tick(state) {
    state.clock++;
    if (state.isBroken) throw new Error('the reactor has melted');
  },
});

export const bang = defineEffect('bang');
export const chime = defineEffect('chime');

const speeds = z.int().check(z.gte(-9), z.lte(9));
const ids = z.int();

export const steer = defineInput({
  key: 'steer',
  parse: (given) => speeds.parse(given),
  apply(speed, { stateOf }, player) {
    const { places, inputs } = stateOf(world);
    places[player] += speed;
    inputs[player] = (inputs[player] ?? 0) + 1;
  },
});
export const shoot = defineAction({
  key: 'shoot',
  parse: (given) => ids.parse(given),
  apply(id, { stateOf, emit }, player) {
    stateOf(world).shots.push([player, id]);
    emit(bang, id);
  },
});
/** It changes the state before it throws, which must be undone. */
export const grab = defineAction({
  key: 'grab',
  apply(_, { stateOf, emit }, player) {
    if (--stateOf(world).coins < 0) throw new Error('the coin is gone');
    emit(chime, player);
  },
});
export const note = defineAction({
  key: 'note',
  parse: (value) => value,
  apply: (value, { stateOf }) => void stateOf(world).notes.push(value),
});
export const presence = definePresence({
  key: 'presence',
  apply(event, { stateOf }, player) {
    const { places, events } = stateOf(world);
    events.push(`${event} ${player}`);
    if (event === 'join') places[player] = 0;
    if (event === 'leave') delete places[player];
  },
});
export const set = defineCommand({
  key: 'set',
  apply: (values, { stateOf }) => void Object.assign(stateOf(world), values),
});

export const options = {
  id: 'arena',
  version: 1,
  commands: [steer, shoot, grab, note, presence, set],
  create: ({ seed }) => ({ members: [{ ...world, state: { ...world.state, seed } }], tickRate: TICK_RATE }),
};
export const game = defineGame(options);

/** The same game, on a machine that gets some ticks wrong. */
export function faulty(isWrong) {
  const tick = (state, context) => {
    world.tick(state, context);
    if (isWrong(context.tickCount + 1)) state.coins ^= 4;
  };
  return defineGame({ ...options, create: () => ({ members: [{ ...world, tick }], tickRate: 20 }) });
}

export const stateOf = (peer) => peer.simulation.stateOf(world);

/** Everything that a subscription has reported. */
export function collect(subscribe) {
  const all = [];
  subscribe((value) => all.push(value));
  return all;
}

/** The calls of a console method in this test, which prints nothing meanwhile. */
export function watchConsole(method = 'error') {
  const spy = vi.spyOn(console, method).mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return spy.mock.calls;
}

/** A room and its clients on a network in memory, with 150 ms round trips unless it is told otherwise. */
export function createTable({ network: conditions, mode, ...roomOptions } = {}) {
  const network = new MemoryNetwork({ seed: 1, roundTripSeconds: 0.15, jitterSeconds: 0.015, ...conditions });
  const settings = { game, seed: 0, hashInterval: 1, ...roomOptions };
  const room = new Room(settings);
  const clients = [];
  /** Clients whose timers do not run. */
  const suspended = new Set();
  const table = {
    network,
    settings,
    /** A test may put another in its place, as a restart does. */
    room,
    clients,
    suspended,
    desyncs: collect((listener) => room.onDesync(listener)),
    /** `wrap` stands between the client and the network. */
    join({ link, wrap = (transport) => transport, ...clientOptions } = {}) {
      const transport = network.createTransport(
        { accept: (connection) => table.room.accept(connection) },
        link,
      );
      const client = new LockstepClient({
        game: roomOptions.game ?? game,
        mode,
        ...clientOptions,
        transport: wrap(transport),
      });
      const hashes = new Map();
      client.onHash(({ tickCount, hash }) => hashes.set(tickCount, hash));
      clients.push(
        Object.assign(client, { transport, hashes, statuses: collect((each) => client.onStatus(each)) }),
      );
      return client;
    },
    frame() {
      network.update(FRAME);
      if (!table.room.isDisposed) table.room.update(FRAME);
      for (const client of clients) if (!suspended.has(client)) client.update(FRAME);
    },
    run(seconds, beforeFrame = () => {}) {
      for (let frame = 0; frame < Math.round(seconds / FRAME); frame++) {
        beforeFrame(frame);
        table.frame();
      }
    },
    /** Joins clients one after another, so that their numbers are in order. */
    seat(count, clientOptions) {
      const joined = Array.from({ length: count }, () => {
        const client = table.join(clientOptions);
        table.run(0.1);
        return client;
      });
      table.run(2);
      expect(joined.map(({ status }) => status)).toEqual(joined.map(() => 'playing'));
      return joined;
    },
  };
  return table;
}

/** The clients are up to date, and have the same hash for every tick that they share. */
export function expectAgreement(room, clients) {
  for (const client of clients) {
    expect(client.status).toBe('playing');
    expect(room.tickCount - client.confirmedTickCount).toBeLessThan(10);
    const shared = [...client.hashes].filter(([tick]) => clients[0].hashes.has(tick));
    expect(shared.length).toBeGreaterThan(5);
    expect(shared.filter(([tick, hash]) => clients[0].hashes.get(tick) !== hash)).toEqual([]);
  }
}

export function replayed(recording) {
  const stack = game.start();
  replay(stack, recording);
  return stack;
}

/** Lets a test see and change what a client sends: `change` returns the messages to send in place of each. */
export const sending = (change) => (transport) => ({
  connect(receiver) {
    const connection = transport.connect(receiver);
    return {
      send(message) {
        for (const each of change(message)) connection.send(each);
      },
      close: () => connection.close(),
    };
  },
});

export const setups = [
  { name: 'predicting, with an authority', mode: 'predict' },
  { name: 'waiting, with an authority', mode: 'wait' },
  { name: 'predicting, with no authority', mode: 'predict', game: undefined },
  { name: 'waiting, with no authority', mode: 'wait', game: undefined },
].map(({ name, ...setup }) => ({ name, setup }));
