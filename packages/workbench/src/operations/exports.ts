import type { ChunkSnapshot } from '@orrery/api';
import { FireField } from '@orrery/fire-core';
import { Int3 } from '@orrery/maths';
import { show } from '@orrery/runtime/engine';
import {
  findNamed,
  fireOf,
  type GasTarget,
  gasTarget,
  type OperationTable,
  refuse,
  shapes,
  simulationOf,
} from '@orrery/scenes/internal';
import {
  type Axis,
  createFirePainter,
  createGasPainter,
  drawSlice,
  type FireChunk,
  type FireColoring,
  type GasColoring,
  measureGas,
  type ValueRange,
  type VoxelBox,
  type VoxelChunk,
  type VoxelPainter,
} from '@orrery/sim-drawer';
import { boundsOf, gasQuantities, roundRange } from '@orrery/sim-drawer/internal';
import * as z from 'zod/mini';
import { drawFigure } from '../output/figure.js';
import { roomiestPlane } from '../output/plane.js';
import { encodeNpy } from '../output/tables.js';
import type { Project } from '../project/project.js';
import type { FileResult, Session } from '../session.js';
import { pathShape } from './saving.js';

const GAS_FIELDS = ['pressure', 'temperature', 'moles', 'classification', 'windX', 'windY', 'windZ'] as const;
const FIRE_FIELDS = ['heat', 'fuel', 'water', 'smoke', 'steam', 'ash', 'burning'] as const;
const GAS_COLORINGS = ['pressure', 'temperature', 'gas', 'wind', 'classification', 'sleep'] as const;
const FIRE_COLORINGS = ['material', 'heat', 'fuel'] as const;
const MAX_CELLS = 2 ** 24;

interface Output extends GasTarget {
  readonly path?: string | undefined;
  /** For the field `moles` and the colouring `gas`. */
  readonly gas?: string | undefined;
}

interface FieldRequest extends Output {
  readonly field: (typeof GAS_FIELDS)[number] | (typeof FIRE_FIELDS)[number];
  /** Default: JSON for a path that ends in `.json`, and otherwise NPY. */
  readonly format?: 'npy' | 'json' | undefined;
}

interface SliceRequest extends Output {
  /** Default: pressure, or in a project without gas the fire's material. */
  readonly coloring?: GasColoring | FireColoring | undefined;
  /** Default `z`. */
  readonly axis?: Axis | undefined;
  /** A global coordinate. Default: the plane with the most room for gas, and the ground of a fire. */
  readonly position?: number | undefined;
  /** The ends of a gas scale, in SI units. Default: fitted to the grid. */
  readonly range?: ValueRange | undefined;
}

export interface Exports {
  exportField(args: FieldRequest): Promise<FileResult & { origin: Int3; size: Int3 }>;
  renderSlice(args: SliceRequest): Promise<FileResult & { axis: Axis; position: number }>;
}

const isIn = <T extends string>(list: readonly T[], value: string): value is T => list.includes(value as T);

function gasChunksOf(project: Project, target: Output): ChunkSnapshot[] {
  const simulation = simulationOf(project, target);
  if (target.gas !== undefined && !simulation.config.gases.get(target.gas))
    refuse(`there is no gas ${show(target.gas)}`, 'unknown-gas');
  return simulation.chunks.map((chunk) => simulation.getChunkSnapshot(chunk));
}

const fireChunkOf = (project: Project, target: Output): FireChunk & FireField => ({
  ...fireOf(project, target).captureField(),
  position: Int3.create(),
  origin: Int3.create(),
});

const boxAround = (chunks: readonly VoxelChunk[]): VoxelBox =>
  boundsOf(chunks) ?? refuse('the grid has no chunks');

/** One array over the box round all the chunks, with NaN where there is none. */
function gather<Chunk extends VoxelChunk>(
  chunks: readonly Chunk[],
  read: (chunk: Chunk, index: number) => number,
) {
  const { min: origin, max } = boxAround(chunks);
  const size = Int3.add(Int3.sub(max, origin), Int3.create(1, 1, 1));
  const count = size.x * size.y * size.z;
  if (count > MAX_CELLS)
    refuse(`the grid spans ${count} cells, and the limit is ${MAX_CELLS}`, 'limit-exceeded');
  const values = new Float64Array(count).fill(Number.NaN);
  for (const chunk of chunks) {
    const corner = Int3.sub(chunk.origin, origin);
    for (let index = 0; index < chunk.size.x * chunk.size.y * chunk.size.z; index++)
      values[Int3.toIndex(Int3.add(corner, Int3.fromIndex(index, chunk.size)), size)] = read(chunk, index);
  }
  return { origin, size, values };
}

function readField(project: Project, request: FieldRequest): ReturnType<typeof gather> {
  const { field, gas } = request;
  if (isIn(FIRE_FIELDS, field))
    return gather([fireChunkOf(project, request)], (chunk, index) =>
      Number(FireField.getCell(chunk, index)[field]),
    );
  return gather(gasChunksOf(project, request), (chunk, index) => {
    if (field === 'moles') return (gas === undefined ? chunk.totalMoles : chunk.moles[gas])?.[index] ?? 0;
    if (field === 'pressure' || field === 'temperature' || field === 'classification')
      return chunk[field][index]!;
    return chunk.wind[3 * index + 'XYZ'.indexOf(field.at(-1)!)]!;
  });
}

function drawPlane<Chunk extends VoxelChunk>(
  chunks: readonly Chunk[],
  painter: VoxelPainter<Chunk>,
  { axis = 'z', position: given }: SliceRequest,
  tick: number,
) {
  const { min, max } = boxAround(chunks);
  const position = given ?? Math.floor((min[axis] + max[axis] + 1) / 2);
  if (position < min[axis] || position > max[axis])
    refuse(`position must be from ${min[axis]} to ${max[axis]} along ${axis}, but is ${position}`);
  const { width, height, pixels } = drawSlice(chunks, painter, { axis, position });
  const png = drawFigure({
    width,
    height,
    colorAt: (at) =>
      pixels[4 * at + 3] ? [pixels[4 * at]!, pixels[4 * at + 1]!, pixels[4 * at + 2]!] : undefined,
    caption: `${painter.legend.title} at ${axis} = ${position}, tick ${tick}`,
    legend: painter.legend,
  });
  return { png, axis, position };
}

function drawRequest(project: Project, request: SliceRequest): ReturnType<typeof drawPlane> {
  const engines = request.member === undefined ? project.engines : [findNamed(project, request.member)];
  const kinds = engines.map(({ simulation }) => simulation.info.kind);
  const { coloring = kinds.includes('fire') && !kinds.includes('atmos') ? 'material' : 'pressure', gas } =
    request;
  const { tickCount } = project.simulation;
  if (isIn(FIRE_COLORINGS, coloring)) {
    const position = request.position ?? ((request.axis ?? 'z') === 'z' ? 0 : undefined);
    return drawPlane(
      [fireChunkOf(project, request)],
      createFirePainter({ coloring }),
      { ...request, position },
      tickCount,
    );
  }
  if (coloring === 'gas' && gas === undefined) refuse('the colouring "gas" needs a gas');
  const chunks = gasChunksOf(project, request);
  let { range } = request;
  if (!range && coloring !== 'classification' && coloring !== 'sleep') {
    const { min = 0, max = 0 } = measureGas(chunks, coloring, gas) ?? {};
    range = roundRange({ min: coloring === 'temperature' ? min : 0, max }, gasQuantities[coloring].leastSpan);
  }
  const { axis = 'z', position = roomiestPlane(chunks, axis) } = request;
  return drawPlane(chunks, createGasPainter({ coloring, gas, range }), { axis, position }, tickCount);
}

const outputShape = () => ({ ...gasTarget(), path: pathShape(), gas: z.optional(shapes.name()) });

export const fileExports: OperationTable<Exports, Session> = {
  exportField: {
    description: 'Writes one quantity of a whole gas or fire grid, as NPY or JSON.',
    input: () => ({
      field: z.enum([...GAS_FIELDS, ...FIRE_FIELDS]),
      format: z.optional(z.enum(['npy', 'json'])),
      ...outputShape(),
    }),
    async run(request, session) {
      const { field, path, format = /\.json$/i.test(path ?? '') ? 'json' : 'npy' } = request;
      const { origin, size, values } = readField(session.project, request);
      const tick = session.project.simulation.tickCount;
      const bytes =
        format === 'npy'
          ? encodeNpy(values, size)
          : new TextEncoder().encode(JSON.stringify({ field, tick, origin, size, values: [...values] }));
      return { ...(await session.deliver(bytes, path)), origin, size };
    },
  },
  renderSlice: {
    description: 'Draws one plane of a gas or fire grid as a PNG, with a legend.',
    input: () => ({
      coloring: z.optional(z.enum([...GAS_COLORINGS, ...FIRE_COLORINGS])),
      axis: z.optional(z.enum(['x', 'y', 'z'])),
      position: z.optional(z.int()),
      range: z.optional(
        z
          .strictObject({ min: z.number(), max: z.number() })
          .check(z.refine(({ min, max }) => min < max, 'expected min below max')),
      ),
      ...outputShape(),
    }),
    async run(request, session) {
      const { png, ...plane } = drawRequest(session.project, request);
      return { ...(await session.deliver(png, request.path)), ...plane };
    },
  },
};
