import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Desync, Room } from '@orrery/lockstep';
import { createRoomToken, startRelay } from '@orrery/lockstep/node';
import { isOrreryError } from '@orrery/runtime';
import { writeSave } from '@orrery/serialization/fs';
import type { Command } from 'commander';
import { describeFailure, fileError, InputError } from '../failure.js';
import { addCommonFlags, type CommonFlags, wholeNumber } from '../flags.js';
import { loadGameModule } from '../game-module.js';
import { printResult } from '../output.js';

// Not a flag, which every user of the machine could read.
const SECRET_VARIABLE = 'ORRERY_RELAY_SECRET';

interface RelayFlags extends CommonFlags {
  readonly port: number;
  readonly host: string;
  readonly origin?: string[];
  readonly printToken?: string;
  readonly seed?: number;
  readonly record?: string;
  readonly hashEvery?: number;
  readonly stallMs?: number;
  readonly maxPlayers?: number;
  readonly maxRooms?: number;
  readonly maxPerAddress?: number;
  readonly maxMessageBytes?: number;
  readonly maxMessagesPerSecond?: number;
  readonly maxBytesPerSecond?: number;
  readonly maxBacklogBytes?: number;
}

/** Parts of a line come from clients, so nothing in it may control the terminal. */
function log(room: string, text: string): void {
  console.error(`${room}: ${text.replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, '?')}`);
}

function describeDesync({ player, tickCount, differences: [first] }: Desync): string {
  const values =
    first && `: ${`${first.member} ${first.field}`.trim()} was ${first.right}, not ${first.left}`;
  return `player ${player} differed at tick ${tickCount}${values ?? ''}; resynchronised`;
}

async function saveReplays(folder: string, name: string, room: Room): Promise<void> {
  const time = new Date().toISOString().replace(/[-:.]/g, '');
  for (const recording of room.toRecordings()) {
    if (recording.endTickCount === recording.start.tickCount) continue;
    const path = join(folder, `${name}-${time}-${recording.start.tickCount}.orrery`);
    await writeSave(path, recording).then(
      () => log(name, `wrote ${path}`),
      (error) => {
        log(name, fileError('write', path, error).message);
        process.exitCode = 1;
      },
    );
  }
}

async function serve(flags: RelayFlags, secret: string | undefined): Promise<void> {
  const { port, host, seed, record, maxPlayers, maxRooms, maxPerAddress } = flags;
  const { maxMessageBytes, maxMessagesPerSecond, maxBytesPerSecond, maxBacklogBytes } = flags;
  const { game, onRoomOpen: hook } = await loadGameModule(flags.game);
  if (flags.game !== undefined && !game) throw new InputError(`${flags.game} exports no game.`);
  if (record !== undefined) {
    await mkdir(record, { recursive: true }).catch((error) => {
      throw fileError('create', record, error);
    });
  }
  let saving = Promise.resolve();
  const relay = await startRelay({
    ...{ game, port, host, secret, seed, maxPlayers, maxRooms, maxPerAddress },
    origins: flags.origin,
    hashInterval: flags.hashEvery,
    stallSeconds: flags.stallMs === undefined ? undefined : flags.stallMs / 1000,
    maxRecordingBytes: record === undefined ? 0 : undefined,
    limits: { maxMessageBytes, maxMessagesPerSecond, maxBytesPerSecond, maxBacklogBytes },
    onRoomOpen(room, name) {
      room.onPresence(({ player, event, reason }) =>
        log(name, `player ${player} ${event}s${reason ? `: ${reason}` : ''}`),
      );
      room.onDesync((desync) => log(name, describeDesync(desync)));
      hook?.(room, name);
    },
    onRoomClose(room, name, error) {
      log(
        name,
        `closed at tick ${room.tickCount}${error === undefined ? '' : `: ${describeFailure(error)}`}`,
      );
      if (record !== undefined) saving = saving.then(() => saveReplays(record, name, room));
    },
  }).catch((error) => {
    throw isOrreryError(error) ? new InputError(error.detail) : error;
  });
  // An async listener of one room that throws must not end the others.
  process.on('unhandledRejection', (error) => log('error', describeFailure(error)));
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const { url } = relay;
  printResult(flags.json, { url, game: game?.id ?? null }, () => {
    const role = game ? `runs ${game.id} as the authority` : 'orders commands, and runs no game';
    return `The relay ${role}. Rooms are at ${url}/<name>. Press Ctrl+C to stop.`;
  });
  await stopped;
  await relay.close();
  await saving;
}

async function run(flags: RelayFlags, command: Command): Promise<void> {
  const secret = process.env[SECRET_VARIABLE];
  if (secret === '')
    throw new InputError(`${SECRET_VARIABLE} is empty. Give it a long random text, or unset it.`);
  const needsGame = (['record', 'seed'] as const).find((name) => flags[name] !== undefined);
  if (needsGame && flags.game === undefined)
    command.error(`error: --${needsGame} needs --game, since only then does the relay run the world.`);
  if (flags.printToken === undefined) return serve(flags, secret);
  if (secret === undefined) throw new InputError(`set ${SECRET_VARIABLE} to the relay's secret.`);
  const token = createRoomToken(secret, flags.printToken);
  printResult(flags.json, { token }, () => token);
}

export function addRelayCommand(program: Command): void {
  const addOrigin = (origin: string, earlier: string[] = []): string[] => [...earlier, origin];
  const command = program
    .command('relay')
    .description('serve multiplayer rooms over WebSocket; with --game, as their authority')
    .option('--port <n>', 'the port; 0 takes a free one', wholeNumber(0, 65535), 8787)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--origin <origin>', 'allow pages from here, or "*"; repeatable (default: loopback)', addOrigin)
    .option('--print-token <room>', `print a room's token for ${SECRET_VARIABLE}, and exit`)
    .option('--seed <n>', "the seed of every room's world", wholeNumber(Number.MIN_SAFE_INTEGER))
    .option('--record <folder>', "write each room's replay when it closes")
    .option(
      '--hash-every <ticks>',
      'compare hashes this often (default: four times a second)',
      wholeNumber(1),
    )
    .option('--stall-ms <n>', 'how long a late player holds the others up (default: 250)', wholeNumber(0))
    .option('--max-players <n>', 'in a room (default: 8)', wholeNumber(1, 256))
    .option('--max-rooms <n>', 'at once (default: 256)', wholeNumber(1))
    .option('--max-per-address <n>', 'connections, and rooms, of one address (default: 32)', wholeNumber(1))
    .option('--max-message-bytes <n>', 'from a client (default: 16384)', wholeNumber(16384))
    .option('--max-messages-per-second <n>', 'from a client (default: 500)', wholeNumber(1))
    .option('--max-bytes-per-second <n>', 'from a client (default: 32768)', wholeNumber(1024))
    .option('--max-backlog-bytes <n>', 'waiting for a client (default: 4194304)', wholeNumber(2 ** 19));
  addCommonFlags(command).action(run);
}
