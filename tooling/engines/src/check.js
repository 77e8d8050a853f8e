import { root } from '@orrery/launcher/workspace';
import { findUnannounced, readTable } from './table.js';
import { findReleases, findUnraised, fireSources, raiseAdvice, readPins } from './version-rule.js';

const pins = readPins(root);
const rows = Object.keys(pins.hashes);
const releaseCount = findReleases(root).length;
const unraised = findUnraised(root, pins);
const findings = [
  ...unraised,
  ...findUnannounced(root, readTable(root)).map(
    ([row]) => `${row} has changed, and no changeset says so. Run: npm run update -- hashes "why"`,
  ),
  ...Object.entries(fireSources)
    .filter(([group]) => !rows.some((row) => row.startsWith(`${group}/`)))
    .map(
      ([, path]) =>
        `${path} pins no hash. If it has moved, say where in tooling/engines/src/version-rule.js.`,
    ),
];

for (const finding of findings) console.error(finding);
if (unraised.length > 0) console.error(raiseAdvice);
if (releaseCount === 0)
  console.error(
    'This copy has no release in its history to compare hashes with. Try "git fetch --unshallow".',
  );
console.log(`Pinned hashes: ${rows.length} rows, ${releaseCount} releases, ${findings.length} findings.`);
if (findings.length > 0) process.exitCode = 1;
