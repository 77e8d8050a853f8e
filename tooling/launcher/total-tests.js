import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { packageFolders, readJson, root, testReportOf } from './workspace.js';

let passed = 0;
let failed = 0;
for (const folder of packageFolders()) {
  const { scripts = {} } = readJson(join(folder, 'package.json'));
  if (!Object.keys(scripts).some((name) => /^test(:|$)/.test(name))) continue;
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
