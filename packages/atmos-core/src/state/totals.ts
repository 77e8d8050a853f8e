import type { Account } from '../gas/ledger.js';
import type { Parcel } from '../gas/parcel.js';
import { solidEnergyOf } from '../solids/solid-fields.js';
import type { Chunk } from '../storage/chunk.js';
import type { Store } from '../storage/store.js';

/** Quanta: energy, then each gas by id. */
type Totals = bigint[];

function exactSum(values: Float64Array | undefined): bigint {
  let total = 0n;
  let partial = 0;
  for (let i = 0; values && i < values.length; i++) {
    if (partial + values[i]! > Number.MAX_SAFE_INTEGER) {
      total += BigInt(partial);
      partial = 0;
    }
    partial += values[i]!;
  }
  return total + BigInt(partial);
}

export function measureTotals(
  store: Store,
  chunks: readonly Chunk[],
  parcels: readonly Parcel[] = [],
): Totals {
  const totals = [0n, ...store.rules.gases.map(() => 0n)];
  for (const chunk of chunks) {
    totals[0]! += exactSum(chunk.grid.pack(chunk.energy)) + exactSum(solidEnergyOf(chunk));
    for (const id of chunk.gasIds) totals[1 + id]! += exactSum(chunk.grid.pack(chunk.amounts[id]!));
  }
  for (const { energy, amounts } of parcels) {
    for (const [row, quanta] of [energy, ...amounts].entries()) totals[row]! += BigInt(quanta);
  }
  return totals;
}

/** Books everything that some chunks hold. */
export function bookChunks(store: Store, account: Account, chunks: readonly Chunk[]): void {
  for (const [row, quanta] of measureTotals(store, chunks).entries())
    store.ledger.bookRow(account, row, quanta);
}
