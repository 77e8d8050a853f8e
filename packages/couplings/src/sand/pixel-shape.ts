import type { Vec2 } from '@orrery/maths';
import type { Shape } from '@orrery/physics';
import { SandCell, type SandPieceId } from '@orrery/sand';
import type { Surroundings } from './surroundings.js';

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  height: number;
}

export interface PixelShape {
  readonly shape: Shape<'2d'>;
  /** Kilograms, for a body one metre deep. */
  readonly mass: number;
  /** In metres along the body's axes: its centre of mass, and how far that is from the shape's. */
  readonly center: Vec2;
  readonly centerOfMassOffset: Vec2;
  /** Cells from its origin to beyond its farthest point. */
  readonly reach: number;
}

/** Covers cells in reading order exactly: each run of a row is a box, or makes an equal one above it taller. */
function coverWithBoxes(xs: Int16Array, ys: Int16Array): Box[] {
  const boxes: Box[] = [];
  const lastAt = new Map<number, Box>();
  for (let first = 0, end = 1; first < xs.length; first = end++) {
    const [x, y] = [xs[first]!, ys[first]!];
    while (ys[end] === y && xs[end] === x + end - first) end++;
    const above = lastAt.get(x);
    if (above?.width === end - first && above.y + above.height === y) {
      above.height++;
      continue;
    }
    boxes.push({ x, y, width: end - first, height: 1 });
    lastAt.set(x, boxes.at(-1)!);
  }
  return boxes;
}

export function shapeOfPiece({ sand, frame, transform }: Surroundings, id: SandPieceId): PixelShape {
  const { x: xs, y: ys, cells } = sand.pieces.readCells(id);
  const { materials } = sand;
  const middle = { x: 0, y: 0 };
  const moment = { x: 0, y: 0 };
  let [weight, squared] = [0, 0];
  for (const [index, cell] of cells.entries()) {
    const { density } = materials[SandCell.material(cell)]!;
    const [x, y] = [xs[index]! + 0.5, ys[index]! + 0.5];
    weight += density;
    moment.x += density * x;
    moment.y += density * y;
    middle.x += x;
    middle.y += y;
    squared = Math.max(squared, x * x + y * y);
  }
  const parts = coverWithBoxes(xs, ys).map(({ x, y, width, height }) => {
    const size = frame.vectorToMetres({ x: width, y: height });
    return {
      shape: { type: 'box', size: { x: Math.abs(size.x), y: Math.abs(size.y) } } as const,
      position: frame.vectorToMetres({ x: x + width / 2, y: y + height / 2 }),
    };
  });
  const center = { x: moment.x / weight, y: moment.y / weight };
  return {
    shape: { type: 'compound', parts },
    mass: Math.max(1e-6, Math.min(2 ** 30, weight * transform.cellSize.x * transform.cellSize.y)),
    center: frame.vectorToMetres(center),
    centerOfMassOffset: frame.vectorToMetres({
      x: center.x - middle.x / cells.length,
      y: center.y - middle.y / cells.length,
    }),
    reach: Math.ceil(Math.sqrt(squared)) + 1,
  };
}
