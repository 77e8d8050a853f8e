import { Fixed64, FixedQuat, FixedTransform } from '@orrery/fixed-point';
import { Hasher, Quat, Random } from '@orrery/maths';

// Arguments are made with exact operations only, so every engine starts from the same bits.

/** @typedef {(random: Random) => any} Generator */

const SPECIAL = [0, -0, 1, -1, 0.5, Math.PI, 5e-324, Number.MAX_VALUE, Infinity, -Infinity, Number.NaN];
const bits = new DataView(new ArrayBuffer(8));

/** @type {Generator} */
const real = (random) => Random.float(random, -20, 20);
/** @type {Generator} */
const fixed = (random) => Fixed64.fromNumber(real(random));

/** @type {Generator} */
function anyDouble(random) {
  bits.setUint32(0, Random.uint32(random));
  bits.setUint32(4, Random.uint32(random));
  return bits.getFloat64(0);
}

/** @type {Generator} */
function raw(random) {
  const whole = (BigInt(Random.uint32(random)) << 32n) | BigInt(Random.uint32(random));
  return BigInt.asIntN(64, whole) >> BigInt(Random.int(random, 0, 64));
}

/**
 * @param {string} axes
 * @param {Generator} part
 * @returns {Generator}
 */
const vector = (axes, part) => (random) => Object.fromEntries([...axes].map((axis) => [axis, part(random)]));

/**
 * @param {Generator[]} choices
 * @returns {Generator}
 */
const oneOf =
  (...choices) =>
  (random) =>
    choices[Random.int(random, 0, choices.length)]?.(random);

/** @type {Generator} */
const unit = (random) => Random.float(random, -1, 1);
/** @type {Generator} */
const fixedQuat = (random) => FixedQuat.normalize(vector('xyzw', fixed)(random));

/** @type {Generator} */
function transform(random) {
  const parent = Random.chance(random, 0.5) ? transform(random) : undefined;
  const size = Fixed64.fromNumber(Random.float(random, 0.5, 2));
  return new FixedTransform({
    position: vector('xyz', fixed)(random),
    rotation: Random.chance(random, 0.8) ? FixedQuat.fromAngleXZ(fixed(random)) : fixedQuat(random),
    scale: { x: size, y: size, z: size },
    parent,
  });
}

/** @type {Generator} */
const node = (random) => Random.int(random, 0, 16);

/** @type {Generator} */
function graph(random) {
  const edges = Array.from({ length: 12 }, () => [node(random), node(random)]);
  return (/** @type {number} */ from) => edges.flatMap(([a, b]) => (a === from ? b : b === from ? a : []));
}

/**
 * The kinds of argument that a signature may name.
 * @type {Record<string, Generator>}
 */
export const generators = {
  real,
  double: oneOf(real, real, unit, anyDouble, (random) => SPECIAL[Random.int(random, 0, SPECIAL.length)]),
  share: (random) => Random.float(random),
  whole: (random) => Random.int(random, -1000, 1000),
  count: (random) => Random.int(random, 1, 1000),
  large: (random) => Random.int(random, 1000, 1e9),
  text: (random) => real(random).toFixed(Random.int(random, 0, 14)),
  list: (random) => Array.from({ length: 9 }, () => real(random)),
  floats: (random) => Float32Array.from({ length: Random.int(random, 0, 40) }, () => real(random)),
  random: (random) => Random.create(Random.uint32(random)),
  hasher: (random) => new Hasher().number(real(random)),
  int3: vector('xyz', (random) => Random.int(random, -1000, 1000)),
  size: vector('xyz', (random) => Random.int(random, 1, 64)),
  vec2: vector('xy', real),
  vec3: vector('xyz', real),
  quat: (random) => Quat.normalize(vector('xyzw', real)(random)),
  order: (random) => Random.shuffle(random, [...'XYZ']).join(''),
  nodes: (random) => Array.from({ length: 4 }, () => node(random)),
  graph,
  raw,
  fixed,
  anyFixed: oneOf(fixed, (random) => Fixed64.fromRaw(raw(random))),
  fixedUnit: (random) => Fixed64.fromNumber(unit(random)),
  fixed2: vector('xy', fixed),
  fixed3: vector('xyz', fixed),
  fixedQuat,
  transform,
};
