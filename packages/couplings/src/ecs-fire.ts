export {
  defineEntityExposure,
  type EntityExposureOptions,
  type ExposureComponent,
  exposureComponent,
} from './entities/exposure.js';
export {
  defineFireTargets,
  type FireTargetComponent,
  type FireTargetsOptions,
  type FireTargetsState,
  fireTargetComponent,
} from './entities/fire-targets.js';
