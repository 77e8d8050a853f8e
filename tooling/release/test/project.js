import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, inject, vi } from 'vitest';
import { closeBrowser, visit } from '../src/browser.js';
import { createScratch, sh, start } from '../src/shell.js';

afterAll(closeBrowser);

/** An empty folder, removed by `onFinished`. Its npm uses the test's registry unless given another environment. */
export function createFolder(onFinished, env = inject('release').copy.env) {
  const { folder, remove } = createScratch();
  onFinished(remove);
  const place = { cwd: folder, env };
  return {
    ...place,
    run: (line) => sh(place, line),
    write(file, contents) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), typeof contents === 'string' ? contents : JSON.stringify(contents));
    },
  };
}

export function createProject(onFinished, env) {
  const project = createFolder(onFinished, env);
  project.write('package.json', { private: true, type: 'module' });
  return project;
}

/** Starts a command that prints its address, and reads an element of that page. */
export async function visitServer(place, line, selector, use) {
  const { output, ended, stop } = start(place, line);
  try {
    const printed = () => output.stdout + output.stderr;
    const address = vi.waitUntil(
      () => /http:\/\/(127\.0\.0\.1|localhost):\d+\S*/.exec(printed())?.[0],
      300_000,
    );
    const url = await Promise.race([address, ended.then(() => undefined)]);
    expect(url, printed()).toBeDefined();
    return await visit(url, selector, use);
  } finally {
    await stop();
  }
}
