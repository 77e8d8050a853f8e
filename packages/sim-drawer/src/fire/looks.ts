import {
  cellLayout,
  materialClasses,
  materialLayout,
  readBits,
  transportLayout,
} from '@orrery/fire-core/internal';
import type { Color } from '../colors/color.js';
import type { VoxelChunk } from '../voxels/painter.js';

/** The packed words of some fire cells. A `FireField` has them. */
export interface FireWords {
  readonly cells: Uint16Array;
  readonly transport: Uint16Array;
  readonly materials: Uint32Array;
}

/** A box of a fire grid. */
export interface FireChunk extends VoxelChunk, FireWords {}

/** What a cell looks like at a glance. */
export type FireLook =
  'fire' | 'ash' | 'water' | 'building' | 'storage' | 'tree' | 'brush' | 'grass' | 'ground' | 'smoke' | 'air';

/** The most telling first. Lightness differs as well as hue, for colour-blind people. */
export const fireColors: Readonly<Record<FireLook, Color>> = {
  fire: [255, 150, 30],
  ash: [52, 46, 46],
  water: [66, 135, 220],
  building: [170, 96, 70],
  storage: [228, 200, 140],
  tree: [28, 104, 60],
  brush: [84, 150, 66],
  grass: [156, 196, 100],
  ground: [134, 130, 124],
  smoke: [205, 205, 215],
  air: [12, 13, 20],
};

export const MAX_HEAT = 15;
const BRUSH_FUEL = 9;

export function isAflame({ cells, transport }: FireWords, index: number): boolean {
  const cell = cells[index]!;
  // A scene's first spark is only hot until the first tick lights it.
  const isSpark = readBits(cell, cellLayout.fuel) > 0 && readBits(cell, cellLayout.heat) === MAX_HEAT;
  return isSpark || readBits(transport[index]!, transportLayout.burning) === 1;
}

export function fireLookAt(words: FireWords, index: number): FireLook {
  if (isAflame(words, index)) return 'fire';
  const cell = words.cells[index]!;
  const transport = words.transport[index]!;
  const fuel = readBits(cell, cellLayout.fuel);
  const materialClass = materialClasses[readBits(words.materials[index]!, materialLayout.materialClass)];
  if (materialClass === 'water' || materialClass === 'badwater') return 'water';
  if (fuel === 0 && readBits(transport, transportLayout.ash) > 0) return 'ash';
  if (fuel === 0 && readBits(cell, cellLayout.terrain) === 0) {
    const haze = readBits(transport, transportLayout.smoke) + readBits(transport, transportLayout.steam);
    return haze > 0 ? 'smoke' : 'air';
  }
  if (materialClass === 'building' || materialClass === 'storage' || materialClass === 'tree')
    return materialClass;
  if (fuel === 0) return 'ground';
  return fuel >= BRUSH_FUEL ? 'brush' : 'grass';
}
