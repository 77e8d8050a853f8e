import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { type Renames, renamed, renamesUnder, requireDistinct } from '../checkpoints/renames.js';
import { incompatibleCheckpoint } from '../checkpoints/validate.js';
import type { EngineCore } from '../engine/core.js';
import { show, showChoices } from '../errors.js';

/** Fits an older stack's checkpoint to the members that this one has, by name and in this one's order. */
export function upgradeMembers(
  core: EngineCore,
  checkpoint: Checkpoint,
  renames: Renames,
  afterwards: (() => void)[],
  defaultOf: (name: string) => Checkpoint,
): Checkpoint['members'] {
  const kept = checkpoint.members.flatMap((member) => {
    const name = renamed(renames, member.name);
    if (name === null) return [];
    if (core.members.has(name)) return [[name, member.checkpoint] as const];
    throw incompatibleCheckpoint(
      `the save has the member ${show(name)}, but this stack has ${showChoices(core.members.keys())}. Add it, or rename or drop it with the option rename.`,
    );
  });
  requireDistinct(kept.map(([name]) => name));
  const saved = new Map(kept);
  return Array.from(core.members, ([name, member]) => {
    const old = saved.get(name);
    return {
      name,
      checkpoint: old ? member.upgrade(old, renamesUnder(renames, `${name}:`), afterwards) : defaultOf(name),
    };
  });
}
