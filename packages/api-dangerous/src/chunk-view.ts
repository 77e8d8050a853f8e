import type { GasKey, VoxelPosition } from '@orrery/api';
import type { Chunk } from '@orrery/atmos-core/internal';
import { OrreryError, requireInteger, show, showChoices } from '@orrery/runtime/engine';

/**
 * One chunk's live storage, in quanta. Arrays are indexed by slot and include a border of scratch copies, so reach
 * voxels through `slots` or `slotOf`. Nothing written here is checked.
 */
export class DangerousChunk {
  /** The slot of each voxel index. */
  readonly slots: Readonly<Int32Array>;
  /** From a slot to the next along x, y and, unless flat, z. */
  readonly strides: readonly number[];
  readonly #chunk: Chunk;
  readonly #requireOpen: (operation: string) => void;

  /** @internal */
  constructor(chunk: Chunk, requireOpen: (operation: string) => void) {
    this.slots = chunk.layout.slots;
    this.strides = chunk.layout.strides;
    this.#chunk = chunk;
    this.#requireOpen = requireOpen;
  }

  get energy(): Float64Array {
    return this.#doubles('energy', this.#chunk.energy >> 3);
  }

  /** `classificationCodes` or room ids. Change them through the supported API, which moves the gas aside. */
  get classification(): Readonly<Int32Array> {
    this.#requireOpen('classification');
    const { store, cells, layout } = this.#chunk;
    return store.heap.i32.subarray(cells >> 2, (cells >> 2) + layout.slotCount);
  }

  /** One gas's amounts. Asking gives the chunk storage for it. */
  getAmounts(gas: GasKey): Float64Array {
    this.#requireOpen('getAmounts');
    const id = this.#idOf('getAmounts', gas);
    this.#chunk.ensureGas(id, 'getAmounts');
    return this.#doubles('getAmounts', this.#chunk.amounts[id]! >> 3);
  }

  /** The quanta a substep through each voxel's face on the positive side of an axis: 0, 1 or 2. */
  getFlow(axis: number): Readonly<Float64Array> {
    requireInteger('getFlow', 'the axis', axis, 0, this.strides.length - 1);
    return this.#doubles('getFlow', this.#chunk.flowIndex(axis, 0));
  }

  /** The slot of a voxel of this chunk, from its global coordinates. */
  slotOf(position: VoxelPosition): number {
    const { grid } = this.#chunk;
    if (grid.chunkOf(position) === this.#chunk) return grid.slotOf(this.#chunk, position);
    const { x, y, z = 0 } = position;
    throw new OrreryError(
      'out-of-range',
      'slotOf',
      `voxel ${x},${y},${z} is not in this chunk. Get the one that holds it.`,
    );
  }

  /** Call after writing, or hashes, checkpoints and snapshots will miss the change. It does not wake the chunk. */
  markChanged(): void {
    this.#requireOpen('markChanged');
    this.#chunk.gasSlot.markChanged();
    this.#chunk.revision = this.#chunk.store.nextRevision();
  }

  /** Call after writing, or the chunk may sleep on without responding. */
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

  #doubles(operation: string, start: number): Float64Array {
    this.#requireOpen(operation);
    return this.#chunk.store.heap.f64.subarray(start, start + this.#chunk.layout.slotCount);
  }
}
