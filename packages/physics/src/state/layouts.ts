// The kernel's records, field by field. The classes in `kernel/state` and `kernel/queries` are the other half.

export type Field = readonly [type: 'i32' | 'f32' | 'f64', byteOffset: number, length: number];
export type Layout = Readonly<Record<string, Field>>;

/** What ticks change. Saved as `bodies/<chunk>`. */
export const MOTION = {
  status: ['i32', 4, 1],
  /** The lower and upper corners of the swept bounds and then of the loose ones, each padded with a zero. */
  bounds: ['f32', 48, 16],
  angle: ['f64', 120, 1],
  restSeconds: ['f64', 128, 1],
  position: ['f64', 176, 3],
  rotation: ['f64', 200, 4],
  linearVelocity: ['f64', 232, 3],
  angularVelocity: ['f64', 256, 3],
} as const;

/** What the host has asked of the next tick, which clears it. Seldom used, so saved apart, as `body-inputs/<chunk>`. */
export const INPUT = {
  force: ['f64', 280, 3],
  torque: ['f64', 304, 3],
  targetPosition: ['f64', 328, 3],
  targetRotation: ['f64', 352, 4],
} as const;

/** What only the host changes. Saved as `colliders/<chunk>`. */
export const PROPERTY = {
  flags: ['i32', 0, 1],
  layer: ['i32', 8, 1],
  ignoredLayerMask: ['i32', 12, 1],
  parent: ['i32', 16, 1],
  shape: ['i32', 20, 1],
  id: ['f64', 112, 1],
  mass: ['f64', 136, 1],
  density: ['f64', 144, 1],
  linearDamping: ['f64', 152, 1],
  angularDamping: ['f64', 160, 1],
  gravityScale: ['f64', 168, 1],
  gravity: ['f64', 384, 3],
  centerOfMassOffset: ['f64', 408, 3],
  material: ['f64', 432, 5],
  scale: ['f64', 528, 3],
  ragdoll: ['i32', 552, 1],
  elevation: ['f64', 568, 1],
  halfThickness: ['f64', 576, 1],
  dragArea: ['f64', 584, 1],
} as const;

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
export const PAIR = {
  flags: ['i32', 0, 1],
  a: ['i32', 4, 1],
  b: ['i32', 8, 1],
  firstManifold: ['i32', 12, 1],
  axis: ['f32', 16, 3],
  lead: ['f32', 28, 1],
  measuredRotation: ['f32', 32, 4],
  measuredPosition: ['f64', 48, 3],
} as const;

/** Saved as `contact-points/<chunk>`. */
export const MANIFOLD = {
  pointCount: ['i32', 0, 1],
  next: ['i32', 4, 1],
  material: ['f32', 8, 3],
  twistImpulse: ['f32', 20, 1],
  normal: ['f32', 24, 3],
  frictionImpulse: ['f32', 36, 3],
  anchors: ['f32', 48, 12],
  impulses: ['f32', 96, 4],
  levels: ['f64', 112, 4],
} as const;

/** What only the host changes. Saved as `joints/<chunk>`. */
export const JOINT = {
  flags: ['i32', 0, 1],
  kind: ['i32', 4, 1],
  a: ['i32', 8, 1],
  b: ['i32', 12, 1],
  id: ['f64', 32, 1],
  /** The least and greatest position, and the greatest swing. */
  limits: ['f64', 40, 3],
  length: ['f64', 64, 1],
  breakForce: ['f64', 72, 1],
  breakTorque: ['f64', 80, 1],
  /** A position and a quaternion. */
  frameA: ['f64', 96, 7],
  frameB: ['f64', 152, 7],
  /** As the kernel's `Drive`. */
  motor: ['f64', 208, 12],
  spring: ['f64', 304, 12],
} as const;

/** What ticks change. Saved as `joint-loads/<chunk>`. */
export const JOINT_LOAD = {
  status: ['i32', 24, 1],
  impulses: ['f32', 400, 14],
  force: ['f32', 456, 3],
  torque: ['f32', 468, 3],
} as const;

/** What is not saved: the next link in the list of A, and in that of B. */
export const JOINT_LINKS: readonly [Field, Field] = [
  ['i32', 16, 1],
  ['i32', 20, 1],
];

/** In 32-bit words from the start of a `List` or `Table`. */
export const LIST = { pointer: 0, count: 1, capacity: 2, stride: 3, firstFree: 4, changes: 8 } as const;
