import { Int3 } from '@orrery/maths';
import { Parcel } from '../gas/parcel.js';
import { setOutside } from '../outside/outside-fields.js';
import { removeMaterial } from '../solids/solid-fields.js';
import type { Chunk } from '../storage/chunk.js';
import type { Grid } from '../storage/grid.js';
import { SOLID, VOID } from '../storage/records.js';
import { setClassification } from '../storage/seams.js';
import { VoxelVessel } from '../storage/voxel.js';
import { displaceGas } from './displace.js';

/** Both corners are inside the box. */
export interface Box {
  readonly min: Int3;
  readonly max: Int3;
}

/** The parts apply in this order. */
export interface BoxEdit extends Box {
  readonly classification: number | undefined;
  readonly clearGas: boolean;
  readonly temperature: number | undefined;
  /** Added to each voxel that holds gas. */
  readonly injection: Parcel;
}

function chunksTouching(grid: Grid, { min, max }: Box): Chunk[] {
  const low = Int3.floorDiv(min, grid.layout.size);
  const high = Int3.floorDiv(max, grid.layout.size);
  const span = Int3.add(Int3.sub(high, low), { x: 1, y: 1, z: 1 });
  const count = span.x * span.y * span.z;
  // A box may be far larger than the world.
  if (count > 64) {
    return grid.chunks.filter(({ position }) =>
      Int3.equals(Int3.min(Int3.max(position, low), high), position),
    );
  }
  return Array.from({ length: count }, (_, index) => Int3.add(low, Int3.fromIndex(index, span))).flatMap(
    ({ x, y, z }) => grid.chunkAt(x, y, z) ?? [],
  );
}

function forEachVoxel(chunks: readonly Chunk[], box: Box, visit: (chunk: Chunk, slot: number) => void): void {
  for (const chunk of chunks) {
    const { layout, origin } = chunk;
    const low = Int3.max(Int3.sub(box.min, origin), Int3.create());
    const high = Int3.min(Int3.sub(box.max, origin), Int3.sub(layout.size, { x: 1, y: 1, z: 1 }));
    for (let z = low.z; z <= high.z; z++) {
      for (let y = low.y; y <= high.y; y++) {
        for (let x = low.x; x <= high.x; x++) visit(chunk, layout.slotAt(x, y, z));
      }
    }
  }
}

export function forEachVoxelIn(grid: Grid, box: Box, visit: (chunk: Chunk, slot: number) => void): void {
  forEachVoxel(chunksTouching(grid, box), box, visit);
}

function close(grid: Grid, chunks: readonly Chunk[], edit: BoxEdit): void {
  const { store } = grid;
  const contents = new Parcel(store.rules.gases);
  if (edit.clearGas || edit.classification === VOID) {
    forEachVoxel(chunks, edit, (chunk, slot) => {
      if (chunk.read(slot, contents).isNothing) return;
      store.ledger.book(edit.clearGas ? 'removed' : 'vented', contents);
      chunk.write(slot, contents.clear());
    });
    return;
  }
  let holdsAnyGas = false;
  forEachVoxel(chunks, edit, (chunk, slot) => {
    holdsAnyGas ||= !chunk.read(slot, contents).isNothing;
  });
  if (!holdsAnyGas) return;
  const open: VoxelVessel[] = [];
  forEachVoxel(chunks, edit, (chunk, slot) => {
    if (chunk.holdsGasAt(slot)) open.push(new VoxelVessel(chunk, slot));
  });
  displaceGas(grid, open);
}

function fill({ store }: Grid, chunks: readonly Chunk[], edit: BoxEdit): void {
  const { gases } = store.rules;
  store.requireStaying('editBox', edit.injection);
  const [before, after] = [new Parcel(gases), new Parcel(gases)];
  const edited = (chunk: Chunk, slot: number): boolean => {
    if (edit.classification === undefined && !chunk.holdsGasAt(slot)) return false;
    after.copyFrom(chunk.read(slot, before));
    if (edit.clearGas) after.clear();
    if (edit.temperature !== undefined) after.temperature = edit.temperature;
    return !after.add(edit.injection).equals(before);
  };

  const receivers = new Set<Chunk>();
  forEachVoxel(chunks, edit, (chunk, slot) => {
    if (!edited(chunk, slot)) return;
    after.requireWithin('editBox');
    receivers.add(chunk);
  });
  for (const chunk of receivers) chunk.ensureGasesOf(edit.injection, 'editBox');

  forEachVoxel([...receivers], edit, (chunk, slot) => {
    if (!edited(chunk, slot)) return;
    store.ledger.bookEdit(before, after);
    chunk.write(slot, after);
  });
}

/** Edits the voxels of a box that lie in existing chunks, and returns how many those are. */
export function editBox(grid: Grid, edit: BoxEdit): number {
  const chunks = chunksTouching(grid, edit);
  const { classification } = edit;
  // Gas is dealt with first, because only that can be refused.
  if (classification === SOLID || classification === VOID) close(grid, chunks, edit);
  else fill(grid, chunks, edit);
  let count = 0;
  forEachVoxel(chunks, edit, (chunk, slot) => {
    if (classification !== undefined && classification !== chunk.classificationAt(slot)) {
      setClassification(chunk, slot, classification);
      removeMaterial(chunk, slot);
      if (!chunk.holdsGasAt(slot)) setOutside(chunk, slot);
    }
    count++;
  });
  return count;
}
