import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';
import { readLevel } from '@orrery/levels';
import { createLevelScene, fireMember, startScene } from '@orrery/scenes';
import { expect, it } from 'vitest';
import { everyForm } from '../../../../packages/levels/test/tiled-files.js';
import { model, vox } from '../../../../packages/levels/test/vox-files.js';
import { device } from '../fire/device.js';
import { run } from '../fire/scene-hashes.js';
import readAll from './read-all.js';

const [WHITE, GREY] = [1, 250];
const cells = Array.from({ length: 125 }, (_, at) => [at % 5, Math.floor(at / 5) % 5, Math.floor(at / 25)]);
const shell = cells.filter((cell) => cell.some((side) => side % 4 === 0));
const house = vox([
  model(
    [5, 5, 5],
    shell.map(([x, y, z]) => [x, y, z, z === 0 ? GREY : WHITE]),
  ),
]);

it('reads every format in Chromium as in Node', async () => {
  const files = [house, ...everyForm.map(([, , text]) => Buffer.from(text))].map((file) => [...file]);
  const inNode = readAll(files);
  expect(inNode[0].figures).toMatchObject({ size: [5, 5, 5], voxels: 98 });
  expect(await runInChromium(fileURLToPath(new URL('read-all.ts', import.meta.url)), files)).toEqual(inNode);
});

it('burns a house down to its stone floor', async () => {
  const scene = createLevelScene('house', readLevel(house), { simulation: 'fire' });
  const stack = startScene(scene, { device });
  await run(stack, scene.ticks);
  expect(stack.get(fireMember).burntCount).toBe(98 - 25);
});
