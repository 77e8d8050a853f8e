import { root } from '@orrery/launcher/workspace';
import { expect, it } from 'vitest';
import { findReleases, findUnraised, fireSources, readPins, versionsPath } from '../src/version-rule.js';
import { computeVersions } from '../src/versions.js';
import { createRepository } from './repository.js';

/** A repository that has released `rain` at aaaa, with no versions pinned. */
function createReleased(prepare = () => {}) {
  const repository = createRepository();
  const { folder, write, commit } = repository;
  let count = 0;
  const release = () => {
    write('packages/sand/CHANGELOG.md', `## 0.${++count}.0`);
    commit();
  };
  prepare(repository);
  release();
  return {
    ...repository,
    release,
    pinVersions: (versions) => write(versionsPath, JSON.stringify(versions)),
    unraised: () => findUnraised(folder, readPins(folder)).map((line) => line.split(' ')[0]),
  };
}

it('pins the versions that the code has', { timeout: 300_000 }, async () => {
  expect(readPins(root).versions, 'Run "npm run update -- hashes"').toEqual(await computeVersions());
});

it('fails for a changed hash until one of its own versions rises', () => {
  const { pin, commit, pinVersions, unraised } = createReleased();
  pin({ rain: 'aaaa', snow: 'ffff' });
  expect(unraised()).toEqual([]);
  pin({ rain: 'bbbb' });
  pinVersions({ rain: { scene: 1, sand: 1 }, snow: { physics: 2 } });
  expect(unraised()).toEqual(['rain']);
  commit();
  expect(unraised()).toEqual(['rain']);
  for (const rain of [
    { scene: 2, sand: 1 },
    { scene: 1, sand: 2 },
  ]) {
    pinVersions({ rain });
    expect(unraised()).toEqual([]);
  }
});

it('needs one rise between two releases, and another after the next', () => {
  const { pin, commit, release, pinVersions, unraised } = createReleased();
  pinVersions({ rain: { sand: 2 } });
  for (const rain of ['bbbb', 'cccc']) {
    pin({ rain });
    commit();
    expect(unraised()).toEqual([]);
  }
  release();
  pin({});
  release();
  pin({ rain: 'dddd' });
  expect(unraised()).toEqual(['rain']);
  pinVersions({ rain: { sand: 3 } });
  expect(unraised()).toEqual([]);
});

it('covers fire, and functions that belong to no engine', () => {
  const change = ({ pin, write }, digit) => {
    const hash = digit.repeat(16);
    pin({ 'maths/sin': hash });
    write(fireSources.fire, `const pinned = {\n  'dry-hill': '${hash}',\n  wood: '${hash}',\n};`);
    write(fireSources['fire-probe'], `const TRIAL_HASH = '${hash}';`);
  };
  const repository = createReleased((each) => change(each, 'a'));
  change(repository, 'b');
  expect(repository.unraised()).toEqual(['maths/sin', 'fire/dry-hill', 'fire/wood', 'fire-probe/TRIAL_HASH']);
  repository.pinVersions({ maths: { stack: 2 }, 'fire/wood': { scene: 2, fire: 1 } });
  expect(repository.unraised()).toEqual(['fire/dry-hill', 'fire-probe/TRIAL_HASH']);
});

it.skipIf(findReleases(root).length === 0)('knows the hashes of the first release', () => {
  const hashes = { 'scenes/caves': '0', 'fire/wildfire': '0', 'fire-probe/TRIAL_HASH': '0' };
  expect(findUnraised(root, { hashes, versions: {} })).toHaveLength(3);
});
