import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runTsc } from './tsc.js';

/**
 * Writes `dist/**\/*.d.ts`. A file that names `Symbol.dispose` asks for its library, which users' settings may lack.
 * @returns {Promise<void>}
 */
export async function emitDeclarations() {
  runTsc(['--noEmit', 'false', '--emitDeclarationOnly', '--outDir', 'dist']);
  for (const name of await readdir('dist', { recursive: true })) {
    if (!name.endsWith('.d.ts')) continue;
    const path = join('dist', name);
    const text = await readFile(path, 'utf8');
    if (/Symbol\.(asyncD|d)ispose\b|\b(Async)?Disposable\b/.test(text)) {
      await writeFile(path, `/// <reference lib="esnext.disposable" />\n${text}`);
    }
  }
}
