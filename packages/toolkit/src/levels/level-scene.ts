import type { Level } from '@orrery/levels';
import { isRecord, requireName, requireOptions, restating, show, showChoices } from '@orrery/runtime/engine';
import { choose, refuse } from '../operations/operation.js';
import type { Tools } from '../plugins/plugin.js';
import { pickOptions } from '../scenes/options.js';
import type { Scene } from '../scenes/scene.js';
import type { Mapping } from './mapping.js';

/** Plug-ins add their own. */
export interface LevelSceneOptions {
  /** What the level becomes. With the standard plug-ins: `gas`, which is the default, `fire` or `physics`. */
  readonly simulation?: string | undefined;
  /** From what a part of the level is called to what it becomes, such as `{ Hedges: 'wall' }`. `*` is all the rest. */
  readonly mapping?: Mapping | undefined;
}

export const levelKeysOf = ({ levelOptions }: Tools): (keyof LevelSceneOptions)[] =>
  ['simulation', 'mapping', ...Object.keys(levelOptions)] as (keyof LevelSceneOptions)[];

/** A scene of any level. Its cells count from 0 at the level's `origin`. */
export function createLevelSceneWith(
  tools: Tools,
  name: string,
  level: Level,
  options: LevelSceneOptions,
): Scene {
  const operation = 'createLevelScene';
  const { levels } = tools;
  const {
    simulation = Object.keys(levels)[0],
    mapping = {},
    ...own
  } = requireOptions(operation, options, levelKeysOf(tools));
  requireName(operation, 'name', name);
  return restating({ operation }, () => {
    if (!['deck-plan', 'tiled', 'vox'].includes(level?.format))
      refuse(`pass what readLevel returns, not ${show(level)}`);
    if (!isRecord(mapping)) refuse(`mapping must be an object, but is ${show(mapping)}`);
    const kind = choose(levels, simulation, 'simulation');
    for (const key of Object.keys(pickOptions(own, Object.keys(own)))) {
      const takers = Object.keys(levels).filter((each) => levels[each]!.options?.[key]);
      if (!takers.includes(simulation!))
        refuse(`${key} applies only when simulation is ${showChoices(takers)}`);
    }
    return kind.createScene(name, level, mapping, own);
  });
}
