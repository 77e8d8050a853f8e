import type { Game } from '@orrery/runtime';
import type { Host, Plugin, Scene, SceneOptions } from '@orrery/toolkit';
import { joinPlugins, type Tools } from '@orrery/toolkit/host';

export interface MeansOptions extends Host {
  readonly plugins: readonly Plugin[];
  readonly game?: Game | undefined;
}

/** The code and the hardware that are at hand for building worlds. Files carry neither. */
export class Means {
  readonly tools: Tools;
  readonly game: Game | undefined;
  /** Those that open by name: the plug-ins', and the game alone. */
  readonly scenes: readonly Scene[];
  readonly #suppliers: ReadonlyMap<string, () => Promise<unknown>>;

  constructor(operation: string, { plugins, game, ...host }: MeansOptions) {
    this.tools = joinPlugins(operation, plugins);
    this.game = game;
    this.scenes = [...this.tools.scenes, ...(game ? [sceneOfGame(game)] : [])];
    this.#suppliers = new Map(
      Object.entries(this.tools.resources).map(([key, create]) => [key, create(host)]),
    );
  }

  /** The scene options that a user chooses and a save keeps. */
  get savedOptions(): string[] {
    return ['seed', 'sleep', ...Object.keys(this.tools.sceneOptions)];
  }

  /** Those of these scene options that come from the machine. */
  async supply(keys: readonly string[]): Promise<SceneOptions> {
    const resources: Record<string, unknown> = {};
    for (const [key, supply] of this.#suppliers) if (keys.includes(key)) resources[key] = await supply();
    return resources;
  }
}

/** A game run by itself: a scene with nothing in it. */
function sceneOfGame({ id, version }: Game): Scene {
  return {
    name: id,
    description: `Your game, version ${version}.`,
    ticks: 600,
    options: [],
    createMembers: () => [],
  };
}
