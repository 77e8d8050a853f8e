import type { FixedQuat, FixedTransform, FixedVec3 } from '@orrery/fixed-point';
import type { Simulation } from '@orrery/runtime';
import { coreOf, invalidArgument, OrreryError, wrongValue } from '@orrery/runtime/engine';
import type { PoseArgs } from '../bodies/poses.js';
import type { ColliderId } from '../bodies/store.js';
import { BODY } from '../kernel-records.js';
import { present, type Space } from '../space.js';
import { ACTIVE, ANY_MOTION, DYNAMIC, HAS_TARGET, PLANAR, STATIC } from '../state/codes.js';
import { Reference } from '../state/reference.js';
import type { Entry } from '../state/roster.js';
import type { Commands, Extension, World } from '../world/world.js';
import { type Sample, sampleCommands } from './samples.js';
import {
  descendsFrom,
  readElevation,
  readTransform,
  scalesOf,
  writeElevation,
  writeTransform,
} from './transforms.js';

/**
 * Any host object with a transform. The context never owns it, and it is not part of the state.
 *
 * - A dynamic body reads its scale before each tick, and `visualize` writes the interpolated pose to it.
 * - A kinematic body reads its scale and the pose to travel to before each tick. A bodyless collider reads both then,
 *   or on `refresh`. A static body reads the scale on `setPose`. Each of these writes its pose if something else moves
 *   it.
 * - Agents are read when `tick` or `lateSimulate` is called, so before `onSimulate` hooks and a stack's systems. That
 *   is a recorded command, so a replay needs no agents. It cannot see what a tick's own hooks and listeners read from
 *   a transform: there, give `activate` and `createBody` a pose.
 * - A pose that was only drawn never enters the state. A restore writes its poses to agents, deactivated ones too.
 * - A 2D collider leaves the transform's distance from the 2D plane as it is.
 * - Every scale in the transform's ancestry must be above 0 (in 2D, within the plane), the hierarchy must not shear
 *   it, and a 2D transform must stay in the plane. Otherwise the call or tick throws `invalid-scale` and changes
 *   nothing.
 */
export interface Agent {
  readonly transform: FixedTransform;
  /** If it names one, no other context accepts it. */
  readonly context?: Simulation | undefined;
  /** The default `isTopParent` of the colliders that are created with it. */
  readonly isParent?: boolean | undefined;
  /** While this is true, as when the player holds it, its bodies stay awake. */
  isInteracting?: boolean | undefined;
}

type ColliderEntry = Entry<ColliderId>;

interface Binding {
  readonly reference: Reference<ColliderId>;
  /** Where that leads since the last restore. */
  entry: ColliderEntry;
  readonly agent: Agent;
  readonly transform: FixedTransform;
  /** The transform's revision, and the pose in the form of `readPoses`, when the two last agreed. */
  revision: number;
  readonly pose: Float64Array;
  /** The transform's own values then. Each is immutable, so a write shows as another object. */
  localPosition?: FixedVec3;
  localRotation?: FixedQuat;
  scales: FixedVec3[];
  /** The tick in which a kinematic body is to reach `pose`, or -1. */
  dueAt: number;
}

function noteTransform(binding: Binding): void {
  binding.revision = binding.transform.revision;
  binding.localPosition = binding.transform.localPosition;
  binding.localRotation = binding.transform.localRotation;
  binding.dueAt = -1;
}

function requireAgent(operation: string, world: World, agent: Agent): FixedTransform {
  const owner = agent?.context && coreOf(agent.context);
  if (owner && owner.info.kind === 'physics' && owner !== world.core)
    throw new OrreryError('foreign-handle', operation, 'this agent belongs to another context.');
  if (typeof agent?.transform?.decompose === 'function') return agent.transform;
  throw wrongValue(operation, 'agent', 'an object whose transform is a FixedTransform', agent);
}

const isSame = (a: unknown, b: unknown): boolean =>
  typeof a === 'number'
    ? a === b
    : Object.entries(a as object).every(([key, value]) => value === (b as never)[key]);

/** Keeps colliders and their hosts' transforms in step. */
export class Agents implements Extension {
  readonly commands: Commands;
  readonly #world: World;
  readonly #bindings = new Map<number, Binding>();
  /** In the order in which they were bound. */
  readonly #byTransform = new Map<FixedTransform, Binding[]>();
  readonly #pose = new Float64Array(7);
  readonly #id = [0];

  constructor(world: World) {
    this.#world = world;
    this.commands = sampleCommands(world);
  }

  agentAt(slot: number): Agent | undefined {
    return this.#bindings.get(slot)?.agent;
  }

  /** Creates a collider whose pose and scale come from an agent, through `run`, and binds the two. */
  create(
    operation: string,
    space: Space,
    agent: Agent,
    pose: PoseArgs & { readonly isTopParent?: unknown },
    run: (args: object) => ColliderId,
  ): ColliderId {
    const transform = requireAgent(operation, this.#world, agent);
    for (const name of ['scale', 'elevation'] as const) {
      if (pose[name] !== undefined)
        throw invalidArgument(operation, `with an agent, the ${name} is its transform's. Leave ${name} out.`);
    }
    const { colliders } = this.#world;
    const sibling = this.#byTransform
      .get(transform)
      ?.find((other) => other.agent === agent && colliders.is(other.entry.slot, ACTIVE));
    this.#publishAncestors(operation, transform, 1);
    const id = this.#transact(transform, () => {
      const family = { parent: sibling?.entry.id, isTopParent: pose.isTopParent ?? agent.isParent };
      return run({ ...this.#writeThenRead(operation, space, transform, pose), ...family });
    });
    this.#agree(this.#bind(new Reference(this.#world.core, colliders.roster, colliders.find(id)!), agent));
    return id;
  }

  /** Sets a pose through `run`. With an agent, its transform changes too, and its scale is read; or nothing changes. */
  place(operation: string, slot: number, pose: PoseArgs, run: (args: PoseArgs) => void): void {
    const binding = this.#bindings.get(slot);
    if (!binding || this.#world.core.isReplaying) {
      run(pose);
      return;
    }
    const { colliders } = this.#world;
    const space = colliders.spaceAt(slot);
    const isPooled = !colliders.is(slot, ACTIVE);
    this.#publishAncestors(operation, isPooled ? binding.transform : binding.transform.parent, 1);
    // A pooled collider comes back where its agent has gone. An active one's transform may hold an interpolated pose.
    const follows = isPooled && binding.revision !== binding.transform.revision;
    const { position = follows ? undefined : present(space, colliders.table.getVec(slot, BODY.position)) } =
      pose;
    const { rotation = follows ? undefined : space.toRotation(colliders.turnAt(slot)) } = pose;
    this.#transact(binding.transform, () =>
      run(this.#writeThenRead(operation, space, binding.transform, { position, rotation })),
    );
    this.#agree(binding);
  }

  /** Writes the true pose: when a collider stops writing to its agent, or has been stopped short of what that asked. */
  interrupted(slot: number): void {
    const binding = this.#bindings.get(slot);
    if (!binding) return;
    const { localPosition, localRotation } = binding.transform;
    if (localPosition !== binding.localPosition || localRotation !== binding.localRotation) return;
    try {
      this.#publishAncestors('visualize', binding.transform, 1);
    } catch {
      // A parent has no inverse. That must not stop a removal, and whatever next reads the transform reports it.
    }
  }

  rebind(reference: Reference<ColliderId>, agent: Agent | undefined): void {
    const entry = reference.require('setAgent');
    this.#world.colliders.attachments.refuse('setAgent', entry.slot);
    if (agent !== undefined)
      this.#write('setAgent', entry, requireAgent('setAgent', this.#world, agent), 1, true);
    this.#unbind(entry.slot);
    if (agent !== undefined) this.#agree(this.#bind(reference, agent));
  }

  destroyed(slot: number): void {
    this.#unbind(slot);
  }

  #unbind(slot: number): void {
    const binding = this.#bindings.get(slot);
    if (!binding) return;
    this.#bindings.delete(slot);
    const others = this.#byTransform.get(binding.transform)!.filter((other) => other !== binding);
    if (others.length > 0) this.#byTransform.set(binding.transform, others);
    else this.#byTransform.delete(binding.transform);
  }

  refresh(slot: number): void {
    const binding = this.#bindings.get(slot);
    if (this.#world.colliders.is(slot, ANY_MOTION)) {
      throw new OrreryError(
        'wrong-motion-type',
        'refresh',
        'this is for bodyless colliders. Move a body with setPose.',
      );
    }
    if (this.#world.core.isInside) {
      throw new OrreryError(
        'busy',
        'refresh',
        'a replay could not repeat this inside a tick or command. Use setPose.',
      );
    }
    if (binding) this.#sample('refresh', [binding]);
  }

  /** Before a tick: turns what the hosts have written into one command. */
  prepareTick(): void {
    const { isInside, isReplaying } = this.#world.core;
    // Only outside every tick is the sample recorded.
    if (!isInside && !isReplaying && this.#bindings.size > 0) this.#sample('tick', this.#bindings.values());
  }

  /** Writes interpolated poses. One transform that fails does not hold up the others. */
  publishAll(operation: string, alpha: number): void {
    let failure: unknown;
    for (const binding of this.#bindings.values()) {
      try {
        this.#publishAncestors(operation, binding.transform.parent, alpha);
        this.#publish(operation, binding, alpha);
      } catch (error) {
        failure ??= error;
      }
    }
    if (failure) throw failure;
  }

  planRestore(): () => void {
    return () => this.#prune();
  }

  /** Drops the bindings of colliders that are gone, and follows those that their keys have moved. */
  #prune(): void {
    for (const [slot, { reference }] of this.#bindings) if (!reference.isAlive) this.#unbind(slot);
    const bindings = [...this.#bindings.values()];
    this.#bindings.clear();
    for (const binding of bindings) {
      binding.entry = binding.reference.entry;
      this.#bindings.set(binding.entry.slot, binding);
    }
  }

  /** After a restore: what the hosts had written belongs to the abandoned future. */
  restored(): void {
    // Inside a command, the restore only undoes that command, and what the hosts had written still stands.
    if (this.#world.core.isInside) return;
    for (const binding of this.#bindings.values()) {
      binding.revision = -1;
      binding.dueAt = -1;
      binding.pose.fill(Number.NaN);
    }
    try {
      this.publishAll('restoreCheckpoint', 1);
    } catch {
      // The restore itself has succeeded. The next `visualize` meets the same transform, and reports it.
    }
  }

  get #isUpright(): boolean {
    return this.#world.configuration.settings.plane2D === 'xy';
  }

  #bind(reference: Reference<ColliderId>, agent: Agent): Binding {
    const [{ transform }, entry] = [agent, reference.entry];
    const binding = {
      reference,
      entry,
      agent,
      transform,
      revision: 0,
      pose: new Float64Array(7),
      scales: [],
      dueAt: -1,
    };
    this.#bindings.set(entry.slot, binding);
    this.#byTransform.set(transform, [...(this.#byTransform.get(transform) ?? []), binding]);
    return binding;
  }

  /** Runs `change`. If that throws, puts the transform's local pose back, in a way that is not taken for a host's write. */
  #transact<T>(transform: FixedTransform, change: () => T): T {
    const { localPosition, localRotation, revision } = transform;
    try {
      return change();
    } catch (error) {
      if (transform.revision === revision) throw error;
      Object.assign(transform, { localPosition, localRotation });
      for (const binding of this.#bindings.values()) {
        if (binding.revision >= 0 && descendsFrom(binding.transform, transform))
          binding.revision += transform.revision - revision;
        if (binding.localPosition === localPosition) binding.localPosition = transform.localPosition;
        if (binding.localRotation === localRotation) binding.localRotation = transform.localRotation;
      }
      throw error;
    }
  }

  #agree(binding: Binding): void {
    noteTransform(binding);
    binding.scales = scalesOf(binding.transform);
    binding.pose.set(this.#poseOf(binding.entry, 1));
  }

  #writeThenRead(operation: string, space: Space, transform: FixedTransform, pose: PoseArgs): PoseArgs {
    if (pose.position !== undefined || pose.rotation !== undefined)
      writeTransform(operation, space, transform, pose, this.#isUpright);
    const host = readTransform(operation, space, transform, this.#isUpright);
    return {
      position: pose.position ?? host.position,
      rotation: pose.rotation ?? host.rotation,
      scale: host.scale,
      ...(space.isPlanar && { elevation: readElevation(transform, this.#isUpright) }),
    };
  }

  #poseOf({ id, slot }: ColliderEntry, alpha: number): Float64Array {
    this.#id[0] = id;
    const { interpolation, colliders } = this.#world;
    interpolation.read('visualize', colliders.spaceAt(slot).isPlanar, this.#id, this.#pose.fill(0), alpha);
    return this.#pose;
  }

  #write(
    operation: string,
    entry: ColliderEntry,
    transform: FixedTransform,
    alpha: number,
    isWhole: boolean,
  ): void {
    const { colliders, configuration } = this.#world;
    const space = colliders.spaceAt(entry.slot);
    const [a, b, c, x, y, z, w] = this.#poseOf(entry, alpha);
    const pose = space.isPlanar
      ? { position: { x: a, y: b }, rotation: c }
      : { position: { x: a, y: b, z: c }, rotation: { x, y, z, w } };
    writeTransform(operation, space, transform, pose, this.#isUpright);
    // Height is the host's to change, but in mixed mode it is also state, which a restore brings back.
    if (isWhole && space.isPlanar && configuration.settings.mode === 'mixed')
      writeElevation(transform, colliders.table.getNumber(entry.slot, BODY.elevation));
  }

  #publish(operation: string, binding: Binding, alpha: number): void {
    const { entry, transform } = binding;
    const { colliders, core } = this.#world;
    // A pooled collider's transform is the host's, until a restore.
    if (!colliders.is(entry.slot, ACTIVE) && binding.revision >= 0) return;
    if (binding.dueAt === core.tickCount && colliders.table.getInt(entry.slot, BODY.status) & HAS_TARGET)
      return;
    const isUntouched = binding.revision === transform.revision;
    const holds = (weight: number): boolean =>
      this.#poseOf(entry, weight).every((value, i) => value === binding.pose[i]);
    if (colliders.is(entry.slot, DYNAMIC)) {
      if (isUntouched && holds(alpha)) return;
    } else if (holds(1) || !(isUntouched || binding.revision < 0)) {
      // The host drives this one. It is written only when something else has moved it.
      return;
    }
    this.#write(operation, entry, transform, alpha, binding.revision < 0);
    noteTransform(binding);
    binding.pose.set(this.#pose);
  }

  #publishAncestors(operation: string, transform: FixedTransform | undefined, alpha: number): void {
    if (!transform) return;
    this.#publishAncestors(operation, transform.parent, alpha);
    for (const binding of this.#byTransform.get(transform) ?? []) this.#publish(operation, binding, alpha);
  }

  #sampleOf(operation: string, binding: Binding): Sample | undefined {
    const { entry, transform } = binding;
    const { colliders } = this.#world;
    const { id, slot } = entry;
    const isDynamic = colliders.is(slot, DYNAMIC);
    if (isDynamic) {
      const scales = scalesOf(transform);
      if (scales.length === binding.scales.length && scales.every((scale, i) => scale === binding.scales[i]))
        return undefined;
    }
    const space = colliders.spaceAt(slot);
    const host = readTransform(operation, space, transform, this.#isUpright);
    const scale = isSame(host.scale, present(space, colliders.geometryAt(slot).scale))
      ? undefined
      : host.scale;
    const isStill =
      isDynamic ||
      (isSame(host.position, present(space, colliders.table.getVec(slot, BODY.position))) &&
        isSame(host.rotation, space.toRotation(colliders.turnAt(slot))));
    if (isStill) return scale && { id, scale };
    return { id, position: host.position, rotation: host.rotation, scale };
  }

  #sample(operation: string, bindings: Iterable<Binding>): void {
    const { colliders, core } = this.#world;
    const read: [Binding, Sample | undefined][] = [];
    const extras: Sample[] = [];
    const isMixed = this.#world.configuration.settings.mode === 'mixed';
    for (const binding of bindings) {
      const { entry, transform, agent } = binding;
      if (!colliders.is(entry.slot, ACTIVE) || colliders.is(entry.slot, STATIC)) continue;
      if (agent.isInteracting && colliders.is(entry.slot, DYNAMIC))
        extras.push({ id: entry.id, isInteracting: true });
      if (isMixed && colliders.is(entry.slot, PLANAR)) {
        this.#publishAncestors(operation, transform.parent, 1);
        const elevation = readElevation(transform);
        if (elevation !== colliders.table.getNumber(entry.slot, BODY.elevation))
          extras.push({ id: entry.id, elevation });
      }
      if (colliders.is(entry.slot, DYNAMIC)) {
        if (binding.scales.length === 1 && !transform.parent && binding.scales[0] === transform.localScale)
          continue;
      } else {
        // What rides on a body must follow its true pose, and not the one last drawn.
        this.#publishAncestors(operation, transform, 1);
        if (binding.revision === transform.revision) continue;
      }
      read.push([binding, this.#sampleOf(operation, binding)]);
    }
    const samples = [...read.flatMap(([, sample]) => sample ?? []), ...extras];
    if (samples.length > 0) core.run('sampleAgents', { samples });
    for (const [binding, sample] of read) {
      binding.scales = scalesOf(binding.transform);
      if (colliders.is(binding.entry.slot, DYNAMIC)) continue;
      this.#agree(binding);
      if (!sample?.position) continue;
      // A kinematic body reaches this pose only in the coming tick.
      binding.pose.set([sample.position, sample.rotation].flatMap(componentsOf));
      binding.dueAt = core.tickCount;
    }
  }
}

function componentsOf(value: unknown): number[] {
  return typeof value === 'number' ? [value] : Object.values(value as object);
}
