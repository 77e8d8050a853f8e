import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@orrery/launcher/workspace';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { policyWith, serveFolder, visit } from '../../src/browser.js';
import { blocksOf } from '../../src/markdown.js';
import { createFolder, visitServer } from '../project.js';

// The tutorial is followed to the letter: a block with a file name is saved, an `sh` block is run, and a `text`
// block is what the commands before it print. Its stack of gas, physics, ECS and saving then tests the bundlers.

const blocks = blocksOf(readFileSync(join(root, 'docs/tutorial.md'), 'utf8'));
const project = createFolder(afterAll);
const outputs = [];

beforeAll(async () => {
  let printed;
  for (const { language, file, code } of blocks) {
    if (file) project.write(file, code);
    else if (language === 'sh') printed = await project.run(code);
    else outputs.push({ printed, promised: code });
  }
});

it('the tutorial prints what it says, and all of it type-checks', async () => {
  expect(outputs).not.toEqual([]);
  for (const { printed, promised } of outputs) expect(printed).toBe(promised);
  await project.run('npx tsc');
});

describe('its stack gives the hash of Node in a page and in a worker', () => {
  const FILLED = 'pre:not(:empty)';
  let expected;

  beforeAll(async () => {
    project.write('hash.js', "import { tellStory } from './build/story.js'; console.log(tellStory().hash);");
    const hash = (await project.run('node hash.js')).trim();
    expect(hash).toMatch(/^[0-9a-f]{16}$/);
    expected = `${outputs[0].promised}page: ${hash}\nworker: ${hash}`;
  });

  async function expectSiteToAgree(folder) {
    const headers = { 'Content-Security-Policy': policyWith("script-src 'wasm-unsafe-eval'") };
    const server = await serveFolder(join(project.cwd, folder), headers);
    onTestFinished(server.stop);
    expect((await visit(server.url, FILLED)).text).toBe(expected);
  }

  it('built by Vite', () => expectSiteToAgree('dist'));

  it("from Vite's development server", async () => {
    expect((await visitServer(project, 'npx vite --host 127.0.0.1', FILLED)).text).toBe(expected);
  });

  it('built by esbuild', async () => {
    await project.run(`npm install --save-dev esbuild
      npx esbuild src/page.ts src/worker.ts --bundle --minify --format=esm --outdir=site --log-level=warning 2> warnings`);
    expect(readFileSync(join(project.cwd, 'warnings'), 'utf8')).toBe('');
    project.write(
      'site/index.html',
      '<!doctype html><pre></pre><script type="module" src="page.js"></script>',
    );
    await expectSiteToAgree('site');
  });
});
