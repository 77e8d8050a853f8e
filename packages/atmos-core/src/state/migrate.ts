import type { Block, Checkpoint, Data } from '@orrery/runtime';
import { badCheckpoint, compareText, IdPool, IdTable, isRecord, type SavedIds } from '@orrery/runtime/engine';
import { blockPrefixOf } from '../storage/grid-memory.js';
import { migrateFlow } from './migrate-flow.js';

function splitLinks(block: Block | undefined): Block[] {
  const { ids, sets, ...header } = (isRecord(block?.header) ? block.header : {}) as Record<string, unknown>;
  const isSet = (set: unknown): boolean => isRecord(set) && Number.isSafeInteger(set.id);
  if (!Array.isArray(sets) || !sets.every(isSet)) throw badCheckpoint('its links are malformed');
  return [
    { key: 'links', header: header as Data, fields: {} },
    ...IdTable.blocksOf('link-ids', ids as SavedIds),
    ...sets.map((set) => ({ key: `link/${IdPool.slotOf(set.id)}`, header: set, fields: {} })),
  ];
}

/** From state version 1, which had all the links in one block, and the simulations and ids in its header. */
export function migrateGasWorld(checkpoint: Checkpoint): Checkpoint {
  // The restore says what is wrong with it.
  if (!isRecord(checkpoint.header)) return checkpoint;
  const { simulationIds, simulations, containerIds, ...header } = checkpoint.header as Record<string, Data>;
  const ids = IdPool.load(simulationIds as SavedIds);
  const liveIds = Array.from({ length: ids.slotCount }, (_, slot) => ids.idAt(slot) ?? []).flat();
  const shapeOf = (key: string): unknown =>
    Object(simulations)[liveIds.findIndex((id) => key.startsWith(blockPrefixOf(id)))];
  const { substeps } = Object(checkpoint.blocks.find(({ key }) => key === 'config')?.header);
  const blocks: Block[] = [
    ...migrateFlow(checkpoint.blocks, substeps, shapeOf).filter(({ key }) => key !== 'links'),
    ...splitLinks(checkpoint.blocks.find(({ key }) => key === 'links')),
    ...IdTable.blocksOf('container-ids', containerIds as SavedIds),
    {
      key: 'simulations',
      header: { shapes: simulations },
      fields: ids.save(),
    },
  ];
  return { ...checkpoint, header, blocks: blocks.sort((a, b) => compareText(a.key, b.key)) };
}
