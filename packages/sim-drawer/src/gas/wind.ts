import type { VoxelMesh } from '../voxels/mesh.js';
import type { GasChunk } from './chunk.js';

export interface WindArrowOptions {
  /** m/s: the speed of a full-length arrow. */
  readonly fullSpeed: number;
  /** Voxels between arrows, and the length of a full one. Default 1. */
  readonly spacing?: number | undefined;
}

/** Slower wind than this share of `fullSpeed` gets no arrow. */
const FAINTEST = 0.01;
/** Voxels between an arrow and its face. */
const LIFT = 0.04;

/** An arrow's length as a share of a full one, or 0 for none. It follows the square root, so a breeze shows too. */
export function windArrowLength(speed: number, fullSpeed: number): number {
  const share = speed / fullSpeed;
  return share >= FAINTEST ? Math.sqrt(Math.min(1, share)) : 0;
}

/** Arrows on a mesh's faces, for the wind along each: pairs of line ends, as x, y and z in global coordinates. */
export function drawWindArrows(chunk: GasChunk, mesh: VoxelMesh, options: WindArrowOptions): Float32Array {
  const { fullSpeed, spacing = 1 } = options;
  const { wind } = chunk;
  const origin = [chunk.origin.x, chunk.origin.y, chunk.origin.z];
  const ends: number[] = [];
  for (let face = 0; wind && face < mesh.faceCount; face++) {
    const normal = [0, 1, 2].findIndex((axis) => mesh.normals[16 * face + axis] !== 0);
    const [u, v] = [(normal + 1) % 3, (normal + 2) % 3];
    const [windU, windV] = [wind[3 * mesh.voxels[face]! + u]!, wind[3 * mesh.voxels[face]! + v]!];
    const speed = Math.hypot(windU, windV);
    const reach = 0.45 * spacing * windArrowLength(speed, fullSpeed);
    if (reach === 0) continue;
    const corner = (axis: number, at: number): number =>
      origin[axis]! + mesh.positions[12 * face + 3 * at + axis]!;
    const center = [0, 1, 2].map((axis) => (corner(axis, 0) + corner(axis, 2)) / 2);
    // The rim of a relief's floor is too thin to carry an arrow.
    const isSquare = Math.abs((corner(u, 0) - corner(u, 2)) * (corner(v, 0) - corner(v, 2))) > 0.99;
    if (!isSquare || Math.floor(center[u]!) % spacing !== 0 || Math.floor(center[v]!) % spacing !== 0)
      continue;
    center[normal]! += LIFT * mesh.normals[16 * face + normal]!;
    const [du, dv] = [(reach * windU) / speed, (reach * windV) / speed];
    for (const [along, across] of [
      [-1, 0],
      [1, 0],
      [1, 0],
      [0.3, 0.45],
      [1, 0],
      [0.3, -0.45],
    ] as const) {
      const end = [...center];
      end[u]! += along * du - across * dv;
      end[v]! += along * dv + across * du;
      ends.push(...end);
    }
  }
  return Float32Array.from(ends);
}
