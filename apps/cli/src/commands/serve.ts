import { isOrreryError } from '@orrery/runtime';
import type { Command } from 'commander';
import { describeFailure, InputError } from '../failure.js';
import { addCommonFlags, wholeNumber } from '../flags.js';
import { loadGameModule } from '../game-module.js';
import { printResult } from '../output.js';
import { addRoomFlags, createFolder, type RoomFlags, serverOptionsOf } from '../rooms/flags.js';
import { log, logRoom, untilStopped } from '../rooms/log.js';

// For an address with a password, since every user of the machine can read a flag.
const REDIS_VARIABLE = 'ORRERY_REDIS_URL';

interface ServeFlags extends RoomFlags {
  readonly redis?: string;
  readonly store?: string;
  readonly publicAddress?: string;
  readonly filterBy?: string[];
  readonly flushMs?: number;
  readonly leaseMs?: number;
  readonly checkpointMs?: number;
}

const toSeconds = (milliseconds: number | undefined): number | undefined =>
  milliseconds && milliseconds / 1000;

async function serve(flags: ServeFlags, command: Command): Promise<void> {
  const { publicAddress, filterBy, redis = process.env[REDIS_VARIABLE] || undefined } = flags;
  if (flags.game === undefined)
    command.error('error: serve needs --game. To only order commands, use orrery relay.');
  const { game, onAuth, authenticate, configureRoom, onRoomOpen } = await loadGameModule(flags.game);
  if (!game) throw new InputError(`${flags.game} exports no game.`);
  // Colyseus takes long to load, and help does not need it.
  const { createFolderStore, startServer } = await import('@orrery/colyseus/node');
  const folder = await createFolder(flags.store);
  const server = await startServer({
    ...{
      ...serverOptionsOf(flags),
      game,
      redis,
      publicAddress,
      filterBy,
      onAuth,
      authenticate,
      configureRoom,
    },
    store: folder === undefined ? undefined : createFolderStore(folder),
    record: await createFolder(flags.record),
    flushSeconds: toSeconds(flags.flushMs),
    leaseSeconds: toSeconds(flags.leaseMs),
    checkpointSeconds: toSeconds(flags.checkpointMs),
    onRoomOpen(room, matchId, host) {
      if (room.isResumed) log(matchId, `resumed at tick ${room.tickCount}`);
      logRoom(room, matchId);
      onRoomOpen?.(room, matchId, host);
    },
    onRoomClose(room, matchId, error) {
      log(
        matchId,
        `closed at tick ${room.tickCount}${error === undefined ? '' : `: ${describeFailure(error)}`}`,
      );
    },
  }).catch((error) => {
    throw isOrreryError(error) ? new InputError(error.detail) : error;
  });
  const stopped = untilStopped();
  const { url } = server;
  printResult(flags.json, { url, game: game.id }, () => {
    const keeping = folder ?? (redis && 'Redis');
    const store = keeping
      ? `Matches are kept in ${keeping}.`
      : 'Matches end with this process: add --store or --redis to keep them.';
    return `${game.id} is served at ${url}. ${store} Press Ctrl+C to stop.`;
  });
  await stopped;
  await server.close();
  // Colyseus leaves timers behind.
  process.exit();
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('host matches of --game on Colyseus, with matchmaking, in one process or a cluster')
    .option(
      '--redis <url>',
      `join the cluster that shares this Redis, and keep matches there (or set ${REDIS_VARIABLE})`,
    )
    .option('--store <folder>', 'keep matches here, so that they outlive the process')
    .option('--public-address <address>', 'how clients reach this very process, such as play.example.com/a')
    .option('--filter-by <options...>', 'match only clients for whom these options are the same')
    .option('--flush-ms <n>', 'how often ticks are stored (default: 1000)', wholeNumber(10, 60_000))
    .option('--checkpoint-ms <n>', 'how often the whole state is (default: 10000)', wholeNumber(10))
    .option(
      '--lease-ms <n>',
      "how long a dead process's matches wait (default: 5000)",
      wholeNumber(20, 600_000),
    );
  addCommonFlags(addRoomFlags(command, 2567)).action(serve);
}
