import {
  invalidArgument,
  OrreryError,
  requireBoolean,
  requireInteger,
  requireNumber,
  requireOptions,
  show,
} from '@orrery/runtime/engine';
import { BOUNDARY, MATERIAL_MASK } from '../cells/bits.js';
import type { SandPoint } from '../cells/rect.js';
import { resolveBlueprint, type SandBlueprint } from '../edits/blueprint.js';
import { requireVelocity } from '../edits/editor.js';
import type { Catalog } from '../materials/catalog.js';
import { MAX_PIECE_CELLS, MAX_PIECE_SIDE, type PieceCells, type PieceHeader } from './piece.js';

/** The outline of an obstacle. */
export interface SandMask {
  readonly width: number;
  readonly height: number;
  /** In reading order. Any number but 0 is part of it. */
  readonly cells: ArrayLike<number>;
}

/** Give a `blueprint` of solids for a piece made of cells, or a `mask` for an obstacle. */
export interface SandPieceOptions extends SandPoint {
  /** Its middle goes to `x`, `y`, and is the origin of the piece's frame. Its background is left out. */
  readonly blueprint?: SandBlueprint | undefined;
  /** An obstacle only keeps cells out. It reads as `boundary`, and nothing can harm it. */
  readonly mask?: SandMask | undefined;
  /** Radians, clockwise. Default 0. */
  readonly angle?: number | undefined;
  /** Cells/s and radians a second, for whatever makes a body of it. Default: still. */
  readonly velocity?: SandPoint | undefined;
  readonly spin?: number | undefined;
  /** Whether it should become part of the grid once it has come to rest. Default false. */
  readonly rejoins?: boolean | undefined;
}

const OPERATION = 'createPiece';
/** Leaves room for a piece's cells within the limits of the world. */
const POSE_LIMIT = 536_860_000;

export function requirePose(
  operation: string,
  x: unknown,
  y: unknown,
  angle: unknown,
): [x: number, y: number, angle: number] {
  const clamp = (value: number): number => Math.max(-POSE_LIMIT, Math.min(POSE_LIMIT, value));
  return [
    clamp(requireNumber(operation, 'x', x)),
    clamp(requireNumber(operation, 'y', y)),
    requireNumber(operation, 'angle', angle, -1e6, 1e6),
  ];
}

function readMask(mask: SandMask): SandMask {
  requireOptions(OPERATION, mask, ['width', 'height', 'cells'], 'mask');
  const width = requireInteger(OPERATION, 'mask.width', mask.width, 1, MAX_PIECE_SIDE);
  const height = requireInteger(OPERATION, 'mask.height', mask.height, 1, MAX_PIECE_SIDE);
  requireInteger(OPERATION, 'mask.cells.length', mask.cells?.length, width * height, width * height);
  return { width, height, cells: Uint8Array.from(mask.cells, (cell) => (cell ? BOUNDARY : 0)) };
}

function readBlueprint(blueprint: SandBlueprint, catalog: Catalog): SandMask {
  requireInteger(OPERATION, 'blueprint.width', blueprint?.width, 1, MAX_PIECE_SIDE);
  requireInteger(OPERATION, 'blueprint.height', blueprint.height, 1, MAX_PIECE_SIDE);
  const layers = resolveBlueprint(OPERATION, blueprint, catalog);
  const loose = layers.cells.find((cell) => cell !== 0 && !catalog.isSolid[cell & MATERIAL_MASK]);
  if (loose) {
    const { name, kind } = catalog.materials[loose & MATERIAL_MASK]!;
    throw invalidArgument(
      OPERATION,
      `has ${show(name)}, which is a ${kind}. A piece is made of solids.`,
      'blueprint',
    );
  }
  if (layers.cells.filter(Boolean).length <= MAX_PIECE_CELLS) return layers;
  throw new OrreryError(
    'limit-exceeded',
    OPERATION,
    `a piece has at most ${MAX_PIECE_CELLS} cells. Make it in parts.`,
  );
}

/** Its cells, all hidden, and what its header takes from the options. */
export function checkPiece(
  options: SandPieceOptions,
  catalog: Catalog,
): { own: PieceCells; settings: Pick<PieceHeader, 'isObstacle' | 'rejoins' | 'velocity' | 'spin'> } {
  requireOptions(OPERATION, options, ['x', 'y', 'blueprint', 'mask', 'angle', 'velocity', 'spin', 'rejoins']);
  const { blueprint, mask } = options;
  if ((blueprint === undefined) === (mask === undefined))
    throw invalidArgument(OPERATION, 'it needs a blueprint or a mask, and not both.');
  const { width, height, cells } = mask === undefined ? readBlueprint(blueprint!, catalog) : readMask(mask);
  const used: number[] = [];
  for (let index = 0; index < cells.length; index++) if (cells[index]) used.push(index);
  if (used.length === 0) throw invalidArgument(OPERATION, 'it has no cell that is not empty.');
  return {
    own: {
      x: Int16Array.from(used, (index) => (index % width) - (width >> 1)),
      y: Int16Array.from(used, (index) => Math.floor(index / width) - (height >> 1)),
      cells: Uint32Array.from(used, (index) => cells[index]!),
      isHidden: new Uint8Array(used.length).fill(1),
    },
    settings: {
      isObstacle: mask !== undefined,
      rejoins: requireBoolean(OPERATION, 'rejoins', options.rejoins ?? false),
      velocity: requireVelocity(OPERATION, options.velocity ?? { x: 0, y: 0 }),
      spin: requireNumber(OPERATION, 'spin', options.spin ?? 0, -1000, 1000),
    },
  };
}
