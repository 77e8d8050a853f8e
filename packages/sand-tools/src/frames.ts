import type { SandPoint, SandRect, SandWorld } from '@orrery/sand';
import type { SandLight, SandLook, SandPicture } from '@orrery/sand/render';
import type { EngineKind, FrameReader, Shape } from '@orrery/toolkit';
import { amount, flag, type MemberTarget, memberTarget, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { sandRect } from './edits.js';
import { drawSand, homeOf } from './picture.js';

export interface Area extends MemberTarget {
  /** Default: the world's `home`. */
  readonly rect?: SandRect | undefined;
}

export interface PictureRequest extends Area, SandLook {
  readonly lights?: readonly SandLight[] | undefined;
  /** Whether each body carries a light. Default true. */
  readonly lamps?: boolean | undefined;
  readonly sampleBudget?: number | undefined;
}

export const areaShape = (): Shape<Area> => ({
  ...memberTarget(),
  rect: z.optional(z.strictObject(sandRect())),
});
const lightShape = (): Shape<SandLight> => ({
  x: z.number(),
  y: z.number(),
  radius: z.optional(amount()),
  color: z.optional(z.string()),
  intensity: z.optional(amount()),
});
export const pictureShape = (): Shape<PictureRequest> => ({
  ...areaShape(),
  light: flag(),
  edges: flag(),
  waves: flag(),
  sky: flag(),
  particles: flag(),
  heat: flag(),
  bodies: flag(),
  lamps: flag(),
  lights: z.optional(z.array(z.strictObject(lightShape())).check(z.maxLength(1024))),
  sampleBudget: z.optional(whole(0)),
});

export type SandFramePicture = SandPicture & { readonly awakeChunks: SandPoint[] };

export interface SandFrame {
  readonly member: string;
  /** Left out unless it was asked for, and has changed. */
  readonly picture?: SandFramePicture | undefined;
}

export function readPicture(
  sand: SandWorld,
  { member, rect = homeOf(sand), ...look }: PictureRequest,
): SandFramePicture {
  return { ...drawSand(sand, { ...rect, ...look }), awakeChunks: sand.listAwakeChunks() };
}

const readSand: FrameReader<SandWorld> = (
  { name, simulation },
  { since, sand: wanted },
  revisions,
): SandFrame => {
  if (!wanted || (wanted.member ?? name) !== name) return { member: name };
  const isNew = revisions.of(simulation, simulation.computeStateHash(), JSON.stringify(wanted)) > since;
  return { member: name, picture: isNew ? readPicture(simulation, wanted) : undefined };
};

export const sandFrames: EngineKind<SandWorld>['frames'] = {
  input: () => ({ sand: z.optional(z.strictObject(pictureShape())) }),
  lists: { sand: readSand },
};
