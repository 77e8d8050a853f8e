import { once } from 'node:events';
import type { Desync, Room } from '@orrery/lockstep';
import { describeFailure } from '../failure.js';

/** Parts of a line come from clients, so nothing in it may control the terminal. */
export function log(room: string, text: string): void {
  console.error(`${room}: ${text.replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, '?')}`);
}

function describeDesync({ player, tickCount, differences: [first] }: Desync): string {
  const values =
    first && `: ${`${first.member} ${first.field}`.trim()} was ${first.right}, not ${first.left}`;
  return `player ${player} differed at tick ${tickCount}${values ?? ''}; resynchronised`;
}

export function logRoom(room: Room, name: string): void {
  room.onPresence(({ player, event, reason }) =>
    log(name, `player ${player} ${event}s${reason ? `: ${reason}` : ''}`),
  );
  room.onDesync((desync) => log(name, describeDesync(desync)));
}

/** Resolves when the process is asked to stop. Until then, an async listener of one room that throws ends no other. */
export function untilStopped(): Promise<unknown> {
  process.on('unhandledRejection', (error) => log('error', describeFailure(error)));
  return Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
}
