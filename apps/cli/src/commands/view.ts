import { existsSync } from 'node:fs';
import { builtInScenes } from '@orrery/scenes';
import type { Command } from 'commander';
import { addCommonFlags, type CommonFlags, wholeNumber } from '../flags.js';
import { loadScene, readInput } from '../load.js';
import { bundleGame } from '../view/game.js';
import { DEFAULT_PORT, serve } from '../view/server.js';
import { createSite } from '../view/site.js';

interface Flags extends CommonFlags {
  readonly host: string;
  readonly port?: number;
}

async function view(given: string[], flags: Flags): Promise<void> {
  const scene = builtInScenes.find(({ name }) => name === given[0])?.name;
  const files = scene === undefined ? given : [];
  // A wrong path should fail here, where it was typed. What is wrong inside a file, the page says.
  for (const path of files) {
    if (!existsSync(path) && path === given[0]) loadScene(path, {});
    readInput(path);
  }
  const game = flags.game === undefined ? undefined : await bundleGame(flags.game);
  const url = await serve(createSite({ scene, files, game }), flags.host, flags.port);
  console.log(flags.json ? JSON.stringify({ url }) : `The viewer is at ${url}`);
  console.error('Press Ctrl+C to stop.');
}

export function addViewCommand(program: Command): void {
  addCommonFlags(program.command('view'))
    .description('serve the viewer, and print its address')
    .argument(
      '[files...]',
      'a built-in scene, or a level, scene file, save or replay and then the files that it refers to',
    )
    .option(
      '--port <number>',
      `0 takes any that is free (default: ${DEFAULT_PORT}, or any if that is in use)`,
      wholeNumber(0, 65_535),
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .action(view);
}
