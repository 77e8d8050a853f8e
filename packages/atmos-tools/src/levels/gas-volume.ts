import type { AtmosSimulation, VoxelPosition } from '@orrery/api';
import { deckTiles } from '@orrery/levels';
import { Int3 } from '@orrery/maths';
import { invalidArgument } from '@orrery/runtime/engine';
import { refuse } from '@orrery/toolkit';

const MAX_VOXELS = 2 ** 24;
const ONE = { x: 1, y: 1, z: 1 };

/** `deckTiles` in three dimensions. */
interface Volume {
  readonly size: Int3;
  readonly tiles: Uint8Array;
}

export interface DeckPlanOptions {
  /** Walls or doors to leave open. They start empty. */
  readonly breaches?: readonly VoxelPosition[] | undefined;
  /** Doorways start open and empty, so the plan holds the same air either way. */
  readonly openDoors?: boolean | undefined;
}

export function requireFewVoxels(count: number): void {
  if (count <= MAX_VOXELS) return;
  const problem = `the level needs more than ${MAX_VOXELS} voxels of gas, which is the limit. Use a part of it`;
  refuse(problem, 'limit-exceeded');
}

/** Visits each stretch along x of one kind of tile, except void. */
function forEachRun({ size, tiles }: Volume, visit: (min: Int3, max: Int3, tile: number) => void): void {
  for (let start = 0, end = 0; start < tiles.length; start = end) {
    const rowEnd = start - (start % size.x) + size.x;
    while (end < rowEnd && tiles[end] === tiles[start]) end++;
    if (tiles[start] !== deckTiles.void)
      visit(Int3.fromIndex(start, size), Int3.fromIndex(end - 1, size), tiles[start]!);
  }
}

/** The chunks that hold a tile or the void beside one. The rest of a sparse level's box costs nothing. */
function chunksNeeded(volume: Volume, chunkSize: Int3): Int3[] {
  const chunks = new Map<string, Int3>();
  forEachRun(volume, (min, max) => {
    const [low, high] = [
      Int3.floorDiv(Int3.sub(min, ONE), chunkSize),
      Int3.floorDiv(Int3.add(max, ONE), chunkSize),
    ];
    for (let z = low.z; z <= high.z; z++) {
      for (let y = low.y; y <= high.y; y++) {
        for (let x = low.x; x <= high.x; x++) chunks.set(`${x},${y},${z}`, { x, y, z });
      }
    }
    requireFewVoxels(chunks.size * chunkSize.x * chunkSize.y * chunkSize.z);
  });
  return [...chunks.values()].sort(Int3.compare);
}

/** The chunks of a flat plan and a ring of void around it, so that a gap at its edge leaks. */
function chunksAround(size: Int3, chunkSize: Int3): Int3[] {
  const last = Int3.floorDiv(size, chunkSize);
  const span = { x: last.x + 2, y: last.y + 2, z: 1 };
  return Array.from({ length: span.x * span.y }, (_, index) =>
    Int3.sub(Int3.fromIndex(index, span), { x: 1, y: 1, z: 0 }),
  );
}

function requireWall({ size, tiles }: Volume, { x, y, z = 0 }: VoxelPosition): void {
  const isInside = Math.min(x, y, z) >= 0 && x < size.x && y < size.y && z < size.z;
  const tile = isInside ? tiles[Int3.toIndex({ x, y, z }, size)] : undefined;
  if (tile === deckTiles.wall || tile === deckTiles.door) return;
  const [noun, axes] =
    size.z === 1
      ? ['plan', 'x is the column and y the row, from 0']
      : ['level', "Voxels count from 0 at the level's lowest corner, with z up"];
  const outside = `outside the ${size.x}x${size.y}x${size.z} ${noun}`;
  const found = tile === undefined ? outside : tile === deckTiles.floor ? 'floor' : 'void';
  throw invalidArgument(
    'breach',
    `${x},${y}${z || size.z > 1 ? `,${z}` : ''} is ${found}, not a wall. ${axes}.`,
  );
}

/** Builds the tiles in a simulation that has no chunks yet. */
export function applyVolume(simulation: AtmosSimulation, volume: Volume, options: DeckPlanOptions): void {
  const { breaches = [], openDoors } = options;
  const { chunkSize, isFlat } = simulation;
  for (const breach of breaches) requireWall(volume, breach);
  for (const position of isFlat ? chunksAround(volume.size, chunkSize) : chunksNeeded(volume, chunkSize)) {
    const { origin } = simulation.createChunk(position);
    simulation.editBox({
      min: origin,
      max: Int3.add(origin, Int3.sub(chunkSize, ONE)),
      classification: 'void',
    });
  }
  forEachRun(volume, (min, max, tile) => {
    const air = tile === deckTiles.floor;
    const isOpen = air || (tile === deckTiles.door && openDoors);
    simulation.editBox({ min, max, classification: isOpen ? 'open' : 'solid', air });
  });
  for (const breach of breaches) simulation.setClassification(breach, 'open');
}
