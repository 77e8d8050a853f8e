import { type AtmosSimulation, airMoles } from '@orrery/api';
import { deckTiles } from '@orrery/levels';
import { Int3 } from '@orrery/maths';
import { OrreryError } from '@orrery/runtime/engine';
import { refuse, type SceneOptions } from '@orrery/toolkit';

const MAX_VOXELS = 2 ** 24;
const ONE = { x: 1, y: 1, z: 1 };

/** `deckTiles` in three dimensions. */
interface Volume {
  readonly size: Int3;
  readonly tiles: Uint8Array;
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

function requireWall({ size, tiles }: Volume, { x, y, z = 0 }: Int3): void {
  const isInside = Math.min(x, y, z) >= 0 && x < size.x && y < size.y && z < size.z;
  const tile = tiles[Int3.toIndex({ x, y, z }, size)];
  if (isInside && (tile === deckTiles.wall || tile === deckTiles.door)) return;
  const found = isInside ? 'empty' : `outside the ${size.x}x${size.y}x${size.z} level`;
  const problem = `${x},${y},${z} is ${found}, not a wall. Voxels count from 0 at the level's lowest corner, with z up.`;
  throw new OrreryError('invalid-argument', 'breach', problem);
}

export function applyVolume(simulation: AtmosSimulation, volume: Volume, options: SceneOptions): void {
  const { breaches = [], openDoors } = options;
  const { chunkSize, config } = simulation;
  for (const breach of breaches) requireWall(volume, breach);
  for (const position of chunksNeeded(volume, chunkSize)) {
    const { origin } = simulation.createChunk(position);
    simulation.editBox({
      min: origin,
      max: Int3.add(origin, Int3.sub(chunkSize, ONE)),
      classification: 'void',
    });
  }
  const air = { classification: 'open', gases: airMoles({ volume: config.voxelVolume }) } as const;
  forEachRun(volume, (min, max, tile) => {
    const classification = tile === deckTiles.door && openDoors ? 'open' : 'solid';
    simulation.editBox(tile === deckTiles.floor ? { min, max, ...air } : { min, max, classification });
  });
  for (const breach of breaches) simulation.setClassification(breach, 'open');
}
