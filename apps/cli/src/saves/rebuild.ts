import type { Game } from '@orrery/runtime';
import { relabel } from '@orrery/scenes/internal';
import type { Save } from '@orrery/serialization';
import { type OwnWorld, originOf, rebuildWorld } from '@orrery/workbench/internal';
import { requestDevice } from '../fire/gpu.js';

/** A simulation with the code that a file needs. */
export function worldFor(
  path: string,
  { checkpoint, info }: Save,
  game: Game | undefined,
): Promise<OwnWorld> {
  return rebuildWorld(checkpoint, originOf(info), { game, requestDevice }).catch((error) => {
    throw relabel(path, error);
  });
}
