import type { Command } from '@orrery/runtime';
import * as z from 'zod/mini';
import { type BodyEdits, bodyEdits } from './bodies.js';
import { type ChunkEdits, chunkEdits } from './chunks.js';
import { type ContainerEdits, containerEdits } from './containers.js';
import { type EntityEdits, entityEdits } from './entities.js';
import { type FireEdits, fireEdits } from './fire.js';
import { type GasConfigEdits, gasConfigEdits } from './gas-config.js';
import { type JointEdits, jointEdits } from './joints.js';
import { type LinkEdits, linkEdits } from './links.js';
import type { OperationTable } from './operation.js';
import { type SandEdits, sandEdits } from './sand.js';
import { member, name } from './shapes.js';
import { type VoxelEdits, voxelEdits } from './voxels.js';
import type { World } from './world.js';

/** The operations that change a world. Scene files schedule them, and the workbench offers them. */
export interface Edits
  extends ChunkEdits,
    VoxelEdits,
    GasConfigEdits,
    LinkEdits,
    ContainerEdits,
    BodyEdits,
    JointEdits,
    FireEdits,
    SandEdits,
    EntityEdits {
  apply(args: Command): void;
}

export const createEdits = (): OperationTable<Edits, World> => ({
  ...chunkEdits,
  ...voxelEdits,
  ...gasConfigEdits,
  ...linkEdits,
  ...containerEdits,
  ...bodyEdits,
  ...jointEdits,
  ...fireEdits,
  ...sandEdits,
  ...entityEdits,
  apply: {
    description: "Applies any command of an engine, or without `member` one of the game's own.",
    input: () => ({ type: name(), member: member(), args: z.optional(z.unknown()) }),
    run: (command, world) => world.apply(command),
  },
});
