import { cloneData } from '@orrery/runtime/engine';
import type { Entry } from '../match/frames.js';
import { reasonOf } from '../match/mistakes.js';
import { badMessage, type ClientMessage, Rejection } from '../protocol/messages.js';
import type { Rules, Started } from '../protocol/rules.js';
import type { Settings } from './options.js';
import type { Seat } from './seat.js';

/** Checks a player's command, and queues it for its tick or tells them why not. `game` is the authority's. */
export function takeCommand(
  seat: Seat,
  [, sequence, tick, number, args]: Extract<ClientMessage, { 0: 'do' }>,
  rules: Rules,
  { limits, validate }: Settings,
  game: Started | undefined,
): void {
  const [key, role] = rules.commands[number] ?? [];
  if (key === undefined || role === 'presence' || seat.isSpectator)
    throw badMessage('a command that this client may not send');
  if (sequence <= seat.accepted) return;
  const { player } = seat;
  if (seat.queue.length >= limits.maxQueuedCommands) {
    const reason = `this client has more than ${limits.maxQueuedCommands} commands waiting, the room's limit.`;
    throw new Rejection('limit-exceeded', reason);
  }
  seat.accepted = sequence;
  try {
    if (role === 'action' && !seat.actions.take(1))
      throw new Error(`more than ${limits.maxActionsPerSecond} actions a second, the room's limit.`);
    if (role === 'action' || args !== undefined) {
      // Copies, since neither check may change what the others receive.
      game?.commands[number]?.parse?.(cloneData(key, 'command', { player, args }));
      validate?.(cloneData(key, 'command', { player, key, args }));
    }
  } catch (error) {
    seat.link?.tell(['refused', sequence, reasonOf(error).slice(0, 1000)]);
    return;
  }
  const entry: Entry = args === undefined ? [player, sequence, number] : [player, sequence, number, args];
  seat.queue.push({ tick, entry });
}
