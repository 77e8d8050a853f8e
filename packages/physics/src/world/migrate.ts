import type { Block, Checkpoint } from '@orrery/runtime';
import { badCheckpoint, compareText, IdPool, IdTable, isRecord } from '@orrery/runtime/engine';
import { BODY, JOINT, MANIFOLD, PAIR } from '../kernel-records.js';
import { ANY_MOTION, PLANAR } from '../state/codes.js';
import type { Field } from '../state/layout.js';
import { fingerprintOf } from '../state/roster.js';
import { CHUNK } from '../state/saved-table.js';

/** Gives a table's block zeros for the columns that its records have gained, and at the ends of those that have grown. */
function addColumns(block: Block): Block {
  const columns = [BODY, PAIR, MANIFOLD, JOINT]
    .flatMap((layout) => Object.entries<Field>(layout))
    .filter(([, field]) => block.key.startsWith(`${field.block}/`));
  const [name, first] = columns[0] ?? [];
  const count = Math.floor((block.fields[name!]?.length ?? 0) / (first?.length ?? 1));
  const types = { i32: Int32Array, f32: Float32Array, f64: Float64Array };
  const added = columns
    .filter(([key]) => !block.fields[key] || key === 'material')
    .map(([key, { number, length }]) => {
      const [old, column] = [block.fields[key] ?? [], new types[number](count * length)];
      const width = Math.min(length, Math.floor(old.length / count));
      for (let at = 0; at < count * width; at++)
        column[Math.floor(at / width) * length + (at % width)] = Number(old[at]);
      return [key, column];
    });
  return added.length > 0 ? { ...block, fields: { ...block.fields, ...Object.fromEntries(added) } } : block;
}

/**
 * From state version 1, which had no identities, kept all the ids or keys of a kind in one block, and the grids' ids in
 * its header. Each identity is made up
 * from what seldom changes, so an object has the same one in most checkpoints of an old replay.
 */
export function migrateState(checkpoint: Checkpoint): Checkpoint {
  const { header } = checkpoint;
  // The restore says what is wrong with it.
  if (!isRecord(header) || !isRecord(header.grids)) return checkpoint;
  const { ids: gridIds, forms } = header.grids;
  const blocks = new Map(checkpoint.blocks.map((block) => [block.key, addColumns(block)]));
  blocks.set('grid-ids', { key: 'grid-ids', fields: gridIds as Block['fields'] });

  const read = (table: string, slot: number, field: string): number =>
    Number(blocks.get(`${table}/${Math.floor(slot / CHUNK)}`)?.fields[field]?.[slot % CHUNK]);
  const ragdolls = blocks.get('ragdolls')?.header as unknown[] | undefined;
  const describers: Record<string, (slot: number, id: number) => unknown> = {
    collider(slot) {
      const flags = read('colliders', slot, 'flags');
      const shape = blocks.get(`geometry/${read('colliders', slot, 'shape')}`)?.header;
      return [(flags & ANY_MOTION) !== 0, flags & PLANAR, shape];
    },
    joint: (slot) => ['kind', 'a', 'b'].map((field) => read('joints', slot, field)),
    ragdoll: (slot) => ragdolls?.[slot],
    grid: (_, id) => Array.isArray(forms) && forms.find((form) => form?.id === id),
  };
  for (const [noun, describe] of Object.entries(describers)) {
    const block = blocks.get(`${noun}-ids`);
    if (!block) continue;
    const ids = IdPool.load(block.fields);
    const identities = Float64Array.from({ length: ids.slotCount }, (_, slot) => {
      const id = ids.idAt(slot);
      return id === undefined ? 0 : fingerprintOf([noun, id, describe(slot, id)]);
    });
    const keys = blocks.get(`${noun}-keys`)?.header ?? [];
    if (!Array.isArray(keys) || !keys.every((row) => ids.has(row?.[1])))
      throw badCheckpoint('its keys are malformed');
    for (const key of [block.key, `${noun}-keys`]) blocks.delete(key);
    for (const page of IdTable.blocksOf(block.key, block.fields)) blocks.set(page.key, page);
    const keysBySlot = new Map(keys.map((row) => [IdPool.slotOf(row[1]), row]));
    if (keysBySlot.size < keys.length) throw badCheckpoint('its keys are malformed');
    for (let start = 0; start < ids.slotCount; start += CHUNK) {
      const key = `${noun}-identities/${start / CHUNK}`;
      const fields = { identities: identities.slice(start, start + CHUNK) };
      const header = [...fields.identities.keys()].map((at) => keysBySlot.get(start + at)).filter(Boolean);
      blocks.set(key, { key, header, fields });
    }
  }
  return {
    ...checkpoint,
    header: { ...header, grids: { forms } } as Checkpoint['header'],
    blocks: [...blocks.values()].sort((a, b) => compareText(a.key, b.key)),
  };
}
