// The kernel compiles this file too, so it holds nothing but numbers. Checkpoints store most of them.

/** Positions, sizes and velocities lie within this of zero. */
export const DOMAIN = 1048576;
/** The limit for masses, forces and impulses. */
export const MAX_LOAD = 1073741824;
/** The solver keeps no impulse or load above this, which only absurd masses reach. */
export const MAX_EFFORT = 1e26;

// A body's `flags`: what the host has chosen.
export const DYNAMIC = 0x1;
export const KINEMATIC = 0x2;
export const STATIC = 0x4;
/** With none of these bits, the record is a bodyless collider. */
export const ANY_MOTION = 0x7;
export const ACTIVE = 0x8;
export const PLANAR = 0x10;
export const TRIGGER = 0x20;
export const CAN_SLEEP = 0x40;
export const OWN_GRAVITY = 0x80;
export const TOP_PARENT = 0x100;
/** The first of three bits, for x, y and z. */
export const FROZEN_POSITION = 0x200;
/** The first of three bits, for x, y and z. */
export const FROZEN_ROTATION = 0x1000;
export const ANY_FROZEN = 0x7e00;
/** It passes through the other links of its ragdoll. */
export const SHUNS_RAGDOLL = 0x8000;
// Its continuous collision. With none of these bits, it inherits.
export const SWEEPS_NEVER = 0x10000;
export const SWEEPS_ALWAYS = 0x20000;
export const SWEEPS_IF_FAST = 0x40000;
export const ANY_SWEEP = 0x70000;
/** Its parent carries it. */
export const ATTACHED = 0x1000000;
export const HAS_SURFACE_VELOCITY = 0x2000000;
export const ONE_WAY = 0x4000000;
/** The host's hooks see its contacts. */
export const PRE_SOLVE = 0x8000000;
export const CONTACT_RULES = 0xc000000;

// A body's `status`: what ticks change.
export const AWAKE = 0x1;
/** The host has changed it since the last tick, so its contacts are out of date. */
export const TOUCHED = 0x2;
export const HAS_TARGET = 0x4;
/** Its velocity came from a target, and lapses with the next tick. */
export const FOLLOWED_TARGET = 0x8;
/** Its sleep has been reported. */
export const KNOWN_ASLEEP = 0x10;

// A pair's `flags`.
export const LIVE = 0x1;
export const TOUCHING = 0x2;
/** Its manifolds were computed at the relative pose that it stores. */
export const MEASURED = 0x4;
/** A body is dropping through a one-way collider. */
export const DROPPING = 0x10;

// A joint's `flags`, beside `LIVE` and `PLANAR`.
export const ENABLED = 0x2;
export const COLLIDES = 0x4;
export const LIMITED = 0x8;
// A joint's `status`.
export const BROKEN = 0x1;

// Kinds of joint. In 2D a pin is a hinge, a weld is fixed, and a prismatic joint is a slider.
export const BALL_JOINT = 0;
export const HINGE_JOINT = 1;
export const CONE_JOINT = 2;
export const FIXED_JOINT = 3;
export const SLIDER_JOINT = 4;
export const DISTANCE_JOINT = 5;
export const WHEEL_JOINT = 6;
export const GENERAL_JOINT = 7;
// States of a general joint's axis.
export const AXIS_LOCKED = 0;
export const AXIS_LIMITED = 1;
export const AXIS_FREE = 2;

// Modes of a motor or a spring.
export const SPEED_DRIVE = 1;
export const SERVO_DRIVE = 2;
export const SPRING_DRIVE = 3;
/** A spring drive without a target. */
export const DAMPER_DRIVE = 4;

// Kinds of geometry. The 2D shapes are these too, flat in the X/Z plane.
export const SPHERE = 0;
export const CAPSULE = 1;
export const BOX = 2;
export const CYLINDER = 3;
export const CONE = 4;
export const HULL = 5;
export const TRIANGLE = 6;
export const COMPOUND = 7;
export const MESH = 8;
export const GRID = 9;
export const HEIGHT_FIELD = 10;
/** Steps of height to a metre. */
export const HEIGHT_STEPS = 65536;

export const BODY_TABLE = 0;
export const PAIR_TABLE = 1;
export const MANIFOLD_TABLE = 2;
export const JOINT_TABLE = 3;
/** A checkpoint block holds 2 to this power records. */
export const CHUNK_BITS = 8;
// Marks on a chunk, one for each block that is made of it.
export const CHANGED = 0x1;
export const INPUTS_CHANGED = 0x2;
export const PROPERTIES_CHANGED = 0x4;

// Events, in the order in which one pair reports them within a tick.
export const EXIT = 0;
export const ENTER = 1;
export const STAY = 2;
/** Added to a phase for a pair with a trigger. */
export const TRIGGER_EVENT = 3;
/** Added to a phase for a contact in 2D. */
export const PLANAR_EVENT = 6;
/** Added to a phase for a 2D and a 3D collider. */
export const MIXED_EVENT = 9;
export const MIXED_TRIGGER_EVENT = 12;
export const SPEED_LIMIT = 15;
export const ANGULAR_SPEED_LIMIT = 16;
export const DOMAIN_LIMIT = 17;
/** Its first id is a joint's, and its point holds the force and the torque. */
export const JOINT_BREAK = 18;
/** A kinematic body, and what stopped it. */
export const BLOCKED = 19;
/** For diagnostics. Its impulse holds the share of the tick that had passed. */
export const SWEEP_HIT = 20;
export const SLEPT = 21;
export const WOKE = 22;
/** A character, and what presses on it. */
export const CRUSHED = 23;
export const EVENT_KINDS = 24;

export const RAY_QUERY = 0;
export const SWEEP_QUERY = 1;
export const OVERLAP_QUERY = 2;
export const CIRCLE_QUERY = 3;
/** For characters: the gap to each collider that is near, which is negative where they overlap. */
export const GAP_QUERY = 4;
/** For `includesTriggers`. */
export const ONLY_TRIGGERS = 2;
// What a query meets: 3D colliders, 2D ones, or 2D ones as prisms.
export const SOLID_SCOPE = 0x1;
export const FLAT_SCOPE = 0x2;
export const PRISM_SCOPE = 0x4;

// Combine policies. Where two materials differ, the higher wins, and the one after these is the maximum.
export const AVERAGE = 0;
export const MINIMUM = 1;
export const GEOMETRIC_MEAN = 2;
export const MULTIPLY = 3;
