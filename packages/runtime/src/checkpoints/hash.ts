import { Hasher } from '@orrery/maths';
import { hashData } from '../data/hash-data.js';
import { BlockList } from './block-list.js';
import { blockListOf } from './captured.js';
import type { Block, Checkpoint } from './checkpoint.js';

// Kept beside the blocks, not in them: capturing then hashes nothing, and a copy cannot carry a stale hash.
const blockHashes = /* @__PURE__ */ new WeakMap<Block, bigint>();

const blockHasher = /* @__PURE__ */ new Hasher();

export function hashBlock(block: Block): bigint {
  let hash = blockHashes.get(block);
  if (hash === undefined) {
    hash = hashData(blockHasher.reset(), [block.key, block.header, block.fields]).digest();
    blockHashes.set(block, hash);
  }
  return hash;
}

/** The last list of each `BlockCache` that was hashed, from which the next differs little. */
const lastSums = /* @__PURE__ */ new WeakMap<object, { list: BlockList; sum: bigint }>();

/** The sum of a list's block hashes. */
export function sumBlocks(list: BlockList): bigint {
  if (list.segments.length === 0) return 0n;
  const last = (list.source && lastSums.get(list.source)) ?? { list: new BlockList(), sum: 0n };
  let { sum } = last;
  last.list.compare(list, (gone, come) => {
    sum += (come ? hashBlock(come) : 0n) - (gone ? hashBlock(gone) : 0n);
  });
  if (list.source) lastSums.set(list.source, { list, sum });
  return sum;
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
    sumBlocks(blockListOf(checkpoint)),
    checkpoint.members.map((member) => [member.name, hashCheckpoint(member.checkpoint)]),
  );
}
