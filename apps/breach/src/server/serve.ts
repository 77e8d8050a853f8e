import { Command } from 'commander';
import * as z from 'zod/mini';
import { startSite } from './site.js';

const USUAL_PORT = 8710;

const wholeNumber = (max: number) =>
  z.optional(z.pipe(z.coerce.number(), z.int().check(z.gte(0), z.lte(max))));
const flags = z.object({ port: wholeNumber(65_535), host: z.string(), seed: wholeNumber(2 ** 32) });

const command = new Command('breach')
  .description('Serves the game Breach. Each tab that opens its address is a player.')
  .option('--port <number>', `the port (default: ${USUAL_PORT}, or any if that is taken)`)
  .option('--host <address>', 'the address to listen on; 0.0.0.0 lets other machines in', '127.0.0.1')
  .option('--seed <number>', 'chooses the emergencies (default: any)')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();
const options =
  flags.safeParse(command.opts()).data ??
  command.error('error: --port takes a whole number up to 65535, and --seed one up to 4294967296.');

const { host, seed } = options;
const start = (port: number): ReturnType<typeof startSite> =>
  startSite({ host, port, seed, folder: new URL('page/', import.meta.url) });

try {
  const { url } = await start(options.port ?? USUAL_PORT).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EADDRINUSE' && options.port === undefined) return start(0);
    throw error;
  });
  console.log(url);
  console.error('Breach is running. Open that address in a tab for each player. Ctrl+C stops it.');
} catch (error) {
  console.error(`Breach cannot start: ${(error as Error).message}`);
  process.exitCode = 1;
}
