import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publishedPackages, root } from '@orrery/launcher/workspace';
import { build } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { policyWith, serveFolder, visit } from '../../src/browser.js';
import { readReadme } from '../../src/markdown.js';
import { measureFootprints, readFootprints, sizesPage } from '../../src/sizes.js';
import { createFolder } from '../project.js';

const stated = readFootprints(readFileSync(sizesPage, 'utf8'));

it('the manual gives the policy of every entry point, and its size within a tenth', async () => {
  const measured = await measureFootprints();
  const near = (size) =>
    expect.toSatisfy((it) => Math.abs(it - size) <= Math.max(1, size / 10), `about ${size}`);
  const expected = measured.map((row) => ({ ...row, alone: near(row.alone), whole: near(row.whole) }));
  expect(stated, 'Run "npm run update -- sizes"').toEqual(expected);
});

/** Runs a module in a page under a policy. `files` are more modules, such as workers. */
async function runUnder(headers, { folder, code, worker = '' }, onFinished) {
  const site = createFolder(onFinished, {});
  const bundle = (contents, name) =>
    build({
      stdin: { contents, loader: 'ts', resolveDir: folder },
      bundle: true,
      format: 'esm',
      // A plug-in's example also imports the tool that takes it.
      nodePaths: [join(root, 'tooling/integration/node_modules')],
      outfile: join(site.cwd, name),
    });
  await bundle(`${code};\ndocument.body.append(document.createElement('hr'));`, 'page.js');
  await bundle(worker, 'worker.js');
  site.write('index.html', '<!doctype html><body><script type="module" src="page.js"></script>');
  const server = await serveFolder(site.cwd, headers);
  onFinished(server.stop);
  return (await visit(server.url, 'hr')).logs;
}

const packages = publishedPackages().filter(({ name }) => stated.some(({ specifier }) => specifier === name));

/** A README's example, with the policy of all that it imports. One that needs Node is replaced by an import. */
function exampleOf(wanted) {
  const { name, folder } = packages.find((it) => it.name === wanted);
  const { example, output, isForNode } = readReadme(readFileSync(join(folder, 'README.md'), 'utf8'));
  const code = isForNode ? `import * as all from '${name}'; console.log(Object.keys(all));` : example;
  const needs = stated.filter(({ specifier }) => code.includes(`'${specifier}'`));
  const policy = policyWith([...new Set(needs.flatMap((it) => it.policy.split('; ')))].join('; '));
  return { folder, code, policy, lineCount: isForNode ? 1 : output.length };
}

describe.concurrent('under its stated policy', () => {
  it.for(packages)('$name runs in a page', async ({ name }, { expect, onTestFinished }) => {
    const example = exampleOf(name);
    const logs = await runUnder({ 'Content-Security-Policy': example.policy }, example, onTestFinished);
    expect(logs).toHaveLength(example.lineCount);
  });

  it.for(["{ scene: 'station-breach' }", '{}'])(
    'the viewer mounts with %s',
    async (options, { expect, onTestFinished }) => {
      const { folder, policy } = exampleOf('@orrery/viewer');
      const code = `import { mountViewer } from '@orrery/viewer';
      const element = document.body.appendChild(document.createElement('div'));
      element.style.height = '600px';
      const viewer = mountViewer(element, ${options});
      await viewer.whenIdle();
      while (viewer.stats.frameCount === 0) await new Promise(requestAnimationFrame);
      console.log('drawn')`;
      expect(await runUnder({ 'Content-Security-Policy': policy }, { folder, code }, onTestFinished)).toEqual(
        ['drawn'],
      );
    },
  );
});

describe('gas', () => {
  const { folder, code, policy } = exampleOf('@orrery/api');
  const threaded = {
    folder,
    code: `const worker = new Worker('worker.js', { type: 'module' });
      console.log(await new Promise((resolve) => { worker.onmessage = ({ data }) => resolve(data); }))`,
    worker: `import { AtmosWorld } from '@orrery/api';
      const world = new AtmosWorld({ workers: 2 });
      await world.whenWorkersStarted();
      postMessage(world.workerCount)`,
  };
  const isolated = {
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'require-corp',
  };

  it('does not start without WebAssembly', async ({ onTestFinished }) => {
    const headers = { 'Content-Security-Policy': policyWith('') };
    await expect(runUnder(headers, { folder, code }, onTestFinished)).rejects.toThrow(/wasm-(unsafe-)?eval/);
  });

  it('starts its threads under its stated policy', async ({ onTestFinished }) => {
    const headers = { ...isolated, 'Content-Security-Policy': policy };
    expect(await runUnder(headers, threaded, onTestFinished)).toEqual(['2']);
  });
});
