#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { compileKernel } from './compile-kernel.js';
import { emitDeclarations } from './declarations.js';

/**
 * Every `./dist/x.js` that the manifest offers is built from `src/x.ts`.
 * @param {{ exports?: unknown, bin?: unknown, main?: unknown, imports?: unknown }} manifest
 * @returns {string[]}
 */
function entryPointsOf(manifest) {
  const offered = JSON.stringify([manifest.exports, manifest.bin, manifest.main, manifest.imports]);
  return [...new Set([...offered.matchAll(/"\.\/dist\/([^"]+)\.js"/g)].map((match) => `src/${match[1]}.ts`))];
}

const manifest = JSON.parse(await readFile('package.json', 'utf8'));
if (existsSync('kernel/index.ts')) await compileKernel();
await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: entryPointsOf(manifest),
  outbase: 'src',
  outdir: 'dist',
  bundle: true,
  // Entry points share one copy of each module, so module state such as a WeakMap exists once.
  splitting: true,
  packages: 'external',
  // The user's runtime or bundler chooses among the targets of the manifest's `imports`.
  external: ['#*'],
  format: 'esm',
  platform: 'neutral',
  target: 'es2022',
  sourcemap: true,
  logLevel: 'warning',
});
// esbuild keeps the order of chunks with bare imports. Free of side effects, they only make users' bundlers warn.
if (manifest.sideEffects === false) {
  for (const name of await readdir('dist', { recursive: true })) {
    if (!name.endsWith('.js')) continue;
    const code = await readFile(`dist/${name}`, 'utf8');
    await writeFile(`dist/${name}`, code.replace(/^import "[./]+chunk-\w+\.js";$/gm, ''));
  }
}
if (manifest.exports) await emitDeclarations();
