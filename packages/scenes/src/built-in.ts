import { docking } from './atmos/docking.js';
import { gasFire } from './atmos/gas-fire.js';
import { stationBreach } from './atmos/station-breach.js';
import { coupledScenes } from './coupled/index.js';
import { fireScenes } from './fire/scenes.js';
import { physicsScenes } from './physics/index.js';
import { sandScenes } from './sand/index.js';
import type { Scene } from './scene.js';

export const builtInScenes: readonly Scene[] = [
  stationBreach,
  docking,
  gasFire,
  ...fireScenes,
  ...physicsScenes,
  ...sandScenes,
  ...coupledScenes,
];
