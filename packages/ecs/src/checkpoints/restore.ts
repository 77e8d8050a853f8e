import type { Block, Checkpoint } from '@orrery/runtime';
import {
  badCheckpoint,
  incompatibleCheckpoint,
  isRecord,
  type RestorePlan,
  requireField,
} from '@orrery/runtime/engine';
import { keepAllTransientValues } from '../edits/transient-undo.js';
import { type Entity, isEntity, SLOT_LIMIT } from '../entity.js';
import type { CollectorState } from '../storage/collector-state.js';
import type { ComponentStore } from '../storage/component-store.js';
import { noticeValueChanges } from '../storage/notice-writes.js';
import type { PairList } from '../storage/pairs.js';
import type { RelationStore } from '../storage/relation-store.js';
import type { World } from '../world.js';
import { planComponent } from './restore-component.js';
import { EntityRestore } from './restore-entities.js';
import { sortBlocks } from './sort-blocks.js';

type Commit = (() => void) | undefined;

function readPairs({ schema, checkedLists }: RelationStore, block: Block): PairList {
  const sources = requireField(block, 'sources', Int32Array);
  const targets = requireField(block, 'targets', Int32Array, sources.length);
  if (checkedLists.has(block.fields)) return { sources, targets };
  const pairs = new Set(Array.from(sources, (source, i) => source * SLOT_LIMIT + targets[i]!));
  if (pairs.size === 0 || pairs.size < sources.length) throw badCheckpoint(`${block.key} is malformed`);
  if (schema.isExclusive && new Set(sources).size < sources.length) {
    throw incompatibleCheckpoint(
      `the checkpoint gives an entity several targets of ${schema.name}, which is now exclusive. Migrate the save.`,
    );
  }
  checkedLists.add(block.fields);
  return { sources, targets };
}

function planRelation(relation: RelationStore, block: Block | undefined, entities: EntityRestore): Commit {
  const isInPlace = block ? relation.block.holds(block) : relation.pairs.size === 0;
  if (isInPlace && !entities.hasChanges) return undefined;
  const list = block
    ? readPairs(relation, block)
    : { sources: new Int32Array(0), targets: new Int32Array(0) };
  for (let i = 0; i < list.sources.length; i++) {
    if (entities.willBeAlive(list.sources[i]!) && entities.willBeAlive(list.targets[i]!)) continue;
    throw badCheckpoint(`${block!.key} links an entity that is not alive`);
  }
  if (isInPlace) return undefined;
  return () => {
    relation.load(list);
    relation.block.adopt(block);
  };
}

function planCollector(collector: CollectorState, block: Block | undefined): Commit {
  if (collector.block!.holds(block)) return undefined;
  const saved = block ? requireField(block, 'entities', Float64Array) : new Float64Array(0);
  const entities = new Set<number>(saved) as Set<Entity>;
  if (block && (entities.size === 0 || entities.size < saved.length || !saved.every(isEntity))) {
    throw badCheckpoint(`${block.key} is not a set of entities`);
  }
  return () => {
    collector.entities = entities;
    collector.block!.adopt(block);
  };
}

/** The host's values are no longer the entities'. An undo spares those that the failed command left as they were. */
function endLoans(store: ComponentStore, isUndo: boolean, slotCount: number): void {
  for (const { leaf, bySlot } of store.lentValues) {
    for (const [slot, { cell }] of bySlot) {
      if (!isUndo || !store.has(slot) || store.cellAt(slot, leaf) !== cell) bySlot.delete(slot);
    }
  }
  if (store.shadows) store.acceptWrites(slotCount);
}

/** Matches everything by name, and replaces only the pages that differ. */
export function planRestore(world: World, checkpoint: Checkpoint, isUndo: boolean): RestorePlan {
  if (!isRecord(checkpoint.header)) throw badCheckpoint('the context has no header');
  const blocks = sortBlocks(world, checkpoint.blocks);
  const entities = new EntityRestore(world, blocks.entities);
  const commits: Commit[] = [() => entities.commit()];
  for (const store of world.stores) {
    if (store.schema.isTransient) continue;
    if (isUndo) noticeValueChanges('undo', store, (_, endLoan) => endLoan());
    commits.push(planComponent(store, blocks.components[store.schema.index]!, entities));
    commits.push(() => endLoans(store, isUndo, world.entities.slotCount));
  }
  for (const relation of world.relations) {
    commits.push(planRelation(relation, blocks.relations.get(relation.schema.index), entities));
  }
  for (const [key, state] of world.collectors) commits.push(planCollector(state, blocks.collectors.get(key)));

  return {
    commit() {
      // A loop survives the undoing of a command that failed inside it.
      if (!isUndo) world.loops.cancel();
      keepAllTransientValues(world);
      const terms = [
        world.entities.alive,
        ...[...world.stores, ...world.relations].map((part) => part.presence),
      ];
      const revisions = terms.map(({ slots }) => slots.revision);
      for (const commit of commits) commit?.();
      const changed = terms.filter(({ slots }, i) => slots.revision !== revisions[i]);
      for (const group of new Set(changed.flatMap(({ groups }) => groups))) group.rebuild();
    },
  };
}
