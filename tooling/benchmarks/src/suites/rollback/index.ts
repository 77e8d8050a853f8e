import type { Suite } from '../../measure.js';
import { compareSizes, ratioOf } from './cycle.js';
import { children, movers, records } from './entities.js';
import { village } from './fire-host.js';
import { puff, stirredChunk, valve } from './gas.js';
import { yard } from './physics.js';
import { downpour } from './sand.js';

export const suite: Suite = {
  gas: () =>
    compareSizes(stirredChunk, 10_000, 'sleeping chunks', async () => ({
      'ratio for one puff of gas instead': await ratioOf(puff, 10_000),
      'ratio for that among 800 simulations and 80': await ratioOf((count) => puff(4, count), 800),
    })),
  physics: () =>
    compareSizes(yard, 20_000, 'sleeping bodies', async () => ({
      'ratio with the awake bodies created evenly among the others': await ratioOf(
        (count) => yard(count, { isScattered: true }),
        20_000,
      ),
    })),
  'physics-spawn': () => compareSizes((count) => yard(count, { spawns: true }), 20_000, 'sleeping bodies'),
  ecs: () => compareSizes(movers, 200_000, 'entities'),
  relations: () => compareSizes(children, 200_000, 'pairs'),
  links: () =>
    compareSizes(
      (count) => valve(count, true),
      5000,
      'links',
      async () => ({
        'ratio with a flat chunk behind the valve': await ratioOf((count) => valve(count, false), 5000),
      }),
    ),
  system: () => compareSizes(records, 20_000, 'records'),
  sand: () => compareSizes(downpour, 10_000, 'changed chunks'),
  'fire-host': () => compareSizes(village, 10_000, 'huts'),
};
