import type {
  SandBlueprint,
  SandLayer,
  SandMaterial,
  SandPoint,
  SandRect,
  SandStats,
  SandWorld,
} from '@orrery/sand';
import { type FileResult, type OperationTable, refuse, type Workspace } from '@orrery/toolkit';
import { filePath, type MemberTarget, memberTarget, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { sandLayer, sandOf, sandPoint, sandRect } from './edits.js';
import {
  type Area,
  areaShape,
  type PictureRequest,
  pictureShape,
  readPicture,
  type SandFramePicture,
} from './frames.js';
import { drawSand, encodeSand, homeOf, zoomFor } from './picture.js';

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
    cells: (SandPoint & { material: string; background: string; temperature: number; biome: string })[];
  };
  countSand(args: Area & { layer?: SandLayer | undefined }): {
    rect: SandRect;
    counts: Record<string, number>;
  };
  copySand(args: MemberTarget & { rect: SandRect }): { blueprint: SandBlueprint };
  readSandFrame(args: PictureRequest): SandFramePicture;
  renderSand(
    args: PictureRequest & { path?: string | undefined; zoom?: number | undefined },
  ): Promise<FileResult & { rect: SandRect; zoom: number }>;
}

const MAX_POSITIONS = 65_536;
const MAX_COPIED_CELLS = 2 ** 20;
const MAX_PNG_PIXELS = 2 ** 25;

/** The materials that a rectangle holds, with the particles over it. */
export function countPresent(sand: SandWorld, rect: SandRect, layer?: SandLayer): Record<string, number> {
  const counts = sand.countMaterials({ ...rect, layer, particles: layer !== 'background' });
  return Object.fromEntries(Object.entries(counts).filter(([name, count]) => name !== 'empty' && count > 0));
}

export const sandReading: OperationTable<SandReading, Workspace> = {
  getSand: {
    description: "Gives a sand world's bounds, wind, materials and figures, and where to look first.",
    input: memberTarget,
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
    input: memberTarget,
    run: (target, { project }) => ({
      bodies: sandOf(project, target).bodies.map((body) => {
        const { id, x, y, width, height, velocity, isOnFloor, isInLiquid, isSleeping } = body;
        return { id, x, y, width, height, velocity, isOnFloor, isInLiquid, isSleeping };
      }),
    }),
  },
  sampleSand: {
    description:
      'Reads both layers, the temperature and the biome at up to 65,536 `positions` of a sand world.',
    input: () => ({
      ...memberTarget(),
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
          temperature: sand.temperatureAt(x, y),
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
    input: () => ({ ...memberTarget(), rect: z.strictObject(sandRect()) }),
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
    run: (request, { project }) => readPicture(sandOf(project, request), request),
  },
  renderSand: {
    description: 'Draws a rectangle of a sand world as a PNG.',
    input: () => ({ ...pictureShape(), path: filePath(), zoom: z.optional(whole(1, 32)) }),
    async run({ member, path, rect: givenRect, zoom: givenZoom, ...look }, workspace) {
      const sand = sandOf(workspace.project, { member });
      const rect = givenRect ?? homeOf(sand);
      const zoom = givenZoom ?? zoomFor(rect);
      if (rect.width * rect.height * zoom * zoom > MAX_PNG_PIXELS)
        refuse(
          `the picture would have over ${MAX_PNG_PIXELS} pixels. Give a smaller rect or zoom`,
          'limit-exceeded',
        );
      const png = encodeSand(drawSand(sand, { ...rect, ...look }), zoom);
      return { ...(await workspace.deliver(png, path)), rect, zoom };
    },
  },
};
