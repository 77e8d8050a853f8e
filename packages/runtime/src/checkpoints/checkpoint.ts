import type { NumericArray } from '@orrery/maths';
import type { Data } from '../data/plain-data.js';

export interface SimulationInfo {
  readonly kind: string;
  /** Changes when the layout of checkpoints changes. */
  readonly stateVersion: number;
  /** Changes when the same state and commands give other results. */
  readonly rulesVersion: number;
  /** Ticks a second. */
  readonly tickRate: number;
}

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
