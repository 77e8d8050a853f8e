import { createColyseusTransport } from '@orrery/colyseus';
import { startServer } from '@orrery/colyseus/node';
import { defineAction, definePresence, LockstepClient } from '@orrery/lockstep';
import { defineGame, defineSystem } from '@orrery/runtime';
import { onTestFinished, vi } from 'vitest';

export const until = (condition) => vi.waitUntil(condition, { timeout: 90_000, interval: 10 });

const board = defineSystem({
  key: 'board',
  version: 1,
  state: { map: '', notes: [], joins: [] },
  tick() {},
});
export const write = defineAction({
  key: 'write',
  parse: (note) => note,
  apply: (note, { stateOf }) => void stateOf(board).notes.push(note),
});
const presence = definePresence({
  key: 'presence',
  apply: (event, { stateOf }, player, data) =>
    event === 'join' && stateOf(board).joins.push([player, data ?? null]),
});
export const game = defineGame({
  id: 'board',
  version: 1,
  commands: [write, presence],
  create: ({ options }) => ({
    members: [{ ...board, state: { ...board.state, map: options?.map ?? '' } }],
    tickRate: 20,
  }),
});
export const boardOf = (peer) => peer.simulation.stateOf(board);

export async function serve(options) {
  const server = await startServer({ game, ...options });
  onTestFinished(() => server.close());
  return server;
}

/** Resolves once the client is playing, or has been refused. */
export async function join(url, transportOptions, clientOptions) {
  const client = new LockstepClient({
    game,
    mode: 'wait',
    transport: createColyseusTransport(url, transportOptions),
    ...clientOptions,
  });
  const timer = setInterval(() => client.update(0.01), 10);
  onTestFinished(() => {
    clearInterval(timer);
    client.dispose();
  });
  await until(() => ['playing', 'closed'].includes(client.status));
  return client;
}
