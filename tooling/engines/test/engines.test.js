import { root } from '@orrery/launcher/workspace';
import { describe, it } from 'vitest';
import { findArm64Obstacle } from '../src/arm64.js';
import { EMULATED_ARM64, engines } from '../src/engines.js';
import { readTable } from '../src/table.js';

const only = process.env.ORRERY_CASES ?? '';
const pinned = Object.entries(readTable(root)).filter(([name]) => name.includes(only));

describe.concurrent('the pinned hashes', { timeout: 1_800_000 }, () => {
  it.for(Object.keys(engines))('come out on %s', async (engine, { expect, skip }) => {
    const obstacle = engine === EMULATED_ARM64 && findArm64Obstacle();
    if (obstacle) {
      console.warn(`Skipped ${engine}: ${obstacle}.`);
      skip(obstacle);
    }
    expect(pinned).not.toEqual([]);
    const advice = 'If Node agrees with the new ones and the change is meant, run "npm run update -- hashes"';
    expect(await engines[engine](only), advice).toEqual(Object.fromEntries(pinned));
  });
});
