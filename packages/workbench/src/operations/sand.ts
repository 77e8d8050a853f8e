import type {
  SandBlueprint,
  SandLayer,
  SandMaterial,
  SandPoint,
  SandRect,
  SandStats,
  SandWorld,
} from '@orrery/sand';
import type { SandLight, SandLook, SandPicture } from '@orrery/sand/render';
import {
  type MemberTarget,
  type OperationTable,
  refuse,
  type Shape,
  sandLayer,
  sandOf,
  sandPoint,
  sandRect,
  shapes,
} from '@orrery/scenes/internal';
import * as z from 'zod/mini';
import { drawSand, encodeSand, homeOf, zoomFor } from '../output/sand-picture.js';
import type { FileResult, Session } from '../session.js';
import { memberShape } from './gas-reading.js';
import { pathShape } from './saving.js';

interface Area extends MemberTarget {
  /** Default: the world's `home`. */
  readonly rect?: SandRect | undefined;
}

interface PictureRequest extends Area, SandLook {
  readonly lights?: readonly SandLight[] | undefined;
  /** Whether each body carries a light. Default true. */
  readonly lamps?: boolean | undefined;
  readonly sampleBudget?: number | undefined;
}

interface SandBodySummary extends SandRect {
  readonly id: number;
  readonly velocity: SandPoint;
  readonly isOnFloor: boolean;
  readonly isInLiquid: boolean;
  readonly isSleeping: boolean;
}

export interface SandReading {
  getSand(args: MemberTarget): {
    bounds: SandRect | undefined;
    home: SandRect;
    wind: number;
    maxChunksPerTick: number | null;
    materials: SandMaterial[];
    stats: SandStats;
  };
  listSandBodies(args: MemberTarget): { bodies: SandBodySummary[] };
  sampleSand(args: MemberTarget & { positions: readonly SandPoint[] }): {
    cells: (SandPoint & { material: string; background: string; biome: string })[];
  };
  countSand(args: Area & { layer?: SandLayer | undefined }): {
    rect: SandRect;
    counts: Record<string, number>;
  };
  copySand(args: MemberTarget & { rect: SandRect }): { blueprint: SandBlueprint };
  readSandFrame(args: PictureRequest): SandPicture & { awakeChunks: SandPoint[] };
  renderSand(
    args: PictureRequest & { path?: string | undefined; zoom?: number | undefined },
  ): Promise<FileResult & { rect: SandRect; zoom: number }>;
}

const MAX_POSITIONS = 65_536;
const MAX_COPIED_CELLS = 2 ** 20;
const MAX_PNG_PIXELS = 2 ** 25;

const areaShape = (): Shape<Area> => ({ ...memberShape(), rect: z.optional(z.strictObject(sandRect())) });
const lightShape = (): Shape<SandLight> => ({
  x: z.number(),
  y: z.number(),
  radius: z.optional(shapes.amount()),
  color: z.optional(z.string()),
  intensity: z.optional(shapes.amount()),
});
const pictureShape = (): Shape<PictureRequest> => ({
  ...areaShape(),
  light: shapes.flag(),
  edges: shapes.flag(),
  waves: shapes.flag(),
  sky: shapes.flag(),
  particles: shapes.flag(),
  bodies: shapes.flag(),
  lamps: shapes.flag(),
  lights: z.optional(z.array(z.strictObject(lightShape())).check(z.maxLength(1024))),
  sampleBudget: z.optional(shapes.whole(0)),
});

/** The materials that a rectangle holds, with the particles over it. */
export function countPresent(sand: SandWorld, rect: SandRect, layer?: SandLayer): Record<string, number> {
  const counts = sand.countMaterials({ ...rect, layer, particles: layer !== 'background' });
  return Object.fromEntries(Object.entries(counts).filter(([name, count]) => name !== 'empty' && count > 0));
}

export const sandReading: OperationTable<SandReading, Session> = {
  getSand: {
    description: "Gives a sand world's bounds, wind, materials and figures, and where to look first.",
    input: memberShape,
    run(target, { project }) {
      const sand = sandOf(project, target);
      const { bounds, wind, maxChunksPerTick, materials, stats } = sand;
      return structuredClone({
        bounds,
        home: homeOf(sand),
        wind,
        maxChunksPerTick,
        materials: [...materials],
        stats,
      });
    },
  },
  listSandBodies: {
    description: 'Lists the boxes that walk on a sand world.',
    input: memberShape,
    run: (target, { project }) => ({
      bodies: sandOf(project, target).bodies.map((body) => {
        const { id, x, y, width, height, velocity, isOnFloor, isInLiquid, isSleeping } = body;
        return { id, x, y, width, height, velocity, isOnFloor, isInLiquid, isSleeping };
      }),
    }),
  },
  sampleSand: {
    description: 'Reads both layers and the biome at up to 65,536 `positions` of a sand world.',
    input: () => ({
      ...memberShape(),
      positions: z.array(z.strictObject(sandPoint())).check(z.maxLength(MAX_POSITIONS)),
    }),
    run(args, { project }) {
      const sand = sandOf(project, args);
      return {
        cells: args.positions.map(({ x, y }) => ({
          x,
          y,
          material: sand.materialAt(x, y).name,
          background: sand.materialAt(x, y, 'background').name,
          biome: sand.biomeAt(x, y).name,
        })),
      };
    },
  },
  countSand: {
    description: 'Counts the cells and particles of each material in a rectangle of a sand world.',
    input: () => ({ ...areaShape(), layer: sandLayer() }),
    run(args, { project }) {
      const sand = sandOf(project, args);
      const { rect = homeOf(sand), layer } = args;
      return { rect, counts: countPresent(sand, rect, layer) };
    },
  },
  copySand: {
    description: 'Copies both layers of a rectangle as a blueprint for pasteSand, in plain JSON.',
    input: () => ({ ...memberShape(), rect: z.strictObject(sandRect()) }),
    run({ rect, ...target }, { project }) {
      if (rect.width * rect.height > MAX_COPIED_CELLS)
        refuse(`rect has over ${MAX_COPIED_CELLS} cells. Copy it in parts`, 'limit-exceeded');
      const { cells, background, ...rest } = sandOf(project, target).copy(rect);
      return {
        blueprint: { ...rest, cells: [...cells], ...(background && { background: [...background] }) },
      };
    },
  },
  readSandFrame: {
    description: 'Draws a rectangle of a sand world as RGBA bytes, one pixel a cell.',
    input: pictureShape,
    run({ member, rect, ...look }, { project }) {
      const sand = sandOf(project, { member });
      return {
        ...drawSand(sand, { ...(rect ?? homeOf(sand)), ...look }),
        awakeChunks: sand.listAwakeChunks(),
      };
    },
  },
  renderSand: {
    description: 'Draws a rectangle of a sand world as a PNG.',
    input: () => ({ ...pictureShape(), path: pathShape(), zoom: z.optional(shapes.whole(1, 32)) }),
    async run({ member, path, rect: givenRect, zoom: givenZoom, ...look }, session) {
      const sand = sandOf(session.project, { member });
      const rect = givenRect ?? homeOf(sand);
      const zoom = givenZoom ?? zoomFor(rect);
      if (rect.width * rect.height * zoom * zoom > MAX_PNG_PIXELS)
        refuse(
          `the picture would have over ${MAX_PNG_PIXELS} pixels. Give a smaller rect or zoom`,
          'limit-exceeded',
        );
      const png = encodeSand(drawSand(sand, { ...rect, ...look }), zoom);
      return { ...(await session.deliver(png, path)), rect, zoom };
    },
  },
};
