import { type Checkpoint, defineGame, type Game, type Member, type Simulation, Stack } from '@orrery/runtime';
import { gameOf, show } from '@orrery/runtime/engine';
import { restoreSave } from '@orrery/serialization';
import { choose, refuse, type SceneOptions } from '@orrery/toolkit';
import { byName, kindOf, pickOptions, startScene, type Tools } from '@orrery/toolkit/host';
import type { Means } from './means.js';
import { type Origin, sceneOf } from './origin.js';

export type OwnWorld = Simulation & { dispose(): void };

/** A world that can take a save's state. */
export interface Rebuilt {
  readonly world: OwnWorld;
  /** How it was built, today. */
  readonly origin: Origin | undefined;
  /** How its scene's code differs from that which made the save, if it does. */
  readonly sceneChange: string | undefined;
  /** Restores exactly if that can be done, and otherwise fits the state to code that has changed since. */
  restore(checkpoint: Checkpoint): void;
}

type SavedMember = Checkpoint['members'][number];

const resourcesOf = (tools: Tools, { info, members }: Checkpoint): string[] => [
  ...(kindOf(tools, info).resources ?? []),
  ...members.flatMap(({ checkpoint }) => resourcesOf(tools, checkpoint)),
];

/** Creates the empty engines of a save, each at most once. */
class EmptyMembers {
  readonly #tools: Tools;
  /** It throws if they could not be had, which matters only to an engine that needs them. */
  readonly #resources: () => SceneOptions;
  readonly #created = new Map<Checkpoint, Simulation>();

  constructor(tools: Tools, resources: () => SceneOptions) {
    this.#tools = tools;
    this.#resources = resources;
  }

  readonly get = ({ name, checkpoint }: SavedMember): Member => {
    if (!this.#created.has(checkpoint)) this.#created.set(checkpoint, this.#create(name, checkpoint));
    return { name, simulation: this.#created.get(checkpoint)! };
  };

  /** A stack is created after its members, and disposes them. */
  dispose(): void {
    for (const simulation of [...this.#created.values()].reverse())
      (simulation as Partial<OwnWorld>).dispose?.();
  }

  #create(name: string, checkpoint: Checkpoint): Simulation {
    const { info, members } = checkpoint;
    if (info.kind === 'stack') return new Stack({ members: members.map(this.get), tickRate: info.tickRate });
    const { createEmpty, resources } = kindOf(this.#tools, info);
    if (createEmpty) return createEmpty(checkpoint, resources ? this.#resources() : {});
    const remedy = "Give a game or a plug-in that has it, as with --game, and record that game's stack";
    return refuse(`it needs the code of ${show(name)}. ${remedy}`, 'needs-game');
  }
}

/** The game builds its own members. The others in the save are those that it was started with. */
function startGame(game: Game, saved: readonly SavedMember[], empty: EmptyMembers): Stack {
  const own = game.create({
    seed: 0,
    get: ({ name }) =>
      empty.get(choose(byName(saved), name, 'the engine that the game needs')).simulation as never,
  });
  const names = own.members.map((member) => ('simulation' in member ? member.name : member.key));
  // The game's own come last. Any of them that it has since dropped are for the restore to name.
  const firstOwn = saved.findIndex(({ name }) => names.includes(name));
  const members = (firstOwn < 0 ? saved : saved.slice(0, firstOwn)).map(empty.get);
  const { start, ...options } = game;
  return defineGame({ ...options, create: () => own }).start({ members });
}

async function createFromSave(
  checkpoint: Checkpoint,
  game: Game | undefined,
  means: Means,
): Promise<OwnWorld> {
  const resources = await means.supply(resourcesOf(means.tools, checkpoint)).then(
    (supplied) => () => supplied,
    (error) => () => {
      throw error;
    },
  );
  const empty = new EmptyMembers(means.tools, resources);
  try {
    if (game) return startGame(game, checkpoint.members, empty);
    return empty.get({ name: checkpoint.info.kind, checkpoint }).simulation as OwnWorld;
  } catch (error) {
    empty.dispose();
    throw error;
  }
}

function gameFor(checkpoint: Checkpoint, { game }: Means): Game | undefined {
  const wanted = gameOf(checkpoint);
  if (!wanted || wanted.id === game?.id) return wanted && game;
  const remedy = game ? `, not ${show(game.id)}` : '. Give its module with --game';
  return refuse(`it needs the game ${show(wanted.id)}${remedy}`, 'needs-game');
}

/** Builds the code that a saved state needs: its scene if that is known, and otherwise the members that it lists. */
export async function rebuildWorld(
  checkpoint: Checkpoint,
  saved: Origin | undefined,
  means: Means,
): Promise<Rebuilt> {
  const game = gameFor(checkpoint, means);
  const scene = saved && sceneOf(saved, means);
  const origin = saved &&
    scene && {
      ...saved,
      version: scene.version ?? 1,
      options: pickOptions(saved.options, means.savedOptions),
    };
  const world =
    origin && scene
      ? startScene(scene, { ...origin.options, ...(await means.supply(scene.options)), game })
      : await createFromSave(checkpoint, game, means);
  const hasChanged = origin && origin.version !== saved.version;
  return {
    world,
    origin: origin ?? saved,
    sceneChange: hasChanged
      ? `scene ${show(saved.scene)} was version ${saved.version}, and is now ${origin.version}`
      : undefined,
    restore(state) {
      try {
        world.restoreCheckpoint(state);
      } catch {
        restoreSave(world, { checkpoint: state }, { rename: hasChanged ? scene?.rename : undefined });
      }
    },
  };
}
