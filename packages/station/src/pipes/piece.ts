import type { ContainerId, VoxelPosition } from '@orrery/api';
import { Int3, Random } from '@orrery/maths';
import {
  invalidArgument,
  OrreryError,
  requireArray,
  requireName,
  requireNumber,
  wrongValue,
} from '@orrery/runtime/engine';
import { requirePosition, showPosition } from '../positions.js';

/** What the pieces of a pipe are like. */
export interface PipeOptions {
  /** m³ in each piece. Default 0.1. */
  readonly volume?: number | undefined;
  /** W/K between each piece and the gas of its voxel. Default 0, which is insulated. Bare metal has about 10. */
  readonly conductance?: number | undefined;
  /** Pa. Default 10 million. */
  readonly burstPressure?: number | undefined;
}

export interface PipeBuild {
  /** Whole millilitres, so that a network's sum is exact in any order. */
  readonly millilitres: number;
  readonly conductance: number;
  readonly burstPressure: number;
}

export interface Piece extends PipeBuild {
  readonly key: string;
  readonly layer: string;
  readonly position: Int3;
  readonly network: Network;
}

export const DEFAULT_LAYER = 'main';
export const MAX_PIECES = 1_000_000;

export function pieceKeyOf(layer: string, position: Int3): string {
  return `${layer}@${showPosition(position)}`;
}

export function requireLayer(operation: string, name: string, layer: unknown): string {
  if (requireName(operation, name, layer).length <= 64) return layer as string;
  throw wrongValue(operation, name, 'at most 64 characters', layer);
}

export function requireBuild(operation: string, options: PipeOptions): PipeBuild {
  const { volume = 0.1, conductance = 0, burstPressure = 1e7 } = options;
  return {
    millilitres: Math.round(requireNumber(operation, 'volume', volume, 0.001, 1000) * 1e6),
    conductance: requireNumber(operation, 'conductance', conductance, 0, 1e9),
    burstPressure: requireNumber(operation, 'burstPressure', burstPressure, 1),
  };
}

export function requireCorners(operation: string, path: readonly VoxelPosition[]): Int3[] {
  return requireArray(operation, 'path', path, 1, MAX_PIECES).map((corner, index) =>
    requirePosition(operation, `path[${index}]`, corner),
  );
}

/** Every voxel along a path's straight runs, in order. */
export function walkPath(operation: string, path: readonly VoxelPosition[]): Int3[] {
  const corners = requireCorners(operation, path);
  const voxels = corners.slice(0, 1);
  for (const [index, corner] of corners.entries()) {
    const { x, y, z } = Int3.sub(corner, voxels.at(-1)!);
    const length = Math.abs(x) + Math.abs(y) + Math.abs(z);
    if (length > Math.max(Math.abs(x), Math.abs(y), Math.abs(z)))
      throw invalidArgument(
        operation,
        'is not in line with the corner before it. Add a corner.',
        `path[${index}]`,
      );
    if (voxels.length + length > MAX_PIECES)
      throw new OrreryError('limit-exceeded', operation, `a path can have at most ${MAX_PIECES} pieces.`);
    const step = { x: Math.sign(x), y: Math.sign(y), z: Math.sign(z) };
    for (let done = 0; done < length; done++) voxels.push(Int3.add(voxels.at(-1)!, step));
  }
  return voxels;
}

/** Of equally strong pieces, a hash of the place picks the one to give way, so that it is not always at one end. */
export function byWeakness(a: Piece, b: Piece): number {
  const flawOf = ({ position: { x, y, z } }: Piece): number => Random.floatAt(z, x, y);
  return a.burstPressure - b.burstPressure || flawOf(a) - flawOf(b) || Int3.compare(a.position, b.position);
}

/** Connected pieces of one layer. Their gas is one container of the gas world, where it reacts and condenses. */
export class Network {
  readonly container: ContainerId;
  readonly pieces: Set<Piece> = new Set();
  /** Those that exchange heat with their voxels. */
  readonly barePieces: Set<Piece> = new Set();
  millilitres: number = 0;
  isAwake: boolean = false;
  /** How many pieces burst at each pressure. */
  readonly #strengths = new Map<number, number>();

  constructor(container: ContainerId) {
    this.container = container;
  }

  get isAlive(): boolean {
    return this.pieces.size > 0;
  }

  /** Pa, of its weakest piece. */
  get burstPressure(): number {
    let lowest = Infinity;
    for (const pressure of this.#strengths.keys()) lowest = Math.min(lowest, pressure);
    return lowest;
  }

  add(piece: Piece): void {
    this.pieces.add(piece);
    if (piece.conductance > 0) this.barePieces.add(piece);
    this.#count(piece, 1);
  }

  remove(piece: Piece): void {
    this.pieces.delete(piece);
    this.barePieces.delete(piece);
    this.#count(piece, -1);
  }

  #count({ millilitres, burstPressure }: Piece, change: number): void {
    this.millilitres += change * millilitres;
    const count = (this.#strengths.get(burstPressure) ?? 0) + change;
    if (count > 0) this.#strengths.set(burstPressure, count);
    else this.#strengths.delete(burstPressure);
  }
}
