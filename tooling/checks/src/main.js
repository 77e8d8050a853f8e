import { findNonDeterminism } from './determinism.js';
import { productFolders, readText, sourcesOf } from './files.js';
import { findBannedInstructions } from './kernels.js';
import { findImportViolations, findManifestViolations } from './layering.js';
import { presentation } from './layers.js';

const findings = [];
let fileCount = 0;
for (const folder of productFolders()) {
  findings.push(...findManifestViolations(folder, JSON.parse(readText(`${folder}/package.json`))));

  for (const file of sourcesOf(folder)) {
    const source = readText(file);
    findings.push(...findImportViolations(file, source));
    const isSimulation = !presentation.some((part) => file.replace(/^\w+\//, '').startsWith(`${part}/`));
    if (isSimulation) findings.push(...findNonDeterminism(file, source));
    if (file.endsWith('/generated/kernel.ts')) findings.push(...findBannedInstructions(file, source));
    fileCount++;
  }
}

for (const finding of findings) console.error(finding);
console.log(`Layering and determinism: ${fileCount} files, ${findings.length} findings.`);
if (findings.length > 0) process.exitCode = 1;
