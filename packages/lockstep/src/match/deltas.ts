import { type Block, type Checkpoint, type Data, hashCheckpoint } from '@orrery/runtime';
import { isSameData } from '@orrery/runtime/engine';
import { decodeSave, encodeSave } from '@orrery/serialization';

// Whoever receives a checkpoint has built the game's first state too. So it travels as a save without the parts
// that are still as they began, and the save's metadata says where those go.

/** Blocks that the fresh world has: `count` of them from its place `from`, to go after `at` of those sent. */
type Run = [at: number, from: number, count: number];

type Shared = {
  readonly hasHeader: boolean;
  readonly runs: readonly Run[];
  readonly members: readonly Shared[];
};

export interface Delta {
  readonly extra: Data | undefined;
  /** The whole checkpoint, if `fresh` is the state that it was cut against. Check its hash. */
  complete(fresh: Checkpoint): Checkpoint;
}

const MAX_UNPACKED_BYTES = 512 * 2 ** 20;

function memberOf(fresh: Checkpoint | undefined, name: string): Checkpoint | undefined {
  return fresh?.members.find((member) => member.name === name)?.checkpoint;
}

function subtract(checkpoint: Checkpoint, fresh: Checkpoint | undefined): [Checkpoint, Shared] {
  const hashOf = (block: Block): bigint =>
    hashCheckpoint({ ...checkpoint, header: null, blocks: [block], members: [] });
  const places = new Map(fresh?.blocks.map(({ key }, place) => [key, place]));
  const blocks: Block[] = [];
  const runs: Run[] = [];
  for (const block of checkpoint.blocks) {
    const [place, last] = [places.get(block.key) ?? -1, runs.at(-1)];
    const end = last ? last[1] + last[2] : 0;
    const known = place >= end ? fresh!.blocks[place] : undefined;
    if (!known || (known !== block && hashOf(known) !== hashOf(block))) blocks.push(block);
    else if (last?.[0] === blocks.length && place === end) last[2]++;
    else runs.push([blocks.length, place, 1]);
  }
  const hasHeader = fresh !== undefined && isSameData(fresh.header, checkpoint.header);
  const parts = checkpoint.members.map(({ name, checkpoint }) => subtract(checkpoint, memberOf(fresh, name)));
  const members = checkpoint.members.map(({ name }, index) => ({ name, checkpoint: parts[index]![0] }));
  return [
    { ...checkpoint, header: hasHeader ? null : checkpoint.header, blocks, members },
    { hasHeader, runs, members: parts.map(([, shared]) => shared) },
  ];
}

function add(sent: Checkpoint, shared: Shared, fresh: Checkpoint | undefined): Checkpoint {
  const pieces: (readonly Block[])[] = [];
  let [taken, end] = [0, 0];
  for (const [at, from, count] of shared.runs) {
    // Runs only go forwards, so a forged list cannot make a checkpoint larger than its two sources.
    if (!(at >= taken && from >= end && count > 0)) throw new Error('runs that overlap');
    pieces.push(sent.blocks.slice(taken, at), fresh?.blocks.slice(from, from + count) ?? []);
    [taken, end] = [at, from + count];
  }
  return {
    ...sent,
    header: shared.hasHeader ? (fresh?.header ?? null) : sent.header,
    blocks: [...pieces, sent.blocks.slice(taken)].flat(),
    members: sent.members.map(({ name, checkpoint }, index) => ({
      name,
      checkpoint: add(checkpoint, shared.members[index]!, memberOf(fresh, name)),
    })),
  };
}

/** Without `fresh`, it holds everything. */
export function encodeDelta(checkpoint: Checkpoint, fresh: Checkpoint | undefined, extra?: Data): Uint8Array {
  const [rest, shared] = subtract(checkpoint, fresh);
  return encodeSave(rest, { metadata: { shared, extra } });
}

export function decodeDelta(bytes: Uint8Array): Delta {
  const { checkpoint, info } = decodeSave(bytes, { maxBytes: MAX_UNPACKED_BYTES });
  const { shared, extra } = info.metadata as { readonly shared: Shared; readonly extra?: Data };
  return { extra, complete: (fresh) => add(checkpoint, shared, fresh) };
}
