import { Fixed64 } from '@orrery/fixed-point';
import { Vec3 } from '@orrery/maths';
import { requireOptions } from '@orrery/runtime/engine';
import { localCenterOf, worldCenterOf } from '../bodies/frames.js';
import type { BodyProperties, ContinuousCollision, FrozenAxis, MotionType, Pose } from '../bodies/options.js';
import { frozenAxesIn, SWEEP_FLAGS } from '../bodies/properties.js';
import type { Ground, GroundingMode, GroundingOptions } from '../grounding/grounding.js';
import { BODY } from '../kernel-records.js';
import { inertiaOf } from '../shapes/moments.js';
import { type Angular, type Dimension, present, snapVector, type Vector } from '../space.js';
import { ANY_SWEEP, AWAKE, CAN_SLEEP, DYNAMIC, KINEMATIC, OWN_GRAVITY } from '../state/codes.js';
import { Collider } from './collider.js';
import type { ColliderReference } from './collider-reference.js';

export interface MassProperties<D extends Dimension = '3d'> {
  /** Kilograms. */
  readonly mass: number;
  /** In metres along the body's axes. */
  readonly centerOfMass: Vector<D>;
  /** Kilogram square metres, about the centre of mass. In 3D, the nine entries of the tensor in the body's axes. */
  readonly inertia: D extends '2d' ? number : readonly number[];
}

/** A collider that has a motion type. Vectors are in world axes, and only dynamic bodies respond to pushes. */
export class Body<D extends Dimension = '3d'> extends Collider<D> {
  readonly #ref: ColliderReference<D>;

  /** @internal */
  constructor(reference: ColliderReference<D>) {
    super(reference);
    this.#ref = reference;
  }

  get motionType(): MotionType {
    if (this.#ref.is('motionType', DYNAMIC)) return 'dynamic';
    return this.#ref.is('motionType', KINEMATIC) ? 'kinematic' : 'static';
  }

  /** Only a dynamic body ever sleeps. */
  get isSleeping(): boolean {
    return (
      (this.#ref.int('isSleeping', BODY.status) & AWAKE) === 0 &&
      this.motionType === 'dynamic' &&
      this.isActive
    );
  }

  /** Metres a second: of the centre of mass, or of a kinematic body's origin. */
  get linearVelocity(): Vector<D> {
    return this.#ref.vector('linearVelocity', BODY.linearVelocity);
  }

  /** Radians a second. */
  get angularVelocity(): Angular<D> {
    return this.#ref.space.toAngular(this.#ref.vec('angularVelocity', BODY.angularVelocity));
  }

  get mass(): number {
    return this.#ref.number('mass', BODY.mass);
  }

  get massProperties(): MassProperties<D> {
    const { mass } = this;
    const {
      space,
      world,
      entry: { slot },
    } = this.#ref;
    const tensor = inertiaOf(world.colliders.geometryAt(slot).moments).map((entry) =>
      Fixed64.snap(entry * mass),
    );
    return {
      mass,
      centerOfMass: present(space, snapVector(localCenterOf(world.colliders, slot))),
      inertia: (space.isPlanar ? tensor[4] : tensor) as MassProperties<D>['inertia'],
    };
  }

  get worldCenterOfMass(): Vector<D> {
    const { space, world } = this.#ref;
    return present(space, snapVector(worldCenterOf(world.colliders, this.#ref.slot('worldCenterOfMass'))));
  }

  get linearDamping(): number {
    return this.#ref.number('linearDamping', BODY.linearDamping);
  }

  get angularDamping(): number {
    return this.#ref.number('angularDamping', BODY.angularDamping);
  }

  get dragArea(): number {
    return this.#ref.number('dragArea', BODY.dragArea);
  }

  get continuousCollision(): ContinuousCollision | 'inherit' {
    const bits = this.#ref.int('continuousCollision', BODY.flags) & ANY_SWEEP;
    return (Object.keys(SWEEP_FLAGS) as ContinuousCollision[]).find((mode) => SWEEP_FLAGS[mode] === bits)!;
  }

  /** Its own, or null if it has the environment's. */
  get gravity(): Vector<D> | null {
    return this.#ref.is('gravity', OWN_GRAVITY) ? this.#ref.vector('gravity', BODY.gravity) : null;
  }

  get gravityScale(): number {
    return this.#ref.number('gravityScale', BODY.gravityScale);
  }

  /** One by one. */
  get frozenAxes(): readonly FrozenAxis<D>[] {
    return frozenAxesIn(this.#ref.int('frozenAxes', BODY.flags), this.#ref.space as never) as FrozenAxis<D>[];
  }

  get canSleep(): boolean {
    return this.#ref.is('canSleep', CAN_SLEEP);
  }

  /** The velocity of the part of it that is at a world point. */
  getVelocityAt(point: Vector<D>): Vector<D> {
    const operation = 'getVelocityAt';
    const ref = this.#ref;
    const pivot = ref.is(operation, DYNAMIC)
      ? worldCenterOf(ref.world.colliders, ref.entry.slot)
      : ref.vec(operation, BODY.position);
    const arm = Vec3.sub(ref.space.parseVector(operation, 'point', point), pivot);
    const turning = Vec3.cross(ref.vec(operation, BODY.angularVelocity), arm);
    return present(ref.space, snapVector(Vec3.add(ref.vec(operation, BODY.linearVelocity), turning)));
  }

  override configure(properties: BodyProperties<D>): void {
    super.configure(properties);
  }

  /**
   * Throws during a tick, while it is deactivated, and for a ragdoll's link. It keeps its id and contacts. Its sleep,
   * pending forces and velocity are cleared, except that a kinematic body keeps its velocity when it becomes dynamic.
   */
  setMotionType(motionType: MotionType): void {
    this.#ref.run('setMotionType', { motionType });
  }

  /**
   * Has a kinematic body travel to a pose at a steady speed, pushing and carrying what it touches. It takes as long as
   * a force acts: see `applyForce`. A new pose, velocity or motion type ends the move, as does `deactivate`.
   */
  moveTo(pose: Pose<D>): void {
    this.#ref.run('moveTo', requireOptions('moveTo', pose, ['position', 'rotation']));
  }

  setLinearVelocity(velocity: Vector<D>): void {
    this.#ref.run('setVelocity', { linear: velocity });
  }

  setAngularVelocity(velocity: Angular<D>): void {
    this.#ref.run('setVelocity', { angular: velocity ?? null });
  }

  /**
   * Newtons: at a world point, or at the centre of mass. It acts for the next tick.
   *
   * In a stack, a system's force acts for that system's interval: a faster system's forces are averaged over the tick,
   * and a slower one's lasts through several ticks. A call between ticks acts for one tick of the stack. What is left
   * of a force is saved. `sleep`, `deactivate` and `setMotionType` end it.
   */
  applyForce(force: Vector<D>, point?: Vector<D>): void {
    this.#ref.run('applyForce', { linear: force, point });
  }

  /** Newton metres, for as long as a force acts. */
  applyTorque(torque: Angular<D>): void {
    this.#ref.run('applyForce', { angular: torque ?? null });
  }

  /** Newton seconds, at once: at a world point, or at the centre of mass. */
  applyImpulse(impulse: Vector<D>, point?: Vector<D>): void {
    this.#ref.run('applyImpulse', { linear: impulse, point });
  }

  /** Newton metre seconds, at once. */
  applyAngularImpulse(impulse: Angular<D>): void {
    this.#ref.run('applyImpulse', { angular: impulse ?? null });
  }

  /** Lets it fall through the one-way platforms that it rests on. A vehicle's wheels do not let go of them. */
  dropThrough(): void {
    this.#ref.run('dropThrough');
  }

  /** Wakes its island. Every push and change does so too. */
  wake(): void {
    this.#ref.run('wake');
  }

  /** Stops its whole island, and puts it to sleep. */
  sleep(): void {
    this.#ref.run('sleep');
  }

  get groundingMode(): GroundingMode {
    this.#ref.slot('groundingMode');
    return this.#ref.layers.grounding.modeOf(this.id);
  }

  /** What it stands on. In automatic mode, each read probes. */
  get ground(): Ground<D> | undefined {
    return this.#ref.ground('ground');
  }

  get isGrounded(): boolean {
    return this.#ref.ground('isGrounded') !== undefined;
  }

  /** When the last tick began. It is kept only once one of the grounding methods has been called. */
  get wasGrounded(): boolean {
    this.#ref.slot('wasGrounded');
    return this.#ref.layers.grounding.wasGrounded(this.id);
  }

  useAutomaticGrounding(options: GroundingOptions<D> = {}): void {
    this.#ref.run('useAutomaticGrounding', options);
  }

  /** Leaves its ground to the host. Coming from automatic mode, it has none. */
  useManualGrounding(): void {
    if (this.groundingMode === 'automatic') this.clearManualGrounding();
  }

  /** This and `clearManualGrounding` also choose manual mode. */
  setManualGrounding(ground: Ground<D>): void {
    this.#ref.run('setManualGrounding', { ground: ground ?? null });
  }

  clearManualGrounding(): void {
    this.#ref.run('setManualGrounding');
  }

  /** It has no ground until this many ticks have run. */
  suspendGrounding(ticks: number): void {
    this.#ref.run('suspendGrounding', { ticks });
  }
}
