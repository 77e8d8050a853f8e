import { Fixed64 } from '@orrery/fixed-point';
import {
  type BlockCache,
  badCheckpoint,
  type Id,
  type LiveIds,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import type { ColliderStore } from '../bodies/store.js';
import { BODY, JOINT, JOINT_FRAME, READING } from '../kernel-records.js';
import { isUnit, spaceOf } from '../space.js';
import {
  BROKEN,
  CHANGED,
  ENABLED,
  GENERAL_JOINT,
  JOINT_TABLE,
  LIMITED,
  LIVE,
  PLANAR,
  PROPERTIES_CHANGED,
} from '../state/codes.js';
import { type Field, quatIn, vecIn } from '../state/layout.js';
import { Roster } from '../state/roster.js';
import { type SavedChunks, SavedTable } from '../state/saved-table.js';
import { Table } from '../state/table.js';
import { AxesStore } from './axes.js';
import { decodeMotor, decodeSpring, isDrive } from './drives.js';
import { type Kind, kindOf } from './kinds.js';
import type { JointLimits, JointMotor, JointSpring } from './options.js';
import type { Frame } from './placement.js';
import { decodeLimits, planJointProperties } from './properties.js';

export type JointId = Id<'JointId'>;

export type Reading = keyof typeof READING;

/** With its two colliders, what a joint's identity follows from. Never change this list. */
const createdAs = (): Field[] =>
  [
    [JOINT.flags, JOINT.kind, JOINT.frameA, JOINT.frameB, JOINT.limits, JOINT.length],
    [JOINT.motor, JOINT.spring, JOINT.breakForce, JOINT.breakTorque],
  ].flat();

/** The kernel trusts its records. */
function checkJoints(joints: SavedChunks, ids: LiveIds, colliders: SavedChunks): void {
  for (let slot = 0; slot < joints.count; slot++) {
    const check = (isValid: boolean, problem: string): void => {
      if (!isValid) throw badCheckpoint(`joint ${slot} ${problem}`);
    };
    const [flags, a, b] = ['flags', 'a', 'b'].map((name) => joints.read(slot, name)) as [
      number,
      number,
      number,
    ];
    const id = ids.idAt(slot) ?? 0;
    check(joints.read(slot, 'id') === id, 'disagrees with the table of ids');
    check(id === 0 ? (flags | a | b) === 0 : (flags & LIVE) !== 0, 'is both free and in use');
    if (id === 0) continue;
    const kind = kindOf(spaceOf((flags & PLANAR) !== 0), joints.read(slot, 'kind'));
    if (!kind) throw badCheckpoint(`joint ${slot} has no valid type`);
    const [motor, spring] = [joints.readAll(slot, JOINT, 'motor'), joints.readAll(slot, JOINT, 'spring')];
    check(isDrive(motor) && isDrive(spring), 'has no valid motor or spring');
    // What `configure` would refuse is refused here too.
    const limits = flags & LIMITED ? decodeLimits(kind, joints.readAll(slot, JOINT, 'limits')) : null;
    planJointProperties(
      `joint ${slot}`,
      kind,
      { limits, motor: decodeMotor(kind, motor), spring: decodeSpring(kind, spring) },
      0,
    );
    const isCollider = (at: number): boolean =>
      at >= 0 &&
      at < colliders.count &&
      colliders.read(at, 'id') !== 0 &&
      ((colliders.read(at, 'flags') ^ flags) & PLANAR) === 0;
    check(a !== b && [a, b].every((end) => end === 0 || isCollider(end - 1)), 'does not join two colliders');
    for (const name of ['frameA', 'frameB'] as const)
      check(isUnit(quatIn(joints.readAll(slot, JOINT, name), JOINT_FRAME.rotation)), 'has no unit rotation');
  }
}

/** The joints: their ids and their records. */
export class JointStore {
  readonly roster: Roster<JointId>;
  readonly table: Table;
  readonly axes: AxesStore;
  readonly #colliders: ColliderStore;
  readonly #properties: SavedTable;
  readonly #loads: SavedTable;

  constructor(colliders: ColliderStore, cache: BlockCache) {
    this.#colliders = colliders;
    this.roster = new Roster(cache, 'joint');
    this.table = new Table(colliders.kernel, JOINT_TABLE);
    this.axes = new AxesStore(this.table, cache);
    this.#properties = new SavedTable(this.table, cache, 'joints', JOINT, PROPERTIES_CHANGED);
    this.#loads = new SavedTable(this.table, cache, 'joint-loads', JOINT);
  }

  kindAt(slot: number): Kind {
    return kindOf(this.roster.at(slot)!.space, this.table.getInt(slot, JOINT.kind))!;
  }

  /** The slot of the collider at side 0 or 1, or -1 for the world. */
  endAt(slot: number, side: number): number {
    return this.table.getInt(slot, side === 0 ? JOINT.a : JOINT.b) - 1;
  }

  frameAt(slot: number, side: number): Frame {
    const values = this.table.getNumbers(slot, side === 0 ? JOINT.frameA : JOINT.frameB);
    return { position: vecIn(values, JOINT_FRAME.anchor), rotation: quatIn(values, JOINT_FRAME.rotation) };
  }

  limitsAt(slot: number): JointLimits | null {
    if (!(this.table.getInt(slot, JOINT.flags) & LIMITED)) return null;
    return decodeLimits(this.kindAt(slot), this.table.getNumbers(slot, JOINT.limits));
  }

  motorAt(slot: number): JointMotor | null {
    return decodeMotor(this.kindAt(slot), this.table.getNumbers(slot, JOINT.motor));
  }

  springAt(slot: number): JointSpring | null {
    return decodeSpring(this.kindAt(slot), this.table.getNumbers(slot, JOINT.spring));
  }

  isEnabled(slot: number): boolean {
    const { table } = this;
    return (table.getInt(slot, JOINT.flags) & ENABLED) !== 0 && !(table.getInt(slot, JOINT.status) & BROKEN);
  }

  /** Measures it at the committed poses. */
  read(slot: number, name: Reading, index: number = 0): number {
    const { calls, heap } = this.table.kernel;
    return Fixed64.snap(heap.f64[(calls.readJoint(slot) + READING[name].offset + 8 * index) >> 3]!);
  }

  /** The slots of a collider's joints, in order. */
  slotsOf(collider: number): number[] {
    const slots: number[] = [];
    for (let link = this.#colliders.table.getInt(collider, BODY.firstJoint); link !== 0; ) {
      slots.push((link - 1) >> 1);
      link = this.table.getInt((link - 1) >> 1, link & 1 ? JOINT.nextOfA : JOINT.nextOfB);
    }
    return slots.sort((a, b) => a - b);
  }

  /** Makes sure that `count` more can be added. */
  reserve(count: number): void {
    this.table.reserve(this.roster.slotCount + count);
  }

  /** There must be room. `fill` gets a record that has only an id. */
  add({ space, code }: Kind, key: string | undefined, frame: number, fill: (slot: number) => void): JointId {
    const { table } = this;
    return this.roster.add({ space, kind: code }, key, frame, (slot, id) => {
      if (slot === table.count) table.resize(slot + 1);
      table.clear(slot);
      table.setNumber(slot, JOINT.id, id);
      this.markChanged(slot);
      fill(slot);
      const ends = [0, 1].map((side) => this.#colliders.roster.at(this.endAt(slot, side))?.identity);
      return [
        new Float64Array(table.getNumbers(slot, ...createdAs())),
        ends,
        ...(code === GENERAL_JOINT ? [this.axes.at(slot)] : []),
      ];
    }).id;
  }

  remove(slot: number): void {
    const { calls } = this.table.kernel;
    calls.touchJoint(slot);
    calls.unlinkJoint(slot);
    this.roster.remove(slot);
    this.axes.delete(slot);
    this.table.clear(slot);
    this.markChanged(slot);
  }

  removeAllOf(collider: number): void {
    for (const slot of this.slotsOf(collider)) this.remove(slot);
  }

  markChanged(slot: number): void {
    this.table.markChanged(slot, CHANGED | PROPERTIES_CHANGED);
  }

  collectChanges(): void {
    this.#properties.collectChanges();
    this.#loads.collectChanges();
  }

  /** Takes its blocks out of `blocks`, and checks them against `colliders` if that is given. */
  planRestore(blocks: SavedBlocks, colliders?: SavedChunks): (relinksAll: boolean) => void {
    const roster = this.roster.plan(blocks);
    const [properties, loads] = [this.#properties.plan(blocks), this.#loads.plan(blocks)];
    if (properties.count !== roster.ids.slotCount || loads.count !== properties.count)
      throw badCheckpoint('its joints disagree with their table of ids');
    if (colliders) checkJoints(properties, roster.ids, colliders);
    const loadAxes = this.axes.planRestore(blocks, colliders && properties);
    const { table } = this;
    const { calls } = table.kernel;
    const forEachChanged = (visit: (slot: number) => void): void =>
      properties.forEachChange(table.count, (start, end) => {
        for (let slot = start; slot < end; slot++) if (table.getInt(slot, JOINT.flags) !== 0) visit(slot);
      });
    return (relinksAll) => {
      if (!relinksAll) forEachChanged(calls.unlinkJoint);
      this.#loads.load(loads);
      this.#properties.load(properties);
      loadAxes();
      roster.load((slot) => ({
        space: spaceOf((properties.read(slot, 'flags') & PLANAR) !== 0),
        kind: properties.read(slot, 'kind'),
      }));
      if (relinksAll) calls.relinkJoints();
      else forEachChanged(calls.linkJoint);
    };
  }
}
