import { mkdir } from 'node:fs/promises';
import type { RelayOptions } from '@orrery/lockstep/node';
import type { Command } from 'commander';
import { fileError } from '../failure.js';
import { type CommonFlags, wholeNumber } from '../flags.js';

/** Those that `relay` and `serve` share. */
export interface RoomFlags extends CommonFlags {
  readonly port: number;
  readonly host: string;
  readonly origin?: string[];
  readonly trustProxy?: string[];
  readonly seed?: number;
  readonly record?: string;
  readonly hashEvery?: number;
  readonly stallMs?: number;
  readonly maxPlayers?: number;
  readonly maxSpectators?: number;
  readonly maxRooms?: number;
  readonly maxPerAddress?: number;
  readonly maxMessageBytes?: number;
  readonly maxMessagesPerSecond?: number;
  readonly maxActionsPerSecond?: number;
  readonly maxBytesPerSecond?: number;
  readonly maxBacklogBytes?: number;
}

type ServerOptions = Pick<
  RelayOptions,
  | 'port'
  | 'host'
  | 'origins'
  | 'trustedProxies'
  | 'seed'
  | 'hashInterval'
  | 'stallSeconds'
  | 'maxPlayers'
  | 'maxSpectators'
  | 'maxRooms'
  | 'maxPerAddress'
  | 'limits'
>;

export function serverOptionsOf(flags: RoomFlags): ServerOptions {
  const { port, host, seed, maxPlayers, maxSpectators, maxRooms, maxPerAddress } = flags;
  const { maxMessageBytes, maxMessagesPerSecond, maxActionsPerSecond, maxBytesPerSecond, maxBacklogBytes } =
    flags;
  return {
    ...{ port, host, seed, maxPlayers, maxSpectators, maxRooms, maxPerAddress },
    origins: flags.origin,
    trustedProxies: flags.trustProxy,
    hashInterval: flags.hashEvery,
    stallSeconds: flags.stallMs === undefined ? undefined : flags.stallMs / 1000,
    limits: {
      maxMessageBytes,
      maxMessagesPerSecond,
      maxActionsPerSecond,
      maxBytesPerSecond,
      maxBacklogBytes,
    },
  };
}

export async function createFolder(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  await mkdir(path, { recursive: true }).catch((error) => {
    throw fileError('create', path, error);
  });
  return path;
}

export function addRoomFlags(command: Command, usualPort: number): Command {
  const add = (item: string, earlier: string[] = []): string[] => [...earlier, item];
  return command
    .option('--port <n>', 'the port; 0 takes a free one', wholeNumber(0, 65535), usualPort)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--origin <origin>', 'allow pages from here, "self" or "*"; repeatable (default: loopback)', add)
    .option('--trust-proxy <address>', 'believe X-Forwarded-For from this address or range; repeatable', add)
    .option(
      '--seed <n>',
      "the seed of every room's world (default: its own for each)",
      wholeNumber(Number.MIN_SAFE_INTEGER),
    )
    .option('--record <folder>', "write each room's replay as it is played, a file for each minute")
    .option(
      '--hash-every <ticks>',
      'compare hashes this often (default: four times a second)',
      wholeNumber(1),
    )
    .option('--stall-ms <n>', 'how long a late player holds the others up (default: 250)', wholeNumber(0))
    .option('--max-players <n>', 'in a room (default: 8)', wholeNumber(1, 256))
    .option('--max-spectators <n>', 'in a room (default: 16)', wholeNumber(0))
    .option('--max-rooms <n>', 'at once (default: 256)', wholeNumber(1))
    .option('--max-per-address <n>', 'connections, and rooms, of one address (default: 32)', wholeNumber(1))
    .option('--max-message-bytes <n>', 'from a client (default: 16384)', wholeNumber(16384))
    .option('--max-messages-per-second <n>', 'from a client (default: 500)', wholeNumber(1))
    .option('--max-actions-per-second <n>', 'from a player (default: 64)', wholeNumber(1))
    .option('--max-bytes-per-second <n>', 'from a client (default: 32768)', wholeNumber(1024))
    .option('--max-backlog-bytes <n>', 'waiting for a client (default: 4194304)', wholeNumber(2 ** 19));
}
