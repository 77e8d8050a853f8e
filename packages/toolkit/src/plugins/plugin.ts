import type { Level } from '@orrery/levels';
import type { SimulationInfo } from '@orrery/runtime';
import { OrreryError, requireOptions, show } from '@orrery/runtime/engine';
import type { LevelSceneOptions } from '../levels/level-scene.js';
import type { Mapping } from '../levels/mapping.js';
import { commandEdits } from '../operations/commands.js';
import { type AnyOperation, byName } from '../operations/operation.js';
import type { Workspace, World } from '../operations/world.js';
import type { ToolCommand } from '../reports/report.js';
import type { OptionTable } from '../scenes/options.js';
import type { Scene } from '../scenes/scene.js';
import type { EngineKind } from './engine-kind.js';
import { type MemberKind, sceneKind } from './member-kind.js';

type Table<T> = Readonly<Record<string, T>>;
// biome-ignore lint/suspicious/noExplicitAny: each entry of a table has a type of its own, which it both takes and gives
type Any = any;

// WebGPU's types come from the DOM library or from @webgpu/types, which clash. This merges with either.
declare global {
  interface GPUDevice {
    destroy(): undefined;
  }
}

/** What the program around the tools offers to a plug-in. */
export interface Host {
  /** The host's own way to a GPU, if it has one. */
  readonly requestDevice?: (() => Promise<GPUDevice>) | undefined;
  warn(message: string): void;
}

/** What levels can become with one kind of engine. */
export interface LevelKind {
  /** What it takes besides the mapping. */
  readonly options?: OptionTable;
  createScene(name: string, level: Level, mapping: Mapping, options: LevelSceneOptions): Scene;
}

/** A kind of JSON file that opens as a scene. */
export interface FileFormat {
  matches(text: string): boolean;
  createScene(name: string, text: string): Scene;
}

/** All that the tools know of one family of engines. No name in a table may be in another plug-in's too. */
export interface Plugin {
  readonly name: string;
  /** How to read, draw and rebuild each engine, by the `kind` in its `info`. */
  readonly engines?: Table<EngineKind<Any>>;
  /** The entries of a scene file's `members`, by their `kind`. */
  readonly memberKinds?: Table<MemberKind<Any>>;
  /** Operations that change the world, through commands. Scene files can schedule them too. */
  readonly edits?: Table<AnyOperation<World>>;
  /** Operations that change nothing. */
  readonly readings?: Table<AnyOperation<Workspace>>;
  /** Operations that change the project, but not its world. */
  readonly controls?: Table<AnyOperation<Workspace>>;
  /** Demo scenes. */
  readonly scenes?: readonly Scene[];
  /**
   * The options that its scenes take. Saves keep their values.
   *
   * Each becomes a flag of `orrery run` and an argument of `openScene`.
   */
  readonly sceneOptions?: OptionTable;
  /** Scene options that come from the machine, such as a GPU. Each tool makes one supplier, and asks it for each world. */
  readonly resources?: Table<(host: Host) => () => Promise<unknown>>;
  /** By the name that the option `simulation` gives. The first of all is the default. */
  readonly levels?: Table<LevelKind>;
  readonly formats?: readonly FileFormat[];
  /** Subcommands of `orrery`. */
  readonly commands?: Table<ToolCommand<Any>>;
}

/** The tables of several plug-ins, joined in their order. */
export type Tools = Required<Omit<Plugin, 'name'>> & { readonly levelOptions: OptionTable };

const LISTS = ['scenes', 'formats'] as const;
const TABLES = [
  'engines',
  'memberKinds',
  'edits',
  'readings',
  'controls',
  'sceneOptions',
  'resources',
  'levels',
  'commands',
] as const;

/** Operations share one set of names, whatever their effect. */
const namespaceOf = (table: string): string =>
  /^(edits|readings|controls)$/.test(table) ? 'operations' : table;

function requireDistinctNames(operation: string, plugins: readonly Plugin[]): void {
  const owners = new Map<string, string>();
  for (const plugin of plugins) {
    const tables = [
      ...TABLES.map((key) => [key, plugin[key]] as const),
      ['scenes', byName(plugin.scenes ?? [])] as const,
    ];
    for (const [table, entries] of tables) {
      for (const name of Object.keys(entries ?? {})) {
        const entry = `${show(name)} in their ${namespaceOf(table)}`;
        if (owners.has(entry)) {
          const problem = `the plug-ins ${owners.get(entry)} and ${show(plugin.name)} both have ${entry}. Rename one.`;
          throw new OrreryError('duplicate', operation, problem);
        }
        owners.set(entry, show(plugin.name));
      }
    }
  }
}

/** Checks a user's list of plug-ins, and joins them. Of two with one name, the later takes the earlier's place. */
export function joinPlugins(operation: string, given: readonly Plugin[]): Tools {
  if (!Array.isArray(given) || !given.every((plugin) => typeof plugin?.name === 'string')) {
    const problem = `plugins must be an array of plug-ins, each with a name, but is ${show(given)}.`;
    throw new OrreryError('invalid-argument', operation, problem);
  }
  const plugins: Plugin[] = [...new Map(given.map((plugin) => [plugin.name, plugin])).values()];
  for (const plugin of plugins)
    requireOptions<object>(`${operation}: plug-in ${show(plugin.name)}`, plugin, [
      'name',
      'view',
      ...LISTS,
      ...TABLES,
    ] as never[]);
  requireDistinctNames(operation, [...plugins, { name: 'toolkit', edits: commandEdits }]);
  const tools: Tools = Object.fromEntries([
    ...LISTS.map((key) => [key, plugins.flatMap<object>((plugin) => plugin[key] ?? [])]),
    ...TABLES.map((key) => [key, Object.assign({}, ...plugins.map((plugin) => plugin[key]))]),
  ]);
  return {
    ...tools,
    edits: { ...tools.edits, ...commandEdits },
    memberKinds: { ...tools.memberKinds, scene: sceneKind(tools.scenes) },
    levelOptions: Object.assign({}, ...Object.values(tools.levels).map(({ options }) => options)),
  };
}

/** What the tools know of an engine: nothing, if no plug-in has its kind. */
export function kindOf({ engines }: Tools, { kind }: SimulationInfo): EngineKind {
  return Object.hasOwn(engines, kind) ? engines[kind]! : {};
}
