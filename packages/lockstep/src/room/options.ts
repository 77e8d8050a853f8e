import type { Checkpoint, Data, Simulation } from '@orrery/runtime';
import {
  frozenCopy,
  invalidArgument,
  requireFunction,
  requireInteger,
  requireName,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import type { SharedGame } from '../definitions.js';
import { DEFAULT_RECORDING_BYTES } from '../match/recordings.js';
import { createSeed } from '../protocol/keys.js';
import {
  DEFAULT_QUEUED_COMMANDS,
  MAX_OPTIONS_BYTES,
  MAX_PLAYERS,
  PIECE_BYTES,
  requireSmall,
} from '../protocol/messages.js';
import type { Setup } from '../protocol/rules.js';
import type { Authenticate } from './admission.js';

/** For each connection. One that exceeds a limit is closed, but for actions. */
export interface RoomLimits {
  /** Default and least 16 KiB. */
  readonly maxMessageBytes?: number | undefined;
  /** Default 500. Four seconds' worth may come at once. */
  readonly maxMessagesPerSecond?: number | undefined;
  /** Default 32 KiB. Four seconds' worth may come at once. A checkpoint that the room asked for does not count. */
  readonly maxBytesPerSecond?: number | undefined;
  /** Default 64. Four seconds' worth may come at once. The rest are refused, and their sender is told. */
  readonly maxActionsPerSecond?: number | undefined;
  /** Commands that wait for their tick. Default 256. */
  readonly maxQueuedCommands?: number | undefined;
  /**
   * Bytes that the client has not taken yet. One that reads too slowly keeps its seat, and may return. Default 4 MiB.
   */
  readonly maxBacklogBytes?: number | undefined;
  /** A compressed checkpoint that a peer supplies. Default 32 MiB. */
  readonly maxCheckpointBytes?: number | undefined;
}

export interface RoomOptions<World extends Simulation = Simulation, Context = unknown> {
  /**
   * With it the room simulates, is the authority, and runs each command's `parse` before ordering it. Without it the
   * room only orders commands, and its first client's rules become its own.
   */
  readonly game?: SharedGame<World> | undefined;
  /** For the game's `create`. Default: a random one for each room. */
  readonly seed?: number | undefined;
  /** The `options` of the game's `create`, such as the name of a map: plain data of up to 4 KiB. */
  readonly gameOptions?: Data | undefined;
  /** A decoded save, from which the world starts. It needs `game`. */
  readonly save?: { readonly checkpoint: Checkpoint } | undefined;
  readonly authenticate?: Authenticate<Context> | undefined;
  /** What clients must give to be let in. Default: anyone is. */
  readonly token?: string | undefined;
  /** Default 8. */
  readonly maxPlayers?: number | undefined;
  /** Default 16. They take no seat. */
  readonly maxSpectators?: number | undefined;
  /** Ticks between the hashes that are compared, at most five seconds' worth. Default: a quarter of a second's. */
  readonly hashInterval?: number | undefined;
  /** How long a late player may hold the others up. Default 0.25. */
  readonly stallSeconds?: number | undefined;
  /** How long the seat of a disconnected player is kept. After that, the client joins as a new player. Default 60. */
  readonly reconnectSeconds?: number | undefined;
  /** The cap on what `toRecordings` keeps. Default 64 MiB; 0 keeps nothing. */
  readonly maxRecordingBytes?: number | undefined;
  readonly limits?: RoomLimits | undefined;
  /** Sees each input and action before it is ordered, and throws to refuse it. It need not be deterministic. */
  validate?(command: {
    readonly player: number;
    readonly key: string;
    readonly args: Data | undefined;
  }): void;
}

export type Limits = { readonly [Name in keyof RoomLimits]-?: number };

export interface Settings extends Pick<RoomOptions, 'token' | 'hashInterval' | 'validate' | 'authenticate'> {
  readonly setup: Setup;
  readonly maxSpectators: number;
  readonly maxPlayers: number;
  readonly stallSeconds: number;
  readonly reconnectSeconds: number;
  readonly maxRecordingBytes: number;
  readonly limits: Limits;
}

export const roomOptionNames = [
  'game',
  'seed',
  'gameOptions',
  'save',
  'authenticate',
  'maxSpectators',
  'token',
  'maxPlayers',
  'hashInterval',
  'stallSeconds',
  'reconnectSeconds',
  'maxRecordingBytes',
  'limits',
  'validate',
] as const;

function readLimits(operation: string, given: RoomLimits): Limits {
  const ranges: Record<keyof Limits, readonly [least: number, usual: number]> = {
    maxMessageBytes: [PIECE_BYTES, PIECE_BYTES],
    maxMessagesPerSecond: [1, 500],
    maxBytesPerSecond: [1024, 32 * 1024],
    maxActionsPerSecond: [1, 64],
    maxQueuedCommands: [1, DEFAULT_QUEUED_COMMANDS],
    maxBacklogBytes: [2 ** 19, 4 * 2 ** 20],
    maxCheckpointBytes: [1, 32 * 2 ** 20],
  };
  const names = Object.keys(ranges) as (keyof Limits)[];
  requireOptions(operation, given, names);
  const read = (name: keyof Limits): number =>
    requireInteger(operation, `limits.${name}`, given[name] ?? ranges[name][1], ranges[name][0]);
  return Object.fromEntries(names.map((name) => [name, read(name)])) as Limits;
}

export function readSettings(operation: string, options: RoomOptions): Settings {
  const {
    token,
    hashInterval,
    validate,
    authenticate,
    maxRecordingBytes = DEFAULT_RECORDING_BYTES,
  } = options;
  if (token !== undefined) requireName(operation, 'token', token);
  if (hashInterval !== undefined) requireInteger(operation, 'hashInterval', hashInterval, 1);
  if (validate !== undefined) requireFunction(operation, 'validate', validate);
  if (authenticate !== undefined) requireFunction(operation, 'authenticate', authenticate);
  if (options.save !== undefined && options.game === undefined)
    throw invalidArgument(operation, 'only a room with a game can start from a save.');
  const { gameOptions } = frozenCopy(operation, 'options', { gameOptions: options.gameOptions });
  return {
    setup: {
      seed: requireInteger(operation, 'seed', options.seed ?? createSeed()),
      gameOptions: requireSmall(operation, 'gameOptions', gameOptions, MAX_OPTIONS_BYTES),
    },
    authenticate,
    maxSpectators: requireInteger(operation, 'maxSpectators', options.maxSpectators ?? 16, 0),
    token,
    hashInterval,
    validate,
    maxPlayers: requireInteger(operation, 'maxPlayers', options.maxPlayers ?? 8, 1, MAX_PLAYERS),
    stallSeconds: requireNumber(operation, 'stallSeconds', options.stallSeconds ?? 0.25, 0),
    reconnectSeconds: requireNumber(operation, 'reconnectSeconds', options.reconnectSeconds ?? 60, 0),
    maxRecordingBytes: requireInteger(operation, 'maxRecordingBytes', maxRecordingBytes, 0),
    limits: readLimits(operation, options.limits ?? {}),
  };
}
