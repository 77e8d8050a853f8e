import type { Setup } from '@orrery/lockstep';
import type { Game } from '@orrery/runtime';
import { isRecord, restate } from '@orrery/runtime/engine';
import type { Save } from '@orrery/serialization';
import { type Means, originOf, type Rebuilt, rebuildWorld } from '@orrery/workbench/internal';

/** A room's replay says what its world was built from. */
function withRoomSetup(game: Game | undefined, metadata: unknown): Game | undefined {
  const setup = (isRecord(metadata) ? metadata.gameSetup : undefined) as Setup | undefined;
  if (!game || !Number.isSafeInteger(setup?.seed)) return game;
  return {
    ...game,
    create: (given) => game.create({ ...given, seed: setup!.seed, options: setup!.gameOptions }),
  };
}

/** A simulation with the code that a file needs. */
export function worldFor(path: string, { checkpoint, info }: Save, means: Means): Promise<Rebuilt> {
  const game = withRoomSetup(means.game, info.metadata);
  return rebuildWorld(checkpoint, originOf(info), { ...means, game }).catch((error) => {
    throw restate(error, { file: path });
  });
}
