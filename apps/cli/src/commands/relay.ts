import { createRoomToken, type RoomRecorder, recordRoom, startRelay } from '@orrery/lockstep/node';
import { isOrreryError } from '@orrery/runtime';
import type { Command } from 'commander';
import { describeFailure, fileError, InputError } from '../failure.js';
import { addCommonFlags, wholeNumber } from '../flags.js';
import { loadGameModule } from '../game-module.js';
import { printResult } from '../output.js';
import { addRoomFlags, createFolder, type RoomFlags, serverOptionsOf } from '../rooms/flags.js';
import { log, logRoom, untilStopped } from '../rooms/log.js';

const FLUSH_MILLISECONDS = 10_000;
/** The replay is on disk, so a room need hold only the part that is growing. */
const RECORDING_BYTES = 8 * 2 ** 20;
// Not a flag, which every user of the machine could read.
const SECRET_VARIABLE = 'ORRERY_RELAY_SECRET';

interface RelayFlags extends RoomFlags {
  readonly printToken?: string;
  readonly tokenSeconds?: number;
}

async function serve(flags: RelayFlags, secret: string | undefined): Promise<void> {
  const { game, authenticate, configureRoom, onRoomOpen } = await loadGameModule(flags.game);
  if (flags.game !== undefined && !game) throw new InputError(`${flags.game} exports no game.`);
  const folder = await createFolder(flags.record);
  const recorders = new Map<object, RoomRecorder>();
  const flushAll = (): Promise<unknown> => Promise.all([...recorders.values()].map((each) => each.flush()));
  const relay = await startRelay({
    ...{ ...serverOptionsOf(flags), game, secret, authenticate, configureRoom },
    maxRecordingBytes: folder === undefined ? 0 : RECORDING_BYTES,
    onRoomOpen(room, name) {
      logRoom(room, name);
      const onError = (error: unknown, path: string): void => {
        log(name, fileError('write', path, error).message);
        process.exitCode = 1;
      };
      const time = new Date().toISOString().replace(/[-:.]/g, '');
      if (folder !== undefined)
        recorders.set(room, recordRoom(room, { folder, name: `${name}-${time}`, onError }));
      onRoomOpen?.(room, name);
    },
    async onRoomClose(room, name, error) {
      log(
        name,
        `closed at tick ${room.tickCount}${error === undefined ? '' : `: ${describeFailure(error)}`}`,
      );
      await recorders.get(room)?.flush();
      recorders.delete(room);
    },
  }).catch((error) => {
    throw isOrreryError(error) ? new InputError(error.detail) : error;
  });
  const stopped = untilStopped();
  const flushing = setInterval(flushAll, FLUSH_MILLISECONDS);
  const { url } = relay;
  printResult(flags.json, { url, game: game?.id ?? null }, () => {
    const role = game ? `runs ${game.id} as the authority` : 'orders commands, and runs no game';
    return `The relay ${role}. Rooms are at ${url}/<name>. Press Ctrl+C to stop.`;
  });
  await stopped;
  clearInterval(flushing);
  await relay.close();
  await flushAll();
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
  const token = createRoomToken(secret, flags.printToken, { expiresInSeconds: flags.tokenSeconds });
  printResult(flags.json, { token }, () => token);
}

export function addRelayCommand(program: Command): void {
  const command = program
    .command('relay')
    .description('serve multiplayer rooms over WebSocket; with --game, as their authority')
    .option('--print-token <room>', `print a room's token for ${SECRET_VARIABLE}, and exit`)
    .option('--token-seconds <n>', 'how long that token lasts (default: 3600)', wholeNumber(1, 1e10));
  addCommonFlags(addRoomFlags(command, 8787)).action(run);
}
