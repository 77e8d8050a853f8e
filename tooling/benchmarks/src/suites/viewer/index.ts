import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';
import { median, type Suite } from '../../measure.js';
import type { PageFigures } from './page.js';
import { raceRecolouring } from './recolour.js';

let figures: Promise<PageFigures> | undefined;

/** Both rows that need a page come from one visit. */
function measurePage(): Promise<PageFigures> {
  // This runs from dist, and Chromium gets the source.
  const page = fileURLToPath(new URL('../src/suites/viewer/page.ts', import.meta.url));
  figures ??= runInChromium(page, undefined, { isIsolated: true }) as Promise<PageFigures>;
  return figures;
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const suite: Suite = {
  recolour() {
    const decks = raceRecolouring(true);
    const block = raceRecolouring(false);
    return {
      unit: 'ms',
      ours: decks.recolour,
      baseline: decks.remesh,
      baselineName: 'a full remesh',
      target: 0.2,
      details: {
        faces: decks.faceCount.toLocaleString('en-GB'),
        'as one block: faces': block.faceCount.toLocaleString('en-GB'),
        'as one block: ratio': block.recolour / block.remesh,
      },
    };
  },

  async frame() {
    const { large } = await measurePage();
    return {
      unit: 'ms',
      ours: median(large.recolouring),
      baseline: sum(large.opening),
      baselineName: "all the opening's frames as one",
      details: {
        'frames to open': large.opening.length,
        'longest of them (ms)': Math.max(...large.opening),
        'frame in which only the camera moves (ms)': median(large.turning),
        'uploads when only the camera moves': large.turningUploads,
        'uploads when one voxel changes': large.editUploads,
      },
    };
  },

  async 'draw-calls'() {
    const { large, small, coarse } = await measurePage();
    return {
      unit: 'calls',
      ours: large.drawCalls,
      baseline: small.drawCalls,
      baselineName: '16,384 voxels in as many chunks',
      target: 1,
      details: { 'the million in 32 chunks instead of 256 (calls)': coarse.drawCalls },
    };
  },
};
