// A chunk's halo mirrors its neighbours' classification, and both chunks keep a copy of the flow through their
// seam. The kernel advances the two copies identically; everything else that changes them is here.
import type { Chunk } from './chunk.js';
import type { Side } from './layout.js';
import { CHUNK_NEIGHBORS, SOLID, VOID } from './records.js';

/** The index of the flow through the face on one side of a voxel. */
function faceIndex(chunk: Chunk, slot: number, side: Side): number {
  return chunk.velocityIndex(side.index >> 1, side.index & 1 ? slot : slot + side.toHalo);
}

const opposite = (chunk: Chunk, side: Side): Side => chunk.layout.sides[side.index ^ 1]!;

function mirrorBarriers(chunk: Chunk, side: Side): void {
  const theirs = chunk.neighbors[side.index]?.barriers;
  if (!theirs?.count && !chunk.barriers.isAllocated) return;
  const axis = side.index >> 1;
  for (const slot of side.slots) {
    const barrier = theirs?.get(slot + side.toNeighbor, axis);
    if (Math.fround(barrier?.open ?? 1) !== chunk.barriers.openFractionAt(slot + side.toHalo, axis))
      chunk.wallRevision = chunk.store.nextRevision();
    chunk.barriers.mirror(slot + side.toHalo, axis, barrier);
  }
}

/** Refreshes one side's halo classification and its copy of the seam's flow and barriers, which the lower chunk owns. */
export function mirrorSide(chunk: Chunk, side: Side): void {
  if ((side.index & 1) === 0) mirrorBarriers(chunk, side);
  const { i32, f32 } = chunk.store.heap;
  const neighbor = chunk.neighbors[side.index];
  const halo = (chunk.cells >> 2) + side.toHalo;
  const ownsFlow = (side.index & 1) === 1;
  for (const slot of side.slots) {
    const facing = slot + side.toNeighbor;
    i32[halo + slot] = neighbor ? neighbor.classificationAt(facing) : SOLID;
    if (!neighbor) f32[faceIndex(chunk, slot, side)] = 0;
    else if (!ownsFlow)
      f32[faceIndex(chunk, slot, side)] = f32[neighbor.velocityIndex(side.index >> 1, facing)]!;
  }
}

/** Refreshes both chunks of each seam around a chunk. */
export function mirrorSeams(chunk: Chunk): void {
  for (const side of chunk.layout.sides) {
    mirrorSide(chunk, side);
    const neighbor = chunk.neighbors[side.index];
    if (neighbor) mirrorSide(neighbor, opposite(chunk, side));
  }
}

export function setNeighbor(chunk: Chunk, side: Side, neighbor: Chunk | undefined): void {
  chunk.neighbors[side.index] = neighbor;
  chunk.store.heap.i32[((chunk.record + CHUNK_NEIGHBORS) >> 2) + side.index] = neighbor?.record ?? 0;
}

/** Changes what a voxel is, and stops the flow through the faces that this closes. Its gas is the caller's concern. */
export function setClassification(chunk: Chunk, slot: number, classification: number): void {
  const { i32, f32 } = chunk.store.heap;
  i32[(chunk.cells >> 2) + slot] = classification;
  chunk.markCellsChanged();
  for (const side of chunk.layout.sides) {
    const closes =
      classification === SOLID ||
      (classification === VOID && chunk.classificationAt(slot + side.toHalo) === VOID);
    if (closes) f32[faceIndex(chunk, slot, side)] = 0;
    const neighbor = chunk.layout.isAlong(slot, side) ? chunk.neighbors[side.index] : undefined;
    if (!neighbor) continue;
    const facing = slot + side.toNeighbor;
    i32[(neighbor.cells >> 2) + facing - side.toHalo] = classification;
    const copy = faceIndex(neighbor, facing, opposite(chunk, side));
    if (closes && f32[copy] !== 0) {
      f32[copy] = 0;
      neighbor.markGasChanged();
    }
  }
}

/** Passes on the seam flows that a chunk's limiter has shrunk. Only the upwind chunk knows the factor. */
export function shareLimitedFlows(chunk: Chunk): void {
  const { f32 } = chunk.store.heap;
  for (const side of chunk.layout.sides) {
    const neighbor = chunk.neighbors[side.index];
    if (!neighbor?.isAwake) continue;
    const own = faceIndex(chunk, 0, side);
    const theirs = faceIndex(neighbor, side.toNeighbor, opposite(chunk, side));
    // Limiting only shrinks, so of the two copies the smaller is the limited one.
    for (const slot of side.slots) {
      if (Math.abs(f32[own + slot]!) < Math.abs(f32[theirs + slot]!)) f32[theirs + slot] = f32[own + slot]!;
    }
  }
}

/** Gives a chunk an array for each gas that has reached one of its open seams. */
export function admitGases(chunk: Chunk, side: Side, neighbor: Chunk): void {
  for (const id of neighbor.gasIds) {
    if (chunk.amounts[id]) continue;
    const { f64 } = chunk.store.heap;
    const facing = (neighbor.amounts[id]! >> 3) + side.toNeighbor;
    for (const slot of side.slots) {
      if (f64[facing + slot] === 0 || chunk.classificationAt(slot) === SOLID) continue;
      chunk.ensureGases([id], 'tick');
      break;
    }
  }
}
