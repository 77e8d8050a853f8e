import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { restating } from '@orrery/runtime/engine';
import { decodeSaveInfo, isSave } from '@orrery/serialization';
import { pathBeside } from '@orrery/toolkit/host';
import { type Means, readSource } from '@orrery/workbench/internal';
import type { Command } from 'commander';
import { addCommonFlags, type CommonFlags, wholeNumber } from '../flags.js';
import { loadMeans, loadScene, readInput, surroundingsOf } from '../load.js';
import { bundleGame } from '../view/game.js';
import { DEFAULT_PORT, serve } from '../view/server.js';
import { createSite, type ServedFile } from '../view/site.js';

interface Flags extends CommonFlags {
  readonly host: string;
  readonly port?: number;
}

/** The file, and those that it needs in order to open. A file that cannot open fails here, where it was named. */
function gatherFiles(means: Means, path: string): ServedFile[] {
  if (!existsSync(path)) loadScene(means, path, {});
  const bytes = readInput(path);
  const files = [{ name: basename(path), path }];
  const beside = surroundingsOf(path);
  function readFile(name: string): Uint8Array | undefined {
    const contents = beside.readFile(name);
    if (contents) files.push({ name, path: pathBeside(path, name) });
    return contents;
  }
  if (isSave(bytes) || /\.orrery$/i.test(path)) restating({ file: path }, () => decodeSaveInfo(bytes));
  else readSource(means.tools, path, bytes, { ...beside, readFile });
  return files;
}

async function view(given: string | undefined, flags: Flags): Promise<void> {
  const means = await loadMeans();
  const scene = means.scenes.find(({ name }) => name === given)?.name;
  const files = given === undefined || scene ? [] : gatherFiles(means, given);
  const game = flags.game === undefined ? undefined : await bundleGame(flags.game);
  const url = await serve(createSite({ scene, files, game }), flags.host, flags.port);
  console.log(flags.json ? JSON.stringify({ url }) : `The viewer is at ${url}`);
  console.error('Press Ctrl+C to stop.');
}

export function addViewCommand(program: Command): void {
  addCommonFlags(program.command('view'))
    .description('serve the viewer, and print its address')
    .argument('[file]', 'a level, scene file, save or replay, or the name of a built-in scene')
    .option(
      '--port <number>',
      `0 takes any that is free (default: ${DEFAULT_PORT}, or any if that is in use)`,
      wholeNumber(0, 65_535),
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .action(view);
}
