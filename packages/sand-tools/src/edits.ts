import type {
  SandBlueprint,
  SandBody,
  SandBodyChanges,
  SandBodyId,
  SandBodyOptions,
  SandBrush,
  SandCircle,
  SandExplosion,
  SandFloodFill,
  SandHeating,
  SandLayer,
  SandLine,
  SandPaste,
  SandPieceOptions,
  SandPoint,
  SandRect,
  SandRegionId,
  SandThrow,
  SandWorld,
} from '@orrery/sand';
import { findMember, type OperationTable, resolve, type Shape, type World } from '@orrery/toolkit';
import {
  amount,
  flag,
  type MemberTarget,
  member,
  name,
  passedOn,
  type Reference,
  reference,
  whole,
} from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';

type Painted = { cellCount: number };
type Protection = SandRect & { readonly rate?: number | undefined; readonly clears?: boolean | undefined };

export interface SandTuning {
  readonly wind?: number | undefined;
  readonly maxChunksPerTick?: number | null | undefined;
}

export interface SandEdits {
  fillSandRect(args: MemberTarget & SandRect & SandBrush): Painted;
  fillSandCircle(args: MemberTarget & SandCircle & SandBrush): Painted;
  drawSandLine(args: MemberTarget & SandLine & SandBrush): Painted;
  floodSand(args: MemberTarget & SandFloodFill): Painted;
  explodeSand(args: MemberTarget & SandExplosion): Painted;
  heatSand(args: MemberTarget & SandHeating): Painted;
  addSandPiece(args: MemberTarget & Omit<SandPieceOptions, 'mask'>): { id: number };
  throwSand(args: MemberTarget & Omit<SandThrow, 'mask'>): Painted;
  pasteSand(args: MemberTarget & SandPaste): Painted;
  protectSand(args: MemberTarget & Protection): { id: number };
  unprotectSand(args: MemberTarget & { region: Reference }): void;
  addSandBody(args: MemberTarget & SandBodyOptions): { id: number };
  configureSandBody(args: MemberTarget & SandBodyChanges & { body: Reference }): void;
  removeSandBody(args: MemberTarget & { body: Reference }): void;
  updateSand(args: MemberTarget & SandTuning): void;
}

export const sandOf = (world: World, target: MemberTarget): SandWorld =>
  findMember<SandWorld>(world, 'sand', target.member).simulation;

const bodyOf = (world: World, target: MemberTarget, body: Reference): SandBody =>
  resolve(world, 'sand body', body, (id: SandBodyId) => sandOf(world, target).getBody(id));

export const sandPoint = (): Shape<SandPoint> => ({ x: z.int(), y: z.int() });
export const sandRect = (): Shape<SandRect> => ({ ...sandPoint(), width: whole(1), height: whole(1) });
export const sandLayer = (): z.ZodMiniType<SandLayer | undefined> =>
  z.optional(z.enum(['foreground', 'background']));
export const sandTuning = (): Shape<SandTuning> => ({
  wind: z.optional(z.number().check(z.gte(-1), z.lte(1))),
  maxChunksPerTick: z.optional(z.nullable(whole(0))),
});

const vector = (): z.ZodMiniType<SandPoint> => z.strictObject({ x: z.number(), y: z.number() });
const materials = (): z.ZodMiniType<string | readonly string[] | undefined> =>
  z.optional(z.union([name(), z.array(name())], 'expected a material or #tag, or a list of them'));
const paint = (): Shape<MemberTarget & Omit<SandBrush, 'replace'>> => ({
  member: member(),
  material: z.optional(name()),
  color: z.optional(whole(0, 63)),
  layer: sandLayer(),
});
const brush = (): Shape<MemberTarget & SandBrush> => ({ ...paint(), replace: materials() });
const bodyChanges = (): Shape<MemberTarget & SandBodyChanges> => ({
  member: member(),
  x: z.optional(z.number()),
  y: z.optional(z.number()),
  velocity: z.optional(vector()),
  walkSpeed: z.optional(z.number()),
  acceleration: z.optional(amount()),
  stepHeight: z.optional(whole(0)),
  gravityScale: z.optional(z.number()),
  dropsThrough: flag(),
});

export const sandEdits: OperationTable<SandEdits, World> = {
  fillSandRect: {
    description: 'Paints a rectangle of sand cells. The material `empty` erases.',
    input: () => ({ ...sandRect(), ...brush() }),
    run: ({ member, ...rect }, world) => ({ cellCount: sandOf(world, { member }).fillRect(rect) }),
  },
  fillSandCircle: {
    description: 'Paints a circle of sand cells.',
    input: () => ({ ...sandPoint(), radius: amount(), ...brush() }),
    run: ({ member, ...circle }, world) => ({ cellCount: sandOf(world, { member }).fillCircle(circle) }),
  },
  drawSandLine: {
    description: 'Paints a line of sand cells with a round pen.',
    input: () => ({
      from: z.strictObject(sandPoint()),
      to: z.strictObject(sandPoint()),
      radius: z.optional(amount()),
      ...brush(),
    }),
    run: ({ member, ...line }, world) => ({ cellCount: sandOf(world, { member }).drawLine(line) }),
  },
  floodSand: {
    description: 'Paints the joined sand cells of one material.',
    input: () => ({ ...sandPoint(), reach: z.optional(whole(0)), ...paint() }),
    run: ({ member, ...fill }, world) => ({ cellCount: sandOf(world, { member }).floodFill(fill) }),
  },
  explodeSand: {
    description: 'Clears a circle of sand cells, and throws the loose ones and the debris.',
    input: () => ({
      member: member(),
      ...sandPoint(),
      radius: amount(),
      rubble: z.optional(amount()),
      power: z.optional(amount()),
      speed: z.optional(amount()),
      fill: z.optional(name()),
    }),
    run: ({ member, ...blast }, world) => ({ cellCount: sandOf(world, { member }).explode(blast) }),
  },
  heatSand: {
    description: 'Sets the temperature of a circle of sand cells, in °C.',
    input: () => ({ member: member(), ...sandPoint(), radius: amount(), temperature: z.number() }),
    run: ({ member, ...circle }, world) => ({ cellCount: sandOf(world, { member }).setTemperature(circle) }),
  },
  addSandPiece: {
    description: 'Adds a piece made of solid cells, of which a `pixel-bodies` member makes a rigid body.',
    input: () => ({
      member: member(),
      x: z.number(),
      y: z.number(),
      blueprint: passedOn('What copySand gives.') as z.ZodMiniType<SandBlueprint>,
      angle: z.optional(z.number()),
      velocity: z.optional(vector()),
      spin: z.optional(z.number()),
      rejoins: flag(),
    }),
    run: ({ member, ...piece }, world) => ({ id: sandOf(world, { member }).pieces.create(piece) }),
  },
  throwSand: {
    description: 'Lifts the powders and liquids of a rectangle as particles.',
    input: () => ({
      member: member(),
      ...sandRect(),
      velocity: vector(),
      scatter: z.optional(amount()),
      only: materials(),
    }),
    run: ({ member, ...cells }, world) => ({ cellCount: sandOf(world, { member }).throwCells(cells) }),
  },
  pasteSand: {
    description: 'Pastes a blueprint of sand cells.',
    input: () => ({
      member: member(),
      ...sandPoint(),
      blueprint: passedOn('What copySand gives.') as z.ZodMiniType<SandBlueprint>,
      clears: flag(),
      flipX: flag(),
    }),
    run: ({ member, ...paste }, world) => ({ cellCount: sandOf(world, { member }).paste(paste) }),
  },
  protectSand: {
    description: 'Makes a rectangle of sand cells grow back to how it is now.',
    input: () => ({ member: member(), ...sandRect(), rate: z.optional(amount()), clears: flag() }),
    run: ({ member, ...region }, world) => ({ id: sandOf(world, { member }).protect(region).id }),
  },
  unprotectSand: {
    description: "Ends a region's protection.",
    input: () => ({ member: member(), region: reference() }),
    run: (args, world) =>
      resolve(world, 'region', args.region, (id: SandRegionId) =>
        sandOf(world, args).getRegion(id),
      ).destroy(),
  },
  addSandBody: {
    description: 'Adds a box that walks on sand cells.',
    input: () => ({
      ...bodyChanges(),
      x: z.number(),
      y: z.number(),
      width: whole(1),
      height: whole(1),
      key: z.optional(name()),
    }),
    run: ({ member, ...body }, world) => ({ id: sandOf(world, { member }).createBody(body).id }),
  },
  configureSandBody: {
    description: 'Moves or steers a box that walks on sand cells.',
    input: () => ({ ...bodyChanges(), body: reference() }),
    run: ({ member, body, ...changes }, world) => bodyOf(world, { member }, body).set(changes),
  },
  removeSandBody: {
    description: 'Removes a box that walks on sand cells.',
    input: () => ({ member: member(), body: reference() }),
    run: (args, world) => bodyOf(world, args, args.body).destroy(),
  },
  updateSand: {
    description: "Sets a sand world's wind, or its budget of chunks a tick.",
    input: () => ({ member: member(), ...sandTuning() }),
    run({ wind, maxChunksPerTick, ...target }, world) {
      const sand = sandOf(world, target);
      if (wind !== undefined) sand.setWind(wind);
      if (maxChunksPerTick !== undefined) sand.setMaxChunksPerTick(maxChunksPerTick);
    },
  },
};
