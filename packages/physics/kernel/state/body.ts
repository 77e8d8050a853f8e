import { AWAKE, DYNAMIC, INPUTS_CHANGED, KINEMATIC, PLANAR } from '../../src/state/codes';
import { Frame } from '../algebra/frame';
import { Quat, wrapAngle } from '../algebra/quat';
import { staticVec, Vec } from '../algebra/vec';
import { Geometry, Material } from '../shapes/geometry';
import { staticTable } from './table';

const BODY_BYTES = 592;
const turn = staticVec();

/**
 * A collider and, unless it is bodyless, its body. A 2D one is the same record, held in the X/Z plane.
 * The host's `layouts.ts` names the same fields, and says which are saved.
 */
@unmanaged
export class Body {
  flags: i32;
  status: i32;
  layer: i32;
  ignoredLayers: i32;
  /** A slot plus 1, or 0. */
  parent: i32;
  shape: i32;
  geometry: Geometry;
  /** The last step in which it was touched or moved. */
  changedAt: i32;
  /** The step that `previousPosition` and `previousRotation` precede. */
  movedAt: i32;
  /** Its list of pairs. The order depends on history, so it must never affect a result. */
  firstLink: i32;
  /** Scratch: 0 between searches. */
  isMarked: i32;
  /** 0 unless it is moving in this step. It means nothing between steps. */
  solverIndex: i32;
  /** Where it can be during the next tick. */
  sweptLower: v128;
  sweptUpper: v128;
  /** Larger still, so that the broad phase seldom has to hear of a move. */
  looseLower: v128;
  looseUpper: v128;
  id: f64;
  /** In 2D, the authority for `rotation`. */
  angle: f64;
  restSeconds: f64;
  mass: f64;
  density: f64;
  linearDamping: f64;
  angularDamping: f64;
  gravityScale: f64;

  // @inline
  private part<T>(offset: usize): T {
    return changetype<T>(changetype<usize>(this) + offset);
  }

  // @inline
  get position(): Vec {
    return this.part<Vec>(176);
  }

  // @inline
  get rotation(): Quat {
    return this.part<Quat>(200);
  }

  /** Of the centre of mass. */
  // @inline
  get linearVelocity(): Vec {
    return this.part<Vec>(232);
  }

  // @inline
  get angularVelocity(): Vec {
    return this.part<Vec>(256);
  }

  // @inline
  get force(): Vec {
    return this.part<Vec>(280);
  }

  // @inline
  get torque(): Vec {
    return this.part<Vec>(304);
  }

  // @inline
  get targetPosition(): Vec {
    return this.part<Vec>(328);
  }

  /** In 2D, `x` holds the angle. */
  // @inline
  get targetRotation(): Quat {
    return this.part<Quat>(352);
  }

  // @inline
  get gravity(): Vec {
    return this.part<Vec>(384);
  }

  // @inline
  get centerOffset(): Vec {
    return this.part<Vec>(408);
  }

  // @inline
  get material(): Material {
    return this.part<Material>(432);
  }

  // @inline
  get previousPosition(): Vec {
    return this.part<Vec>(472);
  }

  /** In 2D, `x` holds the angle. */
  // @inline
  get previousRotation(): Quat {
    return this.part<Quat>(496);
  }

  /** The slot of its ragdoll plus 1, or 0. */
  // @inline
  get ragdoll(): i32 {
    return load<i32>(changetype<usize>(this), 552);
  }

  /** Its list of joints. As with its pairs, the order must never affect a result. */
  // @inline
  get firstJoint(): i32 {
    return load<i32>(changetype<usize>(this), 556);
  }

  // @inline
  set firstJoint(link: i32) {
    store<i32>(changetype<usize>(this), link, 556);
  }

  /** In mixed mode, a 2D collider's shape in 3D. */
  // @inline
  get prism(): Geometry {
    return load<Geometry>(changetype<usize>(this), 560);
  }

  /** The height of that prism's middle. */
  // @inline
  get elevation(): f64 {
    return load<f64>(changetype<usize>(this), 568);
  }

  /** 0 for the context's. */
  // @inline
  get halfThickness(): f64 {
    return load<f64>(changetype<usize>(this), 576);
  }

  /** Square metres: its drag coefficient times its area. */
  // @inline
  get dragArea(): f64 {
    return load<f64>(changetype<usize>(this), 584);
  }

  // @inline
  get isStatic(): bool {
    return !this.is(DYNAMIC | KINEMATIC);
  }

  // @inline
  is(flags: i32): bool {
    return (this.flags & flags) !== 0;
  }

  // @inline
  get isAsleep(): bool {
    return this.is(DYNAMIC) && (this.status & AWAKE) === 0;
  }

  // @inline
  get hasVelocity(): bool {
    return this.linearVelocity.dot(this.linearVelocity) + this.angularVelocity.dot(this.angularVelocity) > 0;
  }

  // @inline
  stop(): void {
    this.linearVelocity.set(0, 0, 0);
    this.angularVelocity.set(0, 0, 0);
  }

  // @inline
  loadFrame(out: Frame): void {
    out.setRotation(this.rotation);
    out.origin.copy(this.position);
  }

  /** From the body's origin to its centre of mass, in world axes. */
  // @inline
  loadCenter(out: Vec, frame: Frame): void {
    out.setSum(this.geometry.center, this.centerOffset, 1);
    frame.rotate(out, out);
  }

  /** A positive angle turns X towards Z, which is a negative turn about Y. */
  setAngle(angle: f64): void {
    this.angle = wrapAngle(angle);
    turn.set(0, -this.angle, 0);
    this.rotation.setTurn(turn);
    this.rotation.commit();
  }

  // @inline
  get isPlanar(): bool {
    return this.is(PLANAR);
  }
}

export const bodies = staticTable(BODY_BYTES);

// @inline
export function bodyAt(slot: i32): Body {
  return changetype<Body>(bodies.pointer + slot * BODY_BYTES);
}

export function clearForces(slot: i32): void {
  const force = bodyAt(slot).force;
  const torque = bodyAt(slot).torque;
  if (force.dot(force) + torque.dot(torque) === 0) return;
  force.set(0, 0, 0);
  torque.set(0, 0, 0);
  bodies.markChanged(slot, INPUTS_CHANGED);
}
