// What this process knows of the checkpoints that it has captured. It is kept beside them, so no copy can claim it.
import { BlockList } from './block-list.js';
import type { Block, Checkpoint } from './checkpoint.js';

const capturedLists = /* @__PURE__ */ new WeakMap<Checkpoint, BlockList>();

/** A long list becomes an array only for a reader of `blocks`, which no hash or rollback is. */
export function assembleCheckpoint(
  { info, tickCount, header, members }: Omit<Checkpoint, 'blocks'>,
  blocks: BlockList | readonly Block[],
): Checkpoint {
  if (!('segments' in blocks)) return { info, tickCount, header, blocks, members };
  const checkpoint: Checkpoint =
    blocks.segments.length <= 1
      ? { info, tickCount, header, blocks: blocks.toArray(), members }
      : {
          info,
          tickCount,
          header,
          get blocks() {
            return blocks.toArray();
          },
          members,
        };
  capturedLists.set(checkpoint, blocks);
  return checkpoint;
}

/** Whether its blocks came from a `BlockCache` of this process, and so are well formed and in order. */
export function isCaptured(checkpoint: Checkpoint): boolean {
  return capturedLists.has(checkpoint);
}

export function blockListOf(checkpoint: Checkpoint): BlockList {
  return capturedLists.get(checkpoint) ?? BlockList.from(checkpoint.blocks);
}
