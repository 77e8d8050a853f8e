export type { Quat, Vec2, Vec3 } from '@orrery/maths';
export { Fixed64 } from './fixed64.js';
export { FixedQuat } from './geometry/quat.js';
export { FixedVec2 } from './geometry/vec2.js';
export { FixedVec3 } from './geometry/vec3.js';
export {
  type Decomposition,
  type DecompositionXZ,
  FixedTransform,
  type FixedTransformOptions,
} from './transform/transform.js';
