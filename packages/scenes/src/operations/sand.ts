import type { OperationTable } from './operation.js';
import type { World } from './world.js';

export type SandEdits = Record<never, never>;

export const sandEdits: OperationTable<SandEdits, World> = {};
