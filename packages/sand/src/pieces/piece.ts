import type { BlockSlot, Id } from '@orrery/runtime/engine';
import type { SandPoint, SandRect } from '../cells/rect.js';
import { type Pose, Raster } from './raster.js';

/** What a liquid does to a piece. Masses are sums of cells' densities, in kg/m³: multiply by a cell's volume. */
export interface SandImmersion {
  /** Of the liquid that it displaces. */
  readonly displaced: number;
  /** That, less the loose cells that it holds. */
  readonly lift: number;
  /** The sum of each cell's share of `lift` times its distance to the right of `center`. */
  readonly moment: number;
  /** The mean of its cells, as they stand in the grid and in its own frame. Both are 0, 0 while it is dry. */
  readonly center: SandPoint;
  readonly ownCenter: SandPoint;
  /** What `lift` would gain if it sank by a cell. */
  readonly waterline: number;
}

export type SandPieceId = Id<'sand-piece'>;

/** All of a piece but its cells. */
export interface PieceHeader {
  readonly id: SandPieceId;
  /** The piece that it broke from, or 0. */
  readonly parentId: number;
  readonly isObstacle: boolean;
  readonly rejoins: boolean;
  readonly velocity: SandPoint;
  readonly spin: number;
  version: number;
  pose: Pose;
}

/** A column for each property of a piece's cells, which are in reading order. */
export interface PieceCells {
  /** In the piece's own frame. */
  readonly x: Int16Array;
  readonly y: Int16Array;
  /** Material and shade, as last read from the grid. */
  readonly cells: Uint32Array;
  /** 1 for a cell that is not in the grid, because something firm has its place. */
  readonly isHidden: Uint8Array;
}

export const MAX_PIECE_CELLS = 16_384;
export const MAX_PIECE_SIDE = 1024;
export const MAX_PIECES = 65_536;

export function pickCells(
  { x, y, cells, isHidden }: PieceCells,
  isPicked: (index: number) => boolean,
): PieceCells {
  const keeps = (_: number, index: number): boolean => isPicked(index);
  return {
    x: x.filter(keeps),
    y: y.filter(keeps),
    cells: cells.filter(keeps),
    isHidden: isHidden.filter(keeps),
  };
}

/** Cells that move as one. They stand in the grid, marked `HELD`, so every rule and edit acts on them there. */
export class Piece {
  readonly header: PieceHeader;
  own: PieceCells;
  readonly slot: BlockSlot;
  // The rest is outside the state.
  raster: Raster;
  /** The grid's revision when its cells were last read back. */
  readAt: number = -1;
  /** Its cells' indexes in the grid's words. They hold while the grid's `releases` is `placesAt`. */
  places: Int32Array;
  placesAt: number = -1;
  /** As last measured, with the grid's revision then. */
  immersion: { readonly at: number; readonly value: SandImmersion } | undefined;

  constructor(header: PieceHeader, own: PieceCells, addSlot: (piece: Piece) => BlockSlot) {
    this.header = header;
    this.own = own;
    this.raster = new Raster(own, header.pose.angle);
    this.places = new Int32Array(own.cells.length);
    this.slot = addSlot(this);
  }

  get count(): number {
    return this.own.cells.length;
  }

  /** The cells of the world that it spans, and `margin` more on each side. */
  boxWith(margin: number): SandRect {
    const { left, top, right, bottom } = this.raster;
    const { x, y } = this.header.pose;
    const [width, height] = [right - left + 1 + 2 * margin, bottom - top + 1 + 2 * margin];
    return { x: x + left - margin, y: y + top - margin, width, height };
  }

  setCells(own: PieceCells): void {
    this.own = own;
    this.raster = new Raster(own, this.header.pose.angle);
    this.immersion = undefined;
    this.placesAt = -1;
    this.header.version++;
    this.slot.markChanged();
  }
}
