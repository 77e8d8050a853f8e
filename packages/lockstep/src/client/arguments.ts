import type { Data } from '@orrery/runtime';
import { cloneData, OrreryError, show, showChoices } from '@orrery/runtime/engine';
import type { PlayerCommand } from '../definitions.js';
import { encode } from '../protocol/codec.js';
import { PIECE_BYTES, requireSendable, type Welcome } from '../protocol/messages.js';
import type { Rules } from '../protocol/rules.js';

/** The most that a message holds besides a command's arguments. */
const ENVELOPE_BYTES = 64;

/** The number by which messages name a command. */
export function numberOf(
  operation: string,
  { commands }: Rules,
  given: { readonly key: string },
  role: 'input' | 'action',
): number {
  const number = commands.findIndex((each) => each[0] === given?.key && each[1] === role);
  if (number >= 0) return number;
  const choices = showChoices(commands.flatMap((each) => (each[1] === role ? [each[0]] : [])));
  const problem = `the game has no ${role} ${show(given?.key ?? given)}. It has ${choices}. List each in the game's commands.`;
  throw new OrreryError('unknown-command', operation, problem);
}

/** A copy of a command's arguments. What the room would close the connection for throws here instead. */
export function checkArguments(
  operation: string,
  command: PlayerCommand,
  given: unknown,
  welcome: Welcome | undefined,
): Data | undefined {
  const { args } = cloneData(operation, command.key, { args: given as Data | undefined });
  command.parse?.(cloneData(operation, command.key, { player: welcome?.player ?? 0, args }));
  requireSendable(operation, args);
  const bytes = encode([args]).length + ENVELOPE_BYTES;
  const limit = welcome?.maxMessageBytes ?? PIECE_BYTES;
  if (bytes <= limit) return args;
  const problem = `${show(command.key)} needs ${bytes} bytes, and the room's limit is ${limit}. Split it.`;
  throw new OrreryError('limit-exceeded', operation, problem);
}
