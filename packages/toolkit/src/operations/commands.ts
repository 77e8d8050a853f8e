import type { Command } from '@orrery/runtime';
import * as z from 'zod/mini';
import { member, name } from '../shapes.js';
import type { OperationTable } from './operation.js';
import type { World } from './world.js';

export interface CommandEdits {
  apply(args: Command): void;
}

/** The edit that every world takes, with or without a plug-in. */
export const commandEdits: OperationTable<CommandEdits, World> = {
  apply: {
    description: "Applies any command of an engine, or without `member` one of the game's own.",
    input: () => ({ type: name(), member: member(), args: z.optional(z.unknown()) }),
    run: (command, world) => world.apply(command),
  },
};
