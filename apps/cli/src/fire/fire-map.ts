import { type FireCell, FireField, type FireGrid } from '@orrery/fire-core';
import { InputError } from '../failure.js';
import type { Color } from '../pictures/colors.js';

export interface Look {
  readonly label: string;
  readonly symbol: string;
  readonly color: Color;
}

// The most telling first. Lightness differs as well as hue, for colour-blind people.
const looks = {
  fire: { label: 'fire', symbol: '*', color: [255, 150, 30] },
  ash: { label: 'ash', symbol: 'x', color: [52, 46, 46] },
  water: { label: 'water', symbol: '~', color: [66, 135, 220] },
  building: { label: 'building', symbol: 'B', color: [170, 96, 70] },
  storage: { label: 'storage', symbol: 'S', color: [228, 200, 140] },
  tree: { label: 'tree', symbol: 'T', color: [28, 104, 60] },
  brush: { label: 'brush', symbol: '"', color: [84, 150, 66] },
  grass: { label: 'grass', symbol: ',', color: [156, 196, 100] },
  ground: { label: 'ground', symbol: '#', color: [134, 130, 124] },
  smoke: { label: 'smoke', symbol: ':', color: [205, 205, 215] },
  air: { label: 'air', symbol: '.', color: [12, 13, 20] },
} as const satisfies Record<string, Look>;

export const allLooks: readonly Look[] = Object.values(looks);

/** A layer, or the view from above, with y running down. */
export interface FireMap {
  readonly width: number;
  readonly height: number;
  readonly cells: readonly Look[];
  /** The looks that it has. */
  readonly legend: readonly Look[];
}

/** What can be drawn: a running fire, or a field. */
export interface CellReader {
  readonly grid: Pick<FireGrid, 'size'>;
  getCell(index: number): FireCell;
}

const BRUSH_FUEL = 9;

export function readerOf(field: FireField): CellReader {
  return { grid: field, getCell: (index) => FireField.getCell(field, index) };
}

function lookOf(cell: FireCell): Look {
  const { materialClass, fuel } = cell;
  // A scene's first spark is only hot until the first tick lights it.
  if (cell.burning || (fuel > 0 && cell.heat === 15)) return looks.fire;
  if (materialClass === 'water' || materialClass === 'badwater') return looks.water;
  if (fuel === 0 && cell.ash > 0) return looks.ash;
  if (fuel === 0 && !cell.terrain) return cell.smoke + cell.steam > 0 ? looks.smoke : looks.air;
  if (materialClass === 'building' || materialClass === 'storage' || materialClass === 'tree')
    return looks[materialClass];
  if (fuel === 0) return looks.ground;
  return fuel >= BRUSH_FUEL ? looks.brush : looks.grass;
}

/** The first thing under the air and smoke, unless the column is on fire further down. */
function lookDown(reader: CellReader, column: number): Look {
  const { x: width, y: height, z: depth } = reader.grid.size;
  let top: Look | undefined;
  for (let z = depth - 1; z >= 0; z--) {
    const look = lookOf(reader.getCell(column + z * width * height));
    if (look === looks.fire) return look;
    if (look !== looks.air && look !== looks.smoke) top ??= look;
    if (look === looks.ground) break;
  }
  return top ?? looks.air;
}

export function requireLayer({ grid: { size } }: CellReader, layer: number | undefined): void {
  if (layer === undefined || (layer >= 0 && layer < size.z)) return;
  throw new InputError(`there is no layer ${layer}. This grid has the layers 0 to ${size.z - 1}.`);
}

export function readFireMap(reader: CellReader, layer: number | undefined): FireMap {
  const { x: width, y: height } = reader.grid.size;
  const cells = Array.from({ length: width * height }, (_, column) =>
    layer === undefined ? lookDown(reader, column) : lookOf(reader.getCell(column + layer * width * height)),
  );
  const present = new Set(cells);
  return { width, height, cells, legend: allLooks.filter((look) => present.has(look)) };
}

export function describeView(layer: number | undefined): string {
  return layer === undefined ? 'from above' : `layer ${layer}`;
}
