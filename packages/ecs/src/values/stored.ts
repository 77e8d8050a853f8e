import { requireBoolean, requireInteger, wrongValue } from '@orrery/runtime/engine';
import { isEntity } from '../entity.js';
import { type Cell, cellOfValue } from './cells.js';
import type { Leaf } from './leaf.js';

/** Checks a value, and returns its stored form: a number, a string or a cell, and never undefined. */
export function toStored(operation: string, leaf: Leaf, value: unknown): unknown {
  // Floats come first and the rest stays apart, so that this is small enough to be inlined.
  if (typeof value === 'number' && value >= leaf.min && value <= leaf.max) {
    if (leaf.type === 'f64') return value + 0;
    if (leaf.type === 'f32') return Math.fround(value) + 0;
  }
  return otherToStored(operation, leaf, value);
}

function otherToStored(operation: string, leaf: Leaf, value: unknown): unknown {
  switch (leaf.type) {
    case 'f32':
    case 'f64':
      throw wrongValue(operation, leaf.name, `a finite number that fits ${leaf.type}`, value);
    case 'bool':
      return requireBoolean(operation, leaf.name, value) ? 1 : 0;
    case 'entity':
      if (value === null) return 0;
      if (isEntity(value)) return value;
      throw wrongValue(operation, leaf.name, 'an entity or null', value);
    case 'string':
      if (typeof value === 'string') return value;
      throw wrongValue(operation, leaf.name, 'a string', value);
    case 'ref':
      return cellOfValue(operation, leaf, value);
    case 'transient':
      return { value, data: null };
    default:
      return requireInteger(operation, leaf.name, value, leaf.min, leaf.max);
  }
}

export function fromStored(leaf: Leaf, stored: unknown): unknown {
  if (typeof stored === 'object') return (stored as Cell).value;
  if (leaf.type === 'bool') return stored !== 0;
  return leaf.type === 'entity' && stored === 0 ? null : stored;
}
