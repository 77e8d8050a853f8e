import { restate } from '@orrery/runtime/engine';
import type { Save } from '@orrery/serialization';
import { type Means, originOf, type Rebuilt, rebuildWorld } from '@orrery/workbench/internal';

/** A simulation with the code that a file needs. */
export function worldFor(path: string, { checkpoint, info }: Save, means: Means): Promise<Rebuilt> {
  return rebuildWorld(checkpoint, originOf(info), means).catch((error) => {
    throw restate(error, { file: path });
  });
}
