import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError } from 'commander';
import { startSite } from './site.js';

const USUAL_PORT = 8710;

function wholeNumberUpTo(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 0 to ${max}.`);
  };
}

const options = new Command('breach')
  .description('Serves the game Breach. Each tab that opens its address is a player.')
  .option(
    '--port <number>',
    `the port (default: ${USUAL_PORT}, or any if that is taken)`,
    wholeNumberUpTo(65_535),
  )
  .option('--host <address>', 'the address that other players reach this machine by', '127.0.0.1')
  .option('--seed <number>', 'chooses the emergencies (default: any)', wholeNumberUpTo(2 ** 32))
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ port?: number; host: string; seed?: number }>();

const { host, seed = randomInt(2 ** 32) } = options;
const start = (port: number): Promise<string> =>
  startSite({ host, port, seed, folder: new URL('page/', import.meta.url) });

try {
  const url = await start(options.port ?? USUAL_PORT).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EADDRINUSE' && options.port === undefined) return start(0);
    throw error;
  });
  console.log(url);
  console.error('Breach is running. Open that address in a tab for each player. Ctrl+C stops it.');
} catch (error) {
  console.error(`Breach cannot start: ${(error as Error).message}`);
  process.exitCode = 1;
}
