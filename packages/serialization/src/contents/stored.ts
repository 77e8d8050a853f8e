import {
  type Block,
  type Checkpoint,
  type Command,
  isOrreryError,
  type Recording,
  type Waypoint,
} from '@orrery/runtime';
import { requireRecording } from '@orrery/runtime/engine';
import { damaged } from '../problems.js';

/** A checkpoint whose blocks are places in the file's list, so that a shared block is stored once. */
export interface StoredCheckpoint extends Omit<Checkpoint, 'blocks' | 'members'> {
  readonly blocks: readonly number[];
  readonly members: readonly { readonly name: string; readonly checkpoint: StoredCheckpoint }[];
}

/** Entries of a replay. A long one has them on further lines, since no string could hold them all. */
export interface Continuation {
  /** A number in place of a command is the place of an earlier entry with the same one, such as a held input. */
  readonly commands: { readonly tickCount: number; readonly command: Command | number }[];
  readonly waypoints: (Omit<Waypoint, 'checkpoint'> & { checkpoint?: StoredCheckpoint | undefined })[];
}

type StoredReplay = Continuation & Pick<Recording, 'endTickCount' | 'endHash'>;

const ENTRIES_PER_LINE = 4096;

export interface StoredContents {
  readonly blocks: readonly Block[];
  /** Of a replay, its start. */
  readonly checkpoint: StoredCheckpoint;
  readonly replay?: StoredReplay | undefined;
}

export function toStored(contents: Checkpoint | Recording): [StoredContents, ...Continuation[]] {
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
  if (!('start' in contents)) return [{ blocks: [...places.keys()], checkpoint }];
  const { waypoints, endTickCount, endHash } = contents;
  const firstUses = new Map<Command, number>();
  const commands = contents.commands.map(({ tickCount, command }, index) => {
    const first = firstUses.get(command);
    if (first === undefined) firstUses.set(command, index);
    return { tickCount, command: first ?? command };
  });
  const lines: Continuation[] = [];
  for (let at = 0; at < Math.max(1, commands.length, waypoints.length); at += ENTRIES_PER_LINE) {
    lines.push({
      commands: commands.slice(at, at + ENTRIES_PER_LINE),
      waypoints: waypoints
        .slice(at, at + ENTRIES_PER_LINE)
        .map((each) =>
          each.checkpoint
            ? { ...each, checkpoint: store(each.checkpoint) }
            : (each as Omit<Waypoint, 'checkpoint'>),
        ),
    });
  }
  const replay = { ...lines[0]!, endTickCount, endHash };
  return [{ blocks: [...places.keys()], checkpoint, replay }, ...lines.slice(1)];
}

export function fromStored(stored: StoredContents): Checkpoint | Recording {
  const blockAt = (place: number): Block => {
    if (place < stored.blocks.length) return stored.blocks[place]!;
    throw damaged(`a checkpoint needs block ${place} of ${stored.blocks.length}.`);
  };
  const load = (saved: StoredCheckpoint): Checkpoint => ({
    ...saved,
    blocks: saved.blocks.map(blockAt),
    members: saved.members.map(({ name, checkpoint }) => ({ name, checkpoint: load(checkpoint) })),
  });
  const start = load(stored.checkpoint);
  if (!stored.replay) return start;
  const waypoints = stored.replay.waypoints.map((each) =>
    each.checkpoint ? { ...each, checkpoint: load(each.checkpoint) } : (each as Waypoint),
  );
  const commands: Recording['commands'][number][] = [];
  for (const { tickCount, command } of stored.replay.commands) {
    const whole = typeof command === 'number' ? commands[command]?.command : command;
    if (!whole) throw damaged(`entry ${commands.length} of its replay repeats one that is not before it.`);
    commands.push({ tickCount, command: whole });
  }
  const recording = { start, ...stored.replay, commands, waypoints };
  try {
    requireRecording('replay', recording);
  } catch (error) {
    throw isOrreryError(error) ? damaged(`in its replay, ${error.detail}`) : error;
  }
  return recording;
}
