import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from './orrery.js';
import { startView } from './viewer-page.js';

/** Unlike `fetch`, it sends the path and the host as they are given. */
function statusOf(url, options) {
  return new Promise((resolve, reject) => {
    request(url, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });
}

test('view serves the page and the given file with its level on loopback, and nothing else', async () => {
  const { url, folder } = await startView(['scene.json'], {
    'scene.json': JSON.stringify({ members: [{ kind: 'atmos', level: { file: 'cabin ü.txt' } }] }),
    'cabin ü.txt': '#..#',
    'other.txt': 'private',
  });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(url)).text()).toContain('<title>Orrery</title>');
  const { files } = await (await fetch(`${url}launch.json`)).json();
  expect(files).toEqual([
    { name: 'scene.json', url: 'files/0' },
    { name: 'cabin ü.txt', url: 'files/1' },
  ]);
  writeFileSync(join(folder, 'cabin ü.txt'), '#.#');
  expect(await (await fetch(url + files[1].url)).text()).toBe('#.#');

  for (const path of ['/other.txt', '/files/2', '/files/../other.txt', '/../package.json', '/%'])
    expect(await statusOf(url, { path }), path).toBe(404);
  expect(await statusOf(url, { method: 'POST' })).toBe(405);
  expect(await statusOf(url, { headers: { host: 'elsewhere.example' } })).toBe(403);
  expect(await statusOf(url, { headers: { host: 'localhost:1234' } })).toBe(200);
});

test('view names a mistake in one line', async () => {
  const { port } = new URL((await startView()).url);
  const { orrery } = createProject({ 'game.mjs': 'export const answer = 42;', 'torn.orrery': 'torn' });
  for (const [args, status, message] of [
    ['view missing.vox', 1, 'cannot read missing.vox: no such file'],
    ['view torn.orrery', 1, 'torn.orrery: '],
    ['view station-beach', 1, 'The scenes are station-breach'],
    [`view --port ${port}`, 1, 'the port is in use'],
    ['view --game game.mjs', 1, 'exports 0 games'],
    ['view --port 70000', 2, 'from 0 to 65535'],
  ]) {
    const result = orrery(args);
    expect([result.status, result.stdout, result.stderr.trim().split('\n')]).toEqual([
      status,
      '',
      [expect.stringContaining(message)],
    ]);
  }
});
