import { atan2, Vec3 } from '@orrery/maths';
import { cloneData, invalidArgument, requireChoice, requireOptions } from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import { axisNamesOf } from '../joints/axes.js';
import type { Kind } from '../joints/kinds.js';
import type {
  AxisSetting,
  JointAxis,
  JointChanges,
  JointFrame,
  JointLimits,
  JointMotor,
  JointSpring,
  JointType,
} from '../joints/options.js';
import { frameInWorld } from '../joints/placement.js';
import { JOINT_PROPERTIES } from '../joints/properties.js';
import type { JointId, Reading } from '../joints/store.js';
import { JOINT } from '../kernel-records.js';
import {
  type Angular,
  type Dimension,
  present,
  type Space,
  snapVector,
  type Vector,
  wrapAngle,
} from '../space.js';
import { BROKEN, COLLIDES, WHEEL_JOINT } from '../state/codes.js';
import type { Field } from '../state/layout.js';
import { Handle, type Reference } from '../state/reference.js';
import type { World } from '../world/world.js';

/**
 * Holds two bodies together, or one to the world. It is destroyed with either of them. They sleep and wake together,
 * and a motor that is getting anywhere keeps them awake.
 */
export class Joint<D extends Dimension = '3d'> extends Handle<JointId> {
  readonly #world: World;
  readonly #ref: Reference<JointId>;
  readonly #space: Space<D>;

  /** @internal */
  constructor(world: World, reference: Reference<JointId>) {
    super(reference);
    this.#world = world;
    this.#ref = reference;
    this.#space = reference.entry.space as Space<D>;
  }

  get dimension(): D {
    return this.#space.dimension;
  }

  get type(): JointType<D> {
    return this.#kind('type').type as JointType<D>;
  }

  /** Undefined for the world. */
  get bodyAId(): ColliderId | undefined {
    return this.#world.colliders.roster.at(this.#world.joints.endAt(this.#slot('bodyAId'), 0))?.id;
  }

  get bodyBId(): ColliderId | undefined {
    return this.#world.colliders.roster.at(this.#world.joints.endAt(this.#slot('bodyBId'), 1))?.id;
  }

  get frameA(): JointFrame<D> {
    return this.#frame('frameA', 0);
  }

  get frameB(): JointFrame<D> {
    return this.#frame('frameB', 1);
  }

  /** Where it holds A, in the world. */
  get anchorA(): Vector<D> {
    return this.#anchor('anchorA', 0);
  }

  get anchorB(): Vector<D> {
    return this.#anchor('anchorB', 1);
  }

  get limits(): JointLimits | null {
    return this.#world.joints.limitsAt(this.#slot('limits'));
  }

  get motor(): JointMotor<D> | null {
    return this.#world.joints.motorAt(this.#slot('motor')) as JointMotor<D> | null;
  }

  get spring(): JointSpring<D> | null {
    return this.#world.joints.springAt(this.#slot('spring')) as JointSpring<D> | null;
  }

  /** Null unless it is a general joint. */
  get axes(): Record<JointAxis<D>, AxisSetting> | null {
    return cloneData('axes', 'axes', this.#world.joints.axes.at(this.#slot('axes')) ?? null) as never;
  }

  /** 0 unless it is a wheel joint. */
  get steering(): number {
    return this.#numbers('steering', JOINT.steering)[0]!;
  }

  /** 0 unless it is a distance joint. */
  get length(): number {
    return this.#numbers('length', JOINT.length)[0]!;
  }

  get breakForce(): number | null {
    return this.#numbers('breakForce', JOINT.breakForce)[0] || null;
  }

  get breakTorque(): number | null {
    return this.#numbers('breakTorque', JOINT.breakTorque)[0] || null;
  }

  get collision(): 'suppress' | 'allow' {
    return this.#has('collision', JOINT.flags, COLLIDES) ? 'allow' : 'suppress';
  }

  /** False also once it has broken. */
  get isEnabled(): boolean {
    return this.#world.joints.isEnabled(this.#slot('isEnabled'));
  }

  get isBroken(): boolean {
    return this.#has('isBroken', JOINT.status, BROKEN);
  }

  /**
   * Its angle with whole turns, its offset along the axis, or the distance. For a ball-socket or cone-twist joint, the
   * twist; for a wheel, how far it has rolled; and for a general joint, 0.
   */
  get position(): number {
    return this.#read('position');
  }

  /** How fast `position` is changing. */
  get speed(): number {
    return this.#read('speed');
  }

  /** For a ball-socket or cone-twist joint, the radians between its frames' Z axes. */
  get swing(): number {
    return this.#read('swing');
  }

  /** Metres by which it has given way, limits included. */
  get positionError(): number {
    return this.#read('positionError');
  }

  /** The same in radians. */
  get angleError(): number {
    return this.#read('angleError');
  }

  /** Newtons on B, as the mean over the last tick in which it was awake. */
  get force(): Vector<D> {
    return present(this.#space, snapVector(Vec3.create(...this.#numbers('force', JOINT.force))));
  }

  /** The same in newton metres, about the anchor. */
  get torque(): Angular<D> {
    return this.#space.toAngular(snapVector(Vec3.create(...this.#numbers('torque', JOINT.torque))));
  }

  /** Metres or radians along one axis of a general or wheel joint. A wheel's suspension is `'y'`. */
  getPosition(axis: JointAxis<D>): number {
    const [slot, { code, type }] = [this.#slot('getPosition'), this.#kind('getPosition')];
    if (code < WHEEL_JOINT)
      throw invalidArgument('getPosition', `a ${type} joint has no named axes. Read its position.`);
    const names = axisNamesOf(this.#space as Space);
    requireChoice(
      'getPosition',
      'axis',
      axis,
      names.filter((name) => name !== undefined),
    );
    return this.#world.joints.read(slot, 'axes', names.indexOf(axis));
  }

  /** Changes the properties that are given, and of its limits, motor and spring the fields that are. It wakes its bodies. */
  configure(properties: JointChanges<D>): void {
    this.#run('configureJoint', requireOptions('configureJoint', properties, JOINT_PROPERTIES));
  }

  destroy(): void {
    this.#run('destroyJoint');
  }

  #slot(operation: string): number {
    return this.#ref.require(operation).slot;
  }

  #run(type: string, args?: object): void {
    this.#slot(type);
    this.#world.core.run(type, { ...args, id: this.id });
  }

  #kind(operation: string): Kind {
    return this.#world.joints.kindAt(this.#slot(operation));
  }

  #has(operation: string, field: Field, bit: number): boolean {
    return (this.#world.joints.table.getInt(this.#slot(operation), field) & bit) !== 0;
  }

  #numbers(operation: string, field: Field): number[] {
    return this.#world.joints.table.getNumbers(this.#slot(operation), field);
  }

  #read(name: Reading): number {
    return this.#world.joints.read(this.#slot(name), name);
  }

  #frame(operation: string, side: number): JointFrame<D> {
    const { position, rotation } = this.#world.joints.frameAt(this.#slot(operation), side);
    const turn = this.#space.isPlanar ? wrapAngle(-2 * atan2(rotation.y, rotation.w)) : rotation;
    return { position: present(this.#space, position), rotation: turn as JointFrame<D>['rotation'] };
  }

  #anchor(operation: string, side: number): Vector<D> {
    const { colliders, joints } = this.#world;
    const slot = this.#slot(operation);
    const { position } = frameInWorld(colliders, joints.endAt(slot, side), joints.frameAt(slot, side));
    return present(this.#space, snapVector(position));
  }
}
