import { ensureChromium } from '@orrery/chromium';
import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { builtInScenes, startScene } from '@orrery/scenes';
import { cases } from './cases/index.js';
import { rulesOf } from './cases/scenes.js';

/**
 * The versions in today's code, for every pinned hash.
 * @returns {Promise<import('./version-rule.js').Pins['versions']>}
 */
export async function computeVersions() {
  const versions = Object.fromEntries(cases.map((it) => [it.group ?? it.name, it.versions()]));
  const device = await requestNodeDevice({ driver: (await ensureChromium()).driver });
  for (const scene of builtInScenes.filter(({ options }) => options.includes('device'))) {
    const size = scene.options.includes('size') ? { x: 32, y: 16, z: 14 } : undefined;
    const { fire } = rulesOf(startScene(scene, { device, size }));
    if (fire === undefined) continue;
    // These hashes are of the fire alone, so no other member's version can answer for them.
    versions[`fire/${scene.name}`] = { scene: scene.version ?? 1, fire };
    versions['fire-probe'] = { fire };
  }
  device.destroy();
  return versions;
}
