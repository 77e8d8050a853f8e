// The kernel's records, field by field. The classes in `kernel/state` and `kernel/queries` are the other half.

import { DOMAIN, MAX_LOAD } from '../space.js';
import { MAX_EFFORT } from './codes.js';

/** A restore refuses numbers outside a field's range. */
export type Field = readonly [type: 'i32' | 'f32' | 'f64', byteOffset: number, length: number, range?: Range];
type Range = readonly [min: number, max: number];

const within = (limit: number): Range => [-limit, limit];
const upTo = (limit: number): Range => [0, limit];
/** Metres: farther than any two points of shapes in the domain lie apart. */
const SPAN: Range = within(32 * DOMAIN);
/** Friction is the sum of two impulses. */
const EFFORT: Range = within(2 * MAX_EFFORT);
export type Layout<Name extends string = string> = Readonly<Record<Name, Field>>;

/** What ticks change. Saved as `bodies/<chunk>`. */
export const MOTION: Layout<
  | 'status'
  | 'bounds'
  | 'angle'
  | 'restSeconds'
  | 'position'
  | 'rotation'
  | 'linearVelocity'
  | 'angularVelocity'
> = {
  status: ['i32', 4, 1, upTo(15)],
  /** The lower and upper corners of the swept bounds and then of the loose ones, each padded with a zero. */
  bounds: ['f32', 48, 16, SPAN],
  angle: ['f64', 120, 1, within(4)],
  restSeconds: ['f64', 128, 1, upTo(2 ** 53)],
  position: ['f64', 176, 3, within(DOMAIN)],
  rotation: ['f64', 200, 4, within(2)],
  linearVelocity: ['f64', 232, 3, within(2 * DOMAIN)],
  angularVelocity: ['f64', 256, 3, within(2 * DOMAIN)],
};

/** What the host has asked of the next tick, which clears it. Seldom used, so saved apart, as `body-inputs/<chunk>`. */
export const INPUT: Layout<'force' | 'torque' | 'targetPosition' | 'targetRotation'> = {
  force: ['f64', 280, 3, within(MAX_LOAD)],
  torque: ['f64', 304, 3, within(MAX_LOAD)],
  targetPosition: ['f64', 328, 3, within(DOMAIN)],
  targetRotation: ['f64', 352, 4, within(4)],
};

/** What only the host changes. Saved as `colliders/<chunk>`. */
export const PROPERTY: Layout<
  | 'flags'
  | 'layer'
  | 'ignoredLayerMask'
  | 'parent'
  | 'shape'
  | 'id'
  | 'mass'
  | 'density'
  | 'linearDamping'
  | 'angularDamping'
  | 'gravityScale'
  | 'gravity'
  | 'centerOfMassOffset'
  | 'material'
  | 'scale'
  | 'ragdoll'
  | 'elevation'
  | 'halfThickness'
  | 'dragArea'
> = {
  flags: ['i32', 0, 1],
  layer: ['i32', 8, 1, upTo(31)],
  ignoredLayerMask: ['i32', 12, 1],
  parent: ['i32', 16, 1],
  shape: ['i32', 20, 1],
  id: ['f64', 112, 1],
  mass: ['f64', 136, 1, upTo(MAX_LOAD)],
  density: ['f64', 144, 1, upTo(MAX_LOAD)],
  linearDamping: ['f64', 152, 1, upTo(DOMAIN)],
  angularDamping: ['f64', 160, 1, upTo(DOMAIN)],
  gravityScale: ['f64', 168, 1, within(DOMAIN)],
  gravity: ['f64', 384, 3, within(DOMAIN)],
  centerOfMassOffset: ['f64', 408, 3, within(DOMAIN)],
  material: ['f64', 432, 5, upTo(1000)],
  scale: ['f64', 528, 3, upTo(DOMAIN)],
  ragdoll: ['i32', 552, 1],
  elevation: ['f64', 568, 1, within(DOMAIN)],
  halfThickness: ['f64', 576, 1, upTo(DOMAIN)],
  dragArea: ['f64', 584, 1, upTo(DOMAIN)],
};

/** What is not saved. */
export const DERIVED = {
  geometry: ['i32', 24, 1],
  movedAt: ['i32', 32, 1],
  previousPosition: ['f64', 472, 3],
  previousRotation: ['f64', 496, 4],
  firstJoint: ['i32', 556, 1],
  prism: ['i32', 560, 1],
} as const;

/** Saved as `contact-pairs/<chunk>`. */
export const PAIR: Layout<
  'flags' | 'a' | 'b' | 'firstManifold' | 'axis' | 'lead' | 'measuredRotation' | 'measuredPosition'
> = {
  flags: ['i32', 0, 1, upTo(7)],
  a: ['i32', 4, 1],
  b: ['i32', 8, 1],
  firstManifold: ['i32', 12, 1],
  axis: ['f32', 16, 3, SPAN],
  lead: ['f32', 28, 1, upTo(2)],
  measuredRotation: ['f32', 32, 4, within(2)],
  measuredPosition: ['f64', 48, 3, SPAN],
};

/** Saved as `contact-points/<chunk>`. */
export const MANIFOLD: Layout<
  | 'pointCount'
  | 'next'
  | 'material'
  | 'twistImpulse'
  | 'normal'
  | 'frictionImpulse'
  | 'anchors'
  | 'impulses'
  | 'levels'
> = {
  pointCount: ['i32', 0, 1],
  next: ['i32', 4, 1],
  material: ['f32', 8, 3, upTo(1e6)],
  twistImpulse: ['f32', 20, 1, EFFORT],
  normal: ['f32', 24, 3, within(2)],
  frictionImpulse: ['f32', 36, 3, EFFORT],
  anchors: ['f32', 48, 12, SPAN],
  impulses: ['f32', 96, 4, EFFORT],
  levels: ['f64', 112, 4, SPAN],
};

/** What only the host changes. Saved as `joints/<chunk>`. */
export const JOINT: Layout<
  | 'flags'
  | 'kind'
  | 'a'
  | 'b'
  | 'id'
  | 'limits'
  | 'length'
  | 'breakForce'
  | 'breakTorque'
  | 'frameA'
  | 'frameB'
  | 'motor'
  | 'spring'
> = {
  flags: ['i32', 0, 1],
  kind: ['i32', 4, 1],
  a: ['i32', 8, 1],
  b: ['i32', 12, 1],
  id: ['f64', 32, 1],
  /** The least and greatest position, and the greatest swing. */
  limits: ['f64', 40, 3, within(DOMAIN)],
  length: ['f64', 64, 1, upTo(32 * DOMAIN)],
  breakForce: ['f64', 72, 1, upTo(MAX_LOAD)],
  breakTorque: ['f64', 80, 1, upTo(MAX_LOAD)],
  /** A position and a quaternion. */
  frameA: ['f64', 96, 7, SPAN],
  frameB: ['f64', 152, 7, SPAN],
  /** As the kernel's `Drive`. */
  motor: ['f64', 208, 12],
  spring: ['f64', 304, 12],
};

/** What ticks change. Saved as `joint-loads/<chunk>`. */
export const JOINT_LOAD: Layout<'status' | 'impulses' | 'force' | 'torque'> = {
  status: ['i32', 24, 1, upTo(1)],
  impulses: ['f32', 400, 14, EFFORT],
  force: ['f32', 456, 3, EFFORT],
  torque: ['f32', 468, 3, EFFORT],
};

/** What is not saved: the next link in the list of A, and in that of B. */
export const JOINT_LINKS: readonly [Field, Field] = [
  ['i32', 16, 1],
  ['i32', 20, 1],
];

/** In 32-bit words from the start of a `List` or `Table`. */
export const LIST = { pointer: 0, count: 1, capacity: 2, stride: 3, firstFree: 4, changes: 8 } as const;
