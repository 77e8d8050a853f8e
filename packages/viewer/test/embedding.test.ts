import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';
import { expectError } from '@orrery/vitest';
import { beforeAll, expect, test } from 'vitest';
import { mountViewer } from '../dist/index.js';

let seen;
beforeAll(async () => {
  seen = await runInChromium(fileURLToPath(new URL('host-page.ts', import.meta.url)));
});

test('the package loads in Node, and refuses wrong arguments by name', () => {
  const element = { nodeType: 1 };
  expectError(() => mountViewer(null), 'invalid-argument', 'an element of a page, but is null');
  expectError(() => mountViewer(element, { world: {} }), 'invalid-argument', 'world');
  expectError(() => mountViewer(element, { scene: 'docking', files: [] }), 'invalid-argument', 'only one');
  expectError(() => mountViewer(element, { simulation: {} }), 'invalid-argument', 'pass its world');
});

test("a host's world is followed and edited, and is left to the host", () => {
  expect(seen.errors).toEqual([]);
  expect(seen.watched).toMatchObject({ hasPlay: false, after: { children: 0, tick: 3, voxel: 'solid' } });
});

test("with controlsTime, the timeline moves a host's world", () => {
  expect(seen.controlled.ticks).toEqual([1, 2, 1]);
});

test('only what has changed is uploaded, and a still world is not drawn again', () => {
  const { opening, stillTick, recolouring, remeshing, idleFrames } = seen.watched;
  expect([opening, stillTick, recolouring, remeshing].map(({ uploads }) => uploads)).toEqual([6, 0, 1, 1]);
  // A corner chunk has 16 faces above, 16 below and 8 at its rim, with four colours of four bytes each.
  expect(recolouring.bytes).toBe(40 * 16);
  expect(remeshing.bytes).toBeGreaterThan(5 * recolouring.bytes);
  expect(idleFrames).toBe(0);
});

test('draw calls follow the chunks, however many voxels they hold', () => {
  expect([seen.watched.drawCalls, seen.controlled.drawCalls]).toEqual([6, 6]);
});

test('scenes run in a worker, whose errors keep their fields', () => {
  expect(seen.apart).toEqual({
    shown: [
      'station-breach',
      expect.stringContaining('no-such-scene'),
      expect.stringContaining('in a worker'),
    ],
    failure: 'not-found',
    mistake: expect.objectContaining({
      name: 'OrreryError',
      operation: 'openFile',
      file: 'bad.json',
      path: 'members[0].tickRate',
      problem: expect.stringMatching(/^must be/),
      message: expect.stringMatching(/^bad\.json: members\[0]\.tickRate must be/),
      detail: seen.apart.mistake.message,
    }),
    unanswered: 'disposed',
    afterDisposal: 'disposed',
  });
});

test("without a worker, scenes run on the page's thread", () => {
  expect(seen.alone).toEqual({ tick: 1, textContent: expect.stringContaining("on the page's thread") });
});
