import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureChromium } from '@orrery/chromium';
import { publishedPackages, readJson } from '@orrery/launcher/workspace';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { beforeAll, describe, expect, it } from 'vitest';
import { readReadme } from '../../src/markdown.js';
import { createProject } from '../project.js';
import { importAll, typeCheck } from '../type-check.js';

const INSTALL = 'npm install --prefer-offline';
const tagged = (name) => (name.startsWith('@orrery/') ? `${name}@next` : name);

// Fire's example runs on the software GPU that Chromium brings.
beforeAll(() => ensureChromium());

describe.concurrent('in an empty project', () => {
  it.for(publishedPackages())(
    '$name installs, runs and type-checks',
    async (subject, { expect, onTestFinished }) => {
      const { name, manifest, entryPoints } = subject;
      const project = createProject(onTestFinished);
      await project.run(`${INSTALL} --omit=optional ${name}@next`);
      const installed = join(project.cwd, 'node_modules', name);

      const { messages, pkg } = await publint({ pkgDir: installed, pack: false, strict: true });
      expect(messages.map((message) => formatMessage(message, pkg, { color: false }))).toEqual([]);
      const contents = readdirSync(installed).filter(
        (file) => !['node_modules', 'CHANGELOG.md'].includes(file),
      );
      expect(contents.sort()).toEqual(['LICENSE', 'README.md', 'package.json', ...manifest.files].sort());
      for (const command of Object.keys(manifest.bin ?? {})) {
        expect(await project.run(`npx --no -- ${command} --version`)).toBe(`${pkg.version}\n`);
      }
      if (entryPoints.length === 0) return;
      if (manifest.exports['.']) await project.run(`node --input-type=module --eval "import '${name}'"`);

      // Only now come the optional peers, and whatever else the README asks for.
      const { example, output, isForNode, installs } = readReadme(
        readFileSync(join(installed, 'README.md'), 'utf8'),
      );
      const extras = [...installs, ...Object.keys(manifest.peerDependencies ?? {})].filter(
        (it) => it !== name,
      );
      if (extras.length > 0) await project.run(`${INSTALL} ${extras.map(tagged).join(' ')}`);

      const offered = entryPoints.filter(({ isInternal }) => !isInternal);
      project.write('example.ts', example);
      project.write('all.ts', importAll(offered));
      project.write('browser.ts', importAll(offered.filter(({ isNodeOnly }) => !isNodeOnly)));
      const files = ['example.ts', 'all.ts'];
      await typeCheck(project, { files, resolution: 'nodenext', withNodeTypes: true, outDir: 'out' });
      await typeCheck(project, {
        files: isForNode ? ['browser.ts'] : ['browser.ts', 'example.ts'],
        resolution: 'bundler',
      });
      expect((await project.run('node out/all.js && node out/example.js')).trim().split('\n')).toEqual(
        output,
      );
    },
  );
});

it('api alone brings no physics, viewer or Dawn', async ({ onTestFinished }) => {
  const project = createProject(onTestFinished);
  await project.run(`${INSTALL} @orrery/api@next`);
  const brought = Object.keys(readJson(join(project.cwd, 'package-lock.json')).packages).filter(Boolean);
  const expected = [
    '@exodus/bytes',
    '@orrery/api',
    '@orrery/atmos-core',
    '@orrery/maths',
    '@orrery/runtime',
    'zod',
  ];
  expect(brought).toEqual(expected.map((name) => `node_modules/${name}`));
});

it('all libraries together bring no Dawn, and type-check with TypeScript 5', async ({ onTestFinished }) => {
  const project = createProject(onTestFinished);
  const libraries = publishedPackages().filter(({ manifest }) => !manifest.bin);
  await project.run(`${INSTALL} ${libraries.map(({ name }) => tagged(name)).join(' ')}`);
  expect(existsSync(join(project.cwd, 'node_modules/webgpu'))).toBe(false);
  project.write(
    'all.ts',
    importAll(libraries.flatMap(({ entryPoints }) => entryPoints).filter((it) => !it.isInternal)),
  );
  await typeCheck(project, {
    files: ['all.ts'],
    resolution: 'nodenext',
    withNodeTypes: true,
    compiler: 'typescript-5',
  });
});
