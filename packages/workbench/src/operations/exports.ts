import { Int3 } from '@orrery/maths';
import { showChoices } from '@orrery/runtime/engine';
import { type Axis, boundsOf, drawSlice, type VoxelBox, type VoxelChunk } from '@orrery/sim-drawer/core';
import {
  type EngineKind,
  type FileResult,
  type GridRequest,
  type OperationTable,
  refuse,
  type Shape,
  type SliceRequest,
} from '@orrery/toolkit';
import { findNamed, type Tools } from '@orrery/toolkit/host';
import { filePath, member } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { drawFigure } from '../output/figure.js';
import { encodeNpy } from '../output/tables.js';
import { choicesOf, findProvider, inputOf, withPlugins } from '../project/providers.js';
import type { Session } from '../session.js';

const MAX_CELLS = 2 ** 24;

interface Output extends GridRequest {
  readonly path?: string | undefined;
}

interface FieldRequest extends Output {
  readonly field: string;
  /** Default: JSON for a path that ends in `.json`, and otherwise NPY. */
  readonly format?: 'npy' | 'json' | undefined;
}

interface PictureRequest extends Output, Pick<SliceRequest, 'range'> {
  /** Default: the first of the first plug-in whose engine the project has. */
  readonly coloring?: string | undefined;
  /** Default `z`. */
  readonly axis?: Axis | undefined;
  /** A global coordinate. Default: the plane that shows the most. */
  readonly position?: number | undefined;
}

export interface Exports {
  exportField(args: FieldRequest): Promise<FileResult & { origin: Int3; size: Int3 }>;
  renderSlice(args: PictureRequest): Promise<FileResult & { axis: Axis; position: number }>;
}

const fieldsOf = ({ grid }: EngineKind): readonly string[] => grid?.fields ?? [];
const coloringsOf = ({ grid }: EngineKind): readonly string[] => grid?.colorings ?? [];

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

function readField({ project, tools }: Session, request: FieldRequest): ReturnType<typeof gather> {
  const { simulation, kind } = findProvider(project, tools, fieldsOf, request.field, request.member);
  const { chunksOf, read } = kind.grid!;
  return gather(chunksOf(simulation, request, project), (chunk, index) => read(chunk, index, request));
}

function defaultColoring({ project, tools }: Session, member: string | undefined): string {
  const engines = member === undefined ? project.engines : [findNamed(project, member)];
  const [coloring] = Object.entries(tools.engines).flatMap(([name, kind]) =>
    engines.some(({ simulation }) => simulation.info.kind === name) ? coloringsOf(kind) : [],
  );
  return (
    coloring ??
    refuse(`there is no grid to draw in ${showChoices(engines.map(({ name }) => name))}`, 'unknown-member')
  );
}

function drawPlane(
  session: Session,
  request: PictureRequest,
): { png: Uint8Array; axis: Axis; position: number } {
  const { project, tools } = session;
  const { axis = 'z', coloring = defaultColoring(session, request.member) } = request;
  const { simulation, kind } = findProvider(project, tools, coloringsOf, coloring, request.member);
  const chunks = kind.grid!.chunksOf(simulation, request, project);
  const { min, max } = boxAround(chunks);
  const { painter, position: best } = kind.grid!.paint(chunks, { ...request, axis, coloring });
  const position = request.position ?? best ?? Math.floor((min[axis] + max[axis] + 1) / 2);
  if (position < min[axis] || position > max[axis])
    refuse(`position must be from ${min[axis]} to ${max[axis]} along ${axis}, but is ${position}`);
  const { width, height, pixels } = drawSlice(chunks, painter, { axis, position });
  const png = drawFigure({
    width,
    height,
    colorAt: (at) =>
      pixels[4 * at + 3] ? [pixels[4 * at]!, pixels[4 * at + 1]!, pixels[4 * at + 2]!] : undefined,
    caption: `${painter.legend.title} at ${axis} = ${position}, tick ${project.simulation.tickCount}`,
    legend: painter.legend,
  });
  return { png, axis, position };
}

const outputShape = (tools: Tools): Shape<Output> =>
  withPlugins({ member: member(), path: filePath() }, inputOf(tools, 'grid'));

export const fileExports = (tools: Tools): OperationTable<Exports, Session> => ({
  exportField: {
    description: 'Writes one quantity of a whole grid, as NPY or JSON.',
    input: () => ({
      field: choicesOf(tools, fieldsOf),
      format: z.optional(z.enum(['npy', 'json'])),
      ...outputShape(tools),
    }),
    async run(request, session) {
      const { field, path, format = /\.json$/i.test(path ?? '') ? 'json' : 'npy' } = request;
      const { origin, size, values } = readField(session, request);
      const tick = session.project.simulation.tickCount;
      const bytes =
        format === 'npy'
          ? encodeNpy(values, size)
          : new TextEncoder().encode(JSON.stringify({ field, tick, origin, size, values: [...values] }));
      return { ...(await session.deliver(bytes, path)), origin, size };
    },
  },
  renderSlice: {
    description: 'Draws one plane of a grid as a PNG, with a legend.',
    input: () => ({
      coloring: z.optional(choicesOf(tools, coloringsOf)),
      axis: z.optional(z.enum(['x', 'y', 'z'])),
      position: z.optional(z.int()),
      range: z.optional(
        z
          .strictObject({ min: z.number(), max: z.number() })
          .check(z.refine(({ min, max }) => min < max, 'expected min below max')),
      ),
      ...outputShape(tools),
    }),
    async run(request, session) {
      const { png, ...plane } = drawPlane(session, request);
      return { ...(await session.deliver(png, request.path)), ...plane };
    },
  },
});
