import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publishedPackages } from '@orrery/launcher/workspace';
import { build } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { policyWith, serveFolder, visit } from '../../src/browser.js';
import { readReadme } from '../../src/markdown.js';
import { measureFootprints, readFootprints, sizesPage } from '../../src/sizes.js';
import { createFolder } from '../project.js';

const stated = readFootprints(readFileSync(sizesPage, 'utf8'));
const policyOf = (name) => policyWith(stated.find(({ specifier }) => specifier === name).policy);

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
      outfile: join(site.cwd, name),
    });
  await bundle(`${code};\ndocument.body.append(document.createElement('hr'));`, 'page.js');
  await bundle(worker, 'worker.js');
  site.write('index.html', '<!doctype html><body><script type="module" src="page.js"></script>');
  const server = await serveFolder(site.cwd, headers);
  onFinished(server.stop);
  return (await visit(server.url, 'hr')).logs;
}

const examples = publishedPackages().flatMap(({ name, folder, entryPoints }) => {
  const { example, output } = readReadme(readFileSync(join(folder, 'README.md'), 'utf8'));
  if (!entryPoints.some(({ isInternal, isNodeOnly }) => !isInternal && !isNodeOnly)) return [];
  // An example for Node cannot run here, so its package is only loaded.
  const isForNode = /from '(node:.*|.*\/(fs|node))';/.test(example);
  const load = `import * as all from '${name}'; console.log(Object.keys(all).length > 0)`;
  // An example may use more packages than its own.
  const needs = stated.filter(
    ({ specifier }) => specifier === name || (!isForNode && example.includes(`'${specifier}'`)),
  );
  const directives = new Set(needs.flatMap(({ policy }) => policy.split('; ')));
  const policy = policyWith([...directives].join('; '));
  return [{ name, folder, policy, code: isForNode ? load : example, lines: isForNode ? 1 : output.length }];
});

describe.concurrent('under its stated policy', () => {
  it.for(examples)('$name runs in a page', async (example, { expect, onTestFinished }) => {
    const logs = await runUnder({ 'Content-Security-Policy': example.policy }, example, onTestFinished);
    expect(logs).toHaveLength(example.lines);
  });
});

describe('gas', () => {
  const { folder, code } = examples.find(({ name }) => name === '@orrery/api');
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
    const headers = { ...isolated, 'Content-Security-Policy': policyOf('@orrery/api') };
    expect(await runUnder(headers, threaded, onTestFinished)).toEqual(['2']);
  });
});
