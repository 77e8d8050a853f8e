// The one file that names Orrery's own plug-ins. Every tool takes its default from here.

import { atmosPlugin } from '@orrery/atmos-tools';
import { couplingsPlugin } from '@orrery/couplings-tools';
import { ecsPlugin } from '@orrery/ecs-tools';
import { firePlugin } from '@orrery/fire-tools';
import { physicsPlugin } from '@orrery/physics-tools';
import { sandPlugin } from '@orrery/sand-tools';
import { stationPlugin } from '@orrery/station-tools';
import type { Plugin } from '@orrery/toolkit';

export {
  type AtmosOperations,
  applyDeckPlan,
  atmosMember,
  createDeckPlanScene,
  type DeckPlanOptions,
} from '@orrery/atmos-tools';
export type { EcsOperations } from '@orrery/ecs-tools';
export { type FireOperations, fireMember } from '@orrery/fire-tools';
export type { PhysicsOperations } from '@orrery/physics-tools';
export type { SandOperations } from '@orrery/sand-tools';
export { type StationOperations, stationMember } from '@orrery/station-tools';

/** In the order in which the tools list their scenes and prefer their pictures. */
export const standardPlugins: readonly Plugin[] = [
  atmosPlugin,
  stationPlugin,
  firePlugin,
  physicsPlugin,
  sandPlugin,
  ecsPlugin,
  couplingsPlugin,
];
