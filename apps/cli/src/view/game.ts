import { resolve } from 'node:path';
import { InputError } from '../failure.js';
import { loadGameModule } from '../game-module.js';

/** One module for the browser, whose default export is the game that the module at `path` defines. */
export async function bundleGame(path: string): Promise<string> {
  const id = (await loadGameModule(path)).game?.id;
  const { build } = await import('esbuild').catch(() => {
    throw new InputError(
      '--game needs esbuild, to bundle the game for the browser. Run: npm install esbuild',
    );
  });
  const contents = `import * as all from ${JSON.stringify(resolve(path))};
    export default Object.values(all).find((each) => each?.start && each.id === ${JSON.stringify(id)});`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: process.cwd() },
    bundle: true,
    format: 'esm',
    write: false,
    logLevel: 'silent',
  }).catch(({ errors, message }) => {
    throw new InputError(`cannot bundle ${path} for the browser: ${errors?.[0]?.text ?? message}.`);
  });
  return outputFiles[0]!.text;
}
