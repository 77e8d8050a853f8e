import type { Quat, Vec2 } from '@orrery/maths';
import {
  type EngineCore,
  invalidArgument,
  OrreryError,
  POSE_WIDTH,
  type PoseSample,
  type PoseSource,
  requireOptions,
} from '@orrery/runtime/engine';
import { componentOf } from '../definitions/schema.js';
import type { Field, FieldKind } from '../definitions/types.js';
import type { Entity } from '../entity.js';
import type { GroupState } from '../groups/group-state.js';
import type { ComponentStore } from '../storage/component-store.js';
import { PAGE_MASK } from '../storage/slot-set.js';
import type { World } from '../world.js';

/** The fields that say where a group's entities are. The group must include them. */
export interface PoseFields<Position extends Vec2 = Vec2, Rotation extends Quat | number = Quat | number> {
  /** Has x, y and perhaps z. Default: the origin. */
  readonly position?: Field<Position, FieldKind> | undefined;
  /** A quaternion, or an angle in radians about z. Default: none. */
  readonly rotation?: Field<Rotation, FieldKind> | undefined;
}

/** Some numbers of a pose, and the columns that they come from. */
interface Numbers {
  readonly store: ComponentStore;
  readonly columns: readonly number[];
}

const OPERATION = 'poseSource';
const FORMS = {
  position: { keys: ['x,y', 'x,y,z'], wanted: 'a field with the numbers x, y and perhaps z' },
  rotation: { keys: ['w,x,y,z', ''], wanted: 'a quaternion or a number' },
};

function findNumbers(world: World, group: GroupState, role: keyof typeof FORMS, token: unknown): Numbers {
  const field = world.partOf(OPERATION, token);
  const store = world.storeOf(componentOf(field));
  const shape = field.is === 'field' ? field.shape : undefined;
  const members = [...'xyzw'].flatMap((axis) => shape?.members[shape.keys.indexOf(axis)] ?? []);
  const leaves = shape?.leaf ? [shape.leaf] : members.map(({ leaf }) => leaf);
  if (
    !shape ||
    !FORMS[role].keys.includes(shape.keys.toSorted().join()) ||
    !leaves.every((leaf) => leaf?.arrayType)
  )
    throw invalidArgument(OPERATION, `${role} must be ${FORMS[role].wanted}, which ${field.name} is not.`);
  if (!group.include.includes(store.presence)) {
    const problem = `this group's members need not have ${store.schema.name}. Include it in the filter.`;
    throw new OrreryError('missing-component', OPERATION, problem);
  }
  return { store, columns: leaves.map((leaf) => leaf!.column) };
}

function copyNumbers({ store, columns }: Numbers, slot: number, poses: Float64Array, at: number): void {
  const page = store.columnsAt(slot) as readonly ArrayLike<number>[];
  for (let i = 0; i < columns.length; i++) poses[at + i] = page[columns[i]!]![slot & PAGE_MASK]!;
}

/** A group's entities. It borrows no column, since each that is lent makes every later hash cost more. */
export class EntityPoses implements PoseSource<Entity> {
  readonly core: EngineCore;
  readonly #world: World;
  readonly #group: GroupState;
  readonly #position: Numbers | undefined;
  readonly #rotation: Numbers | undefined;

  constructor(world: World, group: GroupState, fields: { position?: unknown; rotation?: unknown }) {
    const { position, rotation } = requireOptions(OPERATION, fields, ['position', 'rotation']);
    this.core = world.core;
    this.#world = world;
    this.#group = group;
    this.#position = position === undefined ? undefined : findNumbers(world, group, 'position', position);
    this.#rotation = rotation === undefined ? undefined : findNumbers(world, group, 'rotation', rotation);
  }

  read(sample: PoseSample): void {
    const { entities } = this.#world;
    const { slots } = this.#group.list;
    sample.reserve(slots.length);
    sample.count = slots.length;
    sample.holdsAngles = this.#rotation?.columns.length === 1;
    const { ids, identities, poses } = sample;
    for (let row = 0; row < slots.length; row++) {
      const slot = slots[row]!;
      const at = POSE_WIDTH * row;
      ids[row] = entities.entityAt(slot);
      identities[row] = entities.identityAt(slot);
      for (let i = 0; i < POSE_WIDTH; i++) poses[at + i] = i === 6 ? 1 : 0;
      if (this.#position) copyNumbers(this.#position, slot, poses, at);
      if (this.#rotation) copyNumbers(this.#rotation, slot, poses, at + 3);
    }
  }
}
