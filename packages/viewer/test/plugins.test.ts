import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';
import { standardPlugins as headless } from '@orrery/scenes';
import { expectError } from '@orrery/vitest';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { mountViewer } from '../dist/core.js';
import { standardPlugins } from '../dist/standard.js';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The packages of engines and of plug-ins that a page's bundle reads: all, or those that load with the page. */
async function enginesIn(entry, { withLazy }) {
  const { metafile } = await build({
    entryPoints: [pathOf(entry)],
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir: 'unused',
    write: false,
    metafile: true,
    logLevel: 'error',
  });
  const { outputs } = metafile;
  const loaded = new Set(Object.keys(outputs).slice(0, withLazy ? undefined : 1));
  for (const name of loaded)
    for (const { path, kind } of outputs[name].imports) if (kind === 'import-statement') loaded.add(path);
  const files = [...loaded].flatMap((name) => Object.keys(outputs[name].inputs));
  const pattern =
    /\b(api|atmos-\w+|fire-\w+|(?:sand|physics|ecs|couplings)(?:-tools)?|worker-source)(?:\/dist\/|-\w+\.js)/;
  return [...new Set(files.flatMap((file) => pattern.exec(file)?.[1] ?? []))].sort();
}

test('a page with the physics plug-in alone bundles no other engine', async () => {
  expect(await enginesIn('physics-page.ts', { withLazy: true })).toEqual(['physics', 'physics-tools']);
});

test('the default entry loads the standard plug-ins only on demand', async () => {
  expect(await enginesIn('../dist/index.js', { withLazy: false })).toEqual([]);
  expect(await enginesIn('../dist/index.js', { withLazy: true })).toEqual(
    expect.arrayContaining(['api', 'fire-gpu', 'sand', 'worker-source']),
  );
});

test('that page offers only what physics has, for its scenes and for a host', async () => {
  const { own, hosted, errors } = await runInChromium(pathOf('physics-page.ts'));
  const tools = ['Inspect', 'Drop a body', 'Push a body', 'Pin a probe'];
  const scenes = headless.find(({ name }) => name === 'physics').scenes.map(({ name }) => name);
  expect(errors).toEqual([]);
  expect(own).toMatchObject({ title: scenes[0], tools, scenes });
  expect(own.triangles).toBeGreaterThan(1000);
  expect(hosted).toMatchObject({ tools, triangles: 12 });
});

test('the standard views load in Node, and follow the standard list', () => {
  expect(standardPlugins).toEqual(headless.map((plugin) => ({ ...plugin, view: expect.any(Function) })));
});

test('wrong plug-ins are refused at once', () => {
  const mountWith = (plugins) => () => mountViewer({ nodeType: 1 }, { plugins });
  expectError(mountWith(undefined), 'invalid-argument', 'plugins must be an array');
  expectError(mountWith([{ name: 'plate', views: [] }]), 'invalid-argument', 'views');
  expectError(mountWith([{ name: 'plate', view: {} }]), 'invalid-argument', 'the view of plug-in "plate"');
});
