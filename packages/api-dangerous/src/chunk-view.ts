import type { GasKey, VoxelPosition } from '@orrery/api';
import { type Chunk, Parcel, showPosition, VoxelVessel } from '@orrery/atmos-core/internal';
import { OrreryError, requireInteger, show, showChoices } from '@orrery/runtime/engine';
import type { Loan } from './loan.js';

/**
 * One chunk's live storage, in quanta. Arrays are indexed by slot and include a border of scratch copies, so reach
 * voxels through `slots` or `slotOf`. Writes are found, and the chunk woken, when the callback returns.
 */
export class DangerousChunk {
  /** The slot of each voxel index. */
  readonly slots: Readonly<Int32Array>;
  /** From a slot to the next along x, y and, unless flat, z. */
  readonly strides: readonly number[];
  readonly #chunk: Chunk;
  readonly #loan: Loan;
  readonly #requireOpen: (operation: string) => void;

  /** @internal */
  constructor(loan: Loan, requireOpen: (operation: string) => void) {
    this.slots = loan.chunk.layout.slots.slice();
    this.strides = [...loan.chunk.layout.strides];
    this.#chunk = loan.chunk;
    this.#loan = loan;
    this.#requireOpen = requireOpen;
  }

  get energy(): Float64Array {
    this.#requireOpen('energy');
    const { store, energy } = this.#chunk;
    return this.#loan.lend('energy', store.heap.f64, energy >> 3, true);
  }

  /** `classificationCodes` or room ids. Change them through the supported API, which moves the gas aside. */
  get classification(): Readonly<Int32Array> {
    this.#requireOpen('classification');
    const { store, cells } = this.#chunk;
    return this.#loan.lend('classification', store.heap.i32, cells >> 2, false);
  }

  /** One gas's amounts. Asking gives the chunk storage for it. */
  getAmounts(gas: GasKey): Float64Array {
    this.#requireOpen('getAmounts');
    const id = this.#idOf('getAmounts', gas);
    const chunk = this.#chunk;
    if (!chunk.amounts[id]) chunk.ensureGases([id], 'getAmounts');
    const { heap, rules } = chunk.store;
    return this.#loan.lend(`the amount of ${rules.gases[id]!.name}`, heap.f64, chunk.amounts[id]! >> 3, true);
  }

  /** The quanta a substep through each voxel's face on the positive side of an axis: 0, 1 or 2. It is a copy. */
  getFlow(axis: number): Readonly<Float64Array> {
    requireInteger('getFlow', 'the axis', axis, 0, this.strides.length - 1);
    this.#requireOpen('getFlow');
    const chunk = this.#chunk;
    const { layout, store } = chunk;
    const flows = new Float64Array(layout.slotCount);
    const contents = new Parcel(store.rules.gases);
    for (const slot of layout.slots) {
      const velocity = store.heap.f32[chunk.velocityIndex(axis, slot)]!;
      if (velocity === 0) continue;
      const voxel = new VoxelVessel(chunk, slot);
      const upwind = velocity > 0 ? voxel : voxel.across(layout.sides[2 * axis + 1]!)!;
      flows[slot] = Math.round(velocity * upwind.read(contents).amount) + 0;
    }
    return flows;
  }

  /** The slot of a voxel of this chunk, from its global coordinates. */
  slotOf(position: VoxelPosition): number {
    if (this.#chunk.contains(position)) return this.#chunk.slotOf(position);
    const problem = `voxel ${showPosition(position)} is not in this chunk. Get the one that holds it.`;
    throw new OrreryError('out-of-range', 'slotOf', problem);
  }

  /** Raises the chunk's revision now, for snapshots that are taken before the callback returns. */
  markChanged(): void {
    this.#requireOpen('markChanged');
    this.#chunk.revision = this.#chunk.store.nextRevision();
  }

  /** Keeps the chunk awake through the next tick, even if nothing is written. */
  wake(): void {
    this.#requireOpen('wake');
    this.#chunk.keepAwake();
  }

  /** Books gas or energy that your writes made (positive) or destroyed (negative), so that the ledger balances. */
  book(change: { readonly amounts?: Readonly<Record<string, number>>; readonly energy?: number }): void {
    this.#requireOpen('book');
    const rows = [
      [0, requireInteger('book', 'energy', change.energy ?? 0)],
      ...Object.entries(change.amounts ?? {}).map(([gas, quanta]) => [
        1 + this.#idOf('book', gas),
        requireInteger('book', `the quanta of ${gas}`, quanta),
      ]),
    ] as [number, number][];
    for (const [row, quanta] of rows) {
      this.#chunk.store.ledger.bookRow(quanta > 0 ? 'added' : 'removed', row, BigInt(Math.abs(quanta)));
    }
  }

  #idOf(operation: string, gas: GasKey): number {
    const { gases } = this.#chunk.store.rules;
    const id = gases.findIndex(({ name }, index) => name === gas || index === gas);
    if (id >= 0) return id;
    const known = showChoices(gases.map(({ name }) => name));
    throw new OrreryError(
      'unknown-gas',
      operation,
      `there is no gas ${show(gas)}. The registry has ${known}.`,
    );
  }
}
