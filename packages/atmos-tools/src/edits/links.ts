import type { CellRef, LinkOptions, LinkSet, LinkSetId, VoxelPosition } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import {
  type Box,
  box,
  cellsIn,
  cornersOf,
  type OperationTable,
  refuse,
  resolve,
  type Shape,
  type World,
} from '@orrery/toolkit';
import { flag, type MemberTarget, member, type Reference, reference, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { atmosOf, simulationOf } from '../targets.js';

/** A voxel of any simulation, by default the selected one. */
export interface Cell extends VoxelPosition {
  readonly simulation?: Reference | undefined;
}

/** A box that is one voxel thick. Its two other axes, in the order x, y, z, are its `u` and `v`. */
export interface Face extends Box {
  readonly simulation?: Reference | undefined;
}

export interface Docking {
  readonly first: Face;
  readonly second: Face;
  /** How the first face is turned to lie on the second, from `u` towards `v`. */
  readonly quarterTurns?: number | undefined;
  /** Mirrors it after the turn. */
  readonly flipU?: boolean | undefined;
  readonly flipV?: boolean | undefined;
}

interface LinkSetTarget extends MemberTarget {
  readonly linkSet: Reference;
}

export interface LinkEdits {
  createPortal(args: MemberTarget & LinkOptions & { first: Cell; second: Cell }): { id: number };
  createDock(args: MemberTarget & LinkOptions & Docking): { id: number };
  setOpenFraction(args: LinkSetTarget & { openFraction: number }): void;
  destroyLinkSet(args: LinkSetTarget): void;
}

const MAX_DOCK_CELLS = 65_536;

const fraction = (): z.ZodMiniType<number> => z.number().check(z.gte(0), z.lte(1));
const face = (): z.ZodMiniType<Face> => z.strictObject({ simulation: z.optional(reference()), ...box() });
const linkOptions = (): Shape<MemberTarget & LinkOptions> => ({
  member: member(),
  flags: z.optional(whole(1)),
  openFraction: z.optional(fraction()),
});

export const cell = (): z.ZodMiniType<Cell> =>
  z.strictObject({ simulation: z.optional(reference()), x: z.int(), y: z.int(), z: z.optional(z.int()) });

/** Its cells row by row, and the length of a row. */
function unfold(world: World, target: MemberTarget, side: Face): { cells: CellRef[]; width: number } {
  const { min, max } = cornersOf(side);
  const { x, y, z } = Int3.sub(max, min);
  if (x > 0 && y > 0 && z > 0) refuse('a face must be one voxel thick');
  const simulation = simulationOf(world, { member: target.member, simulation: side.simulation });
  const cells = cellsIn(side, MAX_DOCK_CELLS).map((position) => simulation.getCell(position));
  return { cells, width: 1 + (x > 0 || y === 0 ? x : y) };
}

function pairUp(world: World, docking: MemberTarget & Docking): [CellRef, CellRef][] {
  const { quarterTurns = 0, flipU, flipV } = docking;
  const [first, second] = [unfold(world, docking, docking.first), unfold(world, docking, docking.second)];
  return first.cells.map((from, index) => {
    let [width, height] = [first.width, first.cells.length / first.width];
    let [u, v] = [index % width, Math.floor(index / width)];
    for (let turn = 0; turn < quarterTurns; turn++)
      [u, v, width, height] = [height - 1 - v, u, height, width];
    // A line has no second axis to tell a row from a column.
    const isLine = Math.min(width, height) === 1 && [1, second.cells.length].includes(second.width);
    if (first.cells.length !== second.cells.length || (width !== second.width && !isLine)) {
      const other = `${second.width} by ${second.cells.length / second.width}`;
      refuse(`the first face is ${width} by ${height} as turned, but the second is ${other}`);
    }
    return [from, second.cells[(flipU ? width - 1 - u : u) + width * (flipV ? height - 1 - v : v)]!];
  });
}

function linkSetOf(world: World, target: LinkSetTarget): LinkSet {
  return resolve(world, 'link set', target.linkSet, (id: LinkSetId) => atmosOf(world, target).getLinkSet(id));
}

export const linkEdits: OperationTable<LinkEdits, World> = {
  createPortal: {
    description: 'Links two voxels, from the next tick.',
    input: () => ({ first: cell(), second: cell(), ...linkOptions() }),
    run({ member, first, second, ...options }, world) {
      const cellOf = ({ simulation, ...position }: Cell): CellRef =>
        simulationOf(world, { member, simulation }).getCell(position);
      return { id: atmosOf(world, { member }).createPortal(cellOf(first), cellOf(second), options).id };
    },
  },
  createDock: {
    description: 'Links two faces of the same size, voxel by voxel, from the next tick.',
    input: () => ({
      first: face(),
      second: face(),
      quarterTurns: z.optional(whole(0, 3)),
      flipU: flag(),
      flipV: flag(),
      ...linkOptions(),
    }),
    run: ({ flags, openFraction, ...docking }, world) => ({
      id: atmosOf(world, docking).createDock(pairUp(world, docking), { flags, openFraction }).id,
    }),
  },
  setOpenFraction: {
    description: 'Works a portal or a dock as a valve.',
    input: () => ({ member: member(), linkSet: reference(), openFraction: fraction() }),
    run: (args, world) => linkSetOf(world, args).setOpenFraction(args.openFraction),
  },
  destroyLinkSet: {
    description: 'Removes a portal or a dock, from the next tick.',
    input: () => ({ member: member(), linkSet: reference() }),
    run: (target, world) => linkSetOf(world, target).destroy(),
  },
};
