import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { packageFolders, root, testReportOf } from './workspace.js';

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

let passed = 0;
let failed = 0;
for (const folder of packageFolders()) {
  if (!readJson(join(folder, 'package.json')).scripts?.test) continue;
  if (!existsSync(testReportOf(folder))) {
    console.error(`${relative(root, folder)}: its tests did not run`);
    failed++;
    continue;
  }
  const report = readJson(testReportOf(folder));
  passed += report.numPassedTests;
  // A file that cannot load fails the run without failing any test.
  failed += Math.max(report.numFailedTests, report.success ? 0 : 1);
}
console.log(`${passed} passed, ${failed} failed`);
if (failed > 0 || passed === 0) process.exitCode = 1;
