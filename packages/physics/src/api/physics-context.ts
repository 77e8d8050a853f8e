import {
  Engine,
  invalidArgument,
  OrreryError,
  type PoseSource,
  requireBoolean,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import type { PoseArray } from '../bodies/interpolation.js';
import { BODY_OPTIONS, COLLIDER_OPTIONS } from '../bodies/life-commands.js';
import type { ColliderId } from '../bodies/store.js';
import type { CharacterOptions } from '../characters/options.js';
import { CHARACTER_OPTIONS } from '../characters/store.js';
import { Diagnostics } from '../diagnostics/diagnostics.js';
import type { FluidOptions } from '../forces/fluids.js';
import type { RadialHit, RadialImpulse } from '../forces/radial-impulse.js';
import { GridWorld, storeOf } from '../grids/grid-world.js';
import type { CoroutineId, Script } from '../hosting/coroutines.js';
import { ColliderPoses, type PoseSourceOptions } from '../hosting/pose-source.js';
import type { PreSolveContact } from '../hosting/pre-solve.js';
import type { JointId } from '../joints/store.js';
import { Queries } from '../queries/queries.js';
import type { RagdollId } from '../ragdolls/store.js';
import { type Dimension, parseSpace, space2D, space3D, spaceOf } from '../space.js';
import {
  BLOCKED,
  CRUSHED,
  JOINT_BREAK,
  MIXED_EVENT,
  MIXED_TRIGGER_EVENT,
  PLANAR_EVENT,
  SLEPT,
  TRIGGER_EVENT,
  WOKE,
} from '../state/codes.js';
import { Reference } from '../state/reference.js';
import type { Roster } from '../state/roster.js';
import type { VehicleOptions } from '../vehicles/store.js';
import { captureEmpty } from '../world/checkpoints.js';
import type {
  BlockedEvent,
  ContactEvent,
  ContactPhase,
  CrushEvent,
  JointBreakEvent,
  LimitEvent,
  SleepEvent,
  TickEvents,
  TriggerEvent,
} from '../world/event-types.js';
import { createWorld } from '../world/rules.js';
import {
  type Changes,
  type Environment,
  parseEnvironment,
  parseSettings,
  parseTickRate,
  type Settings,
} from '../world/settings.js';
import type { World } from '../world/world.js';
import { Body } from './body.js';
import { Character } from './character.js';
import { Collider } from './collider.js';
import { ColliderReference } from './collider-reference.js';
import { Fluid } from './fluid.js';
import { Joint } from './joint.js';
import { addLayers, type Layers } from './layers.js';
import {
  type BodyOptions,
  blastArgsOf,
  type ColliderOptions,
  type JointOptions,
  jointArgsOf,
  plainArgsOf,
  type RagdollOptions,
  ragdollArgsOf,
} from './options.js';
import { Ragdoll } from './ragdoll.js';
import { Vehicle } from './vehicle.js';

export interface PhysicsContextOptions {
  /** Ticks a second, from 1 to 10,000. Default 60. */
  readonly tickRate?: number | undefined;
  readonly settings?: Changes<Settings> | undefined;
  readonly environment?: Changes<Environment> | undefined;
  /** Attaches the host's grid world. Default: a new one, which the context owns. */
  readonly gridWorld?: GridWorld | undefined;
  /** Whether disposing the context also disposes the attached `gridWorld`. Default false. */
  readonly takeOwnership?: boolean | undefined;
  /** Threads, counting the caller's. Default 1. Results never depend on it. */
  readonly workers?: number | undefined;
}

/**
 * One world of rigid bodies. Members that end in `2D` are for the 2D plane, where angles run from `x` towards `y`, and
 * their twins are for 3D. Its hash covers its settings, clock, bodies, shapes, joints, filters, grids and contacts,
 * and never agents, listeners or interpolation.
 */
export class PhysicsContext extends Engine {
  readonly gridWorld: GridWorld;
  readonly query3D: Queries;
  readonly query2D: Queries<'2d'>;
  /**
   * In mixed mode: 3D queries that also meet 2D colliders, as prisms. In a hit's `part`, the round ends of a 2D
   * capsule count as two more parts after the shape's own.
   */
  readonly queryMixed: Queries;
  readonly diagnostics: Diagnostics;
  readonly #world: World;
  readonly #layers: Layers;
  #alpha = 1;

  constructor(options: PhysicsContextOptions = {}) {
    const operation = 'PhysicsContext';
    requireOptions(operation, options, [
      'tickRate',
      'settings',
      'environment',
      'gridWorld',
      'takeOwnership',
      'workers',
    ]);
    const workers = requireInteger(operation, 'workers', options.workers ?? 1, 1, 64);
    const { tickRate = 60, settings = {}, environment = {}, gridWorld = new GridWorld() } = options;
    const ownsGrids =
      requireBoolean(operation, 'takeOwnership', options.takeOwnership ?? false) || !options.gridWorld;
    const grids = storeOf(operation, gridWorld);
    if (grids.owner) {
      throw new OrreryError(
        'in-use',
        operation,
        'this grid world belongs to another context. Dispose that first.',
      );
    }
    const configuration = {
      tickRate: parseTickRate(operation, tickRate),
      settings: parseSettings(operation, settings),
      environment: parseEnvironment(operation, environment),
      separatedLayers: Array(32).fill(0),
    };
    const world = createWorld(configuration, grids, ownsGrids, workers);
    super(world.core);
    this.#world = world;
    this.#layers = addLayers(world);
    this.gridWorld = gridWorld;
    this.query3D = new Queries(world, space3D);
    this.query2D = new Queries(world, space2D);
    this.queryMixed = new Queries(world, space3D, true);
    this.diagnostics = new Diagnostics(world);
  }

  get settings(): Settings {
    return this.#world.configuration.settings;
  }

  get environment(): Environment {
    return this.#world.configuration.environment;
  }

  /** The threads in use, counting the caller's. It is 1 where `workers` could not be granted. */
  get workerCount(): number {
    return this.#world.kernel.pool.threadCount;
  }

  /** Resolves when the workers are running. Ticking earlier is fine, only slower. */
  whenWorkersStarted(): Promise<void> {
    return this.#world.kernel.pool.started;
  }

  get tickRate(): number {
    return this.#world.configuration.tickRate;
  }

  /** The length of a tick. */
  get deltaSeconds(): number {
    return 1 / this.tickRate;
  }

  /** Ticks begun. From `simulate` until `lateSimulate` returns, that is one more than `tickCount`. */
  get frameCount(): number {
    return this.#world.frameCount;
  }

  /** The simulated time of all ticks begun, at whatever rates they ran. */
  get totalSeconds(): number {
    return this.#world.totalSeconds;
  }

  /** Colliders with and without a body, active or not. */
  get colliderCount(): number {
    return this.#world.colliders.roster.count;
  }

  /** Bytes of its WebAssembly memory that are in use. */
  get memoryBytes(): number {
    return this.isDisposed ? 0 : this.#world.kernel.heap.usedBytes;
  }

  /** What happened in the last tick. It is state, so a system can read it anywhere in a stack, and after a restore. */
  get events(): TickEvents {
    return this.#alive('events').events.last.events;
  }

  /** Changes the settings that are given, and wakes every body. */
  applySettings(changes: Changes<Settings>): void {
    this.#world.core.run('applySettings', changes);
  }

  /** The same for the environment. */
  applyEnvironment(changes: Changes<Environment>): void {
    this.#world.core.run('applyEnvironment', changes);
  }

  /** From 1 to 10,000. Only between ticks, and not in a stack. */
  setTickRate(tickRate: number): void {
    this.#world.core.run('setTickRate', { tickRate });
  }

  /** At first every layer collides with every other, and with itself. */
  setLayersCollide(a: number, b: number, collide: boolean): void {
    this.#world.core.run('setLayersCollide', { a, b, collide });
  }

  getLayersCollide(a: number, b: number): boolean {
    for (const layer of [a, b]) requireInteger('getLayersCollide', 'a layer', layer, 0, 31);
    return (this.#world.configuration.separatedLayers[a]! & (1 << b)) === 0;
  }

  createBody(options: BodyOptions): Body {
    return this.getBody(this.#create('createBody', '3d', options))!;
  }

  createBody2D(options: BodyOptions<'2d'>): Body<'2d'> {
    return this.getBody2D(this.#create('createBody', '2d', options))!;
  }

  /** A collider without a body: scenery, or a trigger. */
  createCollider(options: ColliderOptions): Collider {
    return this.getCollider(this.#create('createCollider', '3d', options))!;
  }

  createCollider2D(options: ColliderOptions<'2d'>): Collider<'2d'> {
    return this.getCollider2D(this.#create('createCollider', '2d', options))!;
  }

  /** A fresh handle, if the id names a live 3D collider that has a body. */
  getBody(id: ColliderId): Body | undefined {
    return this.#get('getBody', '3d', id, true) as Body | undefined;
  }

  getBody2D(id: ColliderId): Body<'2d'> | undefined {
    return this.#get('getBody2D', '2d', id, true) as Body<'2d'> | undefined;
  }

  /** A fresh handle, if the id names a live 3D collider, with or without a body. */
  getCollider(id: ColliderId): Collider | undefined {
    return this.#get('getCollider', '3d', id, false);
  }

  getCollider2D(id: ColliderId): Collider<'2d'> | undefined {
    return this.#get('getCollider2D', '2d', id, false);
  }

  /** The id of the collider that has this key. */
  findId(key: string): ColliderId | undefined {
    return this.#alive('findId').colliders.roster.findKey(key)?.id;
  }

  /** The `identity` of the collider that has this id, without making a handle. */
  identityOf(id: ColliderId): number | undefined {
    return this.#alive('identityOf').colliders.find(id)?.identity;
  }

  /** Of all colliders, or of those in one dimension, in an order that is the same on every peer. */
  getColliderIds(dimension?: Dimension): ColliderId[] {
    return this.#listIds('getColliderIds', this.#world.colliders.roster, dimension);
  }

  createJoint(options: JointOptions): Joint {
    return this.getJoint(this.#add('createJoint', '3d', jointArgsOf, options))!;
  }

  createJoint2D(options: JointOptions<'2d'>): Joint<'2d'> {
    return this.getJoint2D(this.#add('createJoint', '2d', jointArgsOf, options))!;
  }

  /** A fresh handle, if the id names a live 3D joint. */
  getJoint(id: JointId): Joint | undefined {
    return this.#find('getJoint', '3d', this.#world.joints.roster, id, Joint<'3d'>);
  }

  getJoint2D(id: JointId): Joint<'2d'> | undefined {
    return this.#find('getJoint2D', '2d', this.#world.joints.roster, id, Joint<'2d'>);
  }

  /** The id of the joint that has this key. */
  findJointId(key: string): JointId | undefined {
    return this.#alive('findJointId').joints.roster.findKey(key)?.id;
  }

  /** Of all joints, or of those in one dimension, in an order that is the same on every peer. */
  getJointIds(dimension?: Dimension): JointId[] {
    return this.#listIds('getJointIds', this.#world.joints.roster, dimension);
  }

  /** Joins bodies that exist into a ragdoll, all at once or not at all. */
  createRagdoll(options: RagdollOptions): Ragdoll {
    return this.getRagdoll(this.#add('createRagdoll', '3d', ragdollArgsOf, options))!;
  }

  createRagdoll2D(options: RagdollOptions<'2d'>): Ragdoll<'2d'> {
    return this.getRagdoll2D(this.#add('createRagdoll', '2d', ragdollArgsOf, options))!;
  }

  getRagdoll(id: RagdollId): Ragdoll | undefined {
    return this.#find('getRagdoll', '3d', this.#world.ragdolls.roster, id, Ragdoll<'3d'>);
  }

  getRagdoll2D(id: RagdollId): Ragdoll<'2d'> | undefined {
    return this.#find('getRagdoll2D', '2d', this.#world.ragdolls.roster, id, Ragdoll<'2d'>);
  }

  /** The id of the ragdoll that has this key. */
  findRagdollId(key: string): RagdollId | undefined {
    return this.#alive('findRagdollId').ragdolls.roster.findKey(key)?.id;
  }

  getRagdollIds(dimension?: Dimension): RagdollId[] {
    return this.#listIds('getRagdollIds', this.#world.ragdolls.roster, dimension);
  }

  createCharacter(options: CharacterOptions = {}): Character {
    requireOptions('createCharacter', options, CHARACTER_OPTIONS);
    return this.getCharacter(this.#world.core.run('createCharacter', { ...options, dimension: '3d' }))!;
  }

  createCharacter2D(options: CharacterOptions<'2d'> = {}): Character<'2d'> {
    requireOptions('createCharacter', options, CHARACTER_OPTIONS);
    return this.getCharacter2D(this.#world.core.run('createCharacter', { ...options, dimension: '2d' }))!;
  }

  /** A fresh handle, if the id names the collider of a live 3D character. */
  getCharacter(id: ColliderId): Character | undefined {
    return this.#getCharacter('getCharacter', '3d', id);
  }

  getCharacter2D(id: ColliderId): Character<'2d'> | undefined {
    return this.#getCharacter('getCharacter2D', '2d', id);
  }

  getCharacterIds(dimension?: Dimension): ColliderId[] {
    return this.getColliderIds(dimension).filter((id) => this.#layers.characters.has(id));
  }

  /** A car: a body on ray-cast wheels, with suspension, steering, an engine and brakes. */
  createVehicle(options: VehicleOptions = {}): Vehicle {
    return this.getVehicle(this.#add('createVehicle', '3d', plainArgsOf, options))!;
  }

  /** The same, seen from the side. */
  createVehicle2D(options: VehicleOptions<'2d'> = {}): Vehicle<'2d'> {
    return this.getVehicle2D(this.#add('createVehicle', '2d', plainArgsOf, options))!;
  }

  /** A fresh handle, if the id names the body of a live 3D vehicle. */
  getVehicle(id: ColliderId): Vehicle | undefined {
    const reference = this.#referenceTo('getVehicle', '3d', id);
    return reference && this.#layers.vehicles.builds.get(id) && new Vehicle(reference);
  }

  getVehicle2D(id: ColliderId): Vehicle<'2d'> | undefined {
    const reference = this.#referenceTo('getVehicle2D', '2d', id);
    return reference && this.#layers.vehicles.builds.get(id) && new Vehicle(reference);
  }

  getVehicleIds(dimension?: Dimension): ColliderId[] {
    return this.getColliderIds(dimension).filter((id) => this.#layers.vehicles.builds.get(id));
  }

  /** Water, or the like: a trigger that gives buoyancy and drag. */
  createFluid(options: FluidOptions): Fluid {
    return this.getFluid(this.#add('createFluid', '3d', plainArgsOf, options))!;
  }

  createFluid2D(options: FluidOptions<'2d'>): Fluid<'2d'> {
    return this.getFluid2D(this.#add('createFluid', '2d', plainArgsOf, options))!;
  }

  getFluid(id: ColliderId): Fluid | undefined {
    const reference = this.#referenceTo('getFluid', '3d', id);
    return reference && this.#layers.fluids.states.get(id) && new Fluid(reference);
  }

  getFluid2D(id: ColliderId): Fluid<'2d'> | undefined {
    const reference = this.#referenceTo('getFluid2D', '2d', id);
    return reference && this.#layers.fluids.states.get(id) && new Fluid(reference);
  }

  /** Pushes dynamic bodies and characters away from a point, unless they are behind cover. Returns them, nearest first. */
  applyRadialImpulse(blast: RadialImpulse): RadialHit[] {
    return this.#add('applyRadialImpulse', '3d', blastArgsOf, blast);
  }

  applyRadialImpulse2D(blast: RadialImpulse<'2d'>): RadialHit[] {
    return this.#add('applyRadialImpulse', '2d', blastArgsOf, blast);
  }

  /** Coroutines are code, so they cannot be registered while recording. */
  registerCoroutine(coroutine: Script<object, PhysicsContext>): void {
    this.#layers.coroutines.register(coroutine, this);
  }

  /**
   * It first runs in the next frame, on a copy of `state`. Coroutines run in `simulate`, before the hooks, in the
   * order in which they were started. One that throws faults the world.
   */
  startCoroutine<State extends object>(
    coroutine: Script<State, PhysicsContext>,
    state: NoInfer<State>,
  ): CoroutineId {
    return this.#world.core.run('startCoroutine', { key: coroutine?.key, state });
  }

  /** Returns whether it was running. */
  stopCoroutine(id: CoroutineId): boolean {
    return this.#world.core.run('stopCoroutine', { id });
  }

  /** Frozen, and undefined once it has ended. */
  getCoroutineState(id: CoroutineId): object | undefined {
    this.#world.core.requireAlive('getCoroutineState');
    return this.#layers.coroutines.stateOf(id);
  }

  /** Of those that are running, in the order in which they run. */
  getCoroutineIds(): CoroutineId[] {
    this.#world.core.requireAlive('getCoroutineIds');
    return this.#layers.coroutines.ids;
  }

  /** The first half of a tick: advances the clock, and calls the `onSimulate` hooks. */
  simulate(): void {
    this.#world.core.requireIdle('simulate');
    this.#world.core.run('simulate');
  }

  /** The second half: reads agents, moves bodies, reports events, and calls the `onLateSimulate` hooks. */
  lateSimulate(): void {
    this.#world.core.requireIdle('lateSimulate');
    if (!this.#world.isStepOpen) {
      throw new OrreryError(
        'not-open',
        'lateSimulate',
        'no step is open. Call simulate first, or tick for both halves.',
      );
    }
    this.tick();
  }

  /** Writes poses to agents, `alpha` of the way from the previous tick to the latest, and calls the `onVisualize` hooks. */
  visualize(alpha: number = 1): void {
    requireNumber('visualize', 'alpha', alpha, 0, 1);
    this.#layers.phases.present('visualize', () => {
      this.#alpha = alpha;
      this.#layers.agents.publishAll('visualize', alpha);
    });
  }

  /** Calls the `onLateVisualize` hooks. */
  lateVisualize(): void {
    this.#layers.phases.present('lateVisualize');
  }

  /** A whole frame: runs the ticks that its length makes due, then both presentation phases. Returns how many ran. */
  override update(deltaSeconds: number): number {
    this.#world.guard('update');
    return this.#presentAfter(super.update(deltaSeconds));
  }

  override async updateAsync(deltaSeconds: number): Promise<number> {
    return this.#presentAfter(await super.updateAsync(deltaSeconds));
  }

  /**
   * Writes position x, y, z and rotation x, y, z, w for each id, and allocates nothing.
   * `alpha` is by default that of the last `visualize`.
   */
  readPoses(ids: ArrayLike<number>, out: PoseArray, alpha: number = this.#alpha): void {
    this.#alive('readPoses').interpolation.read('readPoses', false, ids, out, alpha);
  }

  /** The same with x, y and the angle. */
  readPoses2D(ids: ArrayLike<number>, out: PoseArray, alpha: number = this.#alpha): void {
    this.#alive('readPoses2D').interpolation.read('readPoses2D', true, ids, out, alpha);
  }

  /** Its active colliders, for `@orrery/view` to track. */
  poseSource(options: PoseSourceOptions = {}): PoseSource<ColliderId> {
    return new ColliderPoses(this.#alive('poseSource'), options);
  }

  /** Like every subscription, it returns the function that ends it. */
  onSimulate(hook: () => void): () => void {
    return this.#layers.phases.addHook('simulate', hook);
  }

  onLateSimulate(hook: () => void): () => void {
    return this.#layers.phases.addHook('lateSimulate', hook);
  }

  onVisualize(hook: () => void): () => void {
    return this.#layers.phases.addHook('visualize', hook);
  }

  onLateVisualize(hook: () => void): () => void {
    return this.#layers.phases.addHook('lateVisualize', hook);
  }

  /**
   * For two colliders of one dimension, whichever that is. Listeners run after the bodies have moved, in order of id.
   * A collider that is destroyed, deactivated or filtered out gets its exits in the next tick. A change of motion type
   * does not end a contact, and a restore or a reset reports nothing.
   */
  onContact(phase: ContactPhase, listener: (event: ContactEvent) => void): () => void {
    return this.#alive('onContact').events.onContact(phase, listener);
  }

  /** For 2D colliders alone, with 2D vectors. */
  onContact2D(phase: ContactPhase, listener: (event: ContactEvent<'2d'>) => void): () => void {
    return this.#alive('onContact2D').events.onPair('onContact2D', PLANAR_EVENT, phase, listener);
  }

  /** In mixed mode. `colliderA` is the 3D one. */
  onContactMixed(phase: ContactPhase, listener: (event: ContactEvent) => void): () => void {
    return this.#alive('onContactMixed').events.onPair('onContactMixed', MIXED_EVENT, phase, listener);
  }

  /** In mixed mode, for a trigger and a body of the other dimension. */
  onTriggerMixed(phase: ContactPhase, listener: (event: TriggerEvent) => void): () => void {
    return this.#alive('onTriggerMixed').events.onPair(
      'onTriggerMixed',
      MIXED_TRIGGER_EVENT,
      phase,
      listener,
    );
  }

  /** Reports each tick in which continuous collision stops a kinematic body short. */
  onBlocked(listener: (event: BlockedEvent) => void): () => void {
    return this.#alive('onBlocked').events.on('onBlocked', BLOCKED, listener);
  }

  /** For a trigger (sensor) and a body of one dimension, whichever that is. */
  onTrigger(phase: ContactPhase, listener: (event: TriggerEvent) => void): () => void {
    return this.#alive('onTrigger').events.onPair('onTrigger', TRIGGER_EVENT, phase, listener);
  }

  /** Reports each tick in which a body meets a speed cap or the edge of the domain. */
  onLimit(listener: (event: LimitEvent) => void): () => void {
    return this.#alive('onLimit').events.onLimit(listener);
  }

  /** Reports each tick in which a character is crushed. */
  onCrush(listener: (event: CrushEvent) => void): () => void {
    return this.#alive('onCrush').events.on('onCrush', CRUSHED, listener);
  }

  onSleep(listener: (event: SleepEvent) => void): () => void {
    return this.#alive('onSleep').events.on('onSleep', SLEPT, listener);
  }

  onWake(listener: (event: SleepEvent) => void): () => void {
    return this.#alive('onWake').events.on('onWake', WOKE, listener);
  }

  /**
   * Filters or changes the contacts of colliders that have `preSolve`, whenever one of the two has moved or changed.
   * It may run several times in a tick, so it must change nothing but the contact, and depend only on saved state.
   */
  onPreSolve(hook: (contact: PreSolveContact) => void): () => void {
    this.#alive('onPreSolve');
    return this.#layers.preSolve.add(hook);
  }

  /** For joints of both dimensions. */
  onJointBreak(listener: (event: JointBreakEvent) => void): () => void {
    return this.#alive('onJointBreak').events.on('onJointBreak', JOINT_BREAK, listener);
  }

  /**
   * Returns to tick 0 with no colliders, and reports no events. Settings, grids and subscriptions stay.
   * Like a restore, it is a jump in time, so a recording or a stack refuses it.
   */
  reset(): void {
    const { core } = this.#world;
    core.requireOutermost('reset');
    core.requireSetUp('reset');
    this.#world.guard('reset');
    core.restoreCheckpoint(captureEmpty(this.#world));
  }

  #alive(operation: string): World {
    this.#world.core.requireAlive(operation);
    return this.#world;
  }

  #presentAfter(ticks: number): number {
    this.visualize(Math.min(1, this.alpha));
    this.lateVisualize();
    return ticks;
  }

  #add<Id, Options>(
    type: string,
    dimension: Dimension,
    argsOf: (operation: string, world: World, options: Options) => object,
    options: Options,
  ): Id {
    return this.#world.core.run(type, { ...argsOf(type, this.#alive(type), options), dimension });
  }

  #find<Id extends number, T>(
    operation: string,
    dimension: Dimension,
    roster: Roster<Id>,
    id: Id,
    Kind: new (world: World, reference: Reference<Id>) => T,
  ): T | undefined {
    const world = this.#alive(operation);
    const entry = roster.find(id);
    return entry?.space.dimension === dimension
      ? new Kind(world, new Reference(world.core, roster, entry))
      : undefined;
  }

  #listIds<T extends number>(operation: string, roster: Roster<T>, dimension?: Dimension): T[] {
    this.#world.core.requireAlive(operation);
    return roster
      .list(dimension === undefined ? undefined : parseSpace(operation, dimension))
      .map(({ id }) => id);
  }

  #create(type: string, dimension: Dimension, options: ColliderOptions<'2d'> | ColliderOptions): ColliderId {
    const world = this.#alive(type);
    if (type === 'createBody' && options?.isTrigger !== undefined) {
      throw invalidArgument(type, 'only a bodyless collider can be a trigger. Use createCollider.');
    }
    requireOptions(type, options, [
      'agent',
      ...(type === 'createBody' ? BODY_OPTIONS : COLLIDER_OPTIONS),
    ] as 'agent'[]);
    const { agent, parent, ...rest } = options;
    const family = parent === undefined ? {} : { parent: Collider.idIn(type, world, parent) };
    const run = (host?: object): ColliderId =>
      world.core.run(type, { dimension, ...rest, ...host, ...family });
    return agent === undefined
      ? run()
      : this.#layers.agents.create(type, spaceOf(dimension === '2d'), agent, rest, run);
  }

  #get<D extends Dimension>(
    operation: string,
    dimension: D,
    id: ColliderId,
    needsBody: boolean,
  ): Collider<D> | undefined {
    const reference = this.#referenceTo(operation, dimension, id);
    if (reference && this.#world.colliders.hasBody(reference.entry.slot)) return new Body(reference);
    return needsBody || !reference ? undefined : new Collider(reference);
  }

  #getCharacter<D extends Dimension>(
    operation: string,
    dimension: D,
    id: ColliderId,
  ): Character<D> | undefined {
    const reference = this.#referenceTo(operation, dimension, id);
    return reference && this.#layers.characters.has(id) ? new Character(reference) : undefined;
  }

  #referenceTo<D extends Dimension>(
    operation: string,
    dimension: D,
    id: ColliderId,
  ): ColliderReference<D> | undefined {
    const entry = this.#alive(operation).colliders.find(id);
    return entry?.space.dimension === dimension ? new ColliderReference(this.#layers, entry) : undefined;
  }
}
