import { refusal } from '../errors.js';
import { Fixed64 } from '../fixed64.js';
import { FixedQuat, headingOf } from '../geometry/quat.js';
import type { FixedVec2 } from '../geometry/vec2.js';
import { FixedVec3 } from '../geometry/vec3.js';
import { fits, requireInRange } from '../raw.js';
import {
  type Affine,
  affineOf,
  apply,
  applyInverse,
  applyInverseXZ,
  areSquare,
  type Column,
  compose,
  isPlanar,
  lengthOf,
  narrow,
  rotationOf,
  widen,
  widenVec,
} from './affine.js';

/** All are local. The defaults are the origin, no rotation, a scale of 1 and no parent. */
export interface FixedTransformOptions {
  readonly position?: FixedVec3 | undefined;
  readonly rotation?: FixedQuat | undefined;
  readonly scale?: FixedVec3 | undefined;
  readonly parent?: FixedTransform | undefined;
}

/** A transform's place in the world: scale first, then rotation, then position. */
export interface Decomposition {
  readonly position: FixedVec3;
  readonly rotation: FixedQuat;
  readonly scale: FixedVec3;
}

/** The same in the X/Z plane, where `y` is world Z and the rotation is an angle. */
export interface DecompositionXZ {
  readonly position: FixedVec2;
  readonly rotation: Fixed64;
  readonly scale: FixedVec2;
}

const XYZ = ['x', 'y', 'z'] as const;

/** A frozen copy of the named components, checked to be `Fixed64`s. */
function copyOf<T extends object>(name: string, value: T, keys: readonly (keyof T & string)[]): T {
  const copy = {} as T;
  for (const key of keys) {
    const component: unknown = value?.[key];
    if (typeof component !== 'bigint' || !fits(component)) {
      const problem = `${name}.${key} is the ${typeof component} ${String(component)}, not a Fixed64. Convert numbers with fromNumbers.`;
      throw refusal('invalid-argument', 'FixedTransform', problem);
    }
    copy[key] = value[key];
  }
  return Object.freeze(copy);
}

function toVec(operation: string, column: Column | undefined): FixedVec3 {
  if (!column) {
    const problem =
      'the transform or a parent flattens space, so it has no inverse. Give each a scale other than zero.';
    throw refusal('singular-transform', operation, problem);
  }
  return FixedVec3.create(...column.map((value) => requireInRange(operation, 'the result', narrow(value))));
}

const flatten = ({ x, z }: FixedVec3): FixedVec2 => ({ x, y: z });
const turnOf = (rotation: FixedQuat): FixedQuat =>
  FixedQuat.normalize(copyOf('rotation', rotation, [...XYZ, 'w']));

/** A position, rotation and scale relative to an optional parent. A call that throws has changed nothing. */
export class FixedTransform {
  #position: FixedVec3 = Object.freeze(FixedVec3.create());
  #rotation: FixedQuat = Object.freeze(FixedQuat.create());
  #scale: FixedVec3 = Object.freeze(FixedVec3.create(Fixed64.ONE, Fixed64.ONE, Fixed64.ONE));
  #parent: FixedTransform | undefined;
  /** Its share of `revision`. */
  #changes = 0;
  #cached: { readonly revision: number; readonly matrix: Affine } | undefined;

  constructor(options: FixedTransformOptions = {}) {
    const { position, rotation, scale, parent, ...others } = options;
    for (const key in others) {
      const problem = `there is no option "${key}". The options are "position", "rotation", "scale", "parent".`;
      throw refusal('invalid-argument', 'FixedTransform', problem);
    }
    if (position !== undefined) this.localPosition = position;
    if (rotation !== undefined) this.localRotation = rotation;
    if (scale !== undefined) this.localScale = scale;
    this.parent = parent;
  }

  /** Rises whenever this transform or an ancestor is written to. */
  get revision(): number {
    return this.#changes + (this.#parent?.revision ?? 0);
  }

  /** A new parent keeps the local values, so the world pose changes. */
  get parent(): FixedTransform | undefined {
    return this.#parent;
  }

  set parent(parent: FixedTransform | undefined) {
    if (parent !== undefined && !(typeof parent === 'object' && parent !== null && #changes in parent)) {
      throw refusal('invalid-argument', 'FixedTransform', 'parent must be a FixedTransform or undefined.');
    }
    for (let ancestor = parent; ancestor; ancestor = ancestor.#parent) {
      if (ancestor === this)
        throw refusal('cycle', 'FixedTransform', 'a transform cannot descend from itself.');
    }
    this.#changes = this.revision + 1;
    this.#parent = parent;
  }

  get localPosition(): FixedVec3 {
    return this.#position;
  }

  set localPosition(position: FixedVec3) {
    this.#position = copyOf('position', position, XYZ);
    this.#changes++;
  }

  /** Always of unit length: what is written is normalised, and zero becomes the identity. */
  get localRotation(): FixedQuat {
    return this.#rotation;
  }

  set localRotation(rotation: FixedQuat) {
    this.#rotation = Object.freeze(turnOf(rotation));
    this.#changes++;
  }

  /** May be negative or zero. */
  get localScale(): FixedVec3 {
    return this.#scale;
  }

  set localScale(scale: FixedVec3) {
    this.#scale = copyOf('scale', scale, XYZ);
    this.#changes++;
  }

  /** Writing it keeps the local Y. */
  get localPositionXZ(): FixedVec2 {
    return flatten(this.#position);
  }

  set localPositionXZ({ x, y }: FixedVec2) {
    this.localPosition = { x, y: this.#position.y, z: y };
  }

  /** Radians, from X towards Z. */
  get localRotationXZ(): Fixed64 {
    return FixedQuat.toAngleXZ(this.#rotation);
  }

  set localRotationXZ(angle: Fixed64) {
    this.localRotation = FixedQuat.fromAngleXZ(angle);
  }

  get worldPosition(): FixedVec3 {
    return this.#parent ? toVec('worldPosition', this.#matrix[3]) : this.#position;
  }

  /** The local rotations of its ancestry, combined. Scales play no part. */
  get worldRotation(): FixedQuat {
    if (!this.#parent) return this.#rotation;
    return FixedQuat.normalize(FixedQuat.mul(this.#parent.worldRotation, this.#rotation));
  }

  /** The lengths of its axes in the world, so never negative. */
  get worldScale(): FixedVec3 {
    const [x, y, z] = this.#matrix;
    return toVec('worldScale', [lengthOf(x), lengthOf(y), lengthOf(z)]);
  }

  get worldPositionXZ(): FixedVec2 {
    return flatten(this.worldPosition);
  }

  /** Radians from X towards Z, from `-PI` up to but excluding `PI`. */
  get worldRotationXZ(): Fixed64 {
    return FixedQuat.toAngleXZ(this.worldRotation);
  }

  /** Sets the local values that give this place in the world. Throws if the parent has no inverse. */
  setWorldPose(position: FixedVec3, rotation: FixedQuat = this.worldRotation): void {
    const parent = this.#parent;
    const point = copyOf('position', position, XYZ);
    this.#setPose(
      parent ? toVec('setWorldPose', applyInverse(parent.#matrix, widenVec(point))) : point,
      rotation,
    );
  }

  /** The same in the plane. World Y stays as it is. */
  setWorldPoseXZ(position: FixedVec2, angle: Fixed64 = this.worldRotationXZ): void {
    const { x, y: z } = copyOf('position', position, ['x', 'y']);
    const rotation = FixedQuat.fromAngleXZ(angle);
    const above = this.#parent ? this.#parent.#matrix : undefined;
    if (above && isPlanar(above)) {
      // This way needs no inverse along Y, where a flat world may have no scale at all.
      const local = applyInverseXZ(above, widen(x), widen(z), widen(this.#position.y));
      this.#setPose(toVec('setWorldPoseXZ', local), rotation);
    } else {
      this.setWorldPose({ x, y: this.worldPosition.y, z }, rotation);
    }
  }

  /** From local to world, rounded once. Throws if the result does not fit. */
  transformPoint(point: FixedVec3): FixedVec3 {
    return toVec('transformPoint', apply(this.#matrix, widenVec(copyOf('point', point, XYZ))));
  }

  /** From world to local. Throws if there is no inverse, or the result does not fit. */
  inverseTransformPoint(point: FixedVec3): FixedVec3 {
    return toVec('inverseTransformPoint', applyInverse(this.#matrix, widenVec(copyOf('point', point, XYZ))));
  }

  transformPointXZ(point: FixedVec2): FixedVec2 {
    const { x, y } = copyOf('point', point, ['x', 'y']);
    return flatten(toVec('transformPointXZ', apply(this.#matrix, [widen(x), 0n, widen(y)])));
  }

  inverseTransformPointXZ(point: FixedVec2): FixedVec2 {
    const { x, y } = copyOf('point', point, ['x', 'y']);
    return flatten(toVec('inverseTransformPointXZ', applyInverseXZ(this.#matrix, widen(x), widen(y), 0n)));
  }

  /**
   * Its world position, rotation and scale, if those three describe it. They do not if any scale in its ancestry
   * is zero or negative, if the hierarchy shears it, or if a result does not fit.
   */
  decompose(): Decomposition | undefined {
    if (!this.#hasPositiveScales(XYZ)) return undefined;
    if (!this.#parent) return { position: this.#position, rotation: this.#rotation, scale: this.#scale };
    const matrix = this.#matrix;
    const [x, y, z, origin] = matrix;
    const position = origin.map(narrow);
    const scale = [x, y, z].map((axis) => narrow(lengthOf(axis)));
    if (!position.every(fits) || !scale.every(fits) || scale.some((size) => size === 0n)) return undefined;
    if (!areSquare(x, y) || !areSquare(y, z) || !areSquare(z, x)) return undefined;
    return {
      position: FixedVec3.create(...position),
      rotation: rotationOf(matrix),
      scale: FixedVec3.create(...scale),
    };
  }

  /** The same for X and Z alone, which must also stay in the plane. Y may have any scale. */
  decomposeXZ(): DecompositionXZ | undefined {
    const matrix = this.#matrix;
    const [x, , z, origin] = matrix;
    if (!this.#hasPositiveScales(['x', 'z']) || !isPlanar(matrix) || !areSquare(x, z)) return undefined;
    const values = [origin[0], origin[2], lengthOf(x), lengthOf(z)].map(narrow);
    if (!values.every(fits) || values[2] === 0n || values[3] === 0n) return undefined;
    const [left, top, width, depth] = values as [Fixed64, Fixed64, Fixed64, Fixed64];
    return { position: { x: left, y: top }, rotation: headingOf(x[0], x[2]), scale: { x: width, y: depth } };
  }

  get #matrix(): Affine {
    const { revision } = this;
    if (this.#cached?.revision !== revision) {
      const local = affineOf(this.#position, this.#rotation, this.#scale);
      this.#cached = { revision, matrix: this.#parent ? compose(this.#parent.#matrix, local) : local };
    }
    return this.#cached.matrix;
  }

  #setPose(localPosition: FixedVec3, worldRotation: FixedQuat): void {
    const turn = turnOf(worldRotation);
    this.localRotation = this.#parent
      ? FixedQuat.mul(FixedQuat.conjugate(this.#parent.worldRotation), turn)
      : turn;
    this.localPosition = localPosition;
  }

  #hasPositiveScales(axes: readonly (keyof FixedVec3)[]): boolean {
    return (
      axes.every((axis) => this.#scale[axis] > 0n) && (!this.#parent || this.#parent.#hasPositiveScales(axes))
    );
  }
}
