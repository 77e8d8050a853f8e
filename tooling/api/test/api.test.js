import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { publishedPackages } from '@orrery/launcher/workspace';
import { expect, it, onTestFinished } from 'vitest';
import { findStaleReports, writeReports } from '../src/record.js';
import { writeReference } from '../src/reference.js';
import { createReports } from '../src/report.js';

/** Two built packages: a kettle, and the one whose internal class it extends. */
function createWorkspace() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'orrery-api-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const declare = (name, subpath, text) => {
    const dist = join(folder, 'packages', name, 'dist');
    const exports = { [subpath]: { types: './dist/entry.d.ts', default: './dist/entry.js' } };
    mkdirSync(dist, { recursive: true });
    writeFileSync(
      join(dist, '../package.json'),
      JSON.stringify({ name: `@orrery/${name}`, type: 'module', exports }),
    );
    writeFileSync(join(dist, 'entry.d.ts'), `${text}\nexport {};`);
  };
  const edit = ({
    comment = 'Heats the water.',
    watts = 'number',
    inherited = 'plugIn',
    unused = 'spare',
  } = {}) => {
    declare(
      'base',
      './internal',
      `interface Wiring { ${unused}: 1 }
      export declare abstract class Appliance { constructor(wiring: Wiring); ${inherited}(): void }
      export declare const ${unused}: 1;`,
    );
    declare(
      'kettle',
      '.',
      `import { Appliance } from '@orrery/base/internal';
      interface Options { watts: ${watts} }
      export declare class Kettle extends Appliance {
        constructor();
        /** ${comment} */
        boil(options: Options): void;
      }`,
    );
  };
  edit();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(join(folder, 'packages'), join(folder, 'node_modules/@orrery'), 'junction');
  return { folder, edit };
}

it('a report goes stale when what users can reach changes, and only then', () => {
  const { folder, edit } = createWorkspace();
  const record = join(folder, 'reports');
  const findings = (change) => {
    edit(change);
    return findStaleReports(record, createReports(publishedPackages(folder))).join('\n');
  };
  expect(findings()).toContain('kettle.api.txt: missing');
  writeReports(record, createReports(publishedPackages(folder)));
  expect(findings({ comment: 'Boils.', unused: 'other' })).toBe('');
  expect(findings({ watts: 'string' })).toMatch(
    /kettle.api.txt: stale\n.*- watts: number.*\n.*\+ watts: string/,
  );
  expect(findings({ inherited: 'connect' })).toMatch(/base.internal.api.txt: stale.*\+ connect/s);
  writeFileSync(join(record, 'toaster.api.txt'), '');
  expect(findings()).toBe('toaster.api.txt: its entry point is gone');
});

it('the reference holds doc comments and inherited members, and no internal entry point', async () => {
  const { folder } = createWorkspace();
  const site = join(folder, 'site');
  await writeReference(publishedPackages(folder), site);
  expect(readdirSync(join(site, 'classes'))).toEqual(['_orrery_kettle.Kettle.html']);
  const page = readFileSync(join(site, 'classes/_orrery_kettle.Kettle.html'), 'utf8');
  expect(page).toContain('Heats the water.');
  expect(page).toContain('plugIn');
});
