import type { Block, Checkpoint } from '@orrery/runtime';
import { badCheckpoint, isRecord, type RestorePlan, requireField } from '@orrery/runtime/engine';
import { keepAllTransientValues } from '../edits/transient-undo.js';
import { type Entity, isEntity } from '../entity.js';
import type { CollectorState } from '../storage/collector-state.js';
import type { ComponentStore } from '../storage/component-store.js';
import { noticeValueChanges } from '../storage/notice-writes.js';
import type { World } from '../world.js';
import { planComponent } from './restore-component.js';
import { EntityRestore } from './restore-entities.js';
import { planRelation } from './restore-relation.js';
import { sortBlocks } from './sort-blocks.js';

type Commit = (() => void) | undefined;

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

/** Runs a change that tells no group, and then works out again the pages of groups that it may have touched. */
function keepingGroups({ entities, stores, relations }: World, change: () => void): void {
  const terms = [entities.alive, ...[...stores, ...relations].map((part) => part.presence)];
  const watched = terms.filter(({ groups }) => groups.length > 0);
  const before = watched.map(({ slots }) => slots.copyRevisions());
  change();
  watched.forEach(({ slots, groups }, i) => {
    for (let page = 0; page < slots.pageCount; page++) {
      if (slots.revisionOfPage(page) === (before[i]![page] ?? 0)) continue;
      for (const group of groups) group.rebuildPage(page);
    }
  });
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
    commits.push(planRelation(relation, blocks.relations[relation.schema.index]!, entities));
  }
  for (const [key, state] of world.collectors) commits.push(planCollector(state, blocks.collectors.get(key)));

  return {
    commit() {
      // A loop survives the undoing of a command that failed inside it.
      if (!isUndo) world.loops.cancel();
      keepAllTransientValues(world);
      keepingGroups(world, () => {
        for (const commit of commits) commit?.();
      });
    },
  };
}
