import { readFileSync, writeFileSync } from 'node:fs';
import { measureFootprints, sizesPage, writeFootprints } from './sizes.js';

const footprints = await measureFootprints();
writeFileSync(sizesPage, writeFootprints(readFileSync(sizesPage, 'utf8'), footprints));
console.log(`Wrote ${footprints.length} sizes in docs/installing.md.`);
