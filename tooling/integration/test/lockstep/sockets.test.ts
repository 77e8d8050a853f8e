import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { runInChromium } from '@orrery/chromium';
import { workspaceRoot } from '@orrery/vitest';
import { expect, it } from 'vitest';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const bin = join(workspaceRoot, 'apps/cli/dist/bin.js');

it.concurrent.for([
  { name: 'Chromium and Node with an authority', flags: ['--game', here('quarry.js')], hasPage: true },
  { name: 'processes with no authority', flags: [], hasPage: false },
])('$name agree on every hash over real sockets', async ({ flags, hasPage }, { onTestFinished, signal }) => {
  const relay = spawn(process.execPath, [
    bin,
    'relay',
    '--port',
    '0',
    '--hash-every',
    '1',
    '--json',
    ...flags,
  ]);
  onTestFinished(() => relay.kill());
  let log = '';
  relay.stderr.on('data', (text) => (log += text));
  const failed = once(relay, 'close').then(() => [JSON.stringify({ url: `no relay: ${log}` })]);
  const { url } = JSON.parse(await Promise.race([once(relay.stdout, 'data'), failed]));
  expect(url).toMatch(/^ws:/);

  const settings = (mode) => ({ url: `${url}/quarry`, mode, players: 3, ticks: 80 });
  const inNode = async (mode) => {
    const args = [here('node-player.js'), JSON.stringify(settings(mode))];
    return JSON.parse((await promisify(execFile)(process.execPath, args, { signal })).stdout);
  };
  const third = hasPage ? runInChromium(here('player.js'), settings('predict')) : inNode('predict');
  const results = await Promise.all([inNode('wait'), inNode('predict'), third]);

  expect(results.map(({ player }) => player).sort()).toEqual([0, 1, 2]);
  const shared = Object.keys(results[0].hashes).filter((tick) =>
    results.every(({ hashes }) => tick in hashes),
  );
  expect(shared.length).toBeGreaterThan(50);
  const [first, ...others] = results.map(({ hashes }) => shared.map((tick) => hashes[tick]));
  expect(others).toEqual([first, first]);
  expect(log.match(/reconnects/g).length).toBeGreaterThanOrEqual(3);
  expect(log).not.toContain('differed');
});
