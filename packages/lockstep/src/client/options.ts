import type { Simulation } from '@orrery/runtime';
import {
  invalidArgument,
  requireChoice,
  requireFunction,
  requireName,
  requireOptions,
} from '@orrery/runtime/engine';
import type { SharedGame } from '../definitions.js';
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
  /** For `game.start`. It matters only to the first player of a room without a game. Default 0. */
  readonly seed?: number | undefined;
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
const MAX_SECRET_LENGTH = 256;

/** Checks what can be checked before the game has started. */
export function requireClientOptions(options: LockstepClientOptions): void {
  const { transport, mode } = requireOptions(operation, options, [
    'game',
    'transport',
    'mode',
    'token',
    'seatKey',
    'seed',
    'inputDelayTicks',
    'maxPredictionTicks',
    'reconnectSeconds',
    'maxRecordingBytes',
  ]);
  requireFunction(operation, 'transport.connect', transport?.connect);
  if (mode !== undefined) requireChoice(operation, 'mode', mode, ['predict', 'wait']);
  for (const name of ['token', 'seatKey'] as const) {
    if (options[name] !== undefined && requireName(operation, name, options[name]).length > MAX_SECRET_LENGTH)
      throw invalidArgument(operation, `may have ${MAX_SECRET_LENGTH} characters at most.`, name);
  }
}
