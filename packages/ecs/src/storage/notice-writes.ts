import { refreshCell } from '../values/cells.js';
import type { ComponentStore } from './component-store.js';
import { holdsPacked, placesOf } from './packing.js';

/**
 * The host may keep a column and write to it at any time, so a column that has ever been lent is compared with
 * what was last saved. The comparison stops at the first difference, and so costs little for a changed page.
 */
export function noticeColumnWrites(store: ComponentStore): void {
  if (store.lentLeaves.length === 0) return;
  for (const page of store.pages) {
    const packed = page?.packed;
    if (!page || !packed) continue;
    const places = placesOf(packed.present);
    if (
      store.lentLeaves.every(({ column }) =>
        holdsPacked(packed.columns[column]!, page.columns[column]!, places),
      )
    ) {
      continue;
    }
    page.packed = undefined;
    page.block!.markChanged();
  }
}

/** Stores what each lent value now encodes to. `endLoan` lets go of one that cannot be encoded. */
export function noticeValueChanges(
  operation: string,
  store: ComponentStore,
  onRefused: (error: unknown, endLoan: () => void) => void,
): void {
  for (const { leaf, bySlot } of store.lentValues) {
    for (const [slot, lent] of bySlot) {
      try {
        lent.cell = refreshCell(operation, leaf, lent.cell, lent.value);
        if (lent.cell !== store.cellAt(slot, leaf)) store.writeLeaf(slot, leaf, lent.cell);
      } catch (error) {
        onRefused(error, () => bySlot.delete(slot));
      }
    }
  }
}
