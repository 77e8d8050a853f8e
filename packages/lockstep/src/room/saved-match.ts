import { formatHash } from '@orrery/maths';
import { type Checkpoint, type Data, hashCheckpoint } from '@orrery/runtime';
import { OrreryError } from '@orrery/runtime/engine';
import { decodeDelta, encodeDelta } from '../match/deltas.js';
import type { Entry, Frame } from '../match/frames.js';
import { decode } from '../protocol/codec.js';
import { PROTOCOL_VERSION } from '../protocol/messages.js';
import { findMismatch, type Rules, type Setup, type Started } from '../protocol/rules.js';
import type { SeatKey } from './seating.js';

// A match is stored as a save, and a log of what has happened since: a line of JSON for each tick, as it was sent
// to the clients, and one for each new seat's key.

/** Each time that a match is resumed, a new run begins. An earlier one counts up to the tick at which that was. */
export type Run = readonly [id: string, endTick: number];

/** A match at one tick, but for its world. */
export interface MatchState {
  readonly id: string;
  readonly rules: Rules;
  readonly setup: Setup;
  readonly tickCount: number;
  readonly held: readonly Entry[];
  readonly earlierRuns: readonly Run[];
  /** Undefined if a peer has brought the match. */
  readonly keys: readonly SeatKey[] | undefined;
  /** The server's own, which wait for the next tick. */
  readonly commands: readonly Data[];
}

interface Stored extends MatchState {
  readonly protocol: number;
  readonly runId: string;
  readonly hash: string;
  /** The latest message of each server state. */
  readonly published: readonly (readonly [key: string, message: string])[];
}

export interface SavedMatch extends Stored {
  readonly frames: readonly Frame[];
  /** Throws unless the game is the one that saved it. */
  checkpointFor(game: Started): Checkpoint;
}

export function encodeMatch(
  state: Omit<Stored, 'protocol' | 'hash'>,
  { simulation, initial }: Started,
): Uint8Array {
  const checkpoint = simulation.captureCheckpoint();
  const stored: Stored = {
    ...state,
    protocol: PROTOCOL_VERSION,
    hash: formatHash(hashCheckpoint(checkpoint)),
  };
  return encodeDelta(checkpoint, initial, stored as unknown as Data);
}

function cannotResume(reason: string): OrreryError {
  return new OrreryError(
    'other-rules',
    'Room.resume',
    `${reason}. Resume it with the release that saved it.`,
  );
}

/** Lines that the save covers already are skipped. The log ends at a missing tick, or a line that is cut short. */
export function decodeMatch(saved: Uint8Array, log: string): SavedMatch {
  const delta = decodeDelta(saved);
  const stored = delta.extra as unknown as Stored;
  if (stored?.protocol !== PROTOCOL_VERSION) throw cannotResume('the match was saved under another protocol');
  const [frames, keys] = [[] as Frame[], [...stored.keys!]];
  for (const line of log.split('\n').slice(0, -1)) {
    const read = decode(line, Infinity) as ['key', SeatKey] | ['t', number, Entry[]?];
    if (read[0] === 'key') keys.push(read[1]);
    else if (read[1] === stored.tickCount + frames.length + 1)
      frames.push({ tick: read[1], entries: read[2] ?? [] });
  }
  return {
    ...stored,
    keys,
    frames,
    commands: frames.length > 0 ? [] : stored.commands,
    checkpointFor({ rules, initial }) {
      const mismatch = findMismatch(stored.rules, rules, ['the saved match', 'this game']);
      if (mismatch) throw cannotResume(mismatch);
      const checkpoint = delta.complete(initial);
      if (formatHash(hashCheckpoint(checkpoint)) === stored.hash) return checkpoint;
      throw cannotResume('this game builds another first state than the one that the match began from');
    },
  };
}
