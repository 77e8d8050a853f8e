import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseTarGzip } from 'nanotar';
import { fileError, InputError } from '../failure.js';

export interface Tarball {
  readonly fileName: string;
  readonly bytes: Uint8Array;
  /** Orrery's packages among its dependencies. */
  readonly needs: readonly string[];
}

export const isOrrerys = (name: string): boolean => name.startsWith('@orrery/');

async function readTarball(folder: string, fileName: string): Promise<[name: string, tarball: Tarball]> {
  const path = join(folder, fileName);
  try {
    const bytes = await readFile(path);
    const [manifest] = await parseTarGzip(bytes, { filter: ({ name }) => name === 'package/package.json' });
    const { name, dependencies = {} } = JSON.parse(manifest!.text);
    return [name, { fileName, bytes, needs: Object.keys(dependencies).filter(isOrrerys) }];
  } catch {
    throw new InputError(`${path} is not a package's tarball. Make it again with "npm run pack".`);
  }
}

/** The tarballs of these packages and of all that they need, by name. No registry has them, so npm must be given each. */
export async function findTarballs(folder: string, names: readonly string[]): Promise<Map<string, Tarball>> {
  const fileNames = await readdir(folder).catch((error) => {
    throw fileError('read', folder, error);
  });
  const packed = fileNames.filter((fileName) => /^orrery-.*\.tgz$/.test(fileName));
  const all = await Promise.all(packed.map((fileName) => readTarball(folder, fileName)));
  const found = new Map<string, Tarball>();
  const wanted = new Set(names);
  for (const name of wanted) {
    const matches = all.filter(([own]) => own === name);
    if (matches.length !== 1)
      throw new InputError(
        `${folder} has ${matches.length} tarballs of ${name}, and needs one. Run "npm run pack" into an empty folder.`,
      );
    found.set(name, matches[0]![1]);
    for (const need of matches[0]![1].needs) wanted.add(need);
  }
  return found;
}
