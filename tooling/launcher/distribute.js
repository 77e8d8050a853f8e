import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, relative, resolve, sep } from 'node:path';
import { buildQuietly, changeset, fail, run, typedIn } from './run.js';
import { fetchPnpm, runQuietly } from './set-up.js';
import { packageFolders, publishedPackages, readJson, root } from './workspace.js';

/**
 * Writes a tarball of each published package into a folder.
 * @param {string[]} args
 * @returns {void}
 */
export function pack([destination]) {
  const folder = destination ? resolve(typedIn, destination) : join(root, '.cache/packed');
  buildQuietly();
  mkdirSync(folder, { recursive: true });
  const filters = publishedPackages().map(({ name }) => `--filter=${name}`);
  runQuietly(process.execPath, [fetchPnpm(), ...filters, 'pack', `--pack-destination=${folder}`]);
  console.log(folder);
}

/**
 * Publishes each version that the registry lacks, and tags it in git. Changesets' own `publish` would put the
 * second prerelease of a new package under `latest`, and leave `next` behind.
 * @param {string[]} args More flags for `pnpm publish`.
 * @returns {void}
 */
export function release(args) {
  const prePath = join(root, '.changeset/pre.json');
  const pre = existsSync(prePath) ? readJson(prePath) : { changesets: [] };
  const pending = readdirSync(join(root, '.changeset')).filter(
    (file) => file.endsWith('.md') && file !== 'README.md' && !pre.changesets.includes(basename(file, '.md')),
  );
  if (pending.length > 0 || pre.mode === 'exit') {
    fail('The versions are not up to date. Run "npm run changeset -- version" first.');
  }
  const unversioned = publishedPackages().filter(({ manifest }) => manifest.version === '0.0.0');
  if (unversioned.length > 0) fail(`No changeset names ${unversioned.map(({ name }) => name).join(', ')}.`);
  buildQuietly();
  const tag = pre.mode === 'pre' ? pre.tag : 'latest';
  const flags = ['--recursive', `--tag=${tag}`, '--access=public', '--no-git-checks', ...args];
  const isPublished = withRepository(() => run(fetchPnpm(), ['publish', ...flags]));
  if (isPublished && !args.includes('--dry-run')) run(changeset, ['tag']);
}

/**
 * npm checks provenance against each manifest's `repository`. Only a workflow knows which that is, so the field is
 * there only while `publish` runs.
 * @param {() => boolean} publish
 * @returns {boolean}
 */
function withRepository(publish) {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env;
  if (!server || !name) return publish();
  const originals = publishedPackages().map(({ folder, manifest }) => {
    const path = join(folder, 'package.json');
    const text = readFileSync(path, 'utf8');
    const directory = relative(root, folder).replaceAll(sep, '/');
    const repository = { type: 'git', url: `git+${server}/${name}.git`, directory };
    writeFileSync(path, `${JSON.stringify({ ...manifest, repository }, null, 2)}\n`);
    return { path, text };
  });
  try {
    return publish();
  } finally {
    for (const { path, text } of originals) writeFileSync(path, text);
  }
}

/**
 * @param {string} name
 * @param {string} dependant A package's folder.
 * @returns {string}
 */
function findDependency(name, dependant) {
  const folders = createRequire(join(dependant, 'package.json')).resolve.paths(`${name}/`) ?? [];
  const found = folders.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
  return found ? realpathSync(found) : fail(`${name}, which ${dependant} needs, is not installed.`);
}

/**
 * Copies the built command and the locked versions of all that it needs into `dist/cli`, which is what npm
 * packs when it installs this repository from git. npm could not resolve `workspace:` or `catalog:` itself.
 * @returns {void}
 */
export function prepareCommand() {
  buildQuietly('@orrery/cli');
  const target = join(root, 'dist/cli');
  rmSync(target, { recursive: true, force: true });
  const workspace = new Set(packageFolders().map((folder) => realpathSync(folder)));
  /** The source of each package in the one shared `node_modules`. */
  const hoisted = new Map();
  const queue = [{ from: realpathSync(join(root, 'apps/cli')), to: target }];
  for (const { from, to } of queue) {
    const { files, dependencies = {} } = readJson(join(from, 'package.json'));
    const parts = workspace.has(from) ? ['package.json', 'LICENSE', ...files] : ['.'];
    /** @param {string} path */
    const filter = (path) => !relative(from, path).split(sep).includes('node_modules');
    for (const part of parts) cpSync(join(from, part), join(to, part), { recursive: true, filter });
    for (const name of Object.keys(dependencies)) {
      const source = findDependency(name, from);
      if (hoisted.get(name) === source) continue;
      queue.push({ from: source, to: join(hoisted.has(name) ? to : target, 'node_modules', name) });
      if (!hoisted.has(name)) hoisted.set(name, source);
    }
  }
}
