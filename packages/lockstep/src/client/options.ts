import type { Data, Simulation } from '@orrery/runtime';
import {
  cloneData,
  invalidArgument,
  requireBoolean,
  requireChoice,
  requireFunction,
  requireName,
  requireOptions,
} from '@orrery/runtime/engine';
import type { SharedGame } from '../definitions.js';
import {
  type Credentials,
  MAX_JOIN_BYTES,
  MAX_OPTIONS_BYTES,
  MAX_TOKEN_LENGTH,
  requireSmall,
} from '../protocol/messages.js';
import type { Transport } from '../transports/transport.js';

export interface LockstepClientOptions<World extends Simulation = Simulation> {
  readonly game: SharedGame<World>;
  readonly transport: Transport;
  /** `predict`, the default, runs ahead and rolls back. `wait` runs confirmed ticks only. */
  readonly mode?: 'predict' | 'wait' | undefined;
  /** The room's token, if it has one. */
  readonly token?: string | undefined;
  /** The `seatKey` of an earlier client, whose seat this one takes. Default: a new secret. */
  readonly seatKey?: string | undefined;
  /** The `matchId` of an earlier client. If the room has another match, this one closes with `match-gone`. */
  readonly matchId?: string | undefined;
  /** Who this player is, such as a name: up to 1 KiB. It passes the room's `authenticate`, and every peer sees it. */
  readonly joinData?: Data | undefined;
  /** Watches the confirmed ticks, with no seat and no commands. */
  readonly spectator?: boolean | undefined;
  /** For its own world, and for the match if it is the first player of a room without a game. */
  readonly seed?: number | undefined;
  /** Likewise. `joinRoom` asks the room for both. */
  readonly gameOptions?: Data | undefined;
  /** The starting value of `inputDelayTicks`. Default 0. */
  readonly inputDelayTicks?: number | undefined;
  /** How far prediction may run beyond the confirmed ticks. Default: half a second's worth. */
  readonly maxPredictionTicks?: number | undefined;
  /** How long it tries to reach the room before it closes. Default 60. */
  readonly reconnectSeconds?: number | undefined;
  /** The cap on what `toRecordings` keeps. Default 64 MiB; 0 keeps nothing. */
  readonly maxRecordingBytes?: number | undefined;
}

const operation = 'LockstepClient';
const maxLengths = { token: MAX_TOKEN_LENGTH, seatKey: 256, matchId: 256 };

/** Checks what can be checked before the game has started. */
export function requireClientOptions(options: LockstepClientOptions): void {
  const { transport, mode } = requireOptions(operation, options, [
    'game',
    'transport',
    'mode',
    'token',
    'seatKey',
    'matchId',
    'joinData',
    'spectator',
    'seed',
    'gameOptions',
    'inputDelayTicks',
    'maxPredictionTicks',
    'reconnectSeconds',
    'maxRecordingBytes',
  ]);
  requireFunction(operation, 'transport.connect', transport?.connect);
  if (mode !== undefined) requireChoice(operation, 'mode', mode, ['predict', 'wait']);
  if (options.spectator !== undefined) requireBoolean(operation, 'spectator', options.spectator);
  for (const name of ['token', 'seatKey', 'matchId'] as const) {
    if (options[name] !== undefined && requireName(operation, name, options[name]).length > maxLengths[name])
      throw invalidArgument(operation, `may have ${maxLengths[name]} characters at most.`, name);
  }
  const { joinData, gameOptions } = cloneData(operation, 'options', {
    joinData: options.joinData,
    gameOptions: options.gameOptions,
  });
  requireSmall(operation, 'joinData', joinData, MAX_JOIN_BYTES);
  requireSmall(operation, 'gameOptions', gameOptions, MAX_OPTIONS_BYTES);
}

export function credentialsOf(
  { token, joinData, spectator }: LockstepClientOptions,
  seatKey: string,
): Credentials {
  return cloneData(operation, 'options', { token, seatKey, data: joinData, isSpectator: spectator });
}
