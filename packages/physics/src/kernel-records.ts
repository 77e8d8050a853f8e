// Every record that both the host and the kernel read, declared once. From each, such as `BODY`, the build writes
// a class for the kernel, `Body`. A saved field's name is its column's name in checkpoints, so changing one
// takes a migration.

import { type Layout, layOut } from './state/layout.js';

const list = {
  pointer: ['usize'],
  count: ['i32'],
  capacity: ['i32'],
  stride: ['i32'],
} as const;
/** Records of one size in the heap. */
export const LIST: Layout<typeof list> = /* @__PURE__ */ layOut(list);

const material = {
  staticFriction: ['f64'],
  dynamicFriction: ['f64'],
  restitution: ['f64'],
  frictionCombine: ['f64'],
  restitutionCombine: ['f64'],
  rollingResistance: ['f64'],
  spinningResistance: ['f64'],
} as const;
export const MATERIAL: Layout<typeof material> = /* @__PURE__ */ layOut(material);

const aabbs = {
  /** Where a collider can be during the next tick. */
  sweptLower: ['v128'],
  sweptUpper: ['v128'],
  /** The fat AABB: larger still, so that the broad phase seldom has to hear of a move. */
  fatLower: ['v128'],
  fatUpper: ['v128'],
} as const;
/** Corners, each padded with a zero. */
const AABBS = /* @__PURE__ */ layOut(aabbs);

const body = {
  flags: ['i32', 'colliders'],
  status: ['i32', 'bodies', 'small'],
  layer: ['i32', 'colliders', 'small'],
  ignoredLayerMask: ['i32', 'colliders'],
  /** A slot plus 1, or 0. */
  parent: ['i32', 'colliders'],
  shape: ['i32', 'colliders'],
  geometryAddress: ['usize'],
  /** The last step in which it was touched or moved. */
  changedAt: ['i32'],
  /** The step that `previousPosition` and `previousRotation` precede. */
  movedAt: ['i32'],
  /** Its list of pairs. The order depends on history, so it must never affect a result. */
  firstLink: ['i32'],
  /** Scratch: 0 between searches. */
  isMarked: ['i32'],
  /** 0 unless it is moving in this step. It means nothing between steps. */
  solverIndex: ['i32'],
  bounds: ['...Aabbs', 'bodies', 'span'],
  id: ['f64', 'colliders'],
  /** In 2D, the authority for `rotation`. */
  angle: ['f64', 'bodies', 'unit'],
  restSeconds: ['f64', 'bodies', 'seconds'],
  mass: ['f64', 'colliders', 'mass'],
  density: ['f64', 'colliders', 'mass'],
  linearDamping: ['f64', 'colliders', 'amount'],
  angularDamping: ['f64', 'colliders', 'amount'],
  gravityScale: ['f64', 'colliders', 'domain'],
  position: ['Vec', 'bodies', 'domain'],
  rotation: ['Quat', 'bodies', 'unit'],
  /** Of the centre of mass. */
  linearVelocity: ['Vec', 'bodies', 'velocity'],
  angularVelocity: ['Vec', 'bodies', 'velocity'],
  /** Its recent shifts and turns, each summed so that older ones fade: see the kernel's `rest.ts`. */
  drift: ['f32[6]', 'bodies', 'span'],
  force: ['Vec', 'body-inputs', 'load'],
  torque: ['Vec', 'body-inputs', 'load'],
  targetPosition: ['Vec', 'body-inputs', 'domain'],
  /** In 2D, `x` holds the angle, as it does in `previousRotation`. */
  targetRotation: ['Quat', 'body-inputs', 'unit'],
  gravity: ['Vec', 'colliders', 'domain'],
  centerOfMassOffset: ['Vec', 'colliders', 'domain'],
  material: ['Material', 'colliders', 'amount'],
  previousPosition: ['Vec'],
  previousRotation: ['Quat'],
  scale: ['Vec', 'colliders', 'amount'],
  /** The slot of its ragdoll plus 1, or 0. */
  ragdoll: ['i32', 'colliders'],
  /** Its list of joints. As with its pairs, the order must never affect a result. */
  firstJoint: ['i32'],
  /** In mixed mode, a 2D collider's shape in 3D. */
  prismAddress: ['usize'],
  /** The height of that prism's middle. */
  elevation: ['f64', 'colliders', 'domain'],
  /** 0 for the context's. */
  halfThickness: ['f64', 'colliders', 'amount'],
  /** Square metres: its drag coefficient times its area. */
  dragArea: ['f64', 'colliders', 'amount'],
  /** Along its own axes. */
  surfaceVelocity: ['Vec', 'colliders', 'domain'],
} as const;
/**
 * A collider and, unless it is bodyless, its body. A 2D one is the same record, held in the X/Z plane.
 * The block `bodies` has what ticks change, `colliders` what only the host does, and `body-inputs` what the host has
 * asked of the next tick, which clears it.
 */
export const BODY: Layout<typeof body> = /* @__PURE__ */ layOut(body, { Material: MATERIAL, Aabbs: AABBS });

const pair = {
  flags: ['i32', 'contact-pairs', 'small'],
  a: ['i32', 'contact-pairs'],
  b: ['i32', 'contact-pairs'],
  /** A slot plus 1, or 0. */
  firstManifold: ['i32', 'contact-pairs'],
  /** The last normal, from A to B in A's frame, from which the next search starts. */
  axis: ['f32[3]', 'contact-pairs', 'span'],
  /** Seconds ahead at which the manifolds describe it: see the kernel's `lead.ts`. */
  lead: ['f32', 'contact-pairs', 'lead'],
  /** B's pose in A's frame when the manifolds were computed. */
  measuredRotation: ['v128', 'contact-pairs', 'unit'],
  measuredPosition: ['Vec', 'contact-pairs', 'span'],
  /** Metres: the least gap between its shapes then, or a lower bound. */
  clearance: ['f32', 'contact-pairs', 'span'],
  solvedAt: ['i32'],
  enteredAt: ['i32'],
  /** Over the step `solvedAt`. */
  impulse: ['f32'],
  approachSpeed: ['f32'],
  /** Its two `Link`s. */
  links: ['v128'],
} as const;
/** Two colliders whose fat AABBs overlap. A is the larger, and contacts are worked out in its frame. */
export const PAIR: Layout<typeof pair> = /* @__PURE__ */ layOut(pair);

const surface = {
  staticFriction: ['f32'],
  dynamicFriction: ['f32'],
  restitution: ['f32'],
  /** Metres: the torque that resists, for each newton that presses. */
  rollingLever: ['f32'],
  spinningLever: ['f32'],
} as const;
/** Two materials, combined. */
const SURFACE = /* @__PURE__ */ layOut(surface);

const manifold = {
  pointCount: ['i32', 'contact-points'],
  /** A slot plus 1, or 0. */
  next: ['i32', 'contact-points'],
  material: ['...Surface', 'contact-points', 'amount'],
  /** From A to B, in A's frame. */
  normal: ['f32[3]', 'contact-points', 'unit'],
  /** In world axes. */
  rollingImpulse: ['f32[3]', 'contact-points', 'effort'],
  frictionImpulse: ['f32[3]', 'contact-points', 'effort'],
  /** About the normal, or in 2D against rolling. */
  twistImpulse: ['f32', 'contact-points', 'effort'],
  /** Each point on B, in B's frame. */
  anchors: ['f32[12]', 'contact-points', 'span'],
  impulses: ['f32[4]', 'contact-points', 'effort'],
  /** Where A's surface lies along the normal, in A's frame. Doubles, because A may be kilometres wide. */
  levels: ['f64[4]', 'contact-points', 'span'],
  /** Makes its size a multiple of 16. */
  padding: ['f64'],
} as const;
/** Up to four contact points with one normal, and the impulses that they last carried in a substep. */
export const MANIFOLD: Layout<typeof manifold> = /* @__PURE__ */ layOut(manifold, { Surface: SURFACE });

const drive = {
  /** 0 if there is none. */
  mode: ['f64'],
  stiffness: ['f64'],
  damping: ['f64'],
  maxForce: ['f64'],
  maxSpeed: ['f64'],
  speed: ['Vec'],
  target: ['Quat'],
} as const;
/** A motor or a spring. For a joint with one free axis, `speed` and `target` have `x` alone. */
export const DRIVE: Layout<typeof drive> = /* @__PURE__ */ layOut(drive);

const limits = {
  min: ['f64'],
  max: ['f64'],
  maxSwing: ['f64'],
} as const;
/** Of a joint's free axis; for a cone, of the twist, and then of the swing. */
export const JOINT_LIMITS: Layout<typeof limits> = /* @__PURE__ */ layOut(limits);

const jointAxis = {
  state: ['f64'],
  /** For a locked one, where it is held. */
  min: ['f64'],
  max: ['f64'],
  drive: ['Drive'],
} as const;
/** One of a general joint's six. */
export const JOINT_AXIS: Layout<typeof jointAxis> = /* @__PURE__ */ layOut(jointAxis, { Drive: DRIVE });

const jointFrame = {
  anchor: ['Vec'],
  rotation: ['Quat'],
} as const;
/** In metres along a collider's axes. */
export const JOINT_FRAME: Layout<typeof jointFrame> = /* @__PURE__ */ layOut(jointFrame);

const joint = {
  flags: ['i32', 'joints'],
  kind: ['i32', 'joints'],
  /** Each a collider's slot plus 1, or 0 for the world. */
  a: ['i32', 'joints'],
  b: ['i32', 'joints'],
  /** Its place in the list of each collider. Link `2·slot + side + 1` names it, and 0 ends a list. */
  nextOfA: ['i32'],
  nextOfB: ['i32'],
  status: ['i32', 'joint-loads', 'small'],
  /** A general joint's six `JointAxis`es. */
  axesAddress: ['usize'],
  id: ['f64', 'joints'],
  limits: ['...Limits', 'joints', 'domain'],
  length: ['f64', 'joints', 'length'],
  /** 0 for never. */
  breakForce: ['f64', 'joints', 'mass'],
  breakTorque: ['f64', 'joints', 'mass'],
  frameA: ['JointFrame', 'joints', 'span'],
  frameB: ['JointFrame', 'joints', 'span'],
  motor: ['Drive', 'joints'],
  spring: ['Drive', 'joints'],
  /** Radians, for a wheel. */
  steering: ['f64', 'joints', 'unit'],
  /** About each axis, with whole turns, when it was last solved. A hinge's is the first. */
  angles: ['Vec', 'joint-loads', 'effort'],
  /** What its rows last carried in a substep: six for locks, two for limits, and three each for motor and spring. */
  impulses: ['f32[14]', 'joint-loads', 'effort'],
  /** The mean load on B over the last tick in which it was awake, in world axes. */
  force: ['f32[3]', 'joint-loads', 'effort'],
  torque: ['f32[3]', 'joint-loads', 'effort'],
} as const;
/** The block `joints` has what only the host changes, and `joint-loads` what ticks do. */
export const JOINT: Layout<typeof joint> = /* @__PURE__ */ layOut(joint, {
  Limits: JOINT_LIMITS,
  JointFrame: JOINT_FRAME,
  Drive: DRIVE,
});

const reading = {
  /** Along or about the free axis; for a ball or a cone, the twist. */
  position: ['f64'],
  swing: ['f64'],
  speed: ['f64'],
  positionError: ['f64'],
  angleError: ['f64'],
  /** For a general or wheel joint: its three offsets and its three angles. */
  axes: ['f64[6]'],
} as const;
/** A joint, as measured. */
export const READING: Layout<typeof reading> = /* @__PURE__ */ layOut(reading);

const geometry = {
  kind: ['i32'],
  /** Vertices of a hull, triangles of a mesh, or parts of a compound. */
  count: ['i32'],
  faceCount: ['i32'],
  /** Whether a mesh encloses a volume. Its triangles then face outwards. */
  isClosed: ['i32'],
  vertices: ['usize'],
  /**
   * For a hull, the corners of its faces. For a mesh, six for each triangle: its corners, then for the edge that
   * starts at each, the far corner of the triangle beyond, or -1.
   */
  indices: ['usize'],
  /** Faces, parts or cells. */
  items: ['usize'],
  sizeX: ['i32'],
  sizeY: ['i32'],
  sizeZ: ['i32'],
  /** How far the surface stands off the core: a sphere's core is a point, and a capsule's a segment. */
  radius: ['f64'],
  /** The distance of its farthest point from its origin. */
  reach: ['f64'],
  /** Half the extents of a box, cylinder, cone or grid cell; for a capsule, the end of its segment. */
  half: ['Vec'],
  aabb: ['Aabb'],
  center: ['Vec'],
  /** About `center`, for one kilogram. */
  inertia: ['Matrix'],
  /** Of the BVH of its pieces. */
  nodes: ['List'],
  /** The radius of a ball that fits inside it, or inside its thinnest piece. */
  innerRadius: ['f64'],
  /** Metres: the cube that stacks as it does. See the kernel's `tiers.ts`. */
  stackingSize: ['f32'],
  /** Whether its inertia is the same about every axis. */
  isIsotropic: ['i32'],
  /** For a piece of a chain or a concave polygon: its `OutlineCorner`s. */
  outline: ['usize'],
  outlineCount: ['i32'],
} as const;
/** A shape at its final size. */
export const GEOMETRY: Layout<typeof geometry> = /* @__PURE__ */ layOut(geometry, { List: LIST });

const face = {
  normal: ['Vec'],
  /** Its corners, in order, in the geometry's `indices`. */
  start: ['i32'],
  count: ['i32'],
} as const;
/** A face of a hull, or an edge of a polygon. */
export const FACE: Layout<typeof face> = /* @__PURE__ */ layOut(face);

const outlineCorner = {
  point: ['Vec'],
  /** Unit vectors to its two neighbours on the whole outline, or zero at the end of a chain. */
  backward: ['Vec'],
  forward: ['Vec'],
  /** Of the piece's edge that starts here, or zero if another piece hides that. */
  normal: ['Vec'],
} as const;
export const OUTLINE_CORNER: Layout<typeof outlineCorner> = /* @__PURE__ */ layOut(outlineCorner);

const part = {
  geometryAddress: ['usize'],
  hasMaterial: ['i32'],
  material: ['Material'],
  frame: ['Frame'],
} as const;
/** A convex part of a compound. */
export const PART: Layout<typeof part> = /* @__PURE__ */ layOut(part, { Material: MATERIAL });

const settings = {
  deltaSeconds: ['f64'],
  substeps: ['f64'],
  maxSpeed: ['f64'],
  maxAngularSpeed: ['f64'],
  sleep: ['f64'],
  sleepSpeed: ['f64'],
  sleepSeconds: ['f64'],
  restitutionThreshold: ['f64'],
  runs3D: ['f64'],
  runs2D: ['f64'],
  /** This affects only which events are listed, never the state. */
  reportsStays: ['f64'],
  mixes: ['f64'],
  halfThickness: ['f64'],
  /** One of the bits of `ANY_SWEEP`, or 0 for sweeps against scenery alone. */
  sweepMode: ['f64'],
  airDensity: ['f64'],
  gravity3D: ['Vec'],
  gravity2D: ['Vec'],
  /** For each layer, the mask of those that pass through it. */
  separatedLayers: ['i32[32]'],
} as const;
export const SETTINGS: Layout<typeof settings> = /* @__PURE__ */ layOut(settings);

const clock = {
  /** Stamps what happened in which step. It is not the tick count: it never rewinds, and is not state. */
  step: ['i32'],
  /** Sweeps in that step, for diagnostics. */
  sweepCount: ['i32'],
} as const;
export const CLOCK: Layout<typeof clock> = /* @__PURE__ */ layOut(clock);

const event = {
  kind: ['f64'],
  idA: ['f64'],
  idB: ['f64'],
  impulse: ['f64'],
  approachSpeed: ['f64'],
  point: ['Vec'],
  normal: ['Vec'],
} as const;
export const EVENT: Layout<typeof event> = /* @__PURE__ */ layOut(event);

const preSolve = {
  idA: ['f64'],
  idB: ['f64'],
  gap: ['f64'],
  staticFriction: ['f64'],
  dynamicFriction: ['f64'],
  restitution: ['f64'],
  point: ['Vec'],
  normal: ['Vec'],
} as const;
/** A contact, as the host's hooks see it. */
export const PRE_SOLVE: Layout<typeof preSolve> = /* @__PURE__ */ layOut(preSolve);

const query = {
  kind: ['i32'],
  /** Which colliders it meets. */
  scope: ['i32'],
  wantsAll: ['i32'],
  includesTriggers: ['i32'],
  layerMask: ['i32'],
  geometryAddress: ['usize'],
  /** The slot plus 1 of the body on whose behalf it looks, or 0. It then meets only what would stop that. */
  prober: ['i32'],
  ignoresLeaving: ['i32'],
  /** An id, or 0. */
  excluded: ['f64'],
  /** For a circle, its radius. */
  maxDistance: ['f64'],
  origin: ['Vec'],
  /** Of unit length. A circle may have none. */
  direction: ['Vec'],
  rotation: ['Quat'],
} as const;
export const QUERY: Layout<typeof query> = /* @__PURE__ */ layOut(query);

const hit = {
  id: ['f64'],
  distance: ['f64'],
  part: ['f64'],
  point: ['Vec'],
  normal: ['Vec'],
} as const;
export const HIT: Layout<typeof hit> = /* @__PURE__ */ layOut(hit);

const column = {
  offset: ['i32'],
  bytes: ['i32'],
} as const;
/** Where a saved field lies in a record. A list of these ends with one of no bytes. */
export const COLUMN: Layout<typeof column> = /* @__PURE__ */ layOut(column);

// The kernel's own records. They are here because AssemblyScript cannot put a vector inside a class.

const pose = {
  position: ['Vec'],
  rotation: ['Quat'],
} as const;
/** As they follow one another in a body. */
export const POSE: Layout<typeof pose> = /* @__PURE__ */ layOut(pose);

const spinner = {
  rotation: ['Quat'],
  /** The same, as the solver takes it to be. */
  seenRotation: ['Quat'],
  /** In its own frame: the principal axis that it spins about, and its spin before the last turn. */
  axis: ['Vec'],
  former: ['Vec'],
  /** These are for a kilogram. The first two are in its own axes, and the others in the world's. */
  inertia: ['Matrix'],
  inverseInertia: ['Matrix'],
  startInertia: ['Matrix'],
  momentum: ['Vec'],
  /** The angular velocity that the solver was last given. */
  given: ['Vec'],
} as const;
export const SPINNER: Layout<typeof spinner> = /* @__PURE__ */ layOut(spinner);

const mover = {
  /** From its origin to its centre of mass, in world axes. */
  center: ['Vec'],
  /** The velocities that it would end the step with, if it touched nothing. */
  freeLinear: ['Vec'],
  freeAngular: ['Vec'],
} as const;
export const MOVER: Layout<typeof mover> = /* @__PURE__ */ layOut(mover);

const member = {
  /** Its origin is the point that it turns about. */
  frame: ['Frame'],
  /** Not quite of unit length. */
  rotation: ['Quat'],
  /** Where the frame's origin was at the start of the step. */
  start: ['Vec'],
  /** The same point in the collider's own frame. */
  center: ['Vec'],
  inverseMass: ['Vec'],
  inverseInertia: ['Matrix'],
  /** Six columns: the velocity that each unit impulse gives it, with the joints eliminated so far holding. */
  mobility: ['f64[36]'],
  /** These two are scratch for the trees. */
  velocity: ['Six'],
  impulse: ['Six'],
} as const;
export const MEMBER: Layout<typeof member> = /* @__PURE__ */ layOut(member);

const sweep = {
  /** Of the pivot, in the world. */
  start: ['Vec'],
  shift: ['Vec'],
  turn: ['Vec'],
  /** The pivot in the collider's own frame. */
  center: ['Vec'],
  startRotation: ['Quat'],
} as const;
export const SWEEP: Layout<typeof sweep> = /* @__PURE__ */ layOut(sweep);

const impact = {
  /** The target's slot while it is a candidate, and then the pair's. */
  slot: ['i32'],
  time: ['f64'],
  point: ['Vec'],
  normal: ['Vec'],
} as const;
export const IMPACT: Layout<typeof impact> = /* @__PURE__ */ layOut(impact);

const separation = {
  /** Between the surfaces; negative where they overlap. */
  gap: ['f64'],
  /** Whether `witness` is set. */
  hasWitness: ['i32'],
  /** From A to B. */
  normal: ['Vec'],
  /** The point of B's core that is nearest A, or deepest in it. */
  witness: ['Vec'],
} as const;
export const SEPARATION: Layout<typeof separation> = /* @__PURE__ */ layOut(separation);

const facet = {
  normal: ['Vec'],
  /** Of its plane from the origin: negative while the origin is still outside. */
  distance: ['f64'],
  /** Three indices, a byte each, anticlockwise from outside. */
  corners: ['i32'],
} as const;
/** Of the expanding polytope. */
export const FACET: Layout<typeof facet> = /* @__PURE__ */ layOut(facet);

/** For the build: where the kernel has the other types. */
export const IMPORTS: Readonly<Record<string, string>> = {
  Vec: 'algebra/vec',
  Quat: 'algebra/quat',
  Six: 'algebra/six',
  Aabb: 'algebra/frame',
  Frame: 'algebra/frame',
  'Frame as Matrix': 'algebra/frame',
};
