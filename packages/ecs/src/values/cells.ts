import { Hasher } from '@orrery/maths';
import type { Data } from '@orrery/runtime';
import {
  arrayKindOf,
  cloneData,
  frozenCopy,
  hashData,
  invalidArgument,
  isSameData,
  OrreryError,
  restating,
} from '@orrery/runtime/engine';
import type { Leaf } from './leaf.js';
import { seal } from './seal.js';

/**
 * A reference field's value, with the frozen data that stands for it in hashes, saves and commands. Entities,
 * checkpoints and contexts share cells, so nothing in one may change.
 */
export interface Cell {
  readonly value: unknown;
  readonly data: Data;
  /** The value cannot be sealed, so the cell holds none, and each entity decodes its own. */
  readonly isMutable?: boolean;
}

const cellHashes = /* @__PURE__ */ new WeakMap<Cell, number>();

/** 32 bits. Cached, because a builder gives one cell to every entity that it makes. */
export function hashOfCell(cell: Cell): number {
  if (!cellHashes.has(cell))
    cellHashes.set(cell, Number(BigInt.asIntN(32, hashData(new Hasher(), cell.data).digest())));
  return cellHashes.get(cell)!;
}

function holdsTypedArray(data: unknown): boolean {
  if (typeof data !== 'object' || data === null) return false;
  return arrayKindOf(data) !== undefined || Object.values(data).some(holdsTypedArray);
}

function runCodec(operation: string, leaf: Leaf, step: 'encode' | 'decode', input: unknown): unknown {
  try {
    return leaf.codec![step](input);
  } catch (cause) {
    const reason = (cause as Error | undefined)?.message ?? String(cause);
    const problem = `the codec of ${leaf.name} could not ${step} the value: ${reason}`;
    throw new OrreryError('invalid-argument', operation, problem, { cause });
  }
}

export function decode(operation: string, leaf: Leaf, data: Data): unknown {
  return runCodec(operation, leaf, 'decode', cloneData(operation, leaf.name, data));
}

export function cellOfData(operation: string, leaf: Leaf, given: unknown): Cell {
  const data = frozenCopy(operation, leaf.name, given) as Data;
  if (leaf.codec) {
    const value = decode(operation, leaf, data);
    const isSealed = seal(leaf.name, value, decode(operation, leaf, data));
    return isSealed ? { value, data } : { value: undefined, data, isMutable: true };
  }
  if (holdsTypedArray(data))
    throw invalidArgument(operation, 'holds a typed array, which cannot be frozen. Use an array.', leaf.name);
  return { value: data, data };
}

/** The cell holds what decoding gives, so that a run behaves the same with and without a restore. */
export function cellOfValue(operation: string, leaf: Leaf, value: unknown): Cell {
  if (leaf.codec) return cellOfData(operation, leaf, runCodec(operation, leaf, 'encode', value));
  const note = 'Or give the field a codec, or make it a transientField.';
  return restating({ note }, () => cellOfData(operation, leaf, value));
}

/** The cell for a value that was decoded from `cell`, and may have been changed since. */
export function refreshCell(operation: string, leaf: Leaf, cell: Cell, value: unknown): Cell {
  const encoded = runCodec(operation, leaf, 'encode', value);
  if (isSameData(cell.data, encoded)) return cell;
  // Copying drops undefined properties, which may have been the only difference.
  const fresh = cellOfData(operation, leaf, encoded);
  return isSameData(cell.data, fresh.data) ? cell : fresh;
}
