// Commands that bring colliders into the world, take them out, and change what they are.

import {
  invalidArgument,
  OrreryError,
  requireBoolean,
  requireChoice,
  requireOptions,
} from '@orrery/runtime/engine';
import { BODY } from '../kernel-records.js';
import { materials, parseMaterial } from '../materials.js';
import { type Definition, parseScale, parseShape } from '../shapes/definition.js';
import { offsetShape } from '../shapes/offset.js';
import { UNIT_SCALE } from '../shapes/scaler.js';
import { type Dimension, parseSpace } from '../space.js';
import {
  ACTIVE,
  ANY_MOTION,
  ATTACHED,
  CAN_SLEEP,
  DYNAMIC,
  KINEMATIC,
  PLANAR,
  STATIC,
  TRIGGER,
} from '../state/codes.js';
import type { Commands, World } from '../world/world.js';
import type { AttachmentOptions, BodyDescription, BodyProperties, MotionType } from './options.js';
import {
  clearTarget,
  ORIGIN,
  POSE_KEYS,
  type PoseArgs,
  parsePose,
  planMass,
  planPose,
  writePose,
} from './poses.js';
import { BODY_PROPERTIES, COLLIDER_PROPERTIES, planProperties } from './properties.js';
import type { ColliderId, ColliderStore } from './store.js';

const MOTION_FLAGS: Readonly<Record<MotionType, number>> = {
  dynamic: DYNAMIC,
  kinematic: KINEMATIC,
  static: STATIC,
};

const PLACEMENT = ['shape', 'position', 'rotation', 'scale', 'parent', 'key'] as const;
export const COLLIDER_OPTIONS: readonly string[] = [...PLACEMENT, ...COLLIDER_PROPERTIES, 'isTrigger'];
export const BODY_OPTIONS: readonly string[] = [
  ...PLACEMENT,
  ...COLLIDER_PROPERTIES,
  ...BODY_PROPERTIES,
  ...['motionType', 'linearVelocity', 'angularVelocity'],
];

export type CreateArgs = BodyDescription & {
  dimension: Dimension;
  parent?: ColliderId;
  isTrigger?: boolean;
};
export type Target = { readonly id: ColliderId };

/** Checks a command's keys, and returns the slot that it is for. */
export function slotFor(world: World, operation: string, args: Target, keys: readonly string[] = []): number {
  requireOptions(operation, args, ['id', ...keys] as 'id'[]);
  return world.colliders.slotOf(operation, args.id);
}

export function requireActive(operation: string, store: ColliderStore, slot: number): void {
  if (store.is(slot, ACTIVE)) return;
  throw new OrreryError(
    'inactive',
    operation,
    `collider ${store.idAt(slot)} is deactivated. Activate it first.`,
  );
}

export function requireRole(
  operation: string,
  store: ColliderStore,
  slot: number,
  flags: number,
  wanted: string,
): void {
  store.attachments.refuse(operation, slot);
  if (store.is(slot, flags)) return;
  throw new OrreryError(
    'wrong-motion-type',
    operation,
    `this needs ${wanted}, which collider ${store.idAt(slot)} is not.`,
  );
}

function parseMotionType(operation: string, value: unknown): number {
  return MOTION_FLAGS[requireChoice(operation, 'motionType', value, ['dynamic', 'kinematic', 'static'])];
}

function requireMovable(operation: string, { shape }: Definition, flags: number): void {
  if (!(flags & DYNAMIC) || !('grid' in shape || shape.type === 'chain')) return;
  const problem = `a ${shape.type} cannot be dynamic. Make it bodyless, static or kinematic, or use a ${shape.type === 'chain' ? 'polygon' : 'compound'}.`;
  throw new OrreryError('unsupported-shape', operation, problem);
}

/** `more` is whatever else it is created as, such as a character's traits. */
export function addCollider(
  world: World,
  operation: string,
  args: CreateArgs,
  hasBody: boolean,
  more?: unknown,
  role: number = 0,
): ColliderId {
  const { colliders } = world;
  requireOptions(operation, args, ['dimension', ...(hasBody ? BODY_OPTIONS : COLLIDER_OPTIONS)] as 'shape'[]);
  const space = parseSpace(operation, args.dimension);
  const { mode } = world.configuration.settings;
  if (!world.runs(space)) {
    throw new OrreryError(
      'wrong-mode',
      operation,
      `the mode is '${mode}', so a ${space.dimension} collider would never run. Use 'both'.`,
    );
  }
  const motion = hasBody ? parseMotionType(operation, args.motionType ?? 'dynamic') : 0;
  const definition = parseShape(operation, space, args.shape);
  requireMovable(operation, definition, motion);
  const vector = (name: 'position' | 'linearVelocity') =>
    args[name] === undefined ? ORIGIN : space.parseVector(operation, name, args[name]);
  const [position, linear] = [vector('position'), vector('linearVelocity')];
  const { rotation, angularVelocity, scale, parent, isTrigger = false } = args;
  const turn = rotation === undefined ? space.noTurn : space.parseRotation(operation, 'rotation', rotation);
  const angular =
    angularVelocity === undefined
      ? ORIGIN
      : space.parseAngular(operation, 'angularVelocity', angularVelocity);
  if (motion === STATIC && [linear, angular].some(({ x, y, z }) => x || y || z)) {
    throw invalidArgument(operation, "a static body cannot have a velocity. Make it 'kinematic'.");
  }
  const trigger = requireBoolean(operation, 'isTrigger', isTrigger) ? TRIGGER : 0;
  colliders.roster.requireFreeKey(operation, args.key);
  const parentSlot = parent === undefined ? -1 : colliders.slotOf(operation, parent);
  if (parentSlot >= 0) requireActive(operation, colliders, parentSlot);
  const size = scale === undefined ? UNIT_SCALE : parseScale(operation, space, scale);
  const geometry = colliders.prepareGeometry(operation, definition, size);
  const material = args.material ?? definition.shape.material ?? materials.default;
  const writeProperties = planProperties(operation, space, geometry, { ...args, material });

  const { table, kernel } = colliders;
  const flags = ACTIVE | CAN_SLEEP | role | motion | trigger | (space.isPlanar ? PLANAR : 0);
  const birth = { flags, key: args.key, frame: world.frameCount };
  const { id, slot } = colliders.add(birth, definition, geometry, (slot) => {
    table.setNumber(slot, BODY.mass, 1);
    table.setNumber(slot, BODY.gravityScale, role === ATTACHED ? 0 : 1);
    writeProperties(table, slot);
    writePose(colliders, slot, position, turn);
    table.setVec(slot, BODY.linearVelocity, linear);
    table.setVec(slot, BODY.angularVelocity, angular);
    colliders.setParent(slot, parentSlot);
    return more;
  });
  kernel.calls.enforceFrozenAxes(slot);
  colliders.place(slot);
  return id;
}

const ATTACHMENT_OPTIONS = /* @__PURE__ */ COLLIDER_OPTIONS.filter(
  (name) => !['scale', 'parent', 'isTopParent'].includes(name),
);

function attach(world: World, args: Target & AttachmentOptions): ColliderId {
  const operation = 'attach';
  const { colliders } = world;
  const slot = slotFor(world, operation, args, ATTACHMENT_OPTIONS);
  colliders.attachments.refuse(operation, slot);
  const space = colliders.spaceAt(slot);
  const { position = ORIGIN, turn = space.noTurn } = parsePose(operation, colliders, slot, args);
  const { id: parent, position: _, rotation: __, ...rest } = args;
  const shape = offsetShape(operation, parseShape(operation, space, args.shape), position, turn);
  const height = space.isPlanar && { elevation: colliders.table.getNumber(slot, BODY.elevation) };
  const options = { ...height, ...rest, dimension: space.dimension, shape, parent } as CreateArgs;
  const id = addCollider(world, operation, options, false, undefined, ATTACHED);
  colliders.attachments.isStale = true;
  return id;
}

function clearMotion(store: ColliderStore, slot: number): void {
  const { table } = store;
  for (const field of [BODY.linearVelocity, BODY.angularVelocity, BODY.force, BODY.torque]) {
    table.setVec(slot, field, ORIGIN);
  }
  store.inputs.markChanged(slot);
  store.loads.cancel(store.idAt(slot));
  clearTarget(store, slot);
  table.setInt(slot, BODY.status, 0);
  table.setNumber(slot, BODY.restSeconds, 0);
}

export function deactivate(world: World, slot: number): void {
  const { colliders } = world;
  if (!colliders.is(slot, ACTIVE)) return;
  world.announce('interrupted', slot);
  for (const child of [...(colliders.children.get(slot) ?? [])].sort((a, b) => a - b)) {
    if (colliders.is(child, ATTACHED)) deactivate(world, child);
    else {
      colliders.setParent(child, -1);
      colliders.disturbFamily(child);
    }
  }
  if (colliders.is(slot, ATTACHED)) colliders.properties.markChanged(slot);
  else colliders.setParent(slot, -1);
  world.kernel.calls.withdraw(slot);
  clearMotion(colliders, slot);
  world.announce('deactivated', slot);
  world.events.holdExits();
}

export function destroy(world: World, slot: number): void {
  const { colliders } = world;
  deactivate(world, slot);
  for (const attachment of colliders.attachments.of(slot)) destroy(world, attachment);
  if (colliders.is(slot, ATTACHED)) {
    colliders.setParent(slot, -1);
    colliders.attachments.isStale = true;
  }
  world.announce('destroyed', slot);
  world.joints.removeAllOf(slot);
  colliders.remove(slot);
}

function setParent(store: ColliderStore, slot: number, parent: ColliderId | null): void {
  const operation = 'setParent';
  store.attachments.refuse(operation, slot);
  const parentSlot = parent === null ? -1 : store.slotOf(operation, parent);
  for (let ancestor = parentSlot; ancestor >= 0; ancestor = store.parentOf(ancestor)) {
    if (ancestor === slot)
      throw new OrreryError('cycle', operation, 'a collider cannot descend from itself.');
  }
  if (parentSlot >= 0) for (const member of [slot, parentSlot]) requireActive(operation, store, member);
  store.setParent(slot, parentSlot);
  store.disturbFamily(slot);
}

/** Checks a change of role, and returns the function that makes it. */
export function planMotionType(operation: string, world: World, slot: number, value: MotionType): () => void {
  const { colliders } = world;
  const motion = parseMotionType(operation, value);
  world.requireStepClosed(operation);
  requireRole(operation, colliders, slot, ANY_MOTION, 'a body');
  requireActive(operation, colliders, slot);
  requireMovable(operation, colliders.definitionAt(slot), motion);
  return () => setMotionType(world, slot, motion);
}

function setMotionType(world: World, slot: number, motion: number): void {
  const { colliders } = world;
  const { table, kernel } = colliders;
  if (colliders.is(slot, motion)) return;
  world.announce('interrupted', slot);
  // What the host was carrying keeps its velocity when it is let go.
  const fields =
    colliders.is(slot, KINEMATIC) && motion === DYNAMIC ? [BODY.linearVelocity, BODY.angularVelocity] : [];
  const kept = fields.map((field) => table.getVec(slot, field));
  clearMotion(colliders, slot);
  for (const [i, field] of fields.entries()) table.setVec(slot, field, kept[i]!);
  table.setInt(slot, BODY.flags, (table.getInt(slot, BODY.flags) & ~ANY_MOTION) | motion);
  colliders.properties.markChanged(slot);
  kernel.calls.enforceFrozenAxes(slot);
  kernel.calls.forgetImpulses(slot);
  kernel.calls.touch(slot);
  for (const attachment of colliders.attachments.of(slot)) kernel.calls.forgetImpulses(attachment);
  colliders.attachments.align(slot);
}

export function lifeCommands(world: World): Commands {
  const { colliders, kernel } = world;
  return {
    createBody: (args: CreateArgs) => addCollider(world, 'createBody', args, true),
    createCollider: (args: CreateArgs) => addCollider(world, 'createCollider', args, false),
    attach: (args: Target & AttachmentOptions) => attach(world, args),
    destroy(args: Target) {
      const slot = slotFor(world, 'destroy', args);
      if (!world.events.defer(args.id, 'destroy')) destroy(world, slot);
    },
    deactivate(args: Target) {
      const slot = slotFor(world, 'deactivate', args);
      if (!world.events.defer(args.id, 'deactivate')) deactivate(world, slot);
    },
    activate(args: Target & PoseArgs) {
      const slot = slotFor(world, 'activate', args, POSE_KEYS);
      const commitPose = planPose('activate', colliders, slot, args);
      if (colliders.is(slot, ATTACHED)) requireActive('activate', colliders, colliders.parentOf(slot));
      world.events.cancelDeactivation(args.id);
      for (const member of colliders.is(slot, ACTIVE) ? [] : [slot, ...colliders.attachments.of(slot)]) {
        colliders.table.setBits(member, BODY.flags, ACTIVE, true);
        colliders.properties.markChanged(member);
      }
      commitPose();
    },
    configure(args: Target & BodyProperties) {
      const hasBody = colliders.hasBody(colliders.slotOf('configure', args?.id));
      const slot = slotFor(world, 'configure', args, [
        ...COLLIDER_PROPERTIES,
        ...(hasBody ? BODY_PROPERTIES : []),
      ]);
      const material = args.material && parseMaterial('configure', args.material, colliders.materialAt(slot));
      planProperties('configure', colliders.spaceAt(slot), colliders.geometryAt(slot), { ...args, material })(
        colliders.table,
        slot,
      );
      colliders.properties.markChanged(slot);
      if (args.halfThickness !== undefined) colliders.prisms.forget(slot);
      kernel.calls.enforceFrozenAxes(slot);
      if (args.isTopParent === undefined) kernel.calls.disturb(slot);
      else colliders.disturbFamily(slot);
      if (args.centerOfMassOffset !== undefined) colliders.attachments.align(slot);
    },
    setShape(args: Target & { readonly shape: unknown }) {
      const operation = 'setShape';
      const slot = slotFor(world, operation, args, ['shape']);
      const definition = parseShape(operation, colliders.spaceAt(slot), args.shape);
      requireMovable(operation, definition, colliders.table.getInt(slot, BODY.flags));
      const geometry = colliders.prepareGeometry(operation, definition, colliders.geometryAt(slot).scale);
      planMass(operation, colliders, slot, geometry)();
      colliders.setShape(slot, definition, geometry);
      colliders.place(slot);
    },
    setParent: (args: Target & { readonly parent: ColliderId | null }) =>
      setParent(colliders, slotFor(world, 'setParent', args, ['parent']), args.parent),
    setMotionType(args: Target & { readonly motionType: MotionType }) {
      const operation = 'setMotionType';
      const slot = slotFor(world, operation, args, ['motionType']);
      if (colliders.table.getInt(slot, BODY.ragdoll) !== 0) {
        const problem = `collider ${args.id} is a link of a ragdoll. Use the ragdoll's activateDynamic or deactivateToKinematic.`;
        throw new OrreryError('in-use', operation, problem);
      }
      planMotionType(operation, world, slot, args.motionType)();
    },
  };
}
