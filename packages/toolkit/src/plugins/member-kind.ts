import type { Level } from '@orrery/levels';
import type { Member, SystemDefinition } from '@orrery/runtime';
import { restating } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { byName, choose, type Shape } from '../operations/operation.js';
import type { Scene, SceneOptions } from '../scenes/scene.js';
import { name, whole } from '../shapes.js';

export interface LevelReference {
  /** Relative to the scene file. */
  readonly file: string;
  readonly mapping?: Readonly<Record<string, string>> | undefined;
  readonly frame?: number | undefined;
  /** For operations: names what the level becomes. */
  readonly label?: string | undefined;
}

export interface EngineSpec {
  /** Default: its kind. */
  readonly name?: string | undefined;
  readonly tickRate?: number | undefined;
}

export interface LevelledSpec extends EngineSpec {
  readonly level?: LevelReference | undefined;
}

/** What a scene file offers to its members while it is read. */
export interface Surroundings {
  readonly sceneName: string;
  /** Set if a save is about to replace the state, so that a set-up edit which is refused today does not matter. */
  readonly isForSave: boolean;
  readLevel(reference: LevelReference): Level;
}

/** A scene being built. */
export interface Assembly {
  /** The members so far. The scene disposes them if a later step fails. */
  readonly members: (Member | SystemDefinition)[];
  readonly labels: Record<string, number>;
}

export interface MemberPlan {
  /** The options of `startScene` that it takes. */
  readonly options: readonly (keyof SceneOptions)[];
  /** For a kind whose own code has changed since its first release: as in a `Scene`. */
  readonly version?: number | undefined;
  readonly rename?: Scene['rename'];
  build(options: SceneOptions, assembly: Assembly): void;
}

/** One `kind` of entry in a scene file's `members`. */
export interface MemberKind<Spec> {
  readonly description: string;
  input(): Shape<Spec>;
  /** Set if other keys go on to code that refuses those that it does not know. */
  readonly passesOn?: boolean;
  /** Set if a new, empty project has one. */
  readonly isInNewProject?: boolean;
  /** Reads files and does whatever else is needed only once. */
  plan(spec: Spec, surroundings: Surroundings): MemberPlan;
}

export const engineSpec = (): Shape<EngineSpec> => ({
  name: z.optional(name()),
  tickRate: z.optional(z.number().check(z.gt(0))),
});

export const levelReference = (): z.ZodMiniType<LevelReference | undefined> =>
  z.optional(
    z.strictObject({
      file: z.string().check(z.minLength(1)),
      mapping: z.optional(z.record(z.string(), z.string())),
      frame: z.optional(whole(0)),
      label: z.optional(name()),
    }),
  );

/** Puts a field's name after the member's path in whatever `work` throws. */
export function inField<T>(field: string, work: () => T): T {
  return restating({ within: field }, work);
}

export function planLevel<T>(
  reference: LevelReference | undefined,
  { readLevel }: Surroundings,
  prepare: (level: Level, mapping: Readonly<Record<string, string>>) => T,
): T | undefined {
  if (!reference) return undefined;
  const level = inField('level.file', () => readLevel(reference));
  return inField('level', () => prepare(level, reference.mapping ?? {}));
}

export const sceneKind = (scenes: readonly Scene[]): MemberKind<{ readonly scene: string }> => ({
  description: 'All the members of a built-in scene.',
  input: () => ({ scene: name() }),
  plan(spec) {
    const scene = choose(byName(scenes), spec.scene, 'scene');
    const { options, version, rename } = scene;
    return {
      options,
      version,
      rename,
      build: (given, { members }) => void members.push(...scene.createMembers(given)),
    };
  },
});
