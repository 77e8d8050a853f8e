import { type Chunk, MAX_QUANTA, mirrorSeams, Parcel } from '@orrery/atmos-core/internal';

/** A live array that has been handed out, and its values at that moment. */
interface LentArray {
  readonly live: Float64Array | Int32Array;
  readonly before: Float64Array | Int32Array;
  readonly isWritable: boolean;
}

/** The arrays of one chunk that a callback holds. Comparing them afterwards finds its writes, announced or not. */
export class Loan {
  readonly chunk: Chunk;
  readonly #arrays = new Map<string, LentArray>();

  constructor(chunk: Chunk) {
    this.chunk = chunk;
  }

  lend<T extends Float64Array | Int32Array>(name: string, memory: T, start: number, isWritable: boolean): T {
    if (!this.#arrays.has(name)) {
      const live = memory.subarray(start, start + this.chunk.layout.slotCount);
      this.#arrays.set(name, { live, before: live.slice(), isWritable });
    }
    return this.#arrays.get(name)!.live as T;
  }

  /** Tells the engine of what has been written. It takes back values that no voxel may hold, and describes one. */
  end(): string | undefined {
    const { chunk } = this;
    if (!chunk.isAlive) return undefined;
    const { slots } = chunk.layout;
    const contents = new Parcel(chunk.store.rules.gases);
    let problem: string | undefined;
    for (const [name, { live, before, isWritable }] of this.#arrays) {
      let isChanged = false;
      let hasEmptied = false;
      for (let index = 0; index < slots.length; index++) {
        const slot = slots[index]!;
        const value = live[slot]!;
        if (Object.is(value, before[slot])) continue;
        isChanged = true;
        if (!isWritable) continue;
        const isOpen = chunk.holdsGasAt(slot);
        const most = isOpen ? Math.max(MAX_QUANTA, before[slot]!) : 0;
        if (Number.isInteger(value) && value >= 0 && value <= most) live[slot] = value + 0;
        else {
          live[slot] = isOpen ? before[slot]! : 0;
          problem ??= `${name} at slot ${slot} was set to ${value}, but must be ${isOpen ? 'a whole number from 0 to 2^47' : '0 in a solid or void voxel'}`;
        }
        if (value !== 0 || !chunk.fields.watchesVacuum || chunk.read(slot, contents).amount > 0) continue;
        chunk.fields.onVoxelEmptied(index);
        hasEmptied = true;
      }
      if (hasEmptied) chunk.fields.onVoxelsEmptied();
      if (!isChanged) continue;
      if (isWritable) chunk.markGasChanged();
      else {
        chunk.markCellsChanged();
        mirrorSeams(chunk);
      }
    }
    return problem;
  }
}
