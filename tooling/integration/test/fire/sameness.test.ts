import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';
import { expect, it } from 'vitest';
import { device } from './device.js';
import { hashScenes } from './scene-hashes.js';

// These prove sameness only; scenes.test.ts shows that the fires behave. If the rules change, so does rulesVersion.
const pinned = {
  'single-ignition': '9386a0f19e837f76',
  'line-of-fuel': 'f6231a29073e0396',
  'water-barrier': '451f1e7282f06fd3',
  'vertical-fuel-column': '600040bc57f7c6a0',
  'sparse-forest': 'e71fe60b5d6df37e',
  'building-cluster': '52420f264a229f8a',
  'mixed-terrain': 'ee9d492fe27640b8',
  wildfire: 'a916a7161a2ceb60',
};

it('gives the pinned hashes in Node, by frontier', async () => {
  expect(await hashScenes({ device })).toEqual(pinned);
});

it('gives the pinned hashes in Node, over the full grid', async () => {
  expect(await hashScenes({ device, sleep: false })).toEqual(pinned);
});

it('gives the pinned hashes in Chromium', async () => {
  expect(await runInChromium(fileURLToPath(new URL('scene-hashes.ts', import.meta.url)))).toEqual(pinned);
});
