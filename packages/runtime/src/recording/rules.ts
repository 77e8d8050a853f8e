import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { findOptionChange } from '../checkpoints/options.js';
import { isRecord } from '../data/plain-data.js';
import { OrreryError, show } from '../errors.js';

export function gameOf({ info, header }: Checkpoint): { id: string; version: number } | undefined {
  const game = info?.kind === 'stack' && isRecord(header) ? header.game : undefined;
  if (!isRecord(game) || typeof game.id !== 'string' || typeof game.version !== 'number') return undefined;
  return { id: game.id, version: game.version };
}

/** The version of a stack's game, or its own if it has no game. */
export function versionOf(checkpoint: Checkpoint): number {
  const { info, header } = checkpoint;
  const own = info.kind === 'stack' && isRecord(header) ? header.version : undefined;
  return gameOf(checkpoint)?.version ?? (typeof own === 'number' ? own : 0);
}

/** How the rules of a checkpoint differ from those of `own`. What does not fit at all is left to the restore. */
export function findRuleChange(saved: Checkpoint, own: Checkpoint, path: string = ''): string | undefined {
  if (saved?.info?.kind !== own.info.kind) return undefined;
  const [savedGame, ownGame] = [gameOf(saved), gameOf(own)];
  if (savedGame?.id === ownGame?.id && versionOf(saved) !== versionOf(own)) {
    const name = ownGame ? `game ${show(ownGame.id)}` : 'the stack';
    return `${name} was version ${versionOf(saved)}, and is now ${versionOf(own)}`;
  }
  for (const part of ['rules', 'state'] as const) {
    const [was, is] = [saved.info[`${part}Version`], own.info[`${part}Version`]];
    const name = path ? `member ${show(path)}` : own.info.kind;
    if (was !== is) return `${name} had ${part} version ${was}, and now has ${is}`;
  }
  const optionChange = findOptionChange(saved, own);
  if (optionChange) return optionChange;
  for (const { name, checkpoint } of own.members) {
    const twin = saved.members?.find((member) => member.name === name);
    const change = twin && findRuleChange(twin.checkpoint, checkpoint, path ? `${path}:${name}` : name);
    if (change) return change;
  }
  return undefined;
}

export function otherRules(operation: string, change: string): OrreryError {
  const problem = `the recording was made under other rules: ${change}. Open it at one of its checkpoints, or use the release that made it.`;
  return new OrreryError('other-rules', operation, problem);
}
