import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, relative, resolve } from 'node:path';
import { compileOnce } from './kernel-cache.js';
import { writeRecords } from './write-records.js';

// Memory is imported so that each world owns one. Its maximum is declared so that the loader can mark it shared.
const flags = [
  ['-O3', '--noAssert', '--converge'],
  ['--enable', 'simd'],
  ['--runtime', 'stub'],
  ['--use', 'abort='],
  ['--importMemory', '--noExportMemory'],
  ['--initialMemory', '1', '--maximumMemory', '65536'],
].flat();

/**
 * Kernels write `// @inline` as a comment, because a decorator on a function is not TypeScript and the linter
 * could not read the file.
 * @param {string} path
 * @returns {Promise<string | null>}
 */
async function readSource(path) {
  const source = await readFile(path, 'utf8').catch(() => null);
  return source?.replace(/^(\s*)\/\/ @inline$/gm, '$1@inline') ?? null;
}

/**
 * @param {string[]} args
 * @param {import('./kernel-cache.js').Reader} read
 * @returns {Promise<string>} The binary, in base 64.
 */
async function runCompiler(args, read) {
  const { default: asc } = await import('assemblyscript/asc');
  let binary = Buffer.alloc(0);
  const { error } = await asc.main(args, {
    stderr: process.stderr,
    readFile: (name, folder) => read(relative('.', resolve(folder, name))),
    writeFile(name, contents) {
      if (name === 'kernel.wasm') binary = Buffer.from(contents);
    },
  });
  if (error) throw new Error(`The kernel did not compile: ${error.message}`);
  return binary.toString('base64');
}

/**
 * Compiles `kernel/index.ts` into `src/generated/kernel.ts`, which holds the binary as text.
 * `ORRERY_KERNEL_NAMES=1` keeps function names, for profilers.
 * @returns {Promise<void>}
 */
export async function compileKernel() {
  await writeRecords();
  const names = process.env.ORRERY_KERNEL_NAMES ? ['--debug'] : [];
  const args = ['kernel/index.ts', '--outFile', 'kernel.wasm', ...flags, ...names];
  const { version, dependencies } = createRequire(import.meta.url)('assemblyscript/package.json');
  const key = [basename(process.cwd()), version, dependencies, args];
  const base64 = await compileOnce(key, readSource, (read) => runCompiler(args, read));
  await mkdir('src/generated', { recursive: true });
  await writeFile(
    'src/generated/kernel.ts',
    `// Compiled from kernel/index.ts by orrery-build.\nexport const kernelBase64: string = '${base64}';\n`,
  );
}
