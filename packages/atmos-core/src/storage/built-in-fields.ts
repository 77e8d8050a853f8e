// Solids and the outside keep their state in chunk fields, so a chunk without them pays nothing.
import { badCheckpoint } from '@orrery/runtime/engine';
import { MAX_QUANTA } from '../gas/parcel.js';
import { describeConflict, type FieldSpec, type SavedField } from './field.js';

const PREFIX = 'orrery/';
const QUANTA_PREFIX = 'orrery/quanta/';

/** A double for each voxel, never negative. Whole numbers, if it counts `quanta`. */
export function builtInField(name: string, unit?: 'quanta'): FieldSpec {
  const key = (unit ? QUANTA_PREFIX : PREFIX) + name;
  return { key, type: 'f64', length: undefined, rollback: true, clearOnSleep: false, clearOnVacuum: false };
}

export const isBuiltInField = ({ key }: FieldSpec): boolean => key.startsWith(PREFIX);

const checked = /* @__PURE__ */ new WeakSet<object>();

/** Refuses a saved built-in field that the engine could not have written. */
export function checkBuiltInField(saved: SavedField): SavedField {
  const { spec, values, block } = saved;
  if (!isBuiltInField(spec) || checked.has(block)) return saved;
  const isQuanta = spec.key.startsWith(QUANTA_PREFIX);
  const isBad = (value: number): boolean =>
    value < 0 || value > 8 * MAX_QUANTA || (isQuanta && !Number.isInteger(value));
  if (describeConflict(spec, builtInField('')) || values.some(isBad))
    throw badCheckpoint(`${block.key} holds an impossible value`);
  checked.add(block);
  return saved;
}
