import type { Member, SystemDefinition } from '@orrery/runtime';

/** What a caller may vary. A scene lists the options that it takes besides `seed`, and others are refused. */
export interface SceneOptions {
  /** Default 0. */
  readonly seed?: number | undefined;
  /** Threads, counting the caller's. Results never depend on it. */
  readonly workers?: number | undefined;
  /** False keeps everything awake. */
  readonly sleep?: boolean | undefined;
}

/** A world described once, for tests, benchmarks and the command line. */
export interface Scene {
  readonly name: string;
  readonly description: string;
  /** A run of this length shows all that the scene has to show. */
  readonly ticks: number;
  readonly options: readonly (keyof SceneOptions)[];
  /** Fresh engines and systems, in the order in which they tick. */
  createMembers(options: SceneOptions): (Member | SystemDefinition)[];
}
