import {
  invalidArgument,
  OrreryError,
  requireObject,
  requireOptions,
  wrongValue,
} from '@orrery/runtime/engine';
import { toLocal, toWorld } from '../bodies/frames.js';
import type { AttachmentOptions, ColliderProperties, Pose } from '../bodies/options.js';
import type { ColliderId } from '../bodies/store.js';
import type { Agent } from '../hosting/agents.js';
import { BODY } from '../kernel-records.js';
import type { Material } from '../materials.js';
import type { Shape } from '../shapes/types.js';
import { type Dimension, isWithin, present, type Rotation, snapVector, type Vector } from '../space.js';
import {
  ACTIVE,
  ATTACHED,
  DOMAIN,
  DYNAMIC,
  KINEMATIC,
  ONE_WAY,
  PRE_SOLVE,
  TOP_PARENT,
  TRIGGER,
} from '../state/codes.js';
import { Handle } from '../state/reference.js';
import type { World } from '../world/world.js';
import { ColliderReference } from './collider-reference.js';

/** A shape in the world. On its own it never moves by itself; a `Body` is a collider that can. */
export class Collider<D extends Dimension = '3d'> extends Handle<ColliderId> {
  readonly #ref: ColliderReference<D>;

  /** @internal */
  constructor(reference: ColliderReference<D>) {
    super(reference);
    this.#ref = reference;
  }

  /**
   * The id of a live collider of this world, given by its handle or its id.
   * @internal
   */
  static idIn(operation: string, world: World, handle: unknown, name: string = 'parent'): ColliderId {
    if (typeof handle === 'number') return world.colliders.roster.require(operation, handle).id;
    if (typeof handle !== 'object' || handle === null || !(#ref in handle)) {
      throw wrongValue(operation, name, 'a collider or a body, or its id', handle);
    }
    const reference = handle.#ref;
    if (reference.world !== world) {
      throw new OrreryError('foreign-handle', operation, `collider ${handle.id} belongs to another context.`);
    }
    reference.slot(operation);
    return handle.id;
  }

  get dimension(): D {
    return this.#ref.space.dimension;
  }

  /** False while it is deactivated. */
  get isActive(): boolean {
    return this.#ref.is('isActive', ACTIVE);
  }

  /** True if it is bodyless or its motion type is `'static'`, whatever axes are frozen. */
  get isStatic(): boolean {
    const { colliders } = this.#ref.world;
    return !colliders.is(colliders.attachments.carrierOf(this.#ref.slot('isStatic')), DYNAMIC | KINEMATIC);
  }

  get isTrigger(): boolean {
    return this.#ref.is('isTrigger', TRIGGER);
  }

  get isTopParent(): boolean {
    return this.#ref.is('isTopParent', TOP_PARENT);
  }

  /** Like every vector that the API returns, it is a fresh copy. */
  get position(): Vector<D> {
    return this.#ref.vector('position', BODY.position);
  }

  /** In 2D, from -π up to but excluding π. */
  get rotation(): Rotation<D> {
    const { space, world } = this.#ref;
    return space.toRotation(world.colliders.turnAt(this.#ref.slot('rotation')));
  }

  get scale(): Vector<D> {
    return this.#ref.vector('scale', BODY.scale);
  }

  /** The world Y of a 2D collider's middle. 0 in 3D. */
  get elevation(): number {
    return this.#ref.number('elevation', BODY.elevation);
  }

  /** How far a 2D collider reaches above and below that in mixed mode: its own, or the context's. 0 in 3D. */
  get halfThickness(): number {
    const { world, space } = this.#ref;
    const own = this.#ref.number('halfThickness', BODY.halfThickness);
    return space.isPlanar ? own || world.configuration.settings.halfThickness : 0;
  }

  /** Before scaling. */
  get shape(): Shape<D> {
    return this.#ref.world.colliders.definitionAt(this.#ref.slot('shape')).shape as Shape<D>;
  }

  get material(): Material {
    return this.#ref.world.colliders.materialAt(this.#ref.slot('material'));
  }

  get layer(): number {
    return this.#ref.int('layer', BODY.layer);
  }

  get ignoredLayerMask(): number {
    return this.#ref.int('ignoredLayerMask', BODY.ignoredLayerMask) >>> 0;
  }

  get parentId(): ColliderId | undefined {
    return this.#ref.world.colliders.roster.at(this.#ref.int('parentId', BODY.parent) - 1)?.id;
  }

  get isOneWay(): boolean {
    return this.#ref.is('isOneWay', ONE_WAY);
  }

  get surfaceVelocity(): Vector<D> {
    return this.#ref.vector('surfaceVelocity', BODY.surfaceVelocity);
  }

  get preSolve(): boolean {
    return this.#ref.is('preSolve', PRE_SOLVE);
  }

  /** What carries it, if it is an attachment. */
  get carrierId(): ColliderId | undefined {
    return this.#ref.is('carrierId', ATTACHED) ? this.parentId : undefined;
  }

  /** What it was in contact with, or what overlapped it if it is a trigger, as the last tick ended. */
  get touchingIds(): ColliderId[] {
    const { colliders } = this.#ref.world;
    return colliders.touching(this.#ref.slot('touchingIds')).map((slot) => colliders.idAt(slot));
  }

  get attachmentIds(): ColliderId[] {
    const { colliders } = this.#ref.world;
    return colliders.attachments.of(this.#ref.slot('attachmentIds')).map((slot) => colliders.idAt(slot));
  }

  get agent(): Agent | undefined {
    return this.#ref.layers.agents.agentAt(this.#ref.slot('agent'));
  }

  /** A point of the shape, in the world, with its scale applied. Undefined if that lies beyond ±2^20 m. */
  getWorldPoint(localPoint: Vector<D>): Vector<D> | undefined {
    return this.#convert('getWorldPoint', localPoint, toWorld);
  }

  /** The inverse of `getWorldPoint`. */
  getLocalPoint(worldPoint: Vector<D>): Vector<D> | undefined {
    return this.#convert('getLocalPoint', worldPoint, toLocal);
  }

  /**
   * Teleports it. Queries see the new pose straight away. It replaces any pose that has been written to its agent's
   * transform since the last tick.
   */
  setPose(pose: Pose<D>): void {
    this.#ref.place('setPose', pose);
  }

  setPosition(position: Vector<D>): void {
    this.setPose({ position: position ?? null });
  }

  setRotation(rotation: Rotation<D>): void {
    this.setPose({ rotation: rotation ?? null });
  }

  /** With an agent, write its transform's scale instead. */
  setScale(scale: Vector<D>): void {
    if (this.agent)
      throw invalidArgument(
        'setScale',
        "this collider takes its scale from its agent. Set the transform's localScale.",
      );
    this.#ref.run('setPose', { scale: scale ?? null });
  }

  /** Its material stays as it is. */
  setShape(shape: Shape<D>): void {
    this.#ref.run('setShape', { shape });
  }

  /** Changes the properties that are given. */
  configure(properties: ColliderProperties<D>): void {
    if (typeof properties !== 'object' || properties === null) requireOptions('configure', properties, []);
    if (properties.elevation !== undefined && this.agent)
      throw invalidArgument(
        'configure',
        "this collider takes its elevation from its agent. Set the transform's Y.",
      );
    this.#ref.run('configure', properties);
  }

  /**
   * Adds a collider or a trigger that rides on this one, with its own id, layer and events. It adds no mass, and it is
   * deactivated, activated and destroyed with its carrier. Its pose is always the carrier's, so its `shape` includes the
   * offset. An attached trigger reports scenery too, but not other triggers.
   */
  attach(options: AttachmentOptions<D>): Collider<D> {
    const { world, layers } = this.#ref;
    const carrier = this.#ref.require('attach').id;
    requireObject('attach', 'the options', options, 'an object with a shape');
    const id = world.core.run('attach', { ...options, id: carrier });
    return new Collider(new ColliderReference<D>(layers, world.colliders.find(id)!));
  }

  /**
   * Members of one family pass through each other. It joins the family of the parent's topmost ancestor, or of the
   * first on the way that has `isTopParent`. The parent may be in either dimension. Poses are not affected.
   */
  setParent(parent: Collider<'2d'> | Collider<'3d'> | ColliderId): void {
    this.#ref.run('setParent', { parent: Collider.idIn('setParent', this.#ref.world, parent) });
  }

  clearParent(): void {
    this.#ref.run('setParent', { parent: null });
  }

  /** Binds it to an agent, as after a restore, and writes its pose there. No state changes. */
  setAgent(agent: Agent | undefined): void {
    this.#ref.layers.agents.rebind(this.#ref, agent);
  }

  /** Reads a bodyless collider's agent now, so that queries need not wait for the next tick. */
  refresh(): void {
    this.#ref.layers.agents.refresh(this.#ref.slot('refresh'));
  }

  /** Takes it out of the world, for pooling. It keeps its id and properties, and loses its velocity and family. */
  deactivate(): void {
    this.#ref.run('deactivate');
  }

  /** Puts it back: at a new pose, or where its agent is, or where it was. */
  activate(pose: Pose<D> = {}): void {
    this.#ref.place('activate', pose);
  }

  /** During contact and trigger events, this and `deactivate` take effect after the last of them. */
  destroy(): void {
    this.#ref.run('destroy');
  }

  #convert(operation: string, point: unknown, convert: typeof toWorld): Vector<D> | undefined {
    const { world, space } = this.#ref;
    const result = convert(
      world.colliders,
      this.#ref.slot(operation),
      space.parseVector(operation, 'point', point),
    );
    return isWithin(result, DOMAIN) ? present(space, snapVector(result)) : undefined;
  }
}
