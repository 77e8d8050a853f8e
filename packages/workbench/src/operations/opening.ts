import type { VoxelPosition } from '@orrery/api';
import type { Checkpoint, Timeline } from '@orrery/runtime';
import { findRuleChange } from '@orrery/runtime/engine';
import type { Scene, SceneOptions } from '@orrery/scenes';
import {
  baseName,
  choose,
  labelled,
  type OperationTable,
  pathBeside,
  refuse,
  relabel,
  type Shape,
  shapes,
} from '@orrery/scenes/internal';
import { decodeSave, decodeSaveInfo, isSave, restoreSave, type Save } from '@orrery/serialization';
import * as z from 'zod/mini';

import { savedLabels } from '../project/labels.js';
import { type LevelOptions, type Origin, originOf, readSource, scenesWith } from '../project/origin.js';
import { Project } from '../project/project.js';
import { buildScene, type OwnWorld, rebuildWorld } from '../project/rebuild.js';
import type { Session } from '../session.js';
import { type Status, statusOf } from './status.js';

/** As `startScene` takes them. */
export interface StartOptions extends Pick<SceneOptions, 'seed' | 'workers' | 'sleep' | 'openDoors'> {
  readonly chunkSize?: VoxelPosition | undefined;
  readonly size?: VoxelPosition | undefined;
  readonly breaches?: readonly VoxelPosition[] | undefined;
}

export interface NamedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

interface FileRequest extends StartOptions, Omit<LevelOptions, 'ignite'> {
  /** Give this, or `name` and `bytes`. */
  readonly path?: string | undefined;
  readonly name?: string | undefined;
  readonly bytes?: Uint8Array | undefined;
  /** Levels and tilesets that it may refer to. They match by path, or else by the last part of it. */
  readonly files?: readonly NamedFile[] | undefined;
  readonly ignite?: readonly VoxelPosition[] | undefined;
  /** For a replay, where to begin. Default: its start, or under other rules its last checkpoint. */
  readonly tick?: number | undefined;
}

export interface Opening {
  openScene(args: StartOptions & { scene: string }): Promise<Status>;
  openFile(args: FileRequest): Promise<Status>;
  loadReplay(args: Pick<FileRequest, 'path' | 'name' | 'bytes' | 'tick'>): Promise<Status>;
  createProject(args: StartOptions & { scene?: object }): Promise<Status>;
  closeProject(): void;
}

const { flag, toInt3, voxel, whole } = shapes;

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

const startShape = (): Shape<StartOptions> => ({
  seed: z.optional(z.int()),
  workers: z.optional(whole(1, 64)),
  sleep: flag(),
  chunkSize: z.optional(voxel()),
  size: z.optional(voxel()),
  breaches: z.optional(z.array(voxel())),
  openDoors: flag(),
});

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

async function start(
  session: Session,
  scene: Scene,
  made: Omit<Origin, 'options'>,
  given: StartOptions,
): Promise<Status> {
  const { seed, sleep, openDoors, chunkSize, size, breaches } = given;
  const options: SceneOptions = {
    seed,
    sleep,
    openDoors,
    // Threads never change a result, so a scene that cannot use them may ignore them.
    workers: scene.options.includes('workers') ? given.workers : undefined,
    chunkSize: chunkSize && { ...chunkSize, z: chunkSize.z ?? 1 },
    size: size && { ...size, z: size.z ?? 1 },
    breaches: breaches?.map(toInt3),
  };
  const simulation = await buildScene(scene, options, session);
  const { name, description, ticks } = scene;
  return adopt(session, simulation, async () => {
    const timeline = session.createTimeline(simulation);
    return new Project({ name, description, ticks, simulation, timeline, origin: { ...made, options } });
  });
}

/** Exactly if that can be done, and otherwise fitted to a game that has been patched since. */
export function restoreEitherWay(world: OwnWorld, checkpoint: Checkpoint): void {
  try {
    world.restoreCheckpoint(checkpoint);
  } catch {
    restoreSave(world, { checkpoint });
  }
}

async function resume(
  session: Session,
  world: OwnWorld,
  save: Save,
  tick: number | undefined,
): Promise<Timeline> {
  const { recording } = save;
  const change = recording && findRuleChange(recording.start, world.captureCheckpoint());
  if (recording && !change) {
    const timeline = session.createTimeline(world, recording);
    if (tick !== undefined) await timeline.seek({ tickCount: tick });
    return timeline;
  }
  const kept = recording
    ? [recording.start, ...recording.waypoints.flatMap((each) => each.checkpoint ?? [])]
    : [];
  const checkpoint =
    tick === undefined ? save.checkpoint : kept.findLast(({ tickCount }) => tickCount <= tick);
  restoreEitherWay(world, checkpoint ?? refuse(`it is no replay that holds tick ${tick}`));
  if (change) {
    const outcome = `It opens at its checkpoint of tick ${world.tickCount}, without its history`;
    session.log.write('warning', `The replay was made under other rules: ${change}. ${outcome}.`);
  }
  return session.createTimeline(world);
}

async function openSave(session: Session, name: string, bytes: Uint8Array, tick?: number): Promise<Status> {
  try {
    const save = decodeSave(bytes);
    const origin = originOf(save.info);
    const simulation = await rebuildWorld(save.checkpoint, origin, session);
    return await adopt(session, simulation, async () => {
      const timeline = await resume(session, simulation, save, tick);
      // Under other rules a replay loses the commands by which its labels are dated.
      const hasAllCommands = timeline.head.sequence === (save.recording?.commands.length ?? 0);
      const labels = hasAllCommands ? savedLabels(save.info.metadata) : [];
      return new Project({ name: baseName(name), simulation, origin, timeline, labels });
    });
  } catch (error) {
    throw relabel(`openFile: ${name}`, error);
  }
}

function openSource(
  session: Session,
  name: string,
  bytes: Uint8Array,
  request: FileRequest,
): Promise<Status> {
  const { path, files = [], simulation, mapping, ignite, frame } = request;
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
  const options = { simulation, mapping, frame, ignite: ignite?.map(toInt3), readFile, onWarning };
  const { scene, origin } = readSource(name, bytes, options);
  return start(session, scene, origin, request);
}

const EMPTY_PROJECT = {
  name: 'untitled',
  description: 'A new project.',
  members: [{ kind: 'atmos' }, { kind: 'physics' }],
};

export const opening: OperationTable<Opening, Session> = {
  openScene: {
    description: "Opens a built-in scene, or by its id the workbench's game alone.",
    input: () => ({ scene: shapes.name(), ...startShape() }),
    run({ scene: name, ...options }, session) {
      const scenes = scenesWith(session.game);
      const scene = choose(Object.fromEntries(scenes.map((each) => [each.name, each])), name, 'scene');
      return start(session, scene, { scene: name }, options);
    },
  },
  openFile: {
    description: 'Opens a level, a scene file, a checkpoint or a replay.',
    input: () => ({
      ...fileShape(),
      files: z.optional(z.array(z.strictObject({ name: z.string(), bytes: bytesShape() }))),
      ...startShape(),
      simulation: z.optional(z.enum(['gas', 'fire', 'physics'])),
      mapping: z.optional(z.record(z.string(), z.string())),
      ignite: z.optional(z.array(voxel())),
      frame: z.optional(whole(0)),
      tick: z.optional(whole(0)),
    }),
    run(request, session) {
      const { path, name: _, bytes: given, files, tick, workers, ...options } = request;
      const { name, bytes } = fileOf(session, request);
      if (!isSave(bytes) && !/\.orrery$/i.test(name)) {
        if (tick !== undefined) refuse('tick applies only to a replay');
        return openSource(session, name, bytes, request);
      }
      const stray = Object.entries(options).find(([, value]) => value !== undefined);
      return stray ? refuse(`${stray[0]} does not apply to a save`) : openSave(session, name, bytes, tick);
    },
  },
  loadReplay: {
    description: 'Opens a replay as openFile does, and refuses any other file.',
    input: () => ({ ...fileShape(), tick: z.optional(whole(0)) }),
    run(request, session) {
      const { name, bytes } = fileOf(session, request);
      if (labelled(`loadReplay: ${name}`, () => decodeSaveInfo(bytes)).kind !== 'replay')
        refuse(`${name} is a checkpoint, not a replay. Use openFile`);
      return openSave(session, name, bytes, request.tick);
    },
  },
  createProject: {
    description: 'Opens what a scene file would hold, by default empty gas and physics worlds.',
    input: () => ({ scene: z.optional(shapes.passedOn('The contents of a scene file.')), ...startShape() }),
    run({ scene = EMPTY_PROJECT, ...options }, session) {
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
};
