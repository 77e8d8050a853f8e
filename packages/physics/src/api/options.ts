// Options that name handles or agents, and the plain data that commands take in their place.

import { requireArray, requireObject, requireOptions } from '@orrery/runtime/engine';
import type { BodyDescription, ColliderDescription } from '../bodies/options.js';
import type { ColliderId } from '../bodies/store.js';
import type { Agent } from '../hosting/agents.js';
import { JOINT_OPTIONS } from '../joints/commands.js';
import type { JointDescription } from '../joints/options.js';
import { RAGDOLL_OPTIONS, type RagdollDescription } from '../ragdolls/commands.js';
import type { Dimension } from '../space.js';
import type { World } from '../world/world.js';
import type { Body } from './body.js';
import { Collider } from './collider.js';

interface Attachments {
  /** Binds it to a host's transform, which also gives the pose unless one is given here. */
  readonly agent?: Agent | undefined;
  /** Members of one family pass through each other. Default: the first collider that has the same agent. */
  readonly parent?: Collider<'2d'> | Collider<'3d'> | ColliderId | undefined;
}

export interface ColliderOptions<D extends Dimension = '3d'> extends ColliderDescription<D>, Attachments {}

export interface BodyOptions<D extends Dimension = '3d'> extends BodyDescription<D>, Attachments {}

/** Place it in the world with anchors and `axis`, or on each body with frames. */
export interface JointOptions<D extends Dimension = '3d'> extends JointDescription<D> {
  /** Either may be left out, for the world itself. Positions and speeds are B's, as seen from A. */
  readonly bodyA?: Collider<D> | ColliderId | undefined;
  readonly bodyB?: Collider<D> | ColliderId | undefined;
}

export interface RagdollOptions<D extends Dimension = '3d'> extends RagdollDescription {
  /** All dynamic or all kinematic, and in no other ragdoll. */
  readonly links: readonly (Body<D> | ColliderId)[];
  /** Each between two links. A joint's own `collision` overrides the policy, unless that is `'suppress-all'`. */
  readonly joints: readonly JointOptions<D>[];
}

export function plainArgsOf(operation: string, _: World, options: object): object {
  return requireObject(operation, 'the options', options, 'an object');
}

export function blastArgsOf(operation: string, world: World, blast: object): object {
  const { exclude, ...rest } = plainArgsOf(operation, world, blast) as { exclude?: unknown };
  // As in a query, what is excluded need not be alive: a grenade is often destroyed before its blast.
  const idOf = (each: unknown): unknown => (each instanceof Collider ? each.id : each);
  return exclude === undefined ? rest : { ...rest, exclude: [exclude].flat().map(idOf) };
}

export function jointArgsOf(
  operation: string,
  world: World,
  options: JointOptions | JointOptions<'2d'>,
): object {
  const { bodyA, bodyB, ...rest } = requireOptions(operation, options, JOINT_OPTIONS);
  return {
    ...rest,
    ...(bodyA !== undefined && { bodyA: Collider.idIn(operation, world, bodyA, 'bodyA') }),
    ...(bodyB !== undefined && { bodyB: Collider.idIn(operation, world, bodyB, 'bodyB') }),
  };
}

export function ragdollArgsOf(
  operation: string,
  world: World,
  options: RagdollOptions | RagdollOptions<'2d'>,
): object {
  const { links, joints, ...rest } = requireOptions(operation, options as RagdollOptions, RAGDOLL_OPTIONS);
  return {
    ...rest,
    links: Array.from(requireArray(operation, 'links', links), (link, i) =>
      Collider.idIn(operation, world, link, `links[${i}]`),
    ),
    joints: Array.from(requireArray(operation, 'joints', joints), (joint, i) =>
      jointArgsOf(`${operation}: joints[${i}]`, world, joint as JointOptions),
    ),
  };
}
