import type { FireField } from '@orrery/fire-gpu';
import type { Int3 } from '@orrery/maths';
import type { Member, SystemDefinition } from '@orrery/runtime';

/** What a caller may vary. A scene lists the options that it takes besides `seed`, and others are refused. */
export interface SceneOptions {
  /** Default: the scene's own. */
  readonly seed?: number | undefined;
  /** Threads, counting the caller's. Results never depend on it. */
  readonly workers?: number | undefined;
  /** False keeps everything awake. */
  readonly sleep?: boolean | undefined;
  /** Of gas chunks. The gas behaves the same for any. A flat scene is one voxel deep, whatever `z` is. */
  readonly chunkSize?: Int3 | undefined;
  /** Walls to remove before the first tick. */
  readonly breaches?: readonly Int3[] | undefined;
  readonly openDoors?: boolean | undefined;
  /** Cells along each axis, in place of the scene's own. */
  readonly size?: Int3 | undefined;
  /** The GPU. A scene that lists this option cannot start without it. */
  readonly device?: GPUDevice | undefined;
}

/** A world described once, for tests, benchmarks and the command line. */
export interface Scene {
  readonly name: string;
  readonly description: string;
  /** Raise it when the scene's own code gives other results. Older replays then say so. Default 1. */
  readonly version?: number | undefined;
  /** A run of this length shows all that the scene has to show. */
  readonly ticks: number;
  /** The seed that it starts with when it is given none. Default 0. */
  readonly seed?: number | undefined;
  readonly options: readonly (keyof SceneOptions)[];
  /** Fresh engines and systems, in the order in which they tick. */
  createMembers(options: SceneOptions): (Member | SystemDefinition)[];
  /** For a scene with fire: its starting cells, which need no GPU. */
  createFireField?(options: Pick<SceneOptions, 'seed' | 'size'>): FireField;
}
