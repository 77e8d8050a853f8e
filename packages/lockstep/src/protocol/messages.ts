import type { Data } from '@orrery/runtime';
import { OrreryError } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import type { Role } from '../definitions.js';
import type { WireDifference } from '../match/desync.js';
import type { Entry } from '../match/frames.js';
import { decode, encode } from './codec.js';
import type { Rules } from './rules.js';

export const PROTOCOL_VERSION = 1;
/** The size of the binary messages in which a checkpoint travels. */
export const PIECE_BYTES: number = 16 * 1024;
export const DEFAULT_QUEUED_COMMANDS = 256;
export const MAX_HASHES_IN_MESSAGE = 64;
export const MAX_REPORTED_DIFFERENCES = 8;
/** For what a client sends. The room wraps that, so clients accept more. */
const MAX_CLIENT_DEPTH = 32;
const MAX_SERVER_DEPTH = 160;

export interface Hello {
  readonly token?: string | undefined;
  readonly seatKey: string;
  readonly rules: Rules;
  /** The tick of its own world, which is where the match starts if the room has none. */
  readonly startTick: number;
  /** The match that it follows, and the last tick of that which it has received. */
  readonly resume?: readonly [matchId: string, tick: number] | undefined;
}

export interface Welcome {
  readonly matchId: string;
  readonly player: number;
  /** Frames up to this tick belong to whoever had the seat before. */
  readonly seatedTick: number;
  /** The number of the last command that the room has taken from this seat. */
  readonly accepted: number;
  /** Its own world begins the match, it goes on from where it was, or a checkpoint will come. */
  readonly start: 'found' | 'resume' | 'load';
  readonly hashInterval: number;
  readonly maxMessageBytes: number;
  readonly maxQueuedCommands: number;
}

export interface StateHeader {
  readonly tickCount: number;
  readonly hash: string;
  readonly held: readonly Entry[];
  readonly bytes: number;
  /** The room's tick. The checkpoint is loaded once the frames up to it are there too. */
  readonly throughTick: number;
  readonly desync?: { readonly tickCount: number; readonly agreedTickCount: number } | undefined;
}

export type ClientMessage =
  | readonly ['hello', version: number, hello: Hello]
  | readonly ['ping', id: number]
  | readonly ['do', sequence: number, tick: number, command: number, args?: Data]
  /** It has sent everything for the ticks up to this one. */
  | readonly ['to', tick: number]
  /** Of consecutive checked ticks. */
  | readonly ['hashes', firstTick: number, hashes: readonly string[]]
  | readonly ['upload', bytes: number]
  | readonly ['loaded', differences: readonly WireDifference[]]
  | readonly ['unloadable']
  | readonly ['leave'];

export type ServerMessage =
  | readonly ['welcome', welcome: Welcome]
  | readonly ['pong', id: number]
  | readonly ['t', tick: number, entries?: readonly Entry[]]
  /** No checkpoint before this tick will be asked for. */
  | readonly ['keep', tick: number]
  | readonly ['supply', tick: number, maxBytes: number]
  | readonly ['state', header: StateHeader]
  | readonly ['refused', sequence: number, reason: string]
  | readonly ['publish', key: string, tickCount: number, value: Data]
  | readonly ['close', code: string, reason: string, isFinal: boolean];

type Shapes = Readonly<Record<string, z.ZodMiniType>>;

function createShapes(): { readonly client: Shapes; readonly server: Shapes } {
  const count = z.int().check(z.gte(0), z.lte(2 ** 48));
  const tag = z.string();
  const text = z.string().check(z.maxLength(256));
  const hash = z.string().check(z.regex(/^[0-9a-f]{16}$/));
  const data = z.optional(z.unknown());
  const entries = z.array(z.tuple([z.int(), count, z.int(), data]));
  const roles: readonly Role[] = ['input', 'action', 'presence'];
  const rules = z.object({
    tickRate: z.number().check(z.gte(0.001), z.lte(1000)),
    commands: z.array(z.tuple([text, z.enum(roles)])),
    versions: z.array(z.tuple([text, text])),
  });
  const hello = z.object({
    token: z.optional(text),
    seatKey: text,
    rules,
    startTick: count,
    resume: z.optional(z.tuple([text, count])),
  });
  const value = z.optional(z.union([text, z.number(), z.bigint(), z.boolean(), z.null()]));
  const difference = z.object({ member: text, field: text, left: value, right: value });
  const welcome = z.object({
    matchId: text,
    player: count,
    seatedTick: count,
    accepted: count,
    start: z.enum(['found', 'resume', 'load']),
    hashInterval: count.check(z.gte(1)),
    maxMessageBytes: count,
    maxQueuedCommands: count,
  });
  const desync = z.optional(z.object({ tickCount: count, agreedTickCount: count }));
  const state = z.object({ tickCount: count, hash, held: entries, bytes: count, throughTick: count, desync });
  return {
    client: {
      hello: z.tuple([tag, count, hello]),
      ping: z.tuple([tag, count]),
      do: z.tuple([tag, count, count, count, data]),
      to: z.tuple([tag, count]),
      hashes: z.tuple([tag, count, z.array(hash).check(z.maxLength(MAX_HASHES_IN_MESSAGE))]),
      upload: z.tuple([tag, count]),
      loaded: z.tuple([tag, z.array(difference).check(z.maxLength(MAX_REPORTED_DIFFERENCES))]),
      unloadable: z.tuple([tag]),
      leave: z.tuple([tag]),
    },
    server: {
      welcome: z.tuple([tag, welcome]),
      pong: z.tuple([tag, count]),
      t: z.tuple([tag, count, z.optional(entries)]),
      keep: z.tuple([tag, count]),
      supply: z.tuple([tag, count, count]),
      state: z.tuple([tag, state]),
      refused: z.tuple([tag, count, z.string()]),
      publish: z.tuple([tag, z.string(), count, z.unknown()]),
      close: z.tuple([tag, text, z.string(), z.boolean()]),
    },
  };
}

// Built on first use, so that loading the package does nothing.
let shapes: ReturnType<typeof createShapes> | undefined;

/** Why a connection ends. After one that is not final, the client tries again. */
export class Rejection extends Error {
  readonly code: string;
  readonly isFinal: boolean;

  constructor(code: string, reason: string, isFinal: boolean = true) {
    super(reason);
    this.code = code;
    this.isFinal = isFinal;
  }
}

export function badMessage(found: string): Rejection {
  return new Rejection('bad-message', `a message broke the protocol: ${found}.`);
}

function read(side: 'client' | 'server', text: string, maxDepth: number): unknown {
  shapes ??= createShapes();
  let message: unknown;
  try {
    message = decode(text, maxDepth);
  } catch (error) {
    throw badMessage((error as Error).message);
  }
  const [type, version]: unknown[] = Array.isArray(message) ? message : [];
  if (typeof type !== 'string' || !Object.hasOwn(shapes[side], type)) throw badMessage('an unknown type');
  // Before the shape, which another version may have changed.
  if (type === 'hello' && typeof version === 'number' && version !== PROTOCOL_VERSION) {
    const reason = `the room speaks protocol ${PROTOCOL_VERSION}, and this client ${version}. Update the older one.`;
    throw new Rejection('other-rules', reason);
  }
  const result = z.safeParse(shapes[side][type]!, message);
  if (result.success) return result.data;
  throw badMessage(`a wrong value at ${[type, ...result.error.issues[0]!.path].join('.')}`);
}

export function readClientMessage(text: string): ClientMessage {
  return read('client', text, MAX_CLIENT_DEPTH) as ClientMessage;
}

export function readServerMessage(text: string): ServerMessage {
  return read('server', text, MAX_SERVER_DEPTH) as ServerMessage;
}

/** Throws unless plain data would arrive as it is, so that no peer is sent what it must refuse. */
export function requireSendable(operation: string, value: unknown): void {
  try {
    decode(encode([value ?? null]), MAX_CLIENT_DEPTH);
  } catch (error) {
    const problem = `this cannot be sent, for it holds ${(error as Error).message}. Data may nest ${MAX_CLIENT_DEPTH - 1} deep, and a bigint may have 1,000 digits.`;
    throw new OrreryError('limit-exceeded', operation, problem);
  }
}
