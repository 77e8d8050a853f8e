import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';
import { InputError } from '../failure.js';
import { loadGameModule } from '../game-module.js';

/** Leaves to the page the libraries of which it must have only one copy, such as preact. */
const shareWithPage: Plugin = {
  name: 'share-with-page',
  setup(build) {
    const shared = new Map(
      Object.entries<string>(createRequire(import.meta.url)('@orrery/studio/shared.json')),
    );
    build.onResolve({ filter: /^[^.]/ }, ({ path }) =>
      shared.has(path) ? { path: shared.get(path), external: true } : undefined,
    );
  },
};

/** One module for the browser, which exports the `game` and the `plugins` of the module at `path`. */
export async function bundleGame(path: string): Promise<string> {
  const id = (await loadGameModule(path)).game?.id;
  const { build } = await import('esbuild').catch(() => {
    throw new InputError(
      '--game needs esbuild, to bundle the game for the browser. Run: npm install esbuild',
    );
  });
  const contents = `import * as all from ${JSON.stringify(resolve(path))};
    export const game = Object.values(all).find((each) => each?.start && each.id === ${JSON.stringify(id)});
    export const { plugins } = all;`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: process.cwd() },
    bundle: true,
    format: 'esm',
    plugins: [shareWithPage],
    write: false,
    logLevel: 'silent',
  }).catch(({ errors, message }) => {
    throw new InputError(`cannot bundle ${path} for the browser: ${errors?.[0]?.text ?? message}.`);
  });
  return outputFiles[0]!.text;
}
