import { type Data, isOrreryError } from '@orrery/runtime';
import { arrayKindOf, cloneData, frozenCopy, OrreryError } from '@orrery/runtime/engine';
import type { Leaf } from './leaf.js';

/** A reference field's value, with the frozen data that stands for it in hashes, saves and commands. */
export interface Cell {
  readonly value: unknown;
  readonly data: Data;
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

export function cellOfData(operation: string, leaf: Leaf, given: unknown): Cell {
  const data = frozenCopy(operation, leaf.name, given) as Data;
  if (leaf.codec) {
    return { value: runCodec(operation, leaf, 'decode', cloneData(operation, leaf.name, data)), data };
  }
  if (holdsTypedArray(data)) {
    const problem = `${leaf.name} holds a typed array, which cannot be frozen. Use an array.`;
    throw new OrreryError('invalid-argument', operation, problem);
  }
  return { value: data, data };
}

/** The cell holds what decoding gives, so that a run behaves the same with and without a restore. */
export function cellOfValue(operation: string, leaf: Leaf, value: unknown): Cell {
  if (leaf.codec) return cellOfData(operation, leaf, runCodec(operation, leaf, 'encode', value));
  try {
    return cellOfData(operation, leaf, value);
  } catch (error) {
    if (isOrreryError(error)) error.message += ' Or give the field a codec, or make it a transientField.';
    throw error;
  }
}
