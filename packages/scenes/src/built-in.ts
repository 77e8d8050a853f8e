import { docking } from './atmos/docking.js';
import { gasFire } from './atmos/gas-fire.js';
import { stationBreach } from './atmos/station-breach.js';
import { fireScenes } from './fire/scenes.js';
import { physicsScenes } from './physics/index.js';
import type { Scene } from './scene.js';

export const builtInScenes: readonly Scene[] = [
  stationBreach,
  docking,
  gasFire,
  ...fireScenes,
  ...physicsScenes,
];
