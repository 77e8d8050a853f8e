import type { Level } from '@orrery/levels';
import type { Int3 } from '@orrery/maths';
import { isRecord, OrreryError, requireName, requireOptions, show } from '@orrery/runtime/engine';
import { bodyScene } from '../physics/body-scene.js';
import type { Scene } from '../scene.js';
import { createFireLevel } from './fire-level.js';
import { createGasLevel } from './gas-level.js';
import { OPERATION } from './mapping.js';
import { preparePhysicsLevel } from './physics-level.js';

export interface LevelSceneOptions {
  /** Default `gas`. */
  readonly simulation?: 'gas' | 'fire' | 'physics' | undefined;
  /** From what a part of the level is called to what it becomes, such as `{ Hedges: 'wall' }`. `*` is all the rest. */
  readonly mapping?: Readonly<Record<string, string>> | undefined;
  /** For fire, the cells that start alight. Default: the lowest fuel, nearest to the middle. */
  readonly ignite?: readonly Int3[] | undefined;
}

function refuse(problem: string): never {
  throw new OrreryError('invalid-argument', OPERATION, `${problem}.`);
}

/** A scene of any level. Its cells count from 0 at the level's `origin`. */
export function createLevelScene(name: string, level: Level, options: LevelSceneOptions = {}): Scene {
  const {
    simulation = 'gas',
    mapping = {},
    ignite,
  } = requireOptions(OPERATION, options, ['simulation', 'mapping', 'ignite']);
  requireName(OPERATION, 'name', name);
  if (!['deck-plan', 'tiled', 'vox'].includes(level?.format))
    refuse(`pass what readLevel returns, not ${show(level)}`);
  if (!isRecord(mapping)) refuse(`mapping must be an object, but is ${show(mapping)}`);
  if (simulation === 'fire') return createFireLevel(name, level, mapping, ignite);
  if (simulation !== 'gas' && simulation !== 'physics')
    refuse(`simulation must be "gas", "fire" or "physics", but is ${show(simulation)}`);
  if (ignite !== undefined) refuse('ignite applies only when simulation is "fire"');
  if (simulation === 'gas') return createGasLevel(name, level, mapping);
  const { x, y, z } = level.size;
  const description = `A level of ${x} by ${y} by ${z} cells, as a physics grid.`;
  return bodyScene(name, description, preparePhysicsLevel(level, mapping));
}
