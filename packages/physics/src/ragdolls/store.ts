import type { Data } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockSlot,
  badCheckpoint,
  type Id,
  type LiveIds,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import type { JointId } from '../joints/store.js';
import { type Dimension, spaceOf } from '../space.js';
import { ANY_MOTION, SHUNS_RAGDOLL } from '../state/codes.js';
import { type Entry, type Form, Roster } from '../state/roster.js';
import type { SavedChunks } from '../state/saved-table.js';

export type RagdollId = Id<'RagdollId'>;
/** Which links pass through each other: those that a joint joins, all of them, or none. */
export type SelfCollision = 'suppress-adjacent' | 'suppress-all' | 'allow';

export const SELF_COLLISIONS: readonly SelfCollision[] = ['suppress-adjacent', 'suppress-all', 'allow'];

/** Never changed. Ids do not come back to life, so those of what has been destroyed simply stay. */
export interface RagdollRecord {
  readonly dimension: Dimension;
  readonly selfCollision: SelfCollision;
  readonly links: readonly ColliderId[];
  readonly joints: readonly JointId[];
}

type Records = readonly (RagdollRecord | null)[];

const formOf = ({ dimension }: RagdollRecord): Form => ({ space: spaceOf(dimension === '2d') });

function checkRagdolls(records: Records, ids: LiveIds, colliders: SavedChunks): void {
  const isIds = (list: unknown): boolean => Array.isArray(list) && list.every(Number.isSafeInteger);
  const isValid = (record: RagdollRecord | null, slot: number): boolean =>
    ids.idAt(slot) === undefined
      ? record === null
      : ['2d', '3d'].includes(record?.dimension as string) &&
        SELF_COLLISIONS.includes(record!.selfCollision) &&
        isIds(record!.links) &&
        isIds(record!.joints);
  if (!Array.isArray(records) || records.length !== ids.slotCount || !records.every(isValid))
    throw badCheckpoint('its ragdolls are malformed');
  for (let slot = 0; slot < colliders.count; slot++) {
    const [ragdoll, flags] = [colliders.read(slot, 'ragdoll'), colliders.read(slot, 'flags')];
    const isLink = records[ragdoll - 1]?.links.includes(colliders.read(slot, 'id')) && flags & ANY_MOTION;
    if (ragdoll === 0 ? flags & SHUNS_RAGDOLL : !isLink)
      throw badCheckpoint(`collider ${slot} disagrees with its ragdoll`);
  }
}

export class RagdollStore {
  readonly roster: Roster<RagdollId>;
  readonly #slot: BlockSlot;
  #records: (RagdollRecord | null)[] = [];

  constructor(cache: BlockCache) {
    this.roster = new Roster(cache, 'ragdoll');
    this.#slot = cache.add('ragdolls', () =>
      this.#records.length > 0 ? { header: [...this.#records] as unknown as Data, fields: {} } : undefined,
    );
  }

  at(slot: number): RagdollRecord {
    return this.#records[slot]!;
  }

  /** `members` are the identities of its links and joints. */
  add(record: RagdollRecord, key: string | undefined, frame: number, members: number[]): Entry<RagdollId> {
    this.#slot.markChanged();
    return this.roster.add(formOf(record), key, frame, (slot) => {
      this.#records[slot] = record;
      return [record.selfCollision, members];
    });
  }

  remove(slot: number): void {
    this.roster.remove(slot);
    this.#records[slot] = null;
    this.#slot.markChanged();
  }

  /** Takes its blocks out of `blocks`, and checks them against `colliders` if that is given. */
  planRestore(blocks: SavedBlocks, colliders?: SavedChunks): () => void {
    const roster = this.roster.plan(blocks);
    const block = blocks.take(this.#slot.key);
    const records = (block ? block.header : []) as unknown as Records;
    if (colliders) checkRagdolls(records, roster.ids, colliders);
    return () => {
      if (this.#slot.holds(block) && roster.isSame) return;
      this.#records = [...records];
      this.#slot.adopt(block);
      roster.load((slot) => formOf(records[slot]!));
    };
  }
}
