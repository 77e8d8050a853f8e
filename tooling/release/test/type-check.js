import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { quote } from '../src/shell.js';

const folderOf = (name) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

/**
 * Compiles `files` strictly, with every declaration file that they reach. The compiler and Node's types are the
 * checkout's, so that the project holds nothing but what is being tested.
 */
export function typeCheck(project, { files, resolution, withNodeTypes, compiler = 'typescript', outDir }) {
  const compilerOptions = {
    target: 'es2022',
    lib: ['es2022', 'dom', 'dom.iterable'],
    module: resolution === 'bundler' ? 'esnext' : resolution,
    moduleResolution: resolution,
    types: withNodeTypes ? ['node'] : [],
    typeRoots: [dirname(folderOf('@types/node'))],
    strict: true,
    exactOptionalPropertyTypes: true,
    skipLibCheck: false,
    skipDefaultLibCheck: true,
    noEmit: !outDir,
    outDir,
  };
  project.write('tsconfig.json', { compilerOptions, files });
  return project.run(`node ${quote(join(folderOf(compiler), 'bin/tsc'))}`);
}

/** A module that imports each of these entry points. */
export const importAll = (entryPoints) =>
  `${entryPoints.map(({ specifier }, index) => `export * as entry${index} from '${specifier}';\n`).join('')}export {};\n`;
