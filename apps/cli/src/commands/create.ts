import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { findTarballs, isOrrerys, type Tarball } from '../create/tarballs.js';
import { fileError, InputError } from '../failure.js';
import { printResult } from '../output.js';

interface CreateFlags {
  readonly tarballs?: string;
  readonly json?: boolean;
}

/** From the command's own folder, where its `package.json` is. */
const ownPath = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const readJson = (path: string) => JSON.parse(readFileSync(ownPath(path), 'utf8'));

async function requireEmpty(folder: string): Promise<void> {
  const entries = await readdir(folder).catch((error) => {
    if (error.code === 'ENOENT') return [];
    throw fileError('write', folder, error);
  });
  if (entries.some((entry) => entry !== '.git' && entry !== '.DS_Store'))
    throw new InputError(`${folder} is not empty. Name a new folder.`);
}

async function packCheckout(launcher: string, names: readonly string[]): Promise<Map<string, Tarball>> {
  console.error("Packing this checkout's packages…");
  const folder = await mkdtemp(join(tmpdir(), 'orrery-pack-'));
  try {
    const { status } = spawnSync(process.execPath, [launcher, 'pack', folder], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    if (status !== 0) throw new InputError('"npm run pack" failed in the checkout.');
    return await findTarballs(folder, names);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Where the project gets Orrery's packages: as tarballs of its own, or at the versions that this command came with. */
async function choosePackages(
  names: readonly string[],
  folder: string | undefined,
): Promise<{ ranges: [string, string][]; tarballs: Tarball[] }> {
  const launcher = ownPath('../../tooling/launcher/launch.js');
  if (folder !== undefined || existsSync(launcher)) {
    const found = await (folder === undefined ? packCheckout(launcher, names) : findTarballs(folder, names));
    return {
      ranges: [...found].map(([name, { fileName }]) => [name, `file:vendor/${fileName}`]),
      tarballs: [...found.values()],
    };
  }
  const { version, dependencies, devDependencies } = readJson('package.json');
  const ranges = names.map((name): [string, string] => [name, dependencies[name] ?? devDependencies[name]]);
  if (version !== '0.0.0' && !ranges.some(([, range]) => range.startsWith('workspace:')))
    return { ranges, tarballs: [] };
  throw new InputError(
    'this command did not come from a registry. Give --tarballs the folder that "npm run pack" wrote.',
  );
}

async function create(folder: string, flags: CreateFlags): Promise<void> {
  await requireEmpty(folder);
  const manifest = readJson('template/package.json');
  const { ranges, tarballs } = await choosePackages(
    Object.keys(manifest.dependencies).filter(isOrrerys),
    flags.tarballs,
  );
  const words = basename(resolve(folder))
    .toLowerCase()
    .match(/[a-z\d]+/g);
  manifest.name = words?.join('-') ?? manifest.name;
  const dependencies = Object.entries({ ...manifest.dependencies, ...Object.fromEntries(ranges) });
  manifest.dependencies = Object.fromEntries(dependencies.sort(([a], [b]) => (a < b ? -1 : 1)));
  try {
    await cp(ownPath('template'), folder, { recursive: true });
    // npm leaves a file of the real name out of a package.
    await rename(join(folder, 'gitignore'), join(folder, '.gitignore'));
    await writeFile(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    if (tarballs.length > 0) await mkdir(join(folder, 'vendor'));
    for (const { fileName, bytes } of tarballs) await writeFile(join(folder, 'vendor', fileName), bytes);
  } catch (error) {
    throw fileError('write', folder, error);
  }
  printResult(
    flags.json,
    { folder: resolve(folder) },
    () =>
      `Your game is in ${resolve(folder)}. There, run:\n\n  npm install\n  npm run dev\n\nThen open its address in two windows.`,
  );
}

export function addCreateCommand(program: Command): void {
  program
    .command('create')
    .description('start a multiplayer 3D game, with Vite, TypeScript and three.js')
    .argument('<folder>', 'a new or empty folder')
    .option('--tarballs <folder>', 'take the packages from what "npm run pack" wrote')
    .option('--json', 'print one JSON object')
    .action(create);
}
