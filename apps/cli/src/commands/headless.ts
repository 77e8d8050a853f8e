import { Console } from 'node:console';
import { open } from 'node:fs/promises';
import { plain } from '@orrery/toolkit';
import { Workbench } from '@orrery/workbench';
import { nodeFiles } from '@orrery/workbench/node';
import type { Command } from 'commander';
import { fileError } from '../failure.js';
import { GAME_HELP, wholeNumber } from '../flags.js';
import { converse, type Runner } from '../headless/protocol.js';
import { serveSocket } from '../headless/socket.js';
import { loadCode } from '../load.js';

interface HeadlessFlags {
  readonly socket?: string;
  readonly hashEvery?: number;
  readonly bail?: boolean;
  readonly quiet?: boolean;
}

async function* readScript(path: string): AsyncGenerator<Buffer> {
  try {
    yield* (await open(path)).createReadStream();
  } catch (error) {
    throw fileError('read', path, error);
  }
}

async function serve(
  runner: Runner,
  script: string | undefined,
  { socket, bail }: HeadlessFlags,
): Promise<void> {
  if (script !== undefined || socket === undefined) {
    const input = script === undefined || script === '-' ? process.stdin : readScript(script);
    const { hasFailed, hasExited } = await converse({ ...runner, bails: bail }, input, process.stdout);
    if (hasFailed) process.exitCode = 1;
    if (hasExited || (hasFailed && bail)) return;
  }
  if (socket !== undefined) await serveSocket(runner, socket);
}

export function addHeadlessCommand(program: Command): void {
  program
    .command('headless')
    .description('run workbench operations, one JSON request and one reply a line')
    .argument('[script]', 'a file of requests (default: standard input)')
    .option('--socket <path>', 'then serve clients at a Unix socket or a Windows named pipe')
    .option('--bail', 'stop at the first line that fails')
    .option(
      '--hash-every <n>',
      "ticks between a replay's hashes (default: a simulated second's)",
      wholeNumber(1),
    )
    .option('--quiet', 'print only warnings and errors of the log')
    .option('--game <file>', GAME_HELP)
    .action(async (script: string | undefined, flags: HeadlessFlags) => {
      // Standard output holds replies alone, whatever a game prints.
      globalThis.console = new Console(process.stderr);
      const workbench = new Workbench({
        files: nodeFiles,
        ...(await loadCode()),
        hashInterval: flags.hashEvery,
      });
      workbench.onLog(({ time, level, message }) => {
        if (level !== 'info' || !flags.quiet)
          console.error(`${new Date(time).toISOString().slice(11, 23)} ${level}: ${plain(message)}`);
      });
      await serve({ workbench, version: program.version()! }, script, flags).finally(() =>
        workbench.dispose(),
      );
    });
}
