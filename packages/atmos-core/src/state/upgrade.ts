import type { Block, Data } from '@orrery/runtime';
import { incompatibleCheckpoint, isRecord, requireField, show } from '@orrery/runtime/engine';
import { AMOUNT_PREFIX, amountField } from '../gas/gas-blocks.js';
import { Ledger } from '../gas/ledger.js';

/** The present name of a saved gas. Two gases that get one name are merged. */
type NameOf = (saved: string) => string;

/** A chunk's or a container's block under today's gas names, all of which must be `known`. */
export function renameGasesIn(block: Block, nameOf: NameOf, known: readonly string[]): Block {
  const fields: Record<string, Block['fields'][string]> = {};
  let isChanged = false;
  for (const [field, values] of Object.entries(block.fields)) {
    const name = field.startsWith(AMOUNT_PREFIX) ? nameOf(field.slice(AMOUNT_PREFIX.length)) : undefined;
    if (name !== undefined && !known.includes(name)) {
      throw incompatibleCheckpoint(
        `the save holds the gas ${show(name)}, which the configuration lacks. Add it, or turn it into another gas with the option rename.`,
      );
    }
    const key = name === undefined ? field : amountField(name);
    const earlier = fields[key] as Float64Array | undefined;
    isChanged ||= key !== field;
    fields[key] = earlier
      ? requireField(block, field, Float64Array, earlier.length).map((amount, at) => amount + earlier[at]!)
      : values;
  }
  return isChanged ? { ...block, fields } : block;
}

export function renameGasesInLedger(saved: unknown, nameOf: NameOf): Data {
  const accounts = Object.entries(Ledger.load(saved)).map(([account, { amounts, energy }]) => {
    const sums = new Map<string, bigint>();
    for (const [gas, quanta] of amounts) sums.set(nameOf(gas), (sums.get(nameOf(gas)) ?? 0n) + quanta);
    return [
      account,
      { amounts: Object.fromEntries([...sums].filter(([, quanta]) => quanta !== 0n)), energy },
    ];
  });
  return Object.fromEntries(accounts);
}

/** Wakes the chunk whose sleep this block holds, if it holds any. */
export function wakeBlock(block: Block): Block {
  const isAsleep = isRecord(block.header) && 'sleep' in block.header && block.header.sleep !== 'awake';
  return isAsleep && block.key.endsWith('/cells')
    ? { ...block, header: { ...(block.header as object), sleep: 'awake' } }
    : block;
}
