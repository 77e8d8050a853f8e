import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Application, Converter, TSConfigReader } from 'typedoc';
import { compilerOptions } from './report.js';

/**
 * Turns the doc comments of every public entry point into a site that needs no server.
 * @param {import('@orrery/launcher/workspace').PublishedPackage[]} packages
 * @param {string} folder
 * @returns {Promise<void>}
 */
export async function writeReference(packages, folder) {
  const entries = packages.flatMap(({ entryPoints }) => entryPoints).filter(({ isInternal }) => !isInternal);
  const files = entries.map(({ types }) => types);
  const tsconfig = `${folder}.tsconfig.json`;
  mkdirSync(dirname(folder), { recursive: true });
  writeFileSync(tsconfig, JSON.stringify({ compilerOptions, files }));
  const app = await Application.bootstrap(
    {
      name: 'Orrery API',
      entryPoints: files.map((file) => file.replaceAll('\\', '/')),
      tsconfig,
      readme: 'none',
      alwaysCreateEntryPointModule: true,
      disableSources: true,
      excludeExternals: true,
      excludePrivate: true,
      excludeProtected: true,
      skipErrorChecking: true,
      validation: { notExported: false },
      logLevel: 'Warn',
    },
    [new TSConfigReader()],
  );
  // A module is named as it is imported, not by its path.
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
    if (!reflection.parent?.isProject()) return;
    const source = context.getSymbolFromReflection(reflection)?.declarations?.[0]?.getSourceFile().fileName;
    const entry = entries.find(({ types }) => types === join(source ?? ''));
    if (entry) reflection.name = entry.specifier;
  });
  const project = await app.convert();
  if (!project) throw new Error('The declarations could not be read.');
  await app.generateDocs(project, folder);
}
