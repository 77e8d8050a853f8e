import { appendFileSync } from 'node:fs';
import { defineAction, defineInput, definePresence } from '@orrery/lockstep';
import { defineGame, defineSystem } from '@orrery/runtime';

/** Runners on a ring, who stamp numbered cards. Any lost or repeated tick or command changes `churn` for good. */
export const ring = defineSystem({
  key: 'ring',
  version: 1,
  state: { churn: 0, places: {}, cards: {}, joins: 0, leaves: 0 },
  tick(state) {
    for (const place of Object.values(state.places)) state.churn = (Math.imul(state.churn, 31) + place) | 0;
  },
});

export const run = defineInput({
  key: 'run',
  parse: (speed) => Math.sign(Number(speed)) || 0,
  apply(speed, { stateOf }, player) {
    stateOf(ring).places[player] += speed;
  },
});

export const stamp = defineAction({
  key: 'stamp',
  parse: (card) => Math.trunc(Number(card)) || 0,
  apply: (card, { stateOf }, player) => void stateOf(ring).cards[player].push(card),
});

const presence = definePresence({
  key: 'presence',
  apply(event, { stateOf }, player) {
    const state = stateOf(ring);
    if (event === 'leave') state.leaves++;
    if (event !== 'join') return;
    [state.places[player], state.cards[player]] = [0, []];
    state.joins++;
  },
});

/** Every process notes each tick in one file, whose order of lines shows whether two ran a match at once. */
export function onRoomOpen(room, matchId, host) {
  room.onTick(() => appendFileSync(process.env.TICK_LOG, `${matchId} ${host.roomId}\n`));
}

// This stops a server between ticks. A signal from outside might stop it within one, which it would finish on waking.
if (process.env.TICK_LOG) process.on('SIGUSR2', () => process.kill(process.pid, 'SIGSTOP'));

export default defineGame({
  id: 'ring',
  version: 1,
  commands: [run, stamp, presence],
  create: ({ seed }) => ({ members: [{ ...ring, state: { ...ring.state, churn: seed } }], tickRate: 10 }),
});
