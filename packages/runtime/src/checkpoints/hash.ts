import { Hasher } from '@orrery/maths';
import { hashData } from '../data/hash-data.js';
import type { Block, Checkpoint } from './checkpoint.js';

// Kept beside the blocks, not in them: capturing then hashes nothing, and a copy cannot carry a stale hash.
const blockHashes = /* @__PURE__ */ new WeakMap<Block, bigint>();

export function hashBlock(block: Block): bigint {
  let hash = blockHashes.get(block);
  if (hash === undefined) {
    hash = hashData(new Hasher(), [block.key, block.header, block.fields]).digest();
    blockHashes.set(block, hash);
  }
  return hash;
}

/** The sum of a list's block hashes. It revisits only the places that differ from the previous list. */
export class BlockSum {
  #blocks: readonly Block[] = [];
  #sum = 0n;

  of(blocks: readonly Block[]): bigint {
    const previous = this.#blocks;
    for (let i = Math.max(previous.length, blocks.length) - 1; i >= 0; i--) {
      const gone = previous[i];
      const come = blocks[i];
      if (gone !== come) this.#sum += (come ? hashBlock(come) : 0n) - (gone ? hashBlock(gone) : 0n);
    }
    this.#blocks = blocks;
    return this.#sum;
  }
}

export function combineHashes(
  own: Pick<Checkpoint, 'info' | 'tickCount' | 'header'>,
  blockSum: bigint,
  members: readonly (readonly [name: string, hash: bigint])[],
): bigint {
  return hashData(new Hasher(), [own.info.kind, own.tickCount, own.header, blockSum, members]).digest();
}

/** The state hash that the simulation had when this checkpoint was captured. */
export function hashCheckpoint(checkpoint: Checkpoint): bigint {
  return combineHashes(
    checkpoint,
    new BlockSum().of(checkpoint.blocks),
    checkpoint.members.map((member) => [member.name, hashCheckpoint(member.checkpoint)]),
  );
}
