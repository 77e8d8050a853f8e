import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { trimReport } from './trim.js';

/**
 * @typedef {object} Subject
 * @property {string} specifier Such as `@orrery/serialization/fs`.
 * @property {string} types Its declarations.
 * @property {string} folder Its package.
 */

/** @type {Record<string, unknown>} */
export const compilerOptions = {
  target: 'es2022',
  module: 'nodenext',
  lib: ['esnext', 'dom'],
  types: [],
  strict: true,
  skipLibCheck: true,
};

/**
 * @param {Subject} subject
 * @param {string[]} files
 */
function configure({ types, folder }, files) {
  const scratch = join(folder, '.cache/api');
  const quiet = { default: { logLevel: /** @type {any} */ ('none') } };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: types,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files } },
      apiReport: {
        enabled: true,
        reportFileName: 'report',
        reportFolder: scratch,
        reportTempFolder: scratch,
        // A type that a signature uses is a promise, whether or not it is exported.
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: quiet, tsdocMessageReporting: quiet },
    },
  });
}

/**
 * The declarations of each subject, without comments and in a fixed order.
 * @param {Subject[]} subjects
 * @returns {Map<string, string>} By specifier.
 */
function extract(subjects) {
  const files = subjects.map(({ types }) => types);
  /** @type {CompilerState | undefined} */
  let compilerState;
  return new Map(
    subjects.map((subject) => {
      const config = configure(subject, files);
      compilerState ??= CompilerState.create(config);
      mkdirSync(config.reportFolder, { recursive: true });
      Extractor.invoke(config, {
        compilerState,
        localBuild: true,
        messageCallback(message) {
          message.handled = true;
        },
      });
      const report = readFileSync(join(config.reportFolder, 'report.api.md'), 'utf8');
      const code = report.slice(report.indexOf('```ts\n') + 6, report.lastIndexOf('```'));
      return [
        subject.specifier,
        `// ${subject.specifier}, written by "npm run update -- api".\n\n${trimReport(code)}\n`,
      ];
    }),
  );
}

/**
 * A report for each public entry point. An internal one is reported only as far as public declarations use it,
 * as when an engine inherits its members.
 * @param {import('@orrery/launcher/workspace').PublishedPackage[]} packages
 * @returns {Map<string, string>} By file name.
 */
export function createReports(packages) {
  const entries = packages.flatMap(({ folder, entryPoints }) =>
    entryPoints.map((entry) => ({ ...entry, folder })),
  );
  const reports = extract(entries.filter(({ isInternal }) => !isInternal));
  const everything = [...reports.values()].join('');
  const reached = entries
    .filter(({ isInternal }) => isInternal)
    .flatMap(({ specifier, folder, code }) => {
      const imports = everything.matchAll(
        new RegExp(`^import (?:type )?\\{ (\\w+).* '${specifier}';$`, 'gm'),
      );
      const names = [...new Set([...imports].map((match) => match[1]))];
      if (names.length === 0) return [];
      const types = join(folder, '.cache/api/reached.d.ts');
      mkdirSync(dirname(types), { recursive: true });
      writeFileSync(types, `export { ${names.join(', ')} } from ${JSON.stringify(code)};\n`);
      return [{ specifier, folder, types }];
    });
  return new Map(
    [...reports, ...extract(reached)].map(([specifier, text]) => [
      `${specifier.replace('@orrery/', '').replaceAll('/', '.')}.api.txt`,
      text,
    ]),
  );
}
