import type { Block, Checkpoint } from '@orrery/runtime';
import { reorderBlocks, requireField } from '@orrery/runtime/engine';
import { PAGE_SIZE, pageCountFor } from '../storage/slot-set.js';

function splitRelation(block: Block): Block[] {
  const sources = requireField(block, 'sources', Int32Array);
  const targets = requireField(block, 'targets', Int32Array, sources.length);
  return Array.from({ length: pageCountFor(sources.length) }, (_, page) => {
    const range = [page * PAGE_SIZE, (page + 1) * PAGE_SIZE] as const;
    const fields = { sources: sources.slice(...range), targets: targets.slice(...range) };
    return { key: `${block.key}:${page}`, fields };
  });
}

/** State version 1 holds all of a relation's pairs in one block. */
export function migrateState(checkpoint: Checkpoint): Checkpoint {
  const blocks = checkpoint.blocks.flatMap((block) =>
    block.key.startsWith('relation:') ? splitRelation(block) : [block],
  );
  return { ...checkpoint, blocks: reorderBlocks(blocks) };
}
