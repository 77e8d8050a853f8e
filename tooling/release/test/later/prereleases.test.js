import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { viewerFamily } from '@orrery/checks/layers';
import { publishedPackages } from '@orrery/launcher/workspace';
import { expect, inject, it, onTestFinished } from 'vitest';
import { fetchNext, publishChange } from '../../src/prerelease.js';
import { sh } from '../../src/shell.js';
import { createProject } from '../project.js';

const { url, copy } = inject('release');
const packages = publishedPackages(copy.cwd);
const needsOf = ({ dependencies, peerDependencies }) => ({ ...dependencies, ...peerDependencies });

/** These packages, and all that depend on them by any route. */
function withDependants(names) {
  const more = packages
    .filter(({ name, manifest }) => !names.includes(name) && names.some((it) => it in needsOf(manifest)))
    .map(({ name }) => name);
  return more.length === 0 ? names.toSorted() : withDependants([...names, ...more]);
}

/** Publishes a change, and returns the packages whose `next` has moved. */
async function release(id, names) {
  const before = await fetchNext(url);
  await publishChange(copy, url, { id, names });
  const after = await fetchNext(url);
  return Object.keys(after)
    .filter((name) => after[name].version !== before[name].version)
    .sort();
}

it('every package is published under next, with ranges that npm can read, and is tagged in git', async () => {
  const next = await fetchNext(url);
  const tags = (await sh(copy, 'git tag')).split('\n');
  for (const { name, manifest } of packages) {
    expect(next[name].version, name).toBe(manifest.version);
    expect(manifest.version, name).toMatch(/^0\.\d+\.\d+-next\.\d+$/);
    expect(next[name].repository?.url, name).toBe('git+https://example.com/example/orrery.git');
    expect(JSON.stringify(next[name]), name).not.toMatch(/"(workspace|catalog):/);
    expect(tags).toContain(`${name}@${manifest.version}`);
  }
  expect(await sh(copy, 'git status --porcelain')).toBe('');
});

it('nothing is published while a changeset waits to be versioned', async () => {
  writeFileSync(join(copy.cwd, '.changeset/waiting.md'), "---\n'@orrery/maths': patch\n---\n\nWaits.\n");
  onTestFinished(() => sh(copy, 'rm .changeset/waiting.md'));
  await expect(sh(copy, 'npm run release')).rejects.toThrow('npm run changeset -- version');
});

it('a change to the viewer family leaves the versions of the simulation packages alone', async () => {
  const names = viewerFamily.map((name) => `@orrery/${name}`);
  const apps = packages.filter(({ folder }) => basename(dirname(folder)) === 'apps').map(({ name }) => name);
  const moved = await release('viewer-family', names);
  expect(moved.filter((name) => !apps.includes(name))).toEqual(names.toSorted());
  // The studio holds a bundled copy of the viewer, and through it of every engine.
  expect(moved).toEqual(expect.arrayContaining(['@orrery/cli', '@orrery/studio']));
});

it('a change to maths reaches its dependants, and through them their users', async () => {
  const project = createProject(onTestFinished);
  const upgrade = `npm install --prefer-online @orrery/api@next >&2
    node --input-type=module --eval "console.log((await import('@orrery/maths')).isChanged)"`;
  expect(await project.run(upgrade)).toBe('undefined\n');

  appendFileSync(join(copy.cwd, 'packages/maths/src/index.ts'), 'export const isChanged: boolean = true;\n');
  const moved = await release('maths', ['@orrery/maths']);
  expect(moved).toEqual(withDependants(['@orrery/maths', '@orrery/studio']));
  expect(moved).toEqual(
    expect.arrayContaining(['@orrery/api', '@orrery/physics', '@orrery/viewer', '@orrery/cli']),
  );
  const next = await fetchNext(url);
  for (const name of moved) {
    expect(next[name].version, name).toMatch(/^0\./);
    for (const [need, range] of Object.entries(needsOf(next[name]))) {
      if (need in next) expect(range, `${name} needs ${need}`).toContain(next[need].version);
    }
  }
  expect(readFileSync(join(copy.cwd, 'packages/maths/CHANGELOG.md'), 'utf8')).toContain(
    'The change called maths.',
  );
  expect(await project.run(upgrade)).toBe('true\n');
});
