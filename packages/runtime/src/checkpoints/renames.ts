import { compareText } from '../data/plain-data.js';
import { show } from '../errors.js';
import type { Block } from './checkpoint.js';
import { incompatibleCheckpoint } from './validate.js';

/** What a game's patches have done to names: the new by the old, or null for what they have dropped. */
export type Renames = ReadonlyMap<string, string | null>;

export function renamed(renames: Renames, name: string): string | null {
  const present = renames.get(name);
  return present === undefined ? name : present;
}

/** Those that begin with `prefix`, without it. */
export function renamesUnder(renames: Renames, prefix: string): Renames {
  const inside = [...renames].filter(([old]) => old.startsWith(prefix));
  return new Map(inside.map(([old, name]) => [old.slice(prefix.length), name]));
}

/** Refuses two things that renaming has given one name. */
export function requireDistinct(names: readonly string[]): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name))
      throw incompatibleCheckpoint(`after renaming, the save has ${show(name)} twice. Drop or rename one.`);
    seen.add(name);
  }
}

/** Renamed blocks, back in order of key. */
export function reorderBlocks(blocks: readonly Block[]): Block[] {
  requireDistinct(blocks.map(({ key }) => key));
  return blocks.toSorted((a, b) => compareText(a.key, b.key));
}
