import type { AuthContext, Room as ColyseusRoom } from '@colyseus/core';
import type { Room, RoomOptions, SharedGame, Simulation } from '@orrery/lockstep';
import { readSettings, roomOptionNames } from '@orrery/lockstep/internal';
import type { RoomConfiguration } from '@orrery/lockstep/node';
import {
  invalidArgument,
  requireFunction,
  requireInteger,
  requireName,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import type { Timing } from './keeper.js';
import type { MatchStore } from './store.js';

/** The replay is on disk, so a room need hold only the part that is growing. */
const RECORDING_BYTES = 8 * 2 ** 20;

/** What `authenticate` is told of a connection. */
export interface ColyseusContext {
  /** The match's id. */
  readonly room: string;
  /** What `onAuth` has returned. It stays on the server unless `authenticate` passes it on. */
  readonly auth: unknown;
}

/** A Colyseus room that hosts a match. Its `lock()` keeps new players out, and still lets the seated ones return. */
export interface MatchRoom<World extends Simulation = Simulation> extends ColyseusRoom {
  /** Undefined in a room that only tells a client where its match is. */
  readonly lockstep: Room<World> | undefined;
  /** Its lease has run out, so its ticks wait until the store answers. */
  readonly isWaitingForStore: boolean;
}

/** Its own, and those of the lockstep rooms that it opens. */
export interface RoomClassOptions<World extends Simulation = Simulation>
  extends Omit<RoomOptions<World, ColyseusContext>, 'token'> {
  readonly game: SharedGame<World>;
  /** Without one, a match ends with its process. */
  readonly store?: MatchStore | undefined;
  /** A folder, which must exist, for each match's replay: a file for each minute. */
  readonly record?: string | undefined;
  /** The matches that this process runs at once. Default 256. */
  readonly maxRooms?: number | undefined;
  /** How often new ticks go to the store, and so about the most that a crash undoes. Default 1. */
  readonly flushSeconds?: number | undefined;
  /** How often the whole state does. Resuming runs the ticks since then again. Default 10. */
  readonly checkpointSeconds?: number | undefined;
  /** How long a room runs on without its store, and how long the matches of a dead process wait. Default 5. */
  readonly leaseSeconds?: number | undefined;
  /** Colyseus's own hook, called before any room is found or made. It throws, or returns false, to refuse. */
  onAuth?(token: string | undefined, options: Record<string, unknown>, context: AuthContext): unknown;
  /** The options of a new match, from the room's Colyseus name and its first client's options, which may be anything. */
  configureRoom?(
    name: string,
    options: Record<string, unknown>,
  ): RoomConfiguration | Promise<RoomConfiguration>;
  /** Called for a new match, and again wherever it is resumed: see `room.isResumed`. */
  onRoomOpen?(room: Room<World>, matchId: string, host: MatchRoom<World>): void;
  /** Called when a match has ended or moved. `error` is what the game threw, if that ended it. */
  onRoomClose?(room: Room<World>, matchId: string, error: unknown): void;
}

const hookNames = ['onAuth', 'configureRoom', 'onRoomOpen', 'onRoomClose'] as const;
const lockstepNames = roomOptionNames.filter((name) => name !== 'token');
export const roomClassOptionNames: readonly (keyof RoomClassOptions)[] = [
  ...lockstepNames,
  ...hookNames,
  ...(['store', 'record', 'maxRooms', 'flushSeconds', 'checkpointSeconds', 'leaseSeconds'] as const),
];

export interface HostSettings extends Timing {
  readonly options: RoomClassOptions;
  readonly lockstep: RoomOptions & { readonly game: SharedGame };
  readonly maxRooms: number;
}

export function readHostSettings(operation: string, options: RoomClassOptions): HostSettings {
  const {
    game,
    store,
    record,
    flushSeconds = 1,
    checkpointSeconds = 10,
    leaseSeconds = 5,
  } = requireOptions(operation, options, roomClassOptionNames);
  requireFunction(operation, 'game.start', game?.start);
  if (store !== undefined) requireFunction(operation, 'store.write', store.write);
  if (record !== undefined) requireName(operation, 'record', record);
  for (const name of hookNames)
    if (options[name] !== undefined) requireFunction(operation, name, options[name]);
  requireNumber(operation, 'flushSeconds', flushSeconds, 0.01, 60);
  requireNumber(operation, 'checkpointSeconds', checkpointSeconds, 0.01);
  if (requireNumber(operation, 'leaseSeconds', leaseSeconds, 0, 600) < 2 * flushSeconds)
    throw invalidArgument(
      operation,
      'leaseSeconds must be at least twice flushSeconds, or matches would pause between writes.',
    );
  const lockstep = {
    ...Object.fromEntries(lockstepNames.map((name) => [name, options[name]])),
    game,
    maxRecordingBytes: options.maxRecordingBytes ?? (record === undefined ? 0 : RECORDING_BYTES),
  };
  readSettings(operation, lockstep);
  const maxRooms = requireInteger(operation, 'maxRooms', options.maxRooms ?? 256, 1);
  return { options, lockstep, maxRooms, flushSeconds, checkpointSeconds, leaseSeconds };
}
