import type { Block } from '@orrery/runtime';
import { badCheckpoint, incompatibleCheckpoint, requireField } from '@orrery/runtime/engine';
import { SLOT_LIMIT } from '../entity.js';
import { REMOVED } from '../storage/pair-rings.js';
import type { RelationStore } from '../storage/relation-store.js';
import { PAGE_SIZE, pageCountFor, SlotSet } from '../storage/slot-set.js';
import type { EntityRestore } from './restore-entities.js';

/** How a checkpoint's pairs differ from the live ones. */
interface Changes {
  readonly pages: number[];
  /** Live pairs that go, by number. */
  readonly removed: SlotSet;
  /** The number, the source and the target of each pair that comes, in turn. */
  readonly added: number[];
}

const NONE = /* @__PURE__ */ new Int32Array(0);

function readPairPage(block: Block, isLast: boolean): [sources: Int32Array, targets: Int32Array] {
  const sources = requireField(block, 'sources', Int32Array, isLast ? undefined : PAGE_SIZE);
  if (isLast && (sources.length > PAGE_SIZE || (sources.at(-1) ?? REMOVED) === REMOVED))
    throw badCheckpoint(`${block.key} is malformed`);
  return [sources, requireField(block, 'targets', Int32Array, sources.length)];
}

function findChanges(relation: RelationStore, blocks: ReadonlyMap<number, Block>): Changes {
  const { from, to, end } = relation.pairs;
  const changes: Changes = { pages: [], removed: new SlotSet(), added: [] };
  for (let page = 0; page < Math.max(blocks.size, pageCountFor(end)); page++) {
    const block = blocks.get(page);
    if (!block && page < blocks.size)
      throw badCheckpoint(`the block relation:${relation.schema.name}:${page} is missing`);
    const [sources, targets] = block ? readPairPage(block, page === blocks.size - 1) : [NONE, NONE];
    if (relation.blockOf(page).holds(block)) continue;
    changes.pages.push(page);
    const start = page * PAGE_SIZE;
    const count = Math.min(PAGE_SIZE, Math.max(sources.length, end - start));
    for (let at = 0, pair = start; at < count; at++, pair++) {
      const source = at < sources.length ? sources[at]! : REMOVED;
      const target = at < sources.length ? targets[at]! : REMOVED;
      const isLive = pair < end && from.slots[pair] !== REMOVED;
      if (isLive && source === from.slots[pair] && target === to.slots[pair]) continue;
      if (isLive) changes.removed.add(pair);
      if (source !== REMOVED || target !== REMOVED) changes.added.push(pair, source, target);
    }
  }
  return changes;
}

/** The pairs that stay were checked when they came, so only those that change can break a rule. */
function requireValid({ schema, pairs }: RelationStore, changes: Changes, entities: EntityRestore): void {
  const { removed, added } = changes;
  const stays = (pair: number): boolean => pair >= 0 && !removed.has(pair);
  const deadEnd = (): Error => badCheckpoint(`relation:${schema.name} links an entity that is not alive`);
  entities.forEachEmptiedSlot((slot) => {
    if (pairs.from.pairsAt(slot).some(stays) || pairs.to.pairsAt(slot).some(stays)) throw deadEnd();
  });
  const targetOf = new Map<number, number>();
  for (let i = 0; i < added.length; i += 3) {
    const source = added[i + 1]!;
    const target = added[i + 2]!;
    if (!entities.willBeAlive(source) || !entities.willBeAlive(target)) throw deadEnd();
    const key = schema.isExclusive ? source : source * SLOT_LIMIT + target;
    const rival = schema.isExclusive ? pairs.from.any(source) : pairs.find(source, target);
    const taken = stays(rival) ? pairs.to.slots[rival] : targetOf.get(key);
    if (taken === target) throw badCheckpoint(`relation:${schema.name} has one pair twice`);
    if (taken !== undefined) {
      throw incompatibleCheckpoint(
        `the checkpoint gives an entity several targets of ${schema.name}, which is now exclusive. Migrate the save.`,
      );
    }
    targetOf.set(key, target);
  }
}

/** Checks one relation's blocks, and returns what commits them. */
export function planRelation(
  relation: RelationStore,
  blocks: ReadonlyMap<number, Block>,
  entities: EntityRestore,
): () => void {
  const changes = findChanges(relation, blocks);
  requireValid(relation, changes, entities);
  const { pages, removed, added } = changes;
  return () => {
    removed.forEachSlot((pair) => relation.delete(pair));
    for (let i = 0; i < added.length; i += 3) relation.put(added[i]!, added[i + 1]!, added[i + 2]!);
    for (const page of pages) relation.blockOf(page).adopt(blocks.get(page));
  };
}
