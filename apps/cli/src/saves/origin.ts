import type { Data } from '@orrery/runtime';
import type { SceneOptions } from '@orrery/scenes';
import type { SaveInfo } from '@orrery/serialization';
import { isLevelSource, type LevelSource } from '../level-source.js';

/** How `run` built a world, so that `verify` and `diff` can build the same code around its saved state. */
export interface Origin {
  /** A built-in scene's name, a level file's, or the id of a game that ran alone. */
  readonly scene: string;
  readonly level?: LevelSource | undefined;
  readonly options: SceneOptions;
}

export function toMetadata({ scene, level, options: { workers, device, ...options } }: Origin): Data {
  return { orreryRun: { scene, level, options } } as unknown as Data;
}

/** Undefined for a file that a game wrote itself. The scene checks the options. */
export function originOf({ metadata }: SaveInfo): Origin | undefined {
  const origin = (metadata as { orreryRun?: Partial<Origin> } | null | undefined)?.orreryRun;
  const hasLevel = origin?.level === undefined || isLevelSource(origin.level);
  if (typeof origin?.scene !== 'string' || !hasLevel) return undefined;
  const { seed, sleep, chunkSize, breaches, openDoors, size } = origin.options ?? {};
  return {
    scene: origin.scene,
    level: origin.level,
    options: { seed, sleep, chunkSize, breaches, openDoors, size },
  };
}
