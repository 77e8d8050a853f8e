import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publishedPackages, readJson, root } from '@orrery/launcher/workspace';
import { describe, expect, it } from 'vitest';
import { importedPackages, readReadme } from '../../src/markdown.js';
import { requireOnlyRegistry } from '../../src/prerelease.js';
import { strangersEnv } from '../../src/shell.js';
import { createFolder } from '../project.js';

const read = (...path) => readFileSync(join(...path), 'utf8');
const changesets = readdirSync(join(root, '.changeset'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => read(root, '.changeset', name).split('---')[1])
  .join('');

describe.each(publishedPackages())('$name', ({ name, shortName, folder, manifest, entryPoints }) => {
  it('has a complete manifest', () => {
    expect(manifest).toMatchObject({
      name: `@orrery/${shortName}`,
      description: expect.stringMatching(/\w/),
      keywords: expect.arrayContaining(['deterministic']),
      license: 'MIT',
      type: 'module',
      engines: readJson(join(root, 'package.json')).engines,
      files: expect.arrayContaining(['dist']),
    });
    expect(manifest.bin ?? manifest.exports).toBeDefined();
    if (entryPoints.length > 0) expect(manifest).toHaveProperty('sideEffects');
    const isNamed = new RegExp(`${name}['"]`).test(changesets);
    expect(isNamed || manifest.version !== '0.0.0', 'a changeset gives it its first version').toBe(true);
  });

  it('has the licence, and a short README that installs what its example imports', () => {
    expect(read(folder, 'LICENSE')).toBe(read(root, 'LICENSE'));
    const readme = read(folder, 'README.md');
    expect(readme.split('\n').length).toBeLessThan(80);
    const { example, output, installs } = readReadme(readme);
    if (entryPoints.length > 0) expect(output, 'a ts example with "// => output"').not.toEqual([]);
    expect([name, ...installs]).toEqual(expect.arrayContaining(importedPackages(example ?? '')));
  });

  // npm would hide the omission, by putting the dependencies of dependencies within reach.
  it('declares every package that its code and types import', () => {
    const declared = {
      ...manifest.dependencies,
      ...manifest.peerDependencies,
      ...manifest.optionalDependencies,
    };
    const files = readdirSync(join(folder, 'dist'), { recursive: true }).filter((file) =>
      /\.(js|d\.ts)$/.test(file),
    );
    const imported = new Set(files.flatMap((file) => importedPackages(read(folder, 'dist', file))));
    expect([...imported].filter((it) => it !== name && !(it in declared))).toEqual([]);
  });
});

it('importedPackages finds each form of import', () => {
  const code = `import { a } from "one/deep";\nimport {\n b\n} from '@two/three/x';\nimport "four";\nawait import("five");
    \nimport './six.js';\nexport * from 'node:fs';\n// import('seven')`;
  expect(importedPackages(code)).toEqual(['one', '@two/three', 'four', 'five']);
});

describe('the test refuses to publish', () => {
  const url = 'http://127.0.0.1:1/';
  const createCopy = (onFinished) => {
    const copy = createFolder(onFinished, { ...strangersEnv(), npm_config_registry: url });
    copy.write('package.json', {});
    copy.write('.npmrc', `@orrery:registry=${url}`);
    return copy;
  };

  it('if the scope has another registry', async ({ onTestFinished }) => {
    const copy = createCopy(onTestFinished);
    await requireOnlyRegistry(copy, url);
    copy.write('.npmrc', '@orrery:registry=http://127.0.0.1:2/');
    await expect(requireOnlyRegistry(copy, url)).rejects.toThrow('127.0.0.1:2');
  });

  it('if a package names its own', async ({ onTestFinished }) => {
    const copy = createCopy(onTestFinished);
    copy.write('packages/a/package.json', { name: '@orrery/a', publishConfig: { registry: url } });
    await expect(requireOnlyRegistry(copy, url)).rejects.toThrow('@orrery/a');
  });
});
