import type { Member, SystemDefinition } from '@orrery/runtime';

/**
 * What a caller may vary. A scene lists the options that it takes besides `seed`, and others are refused.
 * Plug-ins add their own.
 */
export interface SceneOptions {
  /** Default: the scene's own. */
  readonly seed?: number | undefined;
  /** Threads, counting the caller's. Results never depend on it. */
  readonly workers?: number | undefined;
  /** False keeps everything awake. */
  readonly sleep?: boolean | undefined;
}

/** A world described once, for tests, benchmarks and the tools. */
export interface Scene {
  readonly name: string;
  readonly description: string;
  /** Raise it when the scene's own code gives other results. Older replays then say so. Default 1. */
  readonly version?: number | undefined;
  /** For saves of earlier versions: what the scene has since renamed or dropped, as `restoreSave` takes it. */
  readonly rename?: Readonly<Record<string, string | null>> | undefined;
  /** A run of this length shows all that the scene has to show. */
  readonly ticks: number;
  /** The seed that it starts with when it is given none. Default 0. */
  readonly seed?: number | undefined;
  readonly options: readonly (keyof SceneOptions)[];
  /** Fresh engines and systems, in the order in which they tick. */
  createMembers(options: SceneOptions): (Member | SystemDefinition)[];
}
