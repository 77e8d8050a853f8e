import { Int3 } from '@orrery/maths';
import { OrreryError } from '@orrery/runtime/engine';
import type { Parcel, Vessel } from '../gas/parcel.js';
import type { Chunk } from './chunk.js';
import { type Side, showPosition } from './layout.js';
import { SOLID } from './records.js';

/** One voxel, seen as a place that holds gas. */
export class VoxelVessel implements Vessel {
  readonly chunk: Chunk;
  readonly slot: number;

  constructor(chunk: Chunk, slot: number) {
    this.chunk = chunk;
    this.slot = slot;
  }

  get volume(): number {
    return this.chunk.store.rules.voxelVolume;
  }

  /** Its global coordinates. */
  get position(): Int3 {
    const { layout, origin } = this.chunk;
    return Int3.add(origin, Int3.fromIndex(layout.indexOf(this.slot), layout.size));
  }

  /** The ordinary neighbour on one side, unless no chunk holds it. */
  across(side: Side): VoxelVessel | undefined {
    const { chunk, slot } = this;
    if (!chunk.layout.isAlong(slot, side)) return new VoxelVessel(chunk, slot + side.toHalo);
    const beyond = chunk.neighbors[side.index];
    return beyond && new VoxelVessel(beyond, slot + side.toNeighbor);
  }

  /** The share of its face on one side that no barrier covers. */
  openFractionOn({ index, toHalo }: Side): number {
    return this.chunk.barriers.openFractionAt(index & 1 ? this.slot : this.slot + toHalo, index >> 1);
  }

  /** The ordinary neighbours from which no shut barrier parts it. */
  reachable(): VoxelVessel[] {
    return this.chunk.layout.sides.flatMap(
      (side) => (this.openFractionOn(side) > 0 && this.across(side)) || [],
    );
  }

  read(out: Parcel): Parcel {
    return this.chunk.read(this.slot, out);
  }

  requireOpen(operation: string, what: 'gas' | 'heat'): void {
    const { chunk, slot } = this;
    if (chunk.holdsGasAt(slot)) return;
    const kind = chunk.classificationAt(slot) === SOLID ? 'solid' : 'void';
    const problem = `voxel ${showPosition(this.position)} is ${kind} and cannot hold ${what}. Open it first, or skip voxels that are not open.`;
    throw new OrreryError('closed-voxel', operation, problem);
  }

  prepare(operation: string, contents: Parcel): void {
    if (contents.amount > 0) this.requireOpen(operation, 'gas');
    this.chunk.ensureGasesOf(contents, operation);
  }

  write(contents: Parcel): void {
    this.chunk.write(this.slot, contents);
  }
}
