import { type Data, isRecord } from '../data/plain-data.js';
import { show } from '../errors.js';
import type { Checkpoint } from './checkpoint.js';
import { diffData } from './diff.js';

/** The options that a system's checkpoint was made with, if it declared any. */
export function optionsOf({ info, header }: Checkpoint): Readonly<Record<string, Data>> | undefined {
  const options = info.kind.startsWith('system ') && isRecord(header) ? header.options : undefined;
  return isRecord(options) ? (options as Record<string, Data>) : undefined;
}

/** The first option in which a system's checkpoint differs from `own`, as part of a sentence. */
export function findOptionChange(saved: Checkpoint, own: Checkpoint): string | undefined {
  const [change] = diffData('', '', optionsOf(saved) ?? {}, optionsOf(own) ?? {});
  if (!change) return undefined;
  const [was, is] = [change.left, change.right].map((value) =>
    value === undefined ? 'absent' : show(value),
  );
  return `the option ${change.field} of ${own.info.kind} was ${was}, and is now ${is}`;
}
