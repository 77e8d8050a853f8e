import type { Lender } from '@orrery/runtime/engine';
import type { ComponentStore } from '../storage/component-store.js';
import type { LentValues } from '../storage/lent-values.js';
import { noticeValueChanges } from '../storage/notice-writes.js';
import { PAGE_MASK, PAGE_SHIFT } from '../storage/slot-set.js';
import { blankRow, fillRow, type Row, readRow, valueInRow } from '../values/rows.js';
import type { World } from '../world.js';
import type { CommandGate } from './gate.js';

const OPERATION = 'raw write';

/**
 * Nothing can see a write to a typed array or inside a codec's object as it happens. So while recording, what the
 * host has written is found before the next tick or game command, taken back, and made again as `set` commands.
 */
export class RawWrites implements Lender {
  readonly #world: World;
  readonly #gate: CommandGate;
  #isWatching = false;

  constructor(world: World, gate: CommandGate) {
    this.#world = world;
    this.#gate = gate;
  }

  acceptWrites(isWatching: boolean): void {
    if (!isWatching && !this.#isWatching) return;
    this.#isWatching = isWatching;
    for (const store of this.#world.stores) {
      if (isWatching) {
        // A value that cannot be encoded is refused at the next tick, since this one has succeeded.
        noticeValueChanges(OPERATION, store, () => {});
        store.acceptWrites(this.#world.entities.slotCount);
      } else store.shadows = undefined;
    }
  }

  revertWrites(): (() => void)[] {
    const writes: (() => void)[] = [];
    for (const store of this.#world.stores) {
      if (store.lentLeaves.length > 0) this.#revertColumns(store, writes);
      noticeValueChanges(OPERATION, store, (error, endLoan) => {
        endLoan();
        writes.push(() => {
          throw error;
        });
      });
      for (const values of store.lentValues) this.#revertValues(store, values, writes);
    }
    return writes;
  }

  beforeGameCommand(): void {
    const { core, stores, hasFixedColumns } = this.#world;
    // Saving costs a comparison of the lent columns, so a context whose columns are not for keeping is spared it.
    const isKept = ({ lentLeaves, lentValues }: ComponentStore): boolean =>
      ((hasFixedColumns || this.#isWatching) && lentLeaves.length > 0) ||
      lentValues.some(({ bySlot }) => bySlot.size > 0);
    if (stores.some(isKept)) core.beforeRawWrite(OPERATION);
  }

  #revertColumns(store: ComponentStore, writes: (() => void)[]): void {
    const changes = new Map<number, Row>();
    store.shadows?.revert(this.#world.entities.slotCount, (slot, leaf, written) => {
      if (!store.has(slot)) return;
      if (!changes.has(slot)) changes.set(slot, blankRow(store.schema));
      changes.get(slot)![leaf.column] = written;
    });
    for (const [slot, written] of changes) {
      // A hash or a checkpoint may have seen the write.
      store.pages[slot >> PAGE_SHIFT]!.block!.markChanged();
      writes.push(() => this.#setNumbers(store, slot, written));
    }
  }

  /** A command gives whole fields, and only values that `set` takes. */
  #setNumbers(store: ComponentStore, slot: number, written: Row): void {
    const row = blankRow(store.schema);
    const operation = `${OPERATION} to entity ${this.#world.entities.entityAt(slot)}`;
    for (const field of store.schema.fields) {
      if (field.leaves.every(({ column }) => written[column] === undefined)) continue;
      const whole = Object.assign(readRow(field, store.columnsAt(slot), slot & PAGE_MASK), written);
      fillRow(operation, field.shape, valueInRow(field, whole), row);
    }
    this.#gate.set(operation, store, slot, row);
  }

  #revertValues(store: ComponentStore, values: LentValues, writes: (() => void)[]): void {
    const { leaf, bySlot } = values;
    for (const [slot, lent] of bySlot) {
      if (lent.cell === lent.recorded) continue;
      store.writeLeaf(slot, leaf, lent.recorded);
      bySlot.delete(slot);
      writes.push(() => {
        const row = blankRow(store.schema);
        row[leaf.column] = lent.cell;
        this.#gate.set(OPERATION, store, slot, row);
        // The host still holds the value, and may go on changing it.
        bySlot.set(slot, { ...lent, recorded: lent.cell });
      });
    }
  }
}
