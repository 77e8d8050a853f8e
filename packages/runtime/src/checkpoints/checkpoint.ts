import type { NumericArray } from '@orrery/maths';
import type { Data } from '../data/plain-data.js';
import type { SimulationInfo } from '../simulation.js';

/** A named piece of state, such as a chunk or a column. Checkpoints share blocks, so never write to one. */
export interface Block {
  readonly key: string;
  readonly header?: Data;
  readonly fields: Readonly<Record<string, NumericArray>>;
}

/** Everything that affects a simulation's future, as immutable, structured-cloneable data. */
export interface Checkpoint {
  readonly info: SimulationInfo;
  readonly tickCount: number;
  readonly header: Data;
  /** In order of key. */
  readonly blocks: readonly Block[];
  /** A stack's members, in their order. */
  readonly members: readonly { readonly name: string; readonly checkpoint: Checkpoint }[];
}
