import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { publishedPackages, root } from '@orrery/launcher/workspace';
import computeHashes, { cases } from './cases/index.js';
import { draftChangeset, findUnannounced, tablePath } from './table.js';
import { findUnraised, raiseAdvice, readPins, versionsPath } from './version-rule.js';
import { computeVersions } from './versions.js';

const reason = process.argv.slice(2).join(' ');
const table = computeHashes('');
const broken = Object.entries(table).filter(([, hash]) => hash.startsWith('threw'));
const rows = findUnannounced(root, table);

if (broken.length > 0) {
  for (const [name, error] of broken) console.error(`${name} ${error}`);
  process.exit(1);
}
const versions = await computeVersions();
const unraised = findUnraised(root, { hashes: { ...readPins(root).hashes, ...table }, versions });
if (unraised.length > 0) {
  console.error([...unraised, raiseAdvice].join('\n'));
  process.exit(1);
}
if (rows.length > 0 && !reason) {
  console.error(
    `The results of ${rows.map(([name]) => name).join(', ')} have changed, so the table stays as it was.`,
  );
  console.error('If that is meant, tell users why: npm run update -- hashes "Gas settles sooner."');
  process.exit(1);
}
if (rows.length > 0) {
  const touched = cases
    .filter((it) => rows.some(([name]) => name === it.name))
    .flatMap((it) => it.packages());
  const packages = publishedPackages()
    .filter(({ shortName }) => touched.includes(shortName))
    .map(({ name }) => name);
  const path = `.changeset/results-${rows[0]?.[1].slice(0, 8)}.md`;
  writeFileSync(join(root, path), draftChangeset({ packages, reason, rows }));
  console.log(`Wrote ${path}. Check its packages.`);
}
writeFileSync(join(root, tablePath), `${JSON.stringify(table, null, 2)}\n`);
writeFileSync(join(root, versionsPath), `${JSON.stringify(versions, null, 2)}\n`);
console.log(
  `Pinned ${Object.keys(table).length} hashes in ${tablePath}, and their versions in ${versionsPath}.`,
);
