import type { AtmosChunk, BoxEdit, VoxelPosition } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import { type OperationTable, refuse, type Shape, type World } from '@orrery/toolkit';
import {
  flag,
  type MemberTarget,
  member,
  type Reference,
  reference,
  toInt3,
  voxel,
} from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { atmosOf, type GasTarget, gasTarget, simulationOf } from '../targets.js';
import { type Contents, contents, toBoxEdit } from './voxels.js';

export interface ChunkTarget extends GasTarget {
  /** Counts chunks, not voxels. */
  readonly chunk: VoxelPosition;
}

export interface ChunkEdits {
  addSimulation(args: MemberTarget & { chunkSize?: VoxelPosition; flat?: boolean }): { id: number };
  removeSimulation(args: MemberTarget & { simulation: Reference }): void;
  addChunk(args: ChunkTarget): void;
  removeChunk(args: ChunkTarget): void;
  sealChunk(args: ChunkTarget): void;
  wakeChunk(args: ChunkTarget): void;
  fillChunk(args: ChunkTarget & Contents): { voxelCount: number };
}

const chunkTarget = (): Shape<ChunkTarget> => ({ ...gasTarget(), chunk: voxel() });

function chunkOf(world: World, target: ChunkTarget): AtmosChunk {
  const { x, y, z } = toInt3(target.chunk);
  return (
    simulationOf(world, target).getChunk(target.chunk) ??
    refuse(`there is no chunk at ${x},${y},${z}, which counts chunks and not voxels`, 'not-found')
  );
}

function boxOf({ origin, simulation }: AtmosChunk): { min: Int3; max: Int3 } {
  return { min: origin, max: Int3.sub(Int3.add(origin, simulation.chunkSize), Int3.create(1, 1, 1)) };
}

export const chunkEdits: OperationTable<ChunkEdits, World> = {
  addSimulation: {
    description: 'Adds an empty grid to the gas world.',
    input: () => ({ member: member(), chunkSize: z.optional(voxel()), flat: flag() }),
    run: ({ member, ...options }, world) => ({ id: atmosOf(world, { member }).createSimulation(options).id }),
  },
  removeSimulation: {
    description: 'Removes a grid, with its gas and its links.',
    input: () => ({ member: member(), simulation: reference() }),
    // A simulation made alone would take its whole world with it if it were disposed.
    run(target, world) {
      const { id, world: atmos } = simulationOf(world, target);
      atmos.apply({ type: 'destroySimulation', args: { simulation: id } });
    },
  },
  addChunk: {
    description: 'Adds an open, empty chunk.',
    input: chunkTarget,
    run: (target, world) => void simulationOf(world, target).createChunk(target.chunk),
  },
  removeChunk: {
    description: 'Removes a chunk, with its gas and its links.',
    input: chunkTarget,
    run: (target, world) => chunkOf(world, target).destroy(),
  },
  sealChunk: {
    description: "Turns a chunk's outermost voxels into walls, and removes the gas that was in them.",
    input: chunkTarget,
    run(target, world) {
      const chunk = chunkOf(world, target);
      const { min, max } = boxOf(chunk);
      const wall: Partial<BoxEdit> = { classification: 'solid', clearGas: true };
      // A chunk one voxel thick would be nothing but wall.
      for (const axis of (['x', 'y', 'z'] as const).filter((each) => max[each] > min[each])) {
        chunk.simulation.editBox({ ...wall, min, max: { ...max, [axis]: min[axis] } });
        chunk.simulation.editBox({ ...wall, min: { ...min, [axis]: max[axis] }, max });
      }
    },
  },
  wakeChunk: {
    description: 'Keeps a chunk awake through the next tick.',
    input: chunkTarget,
    run: (target, world) => chunkOf(world, target).wake(),
  },
  fillChunk: {
    description: 'Does `editRegion` on a whole chunk.',
    input: () => ({ ...chunkTarget(), ...contents() }),
    run(args, world) {
      const chunk = chunkOf(world, args);
      return chunk.simulation.editBox(toBoxEdit(chunk.simulation, { ...args, ...boxOf(chunk) }));
    },
  },
};
