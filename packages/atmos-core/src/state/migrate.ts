import type { Block, Checkpoint, Data } from '@orrery/runtime';
import { badCheckpoint, compareText, IdPool, IdTable, isRecord, type SavedIds } from '@orrery/runtime/engine';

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
  const blocks: Block[] = [
    ...checkpoint.blocks.filter(({ key }) => key !== 'links'),
    ...splitLinks(checkpoint.blocks.find(({ key }) => key === 'links')),
    ...IdTable.blocksOf('container-ids', containerIds as SavedIds),
    {
      key: 'simulations',
      header: { shapes: simulations },
      fields: IdPool.load(simulationIds as SavedIds).save(),
    },
  ];
  return { ...checkpoint, header, blocks: blocks.sort((a, b) => compareText(a.key, b.key)) };
}
