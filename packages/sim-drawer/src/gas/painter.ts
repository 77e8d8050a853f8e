import { classificationCodes } from '@orrery/api';
import { OrreryError, show, showChoices } from '@orrery/runtime/engine';
import { type Color, categoryColors, packColor } from '../colors/color.js';
import type { Legend, Swatch, ValueRange } from '../colors/legend.js';
import { createColorScale } from '../colors/scale.js';
import { FLUID, HIDDEN, SOLID, type VoxelPainter } from '../voxels/painter.js';
import type { GasChunk } from './chunk.js';
import { type GasColoring, type GasQuantity, gasQuantities, readingsOf } from './quantities.js';

/** Which voxels a mesh shows. A slice shows them all. */
export interface GasFilter {
  /** Default true. */
  readonly showsWalls?: boolean | undefined;
  /** Open voxels that hold gas. Default true. */
  readonly showsGas?: boolean | undefined;
  /** Open voxels that hold none. Default true. */
  readonly showsVacuum?: boolean | undefined;
  /** Default false. */
  readonly showsVoid?: boolean | undefined;
  /** Hides open voxels whose coloured quantity lies outside this, in SI units. */
  readonly within?: ValueRange | undefined;
}

export interface GasPainterOptions {
  /** Default `'pressure'`. */
  readonly coloring?: GasColoring | undefined;
  /** The gas that the colouring `'gas'` shows. */
  readonly gas?: string | undefined;
  /** The ends of the scale, in SI units. The default suits a room of air. */
  readonly range?: ValueRange | undefined;
  readonly filter?: GasFilter | undefined;
}

export const gasColors: Readonly<Record<'wall' | 'space' | 'vacuum' | 'open' | 'awake' | 'asleep', Color>> = {
  wall: [170, 174, 184],
  space: [27, 29, 44],
  vacuum: [48, 52, 64],
  open: [0, 114, 178],
  awake: [230, 159, 0],
  asleep: [0, 84, 140],
};

const defaultRanges: Readonly<Record<GasQuantity, ValueRange>> = {
  pressure: { min: 0, max: 110_000 },
  temperature: { min: 200, max: 400 },
  gas: { min: 0, max: 40 },
  wind: { min: 0, max: 20 },
};

type Paint = VoxelPainter<GasChunk>['paint'];

const swatch = (label: keyof typeof gasColors): Swatch => ({ label, color: gasColors[label] });
const WALL = /* @__PURE__ */ packColor(gasColors.wall);
const SPACE = /* @__PURE__ */ packColor(gasColors.space);

function paintQuantity(quantity: GasQuantity, gas: string, range: ValueRange): [Legend, Paint] {
  const { title, unit, ramp } = gasQuantities[quantity];
  const { scale, colorOf } = createColorScale('createGasPainter', ramp, range, unit);
  // Vacuum has no temperature, and must not look merely cold.
  const marksVacuum = quantity === 'temperature';
  const vacuum = packColor(gasColors.vacuum);
  const { open, solid } = classificationCodes;
  const legend = {
    title: quantity === 'gas' ? gas : title,
    scale,
    swatches: [swatch('wall'), ...(marksVacuum ? [swatch('vacuum')] : []), swatch('space')],
  };
  const paint: Paint = (chunk, voxels, colors) => {
    const { classification, pressure } = chunk;
    const values = readingsOf(chunk, quantity, gas);
    for (let at = 0; at < voxels.length; at++) {
      const voxel = voxels[at]!;
      const code = classification[voxel]!;
      if (code < open) colors[at] = code === solid ? WALL : SPACE;
      else if (marksVacuum && pressure[voxel] === 0) colors[at] = vacuum;
      else colors[at] = colorOf(values ? values[voxel]! : 0);
    }
  };
  return [legend, paint];
}

function paintCategories(coloring: 'classification' | 'sleep'): [Legend, Paint] {
  const rooms = categoryColors.map(packColor);
  const { open, solid } = classificationCodes;
  const paint: Paint = ({ classification, isAwake }, voxels, colors) => {
    const plain = packColor(
      coloring === 'classification' ? gasColors.open : gasColors[isAwake ? 'awake' : 'asleep'],
    );
    for (let at = 0; at < voxels.length; at++) {
      const code = classification[voxels[at]!]!;
      if (code < open) colors[at] = code === solid ? WALL : SPACE;
      else colors[at] = code === open || coloring === 'sleep' ? plain : rooms[(code - 1) % rooms.length]!;
    }
  };
  const roomSwatches = categoryColors.map((color, at) => ({
    label: `room ${at + 1}, ${at + 1 + rooms.length}…`,
    color,
  }));
  const swatches =
    coloring === 'sleep' ? [swatch('awake'), swatch('asleep')] : [swatch('open'), ...roomSwatches];
  const title = coloring === 'sleep' ? 'Sleep, by chunk' : 'Classification';
  return [{ title, swatches: [...swatches, swatch('wall'), swatch('space')] }, paint];
}

function isSameClassification(before: Int32Array, after: Int32Array): boolean {
  if (before === after) return true;
  let difference = before.length ^ after.length;
  for (let index = 0; index < before.length; index++) difference |= before[index]! ^ after[index]!;
  return difference === 0;
}

/** Colours and filters chunks of gas. */
export function createGasPainter(options: GasPainterOptions = {}): VoxelPainter<GasChunk> {
  const { coloring = 'pressure', gas = '', filter = {} } = options;
  const { showsWalls = true, showsGas = true, showsVacuum = true, showsVoid = false } = filter;
  const isCategory = coloring === 'classification' || coloring === 'sleep';
  if (!isCategory && !Object.hasOwn(gasQuantities, coloring)) {
    const choices = showChoices([...Object.keys(gasQuantities), 'classification', 'sleep']);
    const problem = `coloring must be one of ${choices}, but is ${show(coloring)}.`;
    throw new OrreryError('invalid-argument', 'createGasPainter', problem);
  }
  const [legend, paint] = isCategory
    ? paintCategories(coloring)
    : paintQuantity(coloring, gas, options.range ?? defaultRanges[coloring]);
  const within = isCategory ? undefined : filter.within;
  const readsValues = showsGas !== showsVacuum || within !== undefined;
  const wallKind = showsWalls ? SOLID : HIDDEN;
  const voidKind = showsVoid ? FLUID : HIDDEN;
  const { open, solid } = classificationCodes;
  return {
    legend,
    paint,
    shapeKey: JSON.stringify([
      showsWalls,
      showsGas,
      showsVacuum,
      showsVoid,
      within && [coloring, gas, String(within.min), String(within.max)],
    ]),
    hasSameShape: (before, after) =>
      !readsValues && isSameClassification(before.classification, after.classification),
    classify(chunk, kinds) {
      const { classification, pressure } = chunk;
      const values = within && readingsOf(chunk, coloring as GasQuantity, gas);
      for (let index = 0; index < kinds.length; index++) {
        const code = classification[index]!;
        if (code < open) {
          kinds[index] = code === solid ? wallKind : voidKind;
          continue;
        }
        const value = values ? values[index]! : 0;
        const isWithin = !within || (value >= within.min && value <= within.max);
        kinds[index] = isWithin && (pressure[index] === 0 ? showsVacuum : showsGas) ? FLUID : HIDDEN;
      }
    },
  };
}
