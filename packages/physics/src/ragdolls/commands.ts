import {
  invalidArgument,
  OrreryError,
  requireArray,
  requireBoolean,
  requireChoice,
  requireOptions,
  show,
} from '@orrery/runtime/engine';
import { planMotionType, requireRole } from '../bodies/life-commands.js';
import type { ColliderId } from '../bodies/store.js';
import { type JointArgs, planJoint } from '../joints/commands.js';
import { parseKind } from '../joints/kinds.js';
import { BODY } from '../kernel-records.js';
import { type Dimension, parseScalar, parseSpace } from '../space.js';
import { DYNAMIC, KINEMATIC, MAX_LOAD, SHUNS_RAGDOLL } from '../state/codes.js';
import type { Commands, World } from '../world/world.js';
import { type RagdollId, SELF_COLLISIONS, type SelfCollision } from './store.js';

export interface RagdollDescription {
  /** A name that no other ragdoll has. It is saved, and ties its handles to it as a collider's does. */
  readonly key?: string | undefined;
  /**
   * Which links pass through each other: `'suppress-adjacent'`, the default, `'suppress-all'`, or with `'allow'` none.
   */
  readonly selfCollision?: SelfCollision | undefined;
  /**
   * Joints that turn, and name no `motor`, get one that resists with this share of the lighter link's weight
   * times its size. Without it, limbs would swing for ever. Default 0.07.
   */
  readonly jointFriction?: number | undefined;
}

interface RagdollArgs extends RagdollDescription {
  readonly dimension: Dimension;
  readonly links: readonly ColliderId[];
  readonly joints: readonly JointArgs[];
}

const CREATE = 'createRagdoll';
export const RAGDOLL_OPTIONS = ['links', 'joints', 'key', 'selfCollision', 'jointFriction'] as const;
/** Metres a second squared, whatever the environment has. */
const GRAVITY = 9.8;

/** The slots of a ragdoll's links that have not been destroyed. */
export function linkSlotsOf({ colliders, ragdolls }: World, slot: number): number[] {
  return ragdolls.at(slot).links.flatMap((id) => colliders.find(id)?.slot ?? []);
}

function enrol({ colliders, kernel }: World, link: number, ragdoll: number, shuns: boolean): void {
  colliders.table.setInt(link, BODY.ragdoll, ragdoll + 1);
  colliders.table.setBits(link, BODY.flags, SHUNS_RAGDOLL, shuns);
  colliders.properties.markChanged(link);
  kernel.calls.touch(link);
}

/** Newton metres: a link's weight, as far from its centre as it reaches. */
function leverageOf({ colliders }: World, id: ColliderId): number {
  const { slot } = colliders.find(id)!;
  return GRAVITY * colliders.table.getNumber(slot, BODY.mass) * colliders.geometryAt(slot).reach;
}

function create(world: World, args: RagdollArgs): RagdollId {
  const { colliders } = world;
  requireOptions(CREATE, args, ['dimension', ...RAGDOLL_OPTIONS]);
  const space = parseSpace(CREATE, args.dimension);
  const selfCollision = requireChoice(
    CREATE,
    'selfCollision',
    args.selfCollision ?? 'suppress-adjacent',
    SELF_COLLISIONS,
  );
  const friction = parseScalar(CREATE, 'jointFriction', args.jointFriction ?? 0.07, 0);
  const links = [...requireArray(CREATE, 'links', args.links)];
  const slots = links.map((id) => colliders.slotOf(CREATE, id));
  const members = new Set<unknown>(links);
  if (links.length === 0 || members.size < links.length)
    throw invalidArgument(CREATE, 'links must list at least one body, and each only once.');
  for (const [i, slot] of slots.entries()) {
    requireRole(CREATE, colliders, slot, DYNAMIC | KINEMATIC, 'a dynamic or kinematic body');
    if (colliders.spaceAt(slot) !== space)
      throw invalidArgument(CREATE, `links[${i}] is not ${space.dimension}.`);
    if (colliders.is(slot, DYNAMIC) !== colliders.is(slots[0]!, DYNAMIC))
      throw invalidArgument(
        CREATE,
        `links must be all dynamic or all kinematic, but links[${i}] differs from the first.`,
      );
    if (colliders.table.getInt(slot, BODY.ragdoll) !== 0)
      throw new OrreryError('in-use', CREATE, `links[${i}] belongs to another ragdoll. Destroy that first.`);
  }
  world.ragdolls.roster.requireFreeKey(CREATE, args.key);
  const jointKeys = new Set<string>();
  const adders = [...requireArray(CREATE, 'joints', args.joints)].map((joint, i) => {
    const operation = `${CREATE}: joints[${i}]`;
    if (!members.has(joint?.bodyA) || !members.has(joint.bodyB))
      throw invalidArgument(operation, 'bodyA and bodyB must both be among the links.');
    if (joint.key !== undefined && jointKeys.size === jointKeys.add(joint.key).size)
      throw new OrreryError('duplicate', operation, `an earlier joint has the key ${show(joint.key)} too.`);
    const collision = joint.collision ?? (selfCollision === 'allow' ? 'allow' : 'suppress');
    const { freedom } = parseKind(operation, space, joint.type);
    const rubs = friction > 0 && joint.motor === undefined && (freedom === 'angle' || freedom === 'rotation');
    const maxForce = Math.min(
      MAX_LOAD,
      ...[joint.bodyA!, joint.bodyB!].map((id) => friction * leverageOf(world, id)),
    );
    return planJoint(operation, world, space, { ...joint, collision, ...(rubs && { motor: { maxForce } }) });
  });
  world.joints.reserve(adders.length);
  const joints = adders.map((add) => add());
  const identities = [
    ...links.map((id) => colliders.find(id)!),
    ...joints.map((id) => world.joints.roster.find(id)!),
  ].map(({ identity }) => identity);
  const record = { dimension: space.dimension, selfCollision, links, joints };
  const { id, slot } = world.ragdolls.add(record, args.key, world.frameCount, identities);
  for (const link of slots) enrol(world, link, slot, selfCollision === 'suppress-all');
  return id;
}

export function ragdollCommands(world: World): Commands {
  const { joints, ragdolls } = world;
  return {
    createRagdoll: (args: RagdollArgs) => create(world, args),
    switchRagdoll(args: { readonly id: RagdollId; readonly isDynamic: boolean }) {
      const { id, isDynamic } = requireOptions('switchRagdoll', args, ['id', 'isDynamic']);
      requireBoolean('switchRagdoll', 'isDynamic', isDynamic);
      const operation = isDynamic ? 'activateDynamic' : 'deactivateToKinematic';
      const changes = linkSlotsOf(world, ragdolls.roster.require(operation, id).slot).map((link) =>
        planMotionType(operation, world, link, isDynamic ? 'dynamic' : 'kinematic'),
      );
      for (const change of changes) change();
    },
    destroyRagdoll(args: { readonly id: RagdollId }) {
      const operation = 'destroyRagdoll';
      const { slot } = ragdolls.roster.require(operation, requireOptions(operation, args, ['id']).id);
      for (const id of ragdolls.at(slot).joints) {
        const joint = joints.roster.find(id);
        if (joint) joints.remove(joint.slot);
      }
      for (const link of linkSlotsOf(world, slot)) enrol(world, link, -1, false);
      ragdolls.remove(slot);
    },
  };
}
