export type { Int3, Vec2, Vec3 } from '@orrery/maths';
export type { BuildableCoupling, CouplingOptions } from './coupling.js';
export {
  type CellPosition,
  defineGridTransform,
  type GridTransform,
  type GridTransformOptions,
  type WorldAxis,
} from './grid-transform.js';
