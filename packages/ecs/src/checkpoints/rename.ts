import type { Block, Checkpoint } from '@orrery/runtime';
import {
  isRecord,
  type Renames,
  renamed,
  renamesUnder,
  reorderBlocks,
  requireDistinct,
} from '@orrery/runtime/engine';

const NAMED_KEY = /^(?:(component:|relation:)([^:]+)(:\d+)|(collector:)(.+))$/s;

/** A leaf's key is its field's name, then the path inside a struct. */
function renameLeaves<T>(leaves: Readonly<Record<string, T>>, renames: Renames): Record<string, T> {
  const entries = Object.entries(leaves).flatMap(([key, values]) => {
    const [field] = key.split('.') as [string];
    const name = renamed(renames, field);
    return name === null ? [] : [[name + key.slice(field.length), values] as const];
  });
  requireDistinct(entries.map(([key]) => key));
  return Object.fromEntries(entries);
}

function renameBlock(block: Block, renames: Renames): Block[] {
  const [, paged, pagedName, page = '', collector, collectorKey] = NAMED_KEY.exec(block.key) ?? [];
  const old = pagedName ?? collectorKey;
  if (old === undefined) return [block];
  const name = renamed(renames, old);
  if (name === null) return [];
  const key = `${paged ?? collector}${name}${page}`;
  const fields = renamesUnder(renames, `${name}.`);
  if (paged !== 'component:' || fields.size === 0) return [key === block.key ? block : { ...block, key }];
  const header = isRecord(block.header) ? renameLeaves(block.header, fields) : {};
  const rest = Object.keys(header).length > 0 ? { header: header as Block['header'] } : {};
  return [{ key, ...rest, fields: renameLeaves(block.fields, fields) }];
}

/** Renames or drops components, relations and collectors, and fields given as `component.field`. */
export function renameParts(checkpoint: Checkpoint, renames: Renames): Checkpoint {
  return {
    ...checkpoint,
    blocks: reorderBlocks(checkpoint.blocks.flatMap((block) => renameBlock(block, renames))),
  };
}
