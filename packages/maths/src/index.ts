export { acos, asin, atan, atan2 } from './elementary/arctangent.js';
export { exp, log, pow } from './elementary/exponential.js';
export { cos, sin, tan } from './elementary/trigonometry.js';
export { Int3 } from './geometry/int3.js';
export { Quat } from './geometry/quat.js';
export { Vec2 } from './geometry/vec2.js';
export { Vec3 } from './geometry/vec3.js';
export { formatHash, Hasher, type NumericArray } from './hasher.js';
export { Random } from './random.js';
