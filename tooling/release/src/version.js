// `changeset version`, except that no package reaches 1.0.0 unless a changeset asks for it.

import applyReleasePlan from '@changesets/apply-release-plan';
import { read } from '@changesets/config';
import getReleasePlan from '@changesets/get-release-plan';
import { getPackages } from '@manypkg/get-packages';
import { root } from '@orrery/launcher/workspace';
import semver from 'semver';

const packages = await getPackages(root);
const config = await read(root, packages);
const plan = await getReleasePlan(root, undefined, config);

// Changesets gives a major version to any package whose peer leaves its range. Before 1.0, a minor one says as much.
for (const release of plan.releases) {
  const { name, type, oldVersion, newVersion } = release;
  const isAsked = plan.changesets.some(({ releases }) =>
    releases.some((it) => it.name === name && it.type === 'major'),
  );
  if (type !== 'major' || isAsked || semver.major(oldVersion) > 0) continue;
  const suffix = newVersion.replace(/^[\d.]+/, '');
  Object.assign(release, { type: 'minor', newVersion: `${semver.inc(oldVersion, 'minor')}${suffix}` });
}

await applyReleasePlan(plan, packages, config, undefined, import.meta.dirname);
for (const { name, type, newVersion } of plan.releases)
  if (type !== 'none') console.log(`${name}@${newVersion}`);
