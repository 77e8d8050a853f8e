import type { Block, Checkpoint, Recording, Waypoint } from '@orrery/runtime';
import { requireRecording } from '@orrery/runtime/engine';
import { damaged } from '../problems.js';

/** A checkpoint whose blocks are places in the file's list, so that a shared block is stored once. */
export interface StoredCheckpoint extends Omit<Checkpoint, 'blocks' | 'members'> {
  readonly blocks: readonly number[];
  readonly members: readonly { readonly name: string; readonly checkpoint: StoredCheckpoint }[];
}

interface StoredReplay extends Omit<Recording, 'start' | 'waypoints'> {
  readonly waypoints: readonly (Omit<Waypoint, 'checkpoint'> & {
    checkpoint?: StoredCheckpoint | undefined;
  })[];
}

export interface StoredContents {
  readonly blocks: readonly Block[];
  /** Of a replay, its start. */
  readonly checkpoint: StoredCheckpoint;
  readonly replay?: StoredReplay | undefined;
}

export function toStored(contents: Checkpoint | Recording): StoredContents {
  const places = new Map<Block, number>();
  const placeOf = (block: Block): number => places.get(block) ?? places.set(block, places.size).size - 1;
  const store = ({ info, tickCount, header, blocks, members }: Checkpoint): StoredCheckpoint => ({
    info,
    tickCount,
    header,
    blocks: blocks.map(placeOf),
    members: members.map(({ name, checkpoint }) => ({ name, checkpoint: store(checkpoint) })),
  });
  const checkpoint = store('start' in contents ? contents.start : contents);
  if (!('start' in contents)) return { blocks: [...places.keys()], checkpoint };
  const { commands, endTickCount, endHash } = contents;
  const waypoints = contents.waypoints.map((each) => ({
    ...each,
    checkpoint: each.checkpoint && store(each.checkpoint),
  }));
  return { blocks: [...places.keys()], checkpoint, replay: { commands, waypoints, endTickCount, endHash } };
}

export function fromStored(stored: StoredContents): Checkpoint | Recording {
  const blockAt = (place: number): Block => {
    if (place < stored.blocks.length) return stored.blocks[place]!;
    throw damaged(`a checkpoint needs block ${place} of ${stored.blocks.length}`);
  };
  const load = (saved: StoredCheckpoint): Checkpoint => ({
    ...saved,
    blocks: saved.blocks.map(blockAt),
    members: saved.members.map(({ name, checkpoint }) => ({ name, checkpoint: load(checkpoint) })),
  });
  const start = load(stored.checkpoint);
  if (!stored.replay) return start;
  const waypoints = stored.replay.waypoints.map(({ checkpoint, ...rest }) =>
    checkpoint ? { ...rest, checkpoint: load(checkpoint) } : rest,
  );
  const recording = { start, ...stored.replay, waypoints };
  try {
    requireRecording('replay', recording);
  } catch (error) {
    throw damaged(`in its ${(error as Error).message.replace(/\.$/, '')}`);
  }
  return recording;
}
