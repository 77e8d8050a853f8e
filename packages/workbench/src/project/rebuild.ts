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
import { gameOf, show } from '@orrery/runtime/engine';
import { SandWorld } from '@orrery/sand';
import { type Scene, type SceneOptions, startScene } from '@orrery/scenes';
import { refuse } from '@orrery/scenes/internal';
import { type Origin, sceneOf } from './origin.js';

export type OwnWorld = Simulation & { dispose(): void };

/** The code and the hardware that are at hand. */
export interface Means {
  readonly game?: Game | undefined;
  requestDevice(): Promise<GPUDevice>;
}

/** The engines whose checkpoints say all that is needed to create them, by kind. */
const emptyEngines: Readonly<Record<string, (checkpoint: Checkpoint, means: Means) => Promise<OwnWorld>>> = {
  atmos: async ({ info }) => new AtmosWorld({ tickRate: info.tickRate }),
  physics: async ({ info }) => new PhysicsContext({ tickRate: info.tickRate }),
  sand: async ({ info }) => new SandWorld({ tickRate: info.tickRate }),
  async fire({ info, header }, means) {
    const { size } = (header ?? {}) as { size?: Int3 };
    return new FireSimulation({ device: await means.requestDevice(), size, tickRate: info.tickRate });
  },
};

async function createEmpty(name: string, checkpoint: Checkpoint, means: Means): Promise<OwnWorld> {
  const { kind, tickRate } = checkpoint.info;
  if (kind === 'stack')
    return new Stack({ members: await createMembers(checkpoint.members, means), tickRate });
  if (Object.hasOwn(emptyEngines, kind)) return emptyEngines[kind]!(checkpoint, means);
  const remedy = "Give a game that has it, as with --game, and record that game's stack";
  return refuse(`it needs the code of ${show(name)}. ${remedy}`, 'needs-game');
}

async function createMembers(saved: Checkpoint['members'], means: Means): Promise<Member[]> {
  const members: Member[] = [];
  for (const { name, checkpoint } of saved)
    members.push({ name, simulation: await createEmpty(name, checkpoint, means) });
  return members;
}

/** A game's own members come last, so it is offered more and more of the saved ones until none is missing. */
async function startGame(game: Game, { members: saved }: Checkpoint, means: Means): Promise<OwnWorld> {
  for (let count = 0; ; count++) {
    const next = saved[count];
    const canOfferMore = next !== undefined && Object.hasOwn(emptyEngines, next.checkpoint.info.kind);
    try {
      const stack = game.start({ members: await createMembers(saved.slice(0, count), means) });
      if (!canOfferMore || stack.engines.some(({ name }) => name === next.name)) return stack;
      stack.dispose();
    } catch (error) {
      if (!canOfferMore || !isOrreryError(error) || error.code !== 'unknown-member') throw error;
    }
  }
}

export async function buildScene(scene: Scene, options: SceneOptions, means: Means): Promise<Stack> {
  const device = scene.options.includes('device') ? await means.requestDevice() : undefined;
  return startScene(scene, { ...options, device, game: means.game });
}

/** A simulation with the code that a saved state needs. Files carry none. */
export async function rebuildWorld(
  checkpoint: Checkpoint,
  origin: Origin | undefined,
  { game: given, requestDevice }: Means,
): Promise<OwnWorld> {
  const wanted = gameOf(checkpoint);
  if (wanted && wanted.id !== given?.id) {
    const remedy = given ? `, not ${show(given.id)}` : '. Give its module with --game';
    refuse(`it needs the game ${show(wanted.id)}${remedy}`, 'needs-game');
  }
  const means = { game: wanted && given, requestDevice };
  const scene = origin && sceneOf(origin, means.game);
  if (origin && scene) return buildScene(scene, origin.options, means);
  return means.game
    ? startGame(means.game, checkpoint, means)
    : createEmpty(checkpoint.info.kind, checkpoint, means);
}
