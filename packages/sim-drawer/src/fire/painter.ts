import { cellLayout, readBits } from '@orrery/fire-core/internal';
import { OrreryError, show } from '@orrery/runtime/engine';
import { type Color, packColor } from '../colors/color.js';
import type { Legend } from '../colors/legend.js';
import { createColorScale } from '../colors/scale.js';
import { HIDDEN, SOLID, type VoxelPainter } from '../voxels/painter.js';
import { type FireChunk, fireColors, fireLookAt, MAX_HEAT } from './looks.js';

export type FireColoring = 'material' | 'heat' | 'fuel';

export interface FirePainterOptions {
  /** Default `'material'`. */
  readonly coloring?: FireColoring | undefined;
  /** Whether a mesh shows bare ground. Default true. */
  readonly showsGround?: boolean | undefined;
}

type ColorAt = (chunk: FireChunk, index: number) => number;

/** Wet fuel is darker and bluer than the same fuel dry. */
const soak = ([red, green, blue]: Color): Color => [red >> 2, (green + 110) >> 1, (blue + 200) >> 1];

function colorMaterials(): [Legend, ColorAt] {
  const swatches = Object.entries(fireColors).map(([label, color]) => ({ label, color }));
  const words = Object.fromEntries(swatches.map(({ label, color }) => [label, packColor(color)]));
  const soaked = Object.fromEntries(swatches.map(({ label, color }) => [label, packColor(soak(color))]));
  const legend = [
    ...swatches.filter(({ label }) => label !== 'air'),
    { label: 'soaked', color: soak(fireColors.grass) },
  ];
  return [
    { title: 'Material', swatches: legend },
    (chunk, index) => {
      const cell = chunk.cells[index]!;
      const isSoaked = readBits(cell, cellLayout.water) > 0 && readBits(cell, cellLayout.fuel) > 0;
      const look = fireLookAt(chunk, index);
      return (isSoaked && look !== 'fire' ? soaked : words)[look]!;
    },
  ];
}

function colorLevels(coloring: 'heat' | 'fuel'): [Legend, ColorAt] {
  const ramp = coloring === 'heat' ? 'inferno' : 'viridis';
  const air = packColor(fireColors.air);
  const { scale, colorOf } = createColorScale(
    'createFirePainter',
    ramp,
    { min: 0, max: MAX_HEAT },
    { symbol: 'level', size: 1 },
  );
  return [
    { title: coloring === 'heat' ? 'Heat' : 'Fuel', scale, swatches: [] },
    (chunk, index) => {
      const level = readBits(chunk.cells[index]!, cellLayout[coloring]);
      return level === 0 && fireLookAt(chunk, index) === 'air' ? air : colorOf(level);
    },
  ];
}

/** Colours chunks of a fire grid. A mesh shows what is solid or liquid; `listFireParticles` has the rest. */
export function createFirePainter(options: FirePainterOptions = {}): VoxelPainter<FireChunk> {
  const { coloring = 'material', showsGround = true } = options;
  if (!['material', 'heat', 'fuel'].includes(coloring)) {
    const problem = `coloring must be "material", "heat" or "fuel", but is ${show(coloring)}.`;
    throw new OrreryError('invalid-argument', 'createFirePainter', problem);
  }
  const [legend, colorAt] = coloring === 'material' ? colorMaterials() : colorLevels(coloring);
  return {
    legend,
    shapeKey: String(showsGround),
    hasSameShape: () => false,
    classify(chunk, kinds) {
      for (let index = 0; index < kinds.length; index++) {
        const look = fireLookAt(chunk, index);
        kinds[index] =
          look === 'air' || look === 'smoke' || (look === 'ground' && !showsGround) ? HIDDEN : SOLID;
      }
    },
    paint(chunk, voxels, colors) {
      for (let at = 0; at < voxels.length; at++) colors[at] = colorAt(chunk, voxels[at]!);
    },
  };
}
