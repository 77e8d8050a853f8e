// Writes src/generated: whatever would otherwise need a bundler plugin in a host's project.

import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { standardPlugins } from '@orrery/scenes';
import { build } from 'esbuild';

/** @param {string} folder */
const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** @param {import('esbuild').BuildOptions} options */
async function bundle(options) {
  const { outputFiles } = await build({
    ...options,
    bundle: true,
    minify: true,
    write: false,
    outdir: 'dist',
  });
  return outputFiles[0].text;
}

/**
 * @param {string} file
 * @param {string} declaration
 */
function write(file, declaration) {
  writeFileSync(`src/generated/${file}.ts`, `export const ${declaration};\n`);
}

/**
 * The folder of the package in `folder`, and of every package that it needs, by name.
 * @param {string} folder
 * @param {Map<string, string>} folders
 */
function collectPackages(folder, folders = new Map()) {
  const { name, dependencies = {} } = manifestOf(folder);
  const homes = createRequire(resolve(folder, 'package.json')).resolve.paths(name);
  folders.set(name, folder);
  for (const need of Object.keys(dependencies))
    if (!folders.has(need) && !need.startsWith('@types/'))
      collectPackages(realpathSync(homes.map((home) => join(home, need)).find(existsSync)), folders);
  return folders;
}

/** @param {string} folder */
function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return file ? readFileSync(join(folder, file), 'utf8').trim() : manifestOf(folder).license;
}

function findCommit() {
  try {
    return execFileSync('git', ['describe', '--always', '--dirty', '--abbrev=12', '--exclude=*'], {
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  } catch {
    return 'unknown';
  }
}

rmSync('src/generated', { recursive: true, force: true });
mkdirSync('src/generated');

const worker = await bundle({ entryPoints: ['src/worker/main.ts'], format: 'esm', target: 'es2022' });
write('worker-source', `workerSource: string = ${JSON.stringify(worker)}`);

const sheets = readdirSync('src/styles').sort();
const imports = ['uplot/dist/uPlot.min.css', ...sheets.map((file) => `./src/styles/${file}`)];
const contents = imports.map((path) => `@import "${path}";`).join('');
write(
  'styles',
  `styles: string = ${JSON.stringify(await bundle({ stdin: { contents, loader: 'css', resolveDir: '.' } }))}`,
);

const packages = [...collectPackages('.')].sort();
const isOurs = ([name]) => name.startsWith('@orrery/');
const licences = packages
  .filter((each) => !isOurs(each))
  .map(([name, folder]) => `${name}\n\n${licenceOf(folder)}`);
write('licences', `licences: string = ${JSON.stringify(licences.join('\n\n\n'))}`);
const versions = Object.fromEntries(
  packages.filter(isOurs).map(([name, folder]) => [name, manifestOf(folder).version]),
);
write(
  'build-info',
  `buildInfo: { commit: string; versions: Record<string, string> } = ${JSON.stringify({ commit: findCommit(), versions })}`,
);

// A standard plug-in `x` has its view in `@orrery/x-tools/view`, under the name that its headless half has.
const names = standardPlugins.map(({ name }) => name);
writeFileSync(
  'src/generated/standard.ts',
  `import type { ViewPlugin } from '@orrery/toolkit/view';
${names.map((name) => `import { ${name}Plugin } from '@orrery/${name}-tools/view';`).join('\n')}
/** The standard plug-ins, with their views. */
export const standardPlugins: readonly ViewPlugin[] = [${names.map((name) => `${name}Plugin`).join(', ')}];
`,
);
