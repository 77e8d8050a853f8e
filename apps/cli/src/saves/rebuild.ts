import type { Setup } from '@orrery/lockstep';
import { isRecord, restate } from '@orrery/runtime/engine';
import type { Save } from '@orrery/serialization';
import { type Means, originOf, type Rebuilt, rebuildWorld } from '@orrery/workbench/internal';
import { loadMeans } from '../load.js';

/** A room's replay says what its world was built from. */
async function withRoomSetup(means: Means, metadata: unknown): Promise<Means> {
  const { game } = means;
  const setup = (isRecord(metadata) ? metadata.gameSetup : undefined) as Setup | undefined;
  if (!game || !setup || !Number.isSafeInteger(setup.seed)) return means;
  return loadMeans({
    ...game,
    create: ({ get }) => game.create({ get, seed: setup.seed, options: setup.gameOptions }),
  });
}

/** A simulation with the code that a file needs. */
export async function worldFor(path: string, { checkpoint, info }: Save, means: Means): Promise<Rebuilt> {
  return rebuildWorld(checkpoint, originOf(info), await withRoomSetup(means, info.metadata)).catch(
    (error) => {
      throw restate(error, { file: path });
    },
  );
}
