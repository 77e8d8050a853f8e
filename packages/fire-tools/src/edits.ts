import type { FireChange, FireSimulator, FireTuning, Wind } from '@orrery/fire-core';
import { Int3 } from '@orrery/maths';
import {
  type Box,
  box,
  cellsIn,
  cornersOf,
  findMember,
  type OperationTable,
  refuse,
  type Shape,
  type World,
} from '@orrery/toolkit';
import { type MemberTarget, member, passedOn, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';

type Change = Omit<FireChange, 'cell'>;

export interface Weather {
  readonly wind?: Wind | undefined;
  readonly parameters?: FireTuning | undefined;
}

export interface FireEdits {
  ignite(args: MemberTarget & Box): { cellCount: number };
  douse(args: MemberTarget & Box): { cellCount: number };
  editFire(args: MemberTarget & Box & { change: Change }): { cellCount: number };
  updateFire(args: MemberTarget & Weather): void;
}

const MAX_CELLS = 2 ** 18;

export const fireOf = (world: World, target: MemberTarget): FireSimulator =>
  findMember<FireSimulator>(world, 'fire', target.member).simulation;

export const weather = (): Shape<Weather> => ({
  wind: z.optional(z.strictObject({ x: whole(-15, 15), y: whole(-15, 15) })),
  parameters: z.optional(
    z.union(
      [z.string(), passedOn('Some of FireParameters.')],
      "expected a preset's name, or parameters",
    ) as z.ZodMiniType<FireTuning>,
  ),
});

/** Like a box of gas, it skips what lies outside, so that a brush may overhang the edge. */
function change(world: World, target: MemberTarget & Box, edit: Change): { cellCount: number } {
  const fire = fireOf(world, target);
  const { size } = fire.grid;
  const corners = cornersOf(target);
  const min = Int3.max(corners.min, Int3.create());
  const max = Int3.min(corners.max, Int3.sub(size, Int3.create(1, 1, 1)));
  if (!Int3.equals(Int3.min(min, max), min))
    refuse(`the box lies outside the ${size.x}x${size.y}x${size.z} grid`);
  const cells = cellsIn({ min, max }, MAX_CELLS);
  fire.registerChanges(cells.map((cell) => ({ ...edit, cell })));
  return { cellCount: cells.length };
}

export const fireEdits: OperationTable<FireEdits, World> = {
  ignite: {
    description: 'Dries a box of fire cells and gives them full heat, in the next tick.',
    input: () => ({ member: member(), ...box() }),
    run: (target, world) => change(world, target, { heat: 15, water: 0 }),
  },
  douse: {
    description: 'Soaks and cools a box of fire cells, in the next tick.',
    input: () => ({ member: member(), ...box() }),
    run: (target, world) => change(world, target, { heat: 0, water: 3 }),
  },
  editFire: {
    description: 'Makes one change to each fire cell of a box, in the next tick.',
    input: () => ({
      member: member(),
      ...box(),
      change: passedOn('A FireChange without its cell, such as { "material": "timber" }.'),
    }),
    run: (args, world) => change(world, args, args.change),
  },
  updateFire: {
    description: "Sets the fire's wind or its parameters.",
    input: () => ({ member: member(), ...weather() }),
    run({ wind, parameters, ...target }, world) {
      if (parameters !== undefined) fireOf(world, target).setParameters(parameters);
      if (wind) fireOf(world, target).setWind(wind);
    },
  },
};
