import { type Game, Stack } from '@orrery/runtime';
import { OrreryError, requireInteger, show, showChoices } from '@orrery/runtime/engine';
import type { Scene, SceneOptions } from './scene.js';

/** Builds a scene's world. A game's members run after the scene's. */
export function startScene(
  scene: Scene,
  options: SceneOptions & { readonly game?: Game | undefined } = {},
): Stack {
  const { game, seed = scene.seed ?? 0, ...rest } = options;
  requireInteger('startScene', 'seed', seed);
  for (const [key, value] of Object.entries(rest)) {
    if (value === undefined || scene.options.some((option) => option === key)) continue;
    const problem = `${show(scene.name)} has no option ${show(key)}. It takes ${showChoices(['seed', ...scene.options])}.`;
    throw new OrreryError('invalid-argument', 'startScene', problem);
  }
  const members = scene.createMembers({ ...rest, seed });
  return game ? game.start({ seed, members }) : new Stack({ members });
}
