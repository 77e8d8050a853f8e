import { fileURLToPath } from 'node:url';
import { rampColor } from '@orrery/sim-drawer';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { useViewer } from './viewer-page.js';

const openViewer = useViewer();

/** A file of the heat plate's example, as a module that imports only packages. */
const compile = (name) =>
  buildSync({
    entryPoints: [
      fileURLToPath(new URL(`../../../tooling/examples/src/heat-plate/${name}`, import.meta.url)),
    ],
    bundle: true,
    packages: 'external',
    format: 'esm',
    write: false,
  }).outputFiles[0].text;

test("a stranger's engine is drawn, painted, probed and rewound, and its replay verifies", async () => {
  const user = await openViewer(['hot-plate', '--game', 'view.mjs'], {
    files: { 'view.mjs': compile('view.ts') },
  });
  const readout = () => user.field('Under the pointer').innerText();
  /** How many pixels have the colour that the legend gives to 600 K. */
  async function countWarm() {
    const color = rampColor(0.5, 'inferno');
    const isWarm = (pixel) => pixel.every((channel, at) => Math.abs(channel - color[at]) < 4);
    return (await user.pixels({ x: spot.x - 25, y: spot.y - 25, width: 50, height: 50 })).filter(isWarm)
      .length;
  }
  expect(await user.field('Legend').innerText()).toMatch(/Temperature K\s+200\s+400/);

  await user.type('Tick', 2);
  await user.click('Paint heat');
  await user.type('To (K)', 600);
  await user.type('Size', 3);
  const spot = await user.find(34, 16);
  expect([await readout(), await countWarm()]).toEqual([expect.stringContaining('293 K'), 0]);
  await user.tap(spot);
  expect(await readout()).toContain('600 K');
  expect(await countWarm()).toBeGreaterThan(300);

  await user.click('Pin a probe');
  await user.tap(spot);
  await user.type('Tick', 20);
  const [{ value }] = (await user.run({ op: 'readProbes' })).probes;
  expect(value).toBeGreaterThan(300);
  expect(value).toBeLessThan(400);
  expect(await user.field('Probes').innerText()).toContain(
    `${Number(value.toPrecision(4))} K\nTemperature at 34, 16, 0`,
  );
  const { hash } = await user.run({ op: 'observe' });
  expect(user.json(['verify', await user.download('Export replay'), '--game', 'view.mjs'])).toMatchObject({
    ok: true,
    hash,
  });

  await user.type('Timeline', 1);
  await user.press('2');
  await user.find(34, 16);
  expect(await readout()).toContain('293 K');
});

test('a plug-in without a view shows in the tree, and runs, rewinds and saves', async () => {
  const files = { 'plain.mjs': `${compile('plugin.ts')}\nexport const plugins = [heatPlugin];` };
  const user = await openViewer(['hot-plate', '--game', 'plain.mjs'], { files });
  expect(await user.page.getByRole('main').innerText()).toContain('nothing to draw');
  await user.click('Project', 'tab');
  await user.click('plate');
  expect(await user.field('Details').innerText()).toMatch(/Kind\s+heat-plate/);
  await user.type('Tick', 10);
  const { hash } = await user.run({ op: 'observe' });
  await user.type('Tick', 30);
  await user.type('Timeline', 10);
  expect(user.json(['verify', await user.download('Download save'), '--game', 'plain.mjs'])).toMatchObject({
    ok: true,
    tick: 10,
    hash,
  });
});

test("a plug-in's own components share the page's preact, beside a game and the standard plug-ins", async () => {
  const module = `
    import { defineGame, defineSystem } from '@orrery/runtime';
    import { Button, useReading } from '@orrery/toolkit/view';
    import { h } from 'preact';
    import { useState } from 'preact/hooks';
    const clock = defineSystem({ key: 'clock', version: 1, state: { chimes: 0 }, tick: (state) => void state.chimes++ });
    export const game = defineGame({ id: 'tower', version: 1, create: () => ({ members: [clock] }) });
    function Config({ member }) {
      const [count, setCount] = useState(0);
      const chimes = useReading({ op: 'getState', member })?.header.state.chimes;
      return h(Button, { label: chimes + ' chimes, ' + count + ' clicks', onClick: () => setCount(count + 1) });
    }
    export const plugins = [{ name: 'tower', view: () => ({ engines: { 'system clock': { Config } } }) }];`;
  const user = await openViewer(['docking', '--game', 'game.mjs'], { files: { 'game.mjs': module } });
  await user.click('Config', 'tab');
  await user.type('Tick', 3);
  await user.click('3 chimes, 0 clicks');
  expect(await user.field('Details').innerText()).toMatch(/Gas flow.*3 chimes, 1 clicks/is);
});
