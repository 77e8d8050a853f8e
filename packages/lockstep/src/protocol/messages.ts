import type { Data } from '@orrery/runtime';
import { OrreryError } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { presenceEvents, type Role } from '../definitions.js';
import type { WireDifference } from '../match/desync.js';
import { type Entry, PRESENCE } from '../match/frames.js';
import { decode, encode } from './codec.js';
import type { Rules, Setup } from './rules.js';

export const PROTOCOL_VERSION = 2;
/** The size of the binary messages in which a checkpoint travels. */
export const PIECE_BYTES: number = 16 * 1024;
export const DEFAULT_QUEUED_COMMANDS = 256;
export const MAX_HASHES_IN_MESSAGE = 64;
export const MAX_REPORTED_DIFFERENCES = 8;
export const MAX_PLAYERS = 256;
/** Enough for a signed web token. */
export const MAX_TOKEN_LENGTH = 4096;
export const MAX_JOIN_BYTES = 1024;
export const MAX_OPTIONS_BYTES: number = 4 * 1024;
/** For what a client sends. The room wraps that, so clients accept more. */
const MAX_CLIENT_DEPTH = 32;
const MAX_SERVER_DEPTH = 160;

export interface Credentials {
  readonly token?: string | undefined;
  readonly seatKey: string;
  readonly data?: Data | undefined;
  readonly isSpectator?: boolean | undefined;
}

/** The match that a client has come for, and its part in it so far. */
export interface Return {
  readonly id: string;
  readonly runId?: string | undefined;
  readonly player?: number | undefined;
  readonly seatedTick?: number | undefined;
  /** The last tick that it has received, if its world leads up to that. */
  readonly tick?: number | undefined;
  /** What is held at `tick`, if its world is there. With this, a room that has lost the match can go on from it. */
  readonly held?: readonly Entry[] | undefined;
}

export interface Hello extends Credentials {
  readonly rules: Rules;
  /** The tick of its own world, which is where the match starts if the room has none. */
  readonly startTick: number;
  /** What it was given for its world, if anything. A match that it starts uses this. */
  readonly setup: { readonly seed?: number | undefined; readonly gameOptions?: Data | undefined };
  readonly match?: Return | undefined;
}

export interface Welcome {
  readonly matchId: string;
  /** Changes each time that the match is resumed from a store or a peer. */
  readonly runId: string;
  /** For a client of an earlier run: the last of that run's ticks that still counts. */
  readonly keptTick?: number | undefined;
  readonly setup: Setup;
  /** A spectator has none. */
  readonly player?: number | undefined;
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
  /** Before the greeting, for the room's setup. */
  | readonly ['ask', version: number, credentials: Credentials]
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
  | readonly ['setup', setup: Setup]
  | readonly ['pong', id: number]
  | readonly ['t', tick: number, entries?: readonly Entry[]]
  /** No checkpoint before this tick will be asked for. */
  | readonly ['keep', tick: number]
  | readonly ['supply', tick: number, maxBytes: number, isWhole: boolean]
  | readonly ['state', header: StateHeader]
  | readonly ['refused', sequence: number, reason: string]
  | readonly ['publish', key: string, tickCount: number, value: Data]
  | readonly ['close', code: string, reason: string, isFinal: boolean];

export type Greeting = Extract<ClientMessage, { 0: 'hello' | 'ask' }>;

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
  const dataOf = (bytes: number) =>
    z.optional(z.unknown().check(z.refine((given) => encode([given]).length <= bytes)));
  const credentials = {
    token: z.optional(z.string().check(z.maxLength(MAX_TOKEN_LENGTH))),
    seatKey: text,
    data: dataOf(MAX_JOIN_BYTES),
    isSpectator: z.optional(z.boolean()),
  };
  const player = count.check(z.lt(MAX_PLAYERS));
  const presence = z.object({
    event: z.enum(presenceEvents),
    seatedTick: count,
    data: dataOf(MAX_JOIN_BYTES),
  });
  const held = z.union([
    z.tuple([player, count, z.literal(PRESENCE), presence]),
    z.tuple([player, count, count, z.unknown()]),
  ]);
  const match = z.object({
    id: text,
    runId: z.optional(text),
    player: z.optional(player),
    seatedTick: z.optional(count),
    tick: z.optional(count),
    held: z.optional(z.array(held)),
  });
  const setup = z.object({ seed: z.int(), gameOptions: dataOf(MAX_OPTIONS_BYTES) });
  const hello = z.object({
    ...credentials,
    rules,
    startTick: count,
    setup: z.partial(setup),
    match: z.optional(match),
  });
  const value = z.optional(z.union([text, z.number(), z.bigint(), z.boolean(), z.null()]));
  const difference = z.object({ member: text, field: text, left: value, right: value });
  const welcome = z.object({
    matchId: text,
    runId: text,
    keptTick: z.optional(count),
    setup,
    player: z.optional(player),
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
      ask: z.tuple([tag, count, z.object(credentials)]),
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
      setup: z.tuple([tag, setup]),
      pong: z.tuple([tag, count]),
      t: z.tuple([tag, count, z.optional(entries)]),
      keep: z.tuple([tag, count]),
      supply: z.tuple([tag, count, count, z.boolean()]),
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
  if ((type === 'hello' || type === 'ask') && typeof version === 'number' && version !== PROTOCOL_VERSION) {
    const reason = `the room speaks protocol ${PROTOCOL_VERSION}, and this client ${version}. Update the older one.`;
    throw new Rejection('other-rules', reason);
  }
  const result = z.safeParse(shapes[side][type]!, message);
  if (result.success) return result.data;
  throw badMessage(`a wrong value at ${[type, ...result.error.issues[0]!.path].join('.')}`);
}

export function readClientMessage(text: string): ClientMessage {
  // Three in four messages are this one, and the general way takes many times as long.
  const tick = /^\["to",(\d{1,14})\]$/.exec(text)?.[1];
  if (tick !== undefined) return ['to', Number(tick)];
  return read('client', text, MAX_CLIENT_DEPTH) as ClientMessage;
}

/** The first message of a connection. */
export function readGreeting(message: string | Uint8Array): Greeting {
  const read = typeof message === 'string' ? readClientMessage(message) : undefined;
  if (read?.[0] === 'hello' || read?.[0] === 'ask') return read;
  throw badMessage('something before the greeting');
}

export function encodeRejection({ code, message, isFinal }: Rejection): string {
  return encode(['close', code, message, isFinal]);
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

/** For data that travels in a handshake, where it lies a few levels down. */
export function requireSmall<Value>(operation: string, name: string, value: Value, maxBytes: number): Value {
  requireSendable(operation, [[[[[[value ?? null]]]]]]);
  const bytes = encode([value ?? null]).length;
  if (bytes <= maxBytes) return value;
  const problem = `${name} needs ${bytes} bytes, and the limit is ${maxBytes}. Send a name or an id in its place.`;
  throw new OrreryError('limit-exceeded', operation, problem);
}
