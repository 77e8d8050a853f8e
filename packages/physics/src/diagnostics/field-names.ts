// Names the places in a checkpoint as a game knows them: `collider "crate".position.y`, not `bodies/0.position[16]`.

import type { Checkpoint } from '@orrery/runtime';
import { type FieldName, show } from '@orrery/runtime/engine';
import { BODY, JOINT, MANIFOLD, PAIR } from '../kernel-records.js';
import { PLANAR } from '../state/codes.js';
import type { Field, Layout } from '../state/layout.js';
import { CHUNK } from '../state/saved-table.js';

/** The blocks that list records by a collider's id. */
const NOUNS: Readonly<Record<string, string>> = {
  characters: 'character',
  vehicles: 'vehicle',
  'vehicle-wheels': 'vehicle',
  fluids: 'fluid',
  supports: 'grounding of',
  'body-loads': 'forces on',
  'body-moves': 'moves of',
};
/** What follows from the rest, and so differs only once that does. */
const DERIVED = /^(bounds|restSeconds|status|impulses)$/;

function partOf({ type, length }: Field, index: number, isPlanar: boolean): string {
  if (length === 1) return '';
  if (type === 'Vec' && isPlanar) return ['.x', '', '.y'][index]!;
  if (type === 'Quat' && isPlanar) return '';
  return type === 'Vec' || type === 'Quat' ? `.${'xyzw'[index]}` : `[${index}]`;
}

export function createFieldNamer({ blocks }: Checkpoint): (field: string) => FieldName | undefined {
  const byKey = new Map(blocks.map((block) => [block.key, block]));
  const read = (table: string, slot: number, name: string): number =>
    Number(byKey.get(`${table}/${Math.floor(slot / CHUNK)}`)?.fields[name]?.[slot % CHUNK] ?? 0);
  function nameOf(noun: 'collider' | 'joint', slot: number): string {
    const id = read(`${noun}s`, slot, 'id');
    const keys = byKey.get(`${noun}-identities/${Math.floor(slot / CHUNK)}`)?.header;
    const key = Array.isArray(keys) ? keys.find((row) => row?.[1] === id)?.[0] : undefined;
    return id === 0 ? `in slot ${slot}` : show(key ?? id);
  }

  return (field) => {
    const [, list = '', row, rest] = /^([\w-]+)\[(\d+)\]\[1\](.*)$/.exec(field) ?? [];
    if (NOUNS[list]) {
      const id = (byKey.get(list)?.header as number[][] | undefined)?.[Number(row)]?.[0] ?? 0;
      return { field: `${NOUNS[list]} ${nameOf('collider', id % 2 ** 24)}${rest}` };
    }
    if (field.startsWith('events')) return { field, isDerived: true };
    const [, table, chunk, name = '', at] = /^([\w-]+)\/(\d+)\.(\w+)\[(\d+)\]$/.exec(field) ?? [];
    const layout = ([BODY, JOINT, PAIR, MANIFOLD] as Layout[]).find(
      (each) => table && each[name]?.block === table,
    );
    if (!layout) return undefined;
    const column = layout[name]!;
    const [slot, index] = [
      Number(chunk) * CHUNK + Math.floor(Number(at) / column.length),
      Number(at) % column.length,
    ];
    if (layout === MANIFOLD)
      return { field: `contact patch ${slot}.${name}${partOf(column, index, false)}`, isDerived: true };
    if (layout === PAIR) {
      const [a, b] = ['a', 'b'].map((end) => nameOf('collider', read(table!, slot, end)));
      return {
        field: `contact of colliders ${a} and ${b}.${name}${partOf(column, index, false)}`,
        isDerived: true,
      };
    }
    const noun = layout === BODY ? 'collider' : 'joint';
    const part = partOf(column, index, (read(`${noun}s`, slot, 'flags') & PLANAR) !== 0);
    return { field: `${noun} ${nameOf(noun, slot)}.${name}${part}`, isDerived: DERIVED.test(name) };
  };
}
