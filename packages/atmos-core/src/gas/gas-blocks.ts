// How a chunk's or a container's gas is named and checked in a checkpoint.
import type { Block } from '@orrery/runtime';
import { badCheckpoint, requireField, show } from '@orrery/runtime/engine';
import { OVERFLOW_QUANTA } from './model.js';
import type { GasSpec } from './rules.js';

export const AMOUNT_PREFIX = 'amount/';

/** The name of a gas's field in a block. Gases go by name, so a block does not depend on registry order. */
export function amountField(name: string): string {
  return AMOUNT_PREFIX + name;
}

/** The gases that a block holds, checked against the registry that comes with it. */
export function gasIdsIn(block: Block, gases: readonly GasSpec[]): number[] {
  return Object.keys(block.fields)
    .filter((field) => field.startsWith(AMOUNT_PREFIX))
    .map((field) => {
      const id = gases.findIndex(({ name }) => amountField(name) === field);
      if (id < 0) throw badCheckpoint(`${block.key}.${field} is not a gas of its configuration`);
      return id;
    });
}

/**
 * Checks that a block holds only energy and gases, in whole quanta that a tick can work on, and singles that lie within
 * ± their entry in `limits`.
 */
export function checkQuanta(
  block: Block,
  length: number,
  limits: ReadonlyMap<string, number> = new Map(),
): void {
  const totals = new Float64Array(length);
  for (const name of Object.keys(block.fields)) {
    const [isAmount, limit] = [name.startsWith(AMOUNT_PREFIX), limits.get(name)];
    if (!isAmount && !limit && name !== 'energy')
      throw badCheckpoint(`${block.key} has a field ${show(name)}`);
    const values = requireField<Float32Array | Float64Array>(
      block,
      name,
      limit ? Float32Array : Float64Array,
      length,
    );
    for (let index = 0; index < length; index++) {
      const value = values[index]!;
      if (isAmount) totals[index]! += value;
      const isValid = limit
        ? Math.abs(value) <= limit
        : Number.isInteger(value) && value >= 0 && (isAmount ? totals[index]! : value) <= OVERFLOW_QUANTA;
      if (!isValid) throw badCheckpoint(`${block.key}.${name}[${index}] is ${value}`);
    }
  }
}
