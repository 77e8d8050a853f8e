import type { FireColumns } from '@orrery/fire-core';
import {
  buildColumns,
  cellLayout,
  columnNames,
  columnTypeOf,
  createColumns,
  type DeltaColumns,
  EDIT_LENGTH,
  editKindNames,
  materialClasses,
  materialLayout,
  readBits,
  writeBits,
} from '@orrery/fire-core/internal';
import type { Block } from '@orrery/runtime';
import {
  type BlockContents,
  badCheckpoint,
  incompatibleCheckpoint,
  isRecord,
  requireField,
  show,
} from '@orrery/runtime/engine';

// How the cells, the queue and the last step are written to blocks, and checked on their way back.

/** Turns a saved material word into today's. Undefined where the two agree. */
type ClassTranslation = ((word: number) => number) | undefined;

function idsOf(kind: string, savedNames: unknown, names: readonly string[]): number[] {
  if (!Array.isArray(savedNames)) throw badCheckpoint(`the fire has no list of ${kind} names`);
  return savedNames.map((name) => {
    if (names.includes(name)) return names.indexOf(name);
    throw incompatibleCheckpoint(
      `the checkpoint uses the ${kind} ${show(name)}, which this release does not have.`,
    );
  });
}

/** Classes go by name, so their ids may differ between releases. */
export function translateClasses(savedNames: unknown): ClassTranslation {
  const ids = idsOf('material class', savedNames, materialClasses);
  if (ids.every((id, savedId) => id === savedId)) return undefined;
  const field = materialLayout.materialClass;
  return (word) => writeBits(word, field, ids[readBits(word, field)] ?? materialClasses.indexOf('unknown'));
}

export function readColumns(
  block: Block,
  prefix: string,
  length: number,
  translate: ClassTranslation,
): FireColumns {
  const columns = buildColumns((name) =>
    requireField<Uint16Array | Uint32Array>(block, prefix + name, columnTypeOf(name), length),
  );
  return translate ? { ...columns, materials: columns.materials.map(translate) } : columns;
}

export function writeQueue(edits: readonly number[]): BlockContents | undefined {
  if (edits.length === 0) return undefined;
  return { header: { kinds: [...editKindNames] }, fields: { edits: new Int32Array(edits) } };
}

export function readQueue(
  block: Block | undefined,
  cellCount: number,
  translate: ClassTranslation,
): number[] {
  if (!block) return [];
  const kinds = idsOf('kind of change', isRecord(block.header) && block.header.kinds, editKindNames);
  const edits = Array.from(requireField(block, 'edits', Int32Array));
  if (edits.length % EDIT_LENGTH !== 0) throw badCheckpoint('the queue of changes is cut short');
  for (let at = 0; at < edits.length; at += EDIT_LENGTH) {
    const kind = kinds[edits[at + 1]!];
    if (kind === undefined || edits[at]! >>> 0 >= cellCount) {
      throw badCheckpoint(`queue.edits[${at}] is not a change to this grid`);
    }
    edits[at + 1] = kind;
    if (translate && editKindNames[kind] === 'material') edits[at + 2] = translate(edits[at + 2]!);
  }
  return edits;
}

export function writeStep({
  cellIndices,
  fuelBurnt,
  before,
  after,
}: DeltaColumns): BlockContents | undefined {
  if (cellIndices.length === 0) return undefined;
  const words = columnNames.flatMap((name) => [
    [`before.${name}`, before[name]],
    [`after.${name}`, after[name]],
  ]);
  return { fields: { cellIndices, fuelBurnt, ...Object.fromEntries(words) } };
}

export function noDeltas(): DeltaColumns {
  return {
    cellIndices: new Uint32Array(0),
    fuelBurnt: new Uint8Array(0),
    before: createColumns(0),
    after: createColumns(0),
  };
}

export function readStep(
  block: Block | undefined,
  cellCount: number,
  translate: ClassTranslation,
): DeltaColumns {
  if (!block) return noDeltas();
  const cellIndices = requireField(block, 'cellIndices', Uint32Array);
  const { length } = cellIndices;
  if (cellIndices.some((cell, i) => cell >= (cellIndices[i + 1] ?? cellCount))) {
    throw badCheckpoint('step.cellIndices is out of order or outside the grid');
  }
  const fuelBurnt = requireField(block, 'fuelBurnt', Uint8Array, length);
  const before = readColumns(block, 'before.', length, translate);
  if (fuelBurnt.some((burnt, i) => burnt > Math.min(1, readBits(before.cells[i]!, cellLayout.fuel)))) {
    throw badCheckpoint('step.fuelBurnt is more than a cell can burn in a tick');
  }
  return { cellIndices, fuelBurnt, before, after: readColumns(block, 'after.', length, translate) };
}
