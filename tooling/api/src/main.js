import { join } from 'node:path';
import { publishedPackages, root } from '@orrery/launcher/workspace';
import { findStaleReports, writeReports } from './record.js';
import { createReports } from './report.js';

const task = process.argv[2];
const packages = publishedPackages();
const record = join(root, 'tooling/api/reports');

if (task === 'reference') {
  const { writeReference } = await import('./reference.js');
  const folder = join(root, '.cache/reference');
  await writeReference(packages, folder);
  console.log(join(folder, 'index.html'));
} else if (task === 'update') {
  const reports = createReports(packages);
  writeReports(record, reports);
  console.log(`Wrote ${reports.size} API reports in tooling/api/reports.`);
} else {
  const reports = createReports(packages);
  const findings = findStaleReports(record, reports);
  for (const finding of findings) console.error(`tooling/api/reports/${finding}`);
  console.log(`API reports: ${reports.size} entry points, ${findings.length} findings.`);
  if (findings.length > 0) {
    console.error('If the change is meant and keeps programs working, run "npm run update -- api".');
    process.exitCode = 1;
  }
}
