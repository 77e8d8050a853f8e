import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';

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
 * @param {string} name
 * @param {string} folder
 * @returns {Promise<string | null>}
 */
async function readSource(name, folder) {
  const source = await readFile(resolve(folder, name), 'utf8').catch(() => null);
  return source?.replace(/^(\s*)\/\/ @inline$/gm, '$1@inline') ?? null;
}

/**
 * Compiles `kernel/index.ts` into `src/generated/kernel.ts`, which holds the binary as text.
 * `ORRERY_KERNEL_NAMES=1` keeps function names, for profilers.
 * @returns {Promise<void>}
 */
export async function compileKernel() {
  const { default: asc } = await import('assemblyscript/asc');
  let binary = Buffer.alloc(0);
  const names = process.env.ORRERY_KERNEL_NAMES ? ['--debug'] : [];
  const { error } = await asc.main(['kernel/index.ts', '--outFile', 'kernel.wasm', ...flags, ...names], {
    stderr: process.stderr,
    readFile: readSource,
    writeFile(name, contents) {
      if (name === 'kernel.wasm') binary = Buffer.from(contents);
    },
  });
  if (error) throw new Error(`The kernel did not compile: ${error.message}`);
  await mkdir('src/generated', { recursive: true });
  await writeFile(
    'src/generated/kernel.ts',
    `// Compiled from kernel/index.ts by orrery-build.\nexport const kernelBase64: string = '${binary.toString('base64')}';\n`,
  );
}
