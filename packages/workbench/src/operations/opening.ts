import type { Int3 } from '@orrery/maths';
import type { Timeline } from '@orrery/runtime';
import { findRuleChange, restate, restating, show } from '@orrery/runtime/engine';
import { decodeSave, decodeSaveInfo, isSave, type Save } from '@orrery/serialization';
import { choose, type OperationTable, refuse, type SceneOptions, type Shape } from '@orrery/toolkit';
import {
  baseName,
  byName,
  levelKeysOf,
  optionsShape,
  pathBeside,
  pickOptions,
  startScene,
  type Tools,
} from '@orrery/toolkit/host';
import { type CellPosition, flag, name, passedOn, whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { savedLabels } from '../project/labels.js';
import { type LevelOptions, type OpenedScene, originFor, originOf, readSource } from '../project/origin.js';
import { Project } from '../project/project.js';
import { loadBranches, loadProbes, replayOfBranch, savedProjectOf } from '../project/project-file.js';
import { withPlugins } from '../project/providers.js';
import { type OwnWorld, type Rebuilt, rebuildWorld } from '../project/rebuild.js';
import type { Session } from '../session.js';
import { type Status, statusOf } from './status.js';

/** A size or a cell may leave out its `z`, which the schema fills in. */
type Lenient<Options> = {
  readonly [Key in keyof Options]: NonNullable<Options[Key]> extends Int3
    ? CellPosition | undefined
    : NonNullable<Options[Key]> extends readonly Int3[]
      ? readonly CellPosition[] | undefined
      : Options[Key];
};

/** As `startScene` takes them. */
export type StartOptions = Lenient<Omit<SceneOptions, 'device'>>;

export interface NamedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

interface FileRequest extends StartOptions, Lenient<LevelOptions> {
  /** Give this, or `name` and `bytes`. */
  readonly path?: string | undefined;
  readonly name?: string | undefined;
  readonly bytes?: Uint8Array | undefined;
  /** Levels and tilesets that it may refer to. They match by path, or else by the last part of it. */
  readonly files?: readonly NamedFile[] | undefined;
  /** For a replay, where to begin. Default: its start, or under other rules its last checkpoint. */
  readonly tick?: number | undefined;
  /** For a project file: opens this one branch alone, as a replay. */
  readonly branch?: string | undefined;
}

export interface Opening {
  openScene(args: StartOptions & { scene: string }): Promise<Status>;
  openFile(args: FileRequest): Promise<Status>;
  loadReplay(args: Pick<FileRequest, 'path' | 'name' | 'bytes' | 'tick'>): Promise<Status>;
  createProject(args: StartOptions & { scene?: object }): Promise<Status>;
  closeProject(): void;
}

const bytesShape = (): z.ZodMiniType<Uint8Array> =>
  z.custom((value) => ArrayBuffer.isView(value) && 'length' in value, 'expected a Uint8Array');

const fileShape = (): Shape<Pick<FileRequest, 'path' | 'name' | 'bytes'>> => ({
  path: z.optional(z.string()),
  name: z.optional(z.string().check(z.minLength(1))),
  bytes: z.optional(bytesShape()),
});

function fileOf(session: Session, { path, name = path ?? 'file', bytes }: FileRequest): NamedFile {
  if ((path === undefined) === (bytes === undefined)) refuse('give either path or bytes');
  return { name, bytes: bytes ?? session.readFile(path!) };
}

const startShape = (tools: Tools): Shape<StartOptions> =>
  withPlugins(
    {
      seed: z.optional(z.int()),
      workers: z.optional(whole(1, 64)),
      sleep: flag(),
    },
    optionsShape(tools.sceneOptions),
  );

/** Opens a world that `prepare` has made ready, or disposes it. */
async function adopt(session: Session, world: OwnWorld, prepare: () => Promise<Project>): Promise<Status> {
  const project = await prepare().catch((error) => {
    world.dispose();
    throw error;
  });
  session.replaceProject(project);
  const members = project.engines.map(({ name }) => name).join(', ') || 'no engines';
  session.log.write('info', `Opened ${project.parts.name} at tick ${world.tickCount}, with ${members}.`);
  return statusOf(session);
}

async function start(session: Session, opened: OpenedScene, given: StartOptions): Promise<Status> {
  const { scene } = opened;
  const { means } = session;
  const origin = originFor(opened, given as SceneOptions, means);
  // Threads never change a result, so a scene that cannot use them may ignore them.
  const workers = scene.options.includes('workers') ? given.workers : undefined;
  const resources = await means.supply(scene.options);
  const simulation = startScene(scene, { ...origin.options, ...resources, workers, game: means.game });
  const { name, description, ticks } = scene;
  return adopt(session, simulation, async () => {
    const timeline = session.createTimeline(simulation);
    return new Project({ name, description, ticks, simulation, timeline, origin }, session.tools);
  });
}

async function resume(
  session: Session,
  { world, sceneChange, restore }: Rebuilt,
  save: Save,
  tick: number | undefined,
): Promise<{ timeline: Timeline; hasHistory: boolean }> {
  const { recording } = save;
  const change = recording && (sceneChange ?? findRuleChange(recording.start, world.captureCheckpoint()));
  if (recording && !change) {
    const timeline = session.createTimeline(world, recording);
    if (tick !== undefined) await timeline.seek({ tickCount: tick });
    return { timeline, hasHistory: true };
  }
  const kept = recording
    ? [recording.start, ...recording.waypoints.flatMap((each) => each.checkpoint ?? [])]
    : [];
  const checkpoint =
    tick === undefined ? save.checkpoint : kept.findLast(({ tickCount }) => tickCount <= tick);
  restore(checkpoint ?? refuse(`it is no replay that holds tick ${tick}`));
  if (change) {
    const outcome = `It opens at its checkpoint of tick ${world.tickCount}, without its history`;
    session.log.write('warning', `The replay was made under other rules: ${change}. ${outcome}.`);
  }
  return { timeline: session.createTimeline(world), hasHistory: false };
}

async function openSave(
  session: Session,
  { name, bytes }: NamedFile,
  { tick, branch }: FileRequest,
): Promise<Status> {
  try {
    const file = decodeSave(bytes);
    const save = branch === undefined ? file : replayOfBranch(file, branch);
    const saved = branch === undefined ? savedProjectOf(file) : undefined;
    const rebuilt = await rebuildWorld(save.checkpoint, originOf(file.info), session.means);
    const { world: simulation, origin } = rebuilt;
    return await adopt(session, simulation, async () => {
      const { timeline, hasHistory } = await resume(session, rebuilt, save, tick);
      // Under other rules a replay loses the commands by which its labels are dated.
      const labels = hasHistory || !save.recording?.commands.length ? savedLabels(save.info.metadata) : [];
      const { name: title = baseName(name), description } = saved ?? {};
      const project = new Project(
        { name: title, description, simulation, origin, timeline, labels },
        session.tools,
      );
      if (saved && hasHistory) await loadBranches(project, save, saved, tick);
      else if (save.recording) project.filed.add(save.recording);
      const others = hasHistory ? [] : (saved?.branches.filter(({ replay }) => replay) ?? []);
      const warnings = others.map(
        (other) => `Its branch ${show(other.name)} opens only by itself, with openFile's branch.`,
      );
      for (const warning of [...warnings, ...loadProbes(project, session.tools, file)])
        session.log.write('warning', warning);
      return project;
    });
  } catch (error) {
    throw restate(error, { file: name });
  }
}

function openSource(
  session: Session,
  name: string,
  bytes: Uint8Array,
  request: FileRequest,
): Promise<Status> {
  const { path, files = [] } = request;
  const { tools } = session;
  const keyOf = (file: string): string => baseName(file).normalize().toLowerCase();
  function readFile(wanted: string): Uint8Array | undefined {
    const given =
      files.find((file) => file.name === wanted) ?? files.find((file) => keyOf(file.name) === keyOf(wanted));
    try {
      return given?.bytes ?? session.readFile(pathBeside(path ?? '', wanted));
    } catch {
      return undefined;
    }
  }
  const onWarning = (message: string): void => session.log.write('warning', `${name}: ${message}`);
  const options = pickOptions(request as LevelOptions, [...levelKeysOf(tools), 'frame']);
  return start(session, readSource(tools, name, bytes, { ...options, readFile, onWarning }), request);
}

function emptyProject({ memberKinds }: Tools): object {
  const kinds = Object.keys(memberKinds).filter((kind) => memberKinds[kind]!.isInNewProject);
  return { description: 'A new project.', members: kinds.map((kind) => ({ kind })) };
}

export const opening = (tools: Tools): OperationTable<Opening, Session> => ({
  openScene: {
    description: "Opens a built-in scene, or by its id the workbench's game alone.",
    input: () => ({ scene: name(), ...startShape(tools) }),
    run({ scene: name, ...options }, session) {
      return start(session, { scene: choose(byName(session.means.scenes), name, 'scene') }, options);
    },
  },
  openFile: {
    description: 'Opens a level, a scene file, a checkpoint, a replay or a project.',
    input: () =>
      withPlugins(
        {
          ...fileShape(),
          files: z.optional(z.array(z.strictObject({ name: z.string(), bytes: bytesShape() }))),
          ...startShape(tools),
          simulation: z.optional(z.enum(Object.keys(tools.levels))),
          mapping: z.optional(z.record(z.string(), z.string())),
          frame: z.optional(whole(0)),
          tick: z.optional(whole(0)),
          branch: z.optional(z.string()),
        },
        optionsShape(tools.levelOptions),
      ),
    run(request, session) {
      const { path, name: _, bytes: given, files, tick, branch, workers, ...options } = request;
      const { name, bytes } = fileOf(session, request);
      if (!isSave(bytes) && !/\.orrery$/i.test(name)) {
        if (tick !== undefined) refuse('tick applies only to a replay');
        if (branch !== undefined) refuse('branch applies only to a project file');
        return openSource(session, name, bytes, request);
      }
      const stray = Object.entries(options).find(([, value]) => value !== undefined);
      return stray
        ? refuse(`${stray[0]} does not apply to a save`)
        : openSave(session, { name, bytes }, request);
    },
  },
  loadReplay: {
    description: 'Opens a replay as openFile does, and refuses any other file.',
    input: () => ({ ...fileShape(), tick: z.optional(whole(0)) }),
    run(request, session) {
      const { name, bytes } = fileOf(session, request);
      if (restating({ file: name }, () => decodeSaveInfo(bytes)).kind !== 'replay')
        refuse(`${name} is a checkpoint, not a replay. Use openFile`);
      return openSave(session, { name, bytes }, request);
    },
  },
  createProject: {
    description: 'Opens what a scene file would hold, by default empty worlds.',
    input: () => ({ scene: z.optional(passedOn('The contents of a scene file.')), ...startShape(tools) }),
    run({ scene = emptyProject(tools), ...options }, session) {
      const text = JSON.stringify({ name: 'untitled', ...scene });
      return openSource(session, 'scene.json', new TextEncoder().encode(text), options);
    },
  },
  closeProject: {
    description: 'Closes the project, without saving it.',
    input: () => ({}),
    run(_, session) {
      const { name } = session.project.parts;
      session.replaceProject(undefined);
      session.log.write('info', `Closed ${name}.`);
    },
  },
});
