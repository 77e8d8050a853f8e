import type { FireField } from '@orrery/fire-core';
import type { Int3 } from '@orrery/maths';
import { type FireLook, fireColors, fireLookAt } from '@orrery/sim-drawer';
import type { Color } from '@orrery/sim-drawer/core';
import { type Figure, refuse } from '@orrery/toolkit';

export interface Look {
  readonly label: FireLook;
  readonly symbol: string;
  readonly color: Color;
}

const symbols: Readonly<Record<FireLook, string>> = {
  fire: '*',
  ash: 'x',
  water: '~',
  building: 'B',
  storage: 'S',
  tree: 'T',
  brush: '"',
  grass: ',',
  ground: '#',
  smoke: ':',
  air: '.',
};

/** The most telling first. */
export const allLooks: readonly Look[] = (Object.keys(fireColors) as FireLook[]).map((label) => ({
  label,
  symbol: symbols[label],
  color: fireColors[label],
}));

/** A layer, or the view from above, with y running down. */
export interface FireMap {
  readonly width: number;
  readonly height: number;
  readonly cells: readonly Look[];
  /** The looks that it has. */
  readonly legend: readonly Look[];
}

/** The first thing under the air and smoke, unless the column is on fire further down. */
function lookDown(field: FireField, column: number): FireLook {
  const { x: width, y: height, z: depth } = field.size;
  let top: FireLook | undefined;
  for (let z = depth - 1; z >= 0; z--) {
    const look = fireLookAt(field, column + z * width * height);
    if (look === 'fire') return look;
    if (look !== 'air' && look !== 'smoke') top ??= look;
    if (look === 'ground') break;
  }
  return top ?? 'air';
}

export function requireLayer(size: Int3, layer: number | undefined): void {
  if (layer === undefined || (layer >= 0 && layer < size.z)) return;
  refuse(`there is no layer ${layer}. This grid has the layers 0 to ${size.z - 1}`);
}

export function readFireMap(field: FireField, layer: number | undefined): FireMap {
  const { x: width, y: height } = field.size;
  const cells = Array.from({ length: width * height }, (_, column) => {
    const name =
      layer === undefined ? lookDown(field, column) : fireLookAt(field, column + layer * width * height);
    return allLooks.find(({ label }) => label === name)!;
  });
  const present = new Set(cells);
  return { width, height, cells, legend: allLooks.filter((look) => present.has(look)) };
}

export function toFigure({ width, height, cells, legend }: FireMap, caption: string): Figure {
  return { width, height, colorAt: (index) => cells[index]!.color, caption, legend: { swatches: legend } };
}

export function describeView(layer: number | undefined): string {
  return layer === undefined ? 'from above' : `layer ${layer}`;
}
