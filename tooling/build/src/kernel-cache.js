import { createHash } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

// Compiling a kernel takes far longer than the rest of a build, and most changes to a package, such as to its
// version, leave the kernel alone.

const root = fileURLToPath(new URL('../../..', import.meta.url));
const folder = join(resolve(root, process.env.TURBO_CACHE_DIR ?? '.turbo/cache'), 'kernels');

/** @typedef {(path: string) => Promise<string | null>} Reader Gives null for a file that is not there. */

/** @param {unknown} value */
const digest = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/**
 * The result of `compile`, or that of an earlier call with the same key, if each file that it read is unchanged.
 * @param {unknown} key Whatever else decides the result.
 * @param {Reader} read
 * @param {(read: Reader) => Promise<string>} compile
 * @returns {Promise<string>}
 */
export async function compileOnce(key, read, compile) {
  const path = join(folder, `${digest(key)}.json`);
  /** @type {{ inputs: Record<string, string>, result: string } | undefined} */
  const earlier = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (earlier) {
    const checks = Object.entries(earlier.inputs).map(
      async ([file, was]) => digest(await read(file)) === was,
    );
    if ((await Promise.all(checks)).every(Boolean)) return earlier.result;
  }
  /** @type {Record<string, string>} */
  const inputs = {};
  const result = await compile(async (file) => {
    const text = await read(file);
    inputs[file] = digest(text);
    return text;
  });
  await mkdir(folder, { recursive: true });
  await writeFile(`${path}.${process.pid}`, JSON.stringify({ inputs, result }));
  await rename(`${path}.${process.pid}`, path);
  return result;
}
