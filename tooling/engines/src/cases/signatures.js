/**
 * For each export that has functions: the kinds of argument, and the functions that take them. The name `''`
 * holds a package's own functions. A method's first argument is its object.
 * @typedef {Record<string, Record<string, string>>} Signatures
 */

/** @type {Signatures} */
export const mathsSignatures = {
  '': {
    double: 'acos asin atan cos exp log sin tan wrapAngle',
    'double double': 'atan2 pow',
    'double double double': 'hypot clamp',
    'real real share': 'lerp lerpAngle moveTowards',
    'real real share share': 'damp',
    'nodes graph': 'splitOff',
    raw: 'formatHash',
  },
  Hasher: {
    hasher: 'reset digest',
    'hasher real': 'number',
    'hasher raw': 'bigint',
    'hasher text': 'string',
    'hasher floats': 'array',
  },
  Int3: {
    'whole whole whole': 'create',
    'int3 int3': 'add sub mul min max equals compare',
    'int3 size': 'floorDiv floorMod toIndex',
    'count size': 'fromIndex',
  },
  Quat: {
    'real real real real': 'create',
    quat: 'copy conjugate normalize',
    'quat quat': 'mul dot angleBetween equals',
    'quat quat share': 'slerp rotateTowards',
    'quat order': 'toEuler',
    'vec3 order': 'fromEuler',
    'vec3 vec3': 'fromTo lookAt',
    'quat vec3': 'rotate',
    'vec3 real': 'fromAxisAngle',
  },
  Random: {
    'large count': 'create',
    random: 'uint32 float',
    'random whole large': 'int',
    'random share': 'chance',
    'random list': 'shuffle',
    'large whole whole whole whole': 'uint32At floatAt',
  },
  Vec2: {
    'real real': 'create',
    vec2: 'copy length normalize',
    'vec2 vec2': 'add sub dot cross distance equals',
    'vec2 real': 'scale rotate',
    'vec2 vec2 share': 'lerp',
  },
  Vec3: {
    'real real real': 'create',
    vec3: 'copy length normalize',
    'vec3 vec3': 'add sub dot cross distance equals reflect',
    'vec3 real': 'scale',
    'vec3 vec3 share': 'lerp moveTowards',
  },
};

/** @type {Signatures} */
export const fixedPointSignatures = {
  Fixed64: {
    raw: 'fromRaw',
    real: 'fromNumber snap',
    text: 'parse',
    'whole count': 'fromFraction',
    anyFixed: 'toRaw toNumber format sqrt neg abs floor ceil round trunc sin cos tan atan',
    fixedUnit: 'asin acos',
    'anyFixed anyFixed': 'add sub mul div mod equals compare min max atan2',
    'anyFixed anyFixed anyFixed': 'lerp clamp',
  },
  FixedQuat: {
    'fixed fixed fixed fixed': 'create',
    quat: 'fromNumbers',
    fixed: 'fromAngleXZ',
    'fixed3 fixed': 'fromAxisAngle',
    fixedQuat: 'toNumbers toAngleXZ conjugate normalize',
    'fixedQuat fixedQuat': 'mul dot angleBetween equals',
    'fixedQuat fixedQuat fixedUnit': 'slerp',
    'fixedQuat fixed3': 'rotate',
  },
  FixedTransform: {
    transform: 'decompose decomposeXZ',
    'transform fixed3': 'transformPoint inverseTransformPoint',
    'transform fixed2': 'transformPointXZ inverseTransformPointXZ',
    'transform fixed3 fixedQuat': 'setWorldPose',
    'transform fixed2 fixed': 'setWorldPoseXZ',
  },
  FixedVec2: {
    'fixed fixed': 'create',
    vec2: 'fromNumbers',
    fixed2: 'toNumbers length normalize',
    'fixed2 fixed2': 'add sub dot cross distance equals',
    'fixed2 fixed': 'scale rotate',
    'fixed2 fixed2 fixedUnit': 'lerp',
  },
  FixedVec3: {
    'fixed fixed fixed': 'create',
    vec3: 'fromNumbers',
    fixed3: 'toNumbers length normalize',
    'fixed3 fixed3': 'add sub dot cross distance equals',
    'fixed3 fixed': 'scale',
    'fixed3 fixed3 fixedUnit': 'lerp',
  },
};
