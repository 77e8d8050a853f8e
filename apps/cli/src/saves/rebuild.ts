import { AtmosWorld } from '@orrery/api';
import { FireSimulation } from '@orrery/fire-gpu';
import type { Int3 } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import {
  type Checkpoint,
  type Game,
  isOrreryError,
  type Member,
  type Simulation,
  Stack,
} from '@orrery/runtime';
import { builtInScenes, type Scene, startScene } from '@orrery/scenes';
import type { Save } from '@orrery/serialization';
import { InputError } from '../failure.js';
import { openGpu } from '../fire/gpu.js';
import { sceneOfSource } from '../level-source.js';
import { sceneOfGame } from '../load.js';
import { type Origin, originOf } from './origin.js';

type World = Simulation & { dispose(): void };

/** The engines whose checkpoints say all that is needed to create them, by kind. */
const emptyEngines = new Map<string, (checkpoint: Checkpoint) => Promise<World>>([
  ['atmos', async ({ info }) => new AtmosWorld({ tickRate: info.tickRate })],
  ['physics', async ({ info }) => new PhysicsContext({ tickRate: info.tickRate })],
  [
    'fire',
    async ({ info, header }) => {
      const { size } = (header ?? {}) as { size?: Int3 };
      return new FireSimulation({ device: (await openGpu()).device, size, tickRate: info.tickRate });
    },
  ],
]);

async function createEmpty(path: string, name: string, checkpoint: Checkpoint): Promise<World> {
  const { kind, tickRate } = checkpoint.info;
  if (kind === 'stack')
    return new Stack({ members: await createMembers(path, checkpoint.members), tickRate });
  const create = emptyEngines.get(kind);
  if (create) return create(checkpoint);
  throw new InputError(
    `${path} needs the code of ${JSON.stringify(name)}. Give --game a game that has it, and record that game's stack.`,
  );
}

async function createMembers(path: string, saved: Checkpoint['members']): Promise<Member[]> {
  const members: Member[] = [];
  for (const { name, checkpoint } of saved)
    members.push({ name, simulation: await createEmpty(path, name, checkpoint) });
  return members;
}

/** A game's own members come last, so it is offered more and more of the saved ones until none is missing. */
async function startGame(path: string, game: Game, { members: saved }: Checkpoint): Promise<World> {
  for (let count = 0; ; count++) {
    const next = saved[count];
    const canOfferMore = next !== undefined && emptyEngines.has(next.checkpoint.info.kind);
    try {
      const stack = game.start({ members: await createMembers(path, saved.slice(0, count)) });
      if (!canOfferMore || stack.engines.some(({ name }) => name === next.name)) return stack;
      stack.dispose();
    } catch (error) {
      if (!canOfferMore || !isOrreryError(error) || error.code !== 'unknown-member') throw error;
    }
  }
}

function sceneOf({ scene, level }: Origin, game: Game | undefined): Scene | undefined {
  if (level) return sceneOfSource(scene, level);
  return game?.id === scene ? sceneOfGame(game) : builtInScenes.find(({ name }) => name === scene);
}

/** A simulation with the code that a file needs. Files carry none. */
export async function rebuildWorld(path: string, save: Save, given: Game | undefined): Promise<World> {
  const wanted = save.info.game;
  if (wanted && wanted.id !== given?.id) {
    const remedy = given ? `, not ${JSON.stringify(given.id)}` : '. Give its module with --game';
    throw new InputError(`${path} needs the game ${JSON.stringify(wanted.id)}${remedy}.`);
  }
  const game = wanted && given;
  const origin = originOf(save.info);
  const scene = origin && sceneOf(origin, game);
  if (origin && scene) {
    const device = scene.options.includes('device') ? (await openGpu()).device : undefined;
    return startScene(scene, { ...origin.options, device, game });
  }
  const { checkpoint } = save;
  return game ? startGame(path, game, checkpoint) : createEmpty(path, checkpoint.info.kind, checkpoint);
}
