import { IdPool, type PoseSample } from '@orrery/runtime/engine';
import { withRoom } from './arrays.js';

/**
 * Follows the objects of a source from sample to sample. A slot keeps its record for good, whichever object is in it,
 * so that an object which a rollback takes away and brings back is found where it was.
 */
export class Records {
  count: number = 0;
  /** Set when objects have come or gone. Its reader clears it. */
  hasNewMembers: boolean = false;
  /** By row of the last sample: its record. */
  ofRow: Int32Array = new Int32Array(0);
  /** By record: the row that last had it. */
  rows: Int32Array = new Int32Array(0);
  /** By row, after `match` has found a change: the object's row in the sample before, or -1 if it is new. */
  formerRows: Int32Array = new Int32Array(0);
  #rowCount = 0;
  // By record.
  #ids: Float64Array = new Float64Array(0);
  #identities: Float64Array = new Float64Array(0);
  /** A record plus 1, or 0. */
  #ofSlot: Int32Array = new Int32Array(0);

  /** Whether the last sample had this very object. */
  holds(record: number, id: number, identity: number): boolean {
    return this.#wasListed(record) && this.#ids[record] === id && this.#identities[record] === identity;
  }

  /** Returns whether each row holds the object that it held before. */
  match(sample: PoseSample): boolean {
    const { count, ids, identities } = sample;
    const records = this.ofRow;
    const knownIds = this.#ids;
    const knownIdentities = this.#identities;
    let row = 0;
    if (count === this.#rowCount)
      while (
        row < count &&
        knownIds[records[row]!] === ids[row] &&
        knownIdentities[records[row]!] === identities[row]
      )
        row++;
    if (row === count && count === this.#rowCount) return true;
    this.#rematch(sample);
    return false;
  }

  #rematch({ count, ids, identities }: PoseSample): void {
    this.formerRows = withRoom(this.formerRows, count);
    for (let row = 0; row < count; row++) {
      const record = this.#recordOf(IdPool.slotOf(ids[row]!));
      this.formerRows[row] = this.holds(record, ids[row]!, identities[row]!) ? this.rows[record]! : -1;
    }
    this.ofRow = withRoom(this.ofRow, count);
    for (let row = 0; row < count; row++) {
      const record = this.#recordOf(IdPool.slotOf(ids[row]!));
      this.ofRow[row] = record;
      this.rows[record] = row;
      this.#ids[record] = ids[row]!;
      this.#identities[record] = identities[row]!;
    }
    this.#rowCount = count;
    this.hasNewMembers = true;
  }

  #wasListed(record: number): boolean {
    return this.rows[record]! < this.#rowCount && this.ofRow[this.rows[record]!] === record;
  }

  #recordOf(slot: number): number {
    if (!this.#ofSlot[slot]) {
      this.#ofSlot = withRoom(this.#ofSlot, slot + 1);
      this.#ofSlot[slot] = ++this.count;
      this.rows = withRoom(this.rows, this.count);
      this.#ids = withRoom(this.#ids, this.count);
      this.#identities = withRoom(this.#identities, this.count);
    }
    return this.#ofSlot[slot]! - 1;
  }
}
