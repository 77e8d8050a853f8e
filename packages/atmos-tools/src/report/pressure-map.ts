import { type AtmosSimulation, type AtmosWorld, classificationCodes } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import { createGasPainter, gasColors } from '@orrery/sim-drawer';
import { type Color, rampColor } from '@orrery/sim-drawer/core';
import { type Figure, refuse, remembered } from '@orrery/toolkit';
import { roomiestPlane } from '../readings/plane.js';

/** Marks in `PressureMap.cells`, which are otherwise pascals. */
export const WALL = -1;
export const SPACE = -2;

/** One layer of each simulation, side by side, with y running down. */
export interface PressureMap {
  readonly width: number;
  readonly height: number;
  readonly cells: Float64Array;
  /** The z shown of each simulation that has depth. */
  readonly layers: readonly number[];
  /** The pressure at the bright end of the legend, in Pa. */
  readonly scale: number;
}

interface Cell {
  readonly x: number;
  readonly y: number;
  readonly value: number;
}

const MAX_SIDE = 8192;
const MARGIN = 1;

const defaultLayers = new WeakMap<AtmosSimulation, number>();

/** Chosen once, so that a watched run stays on one layer. */
function defaultLayerOf(simulation: AtmosSimulation): number {
  const { chunks } = simulation;
  if (chunks.length === 0) return 0;
  function* snapshots() {
    for (const chunk of chunks) yield simulation.getChunkSnapshot(chunk);
  }
  return remembered(defaultLayers, simulation, () => roomiestPlane(snapshots(), 'z'));
}

/** Everything but void. */
function readLayer(simulation: AtmosSimulation, z: number): Cell[] {
  const { chunks, chunkSize } = simulation;
  const cells: Cell[] = [];
  for (const chunk of chunks.filter(({ origin }) => z >= origin.z && z < origin.z + chunkSize.z)) {
    const { origin, classification, pressure } = simulation.getChunkSnapshot(chunk);
    const first = (z - origin.z) * chunkSize.x * chunkSize.y;
    for (let index = first; index < first + chunkSize.x * chunkSize.y; index++) {
      if (classification[index] === classificationCodes.void) continue;
      const { x, y } = Int3.add(origin, Int3.fromIndex(index, chunkSize));
      cells.push({
        x,
        y,
        value: classification[index] === classificationCodes.solid ? WALL : pressure[index]!,
      });
    }
  }
  return cells;
}

const extent = (cells: readonly Cell[], key: keyof Cell, pick: (a: number, b: number) => number): number =>
  cells.reduce((best, cell) => pick(best, cell[key]), cells[0]?.[key] ?? 0);

export function readPressureMap(
  world: AtmosWorld,
  layer: number | undefined,
  leastScale: number,
): PressureMap {
  let placed: Cell[] = [];
  const layers: number[] = [];
  for (const simulation of world.simulations) {
    const z = layer ?? defaultLayerOf(simulation);
    if (simulation.chunkSize.z > 1 || z !== 0) layers.push(z);
    const cells = readLayer(simulation, z);
    const left =
      (placed.length > 0 ? extent(placed, 'x', Math.max) + 2 : 0) + MARGIN - extent(cells, 'x', Math.min);
    const top = MARGIN - extent(cells, 'y', Math.min);
    placed = placed.concat(cells.map(({ x, y, value }) => ({ x: x + left, y: y + top, value })));
  }
  if (placed.length === 0 && layer !== undefined) refuse(`layer ${layer} has nothing to draw`);
  const width = extent(placed, 'x', Math.max) + 1 + MARGIN;
  const height = extent(placed, 'y', Math.max) + 1 + MARGIN;
  if (Math.max(width, height) > MAX_SIDE) {
    refuse(
      `the map is ${width} by ${height} voxels, and at most ${MAX_SIDE} a side can be drawn`,
      'limit-exceeded',
    );
  }
  const cells = new Float64Array(width * height).fill(SPACE);
  for (const { x, y, value } of placed) cells[x + y * width] = value;
  const highest = extent(placed, 'value', Math.max);
  // A small overshoot is clipped, so that one ripple does not change the legend.
  return { width, height, cells, layers, scale: highest > 1.1 * leastScale ? highest : leastScale };
}

export function colorOf(value: number, scale: number): Color {
  if (value === WALL) return gasColors.wall;
  return value === SPACE ? gasColors.space : rampColor(value / scale);
}

export function formatKilopascals(pascals: number): string {
  return (pascals / 1000).toFixed(0);
}

export function toFigure({ width, height, cells, layers, scale }: PressureMap, tick: number): Figure {
  const { legend } = createGasPainter({ range: { min: 0, max: scale } });
  const swatches = Object.entries({ wall: WALL, space: SPACE }).map(([label, mark]) => ({
    label,
    color: colorOf(mark, scale),
  }));
  const colorAt = (index: number): Color => colorOf(cells[index]!, scale);
  const caption = `Pressure at ${layers.length > 0 ? `z = ${layers.join(' and ')}, ` : ''}tick ${tick}`;
  return { width, height, colorAt, caption, legend: { ...legend, swatches } };
}
