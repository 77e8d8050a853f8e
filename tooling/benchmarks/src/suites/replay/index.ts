import { strictEqual } from 'node:assert';
import { deflateSync } from 'node:zlib';
import { AtmosWorld } from '@orrery/api';
import { Random } from '@orrery/maths';
import { type Checkpoint, type NumericArray, replay, startRecording, Timeline } from '@orrery/runtime';
import { builtInScenes, startScene } from '@orrery/scenes';
import { decodeSave, encodeSave } from '@orrery/serialization';
import { median, millisecondsOf, race, type Suite } from '../../measure.js';
import { createStirred, requireAwake } from '../atmos/worlds.js';

const MILLION_VOXELS = { x: 8, y: 8, z: 4 };
const KIB = 1024;

const arraysOf = (blocks: Checkpoint['blocks']): NumericArray[] =>
  blocks.flatMap(({ fields }) => Object.values(fields));
const bytesOf = (arrays: readonly NumericArray[]): number =>
  arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);

/** Eight awake chunks. Each call of `play` is 2.5 simulated seconds, with eight edits before every tick. */
function createEditedRun() {
  const simulation = createStirred({ x: 2, y: 2, z: 2 });
  const random = Random.create(2);
  const place = (): number => Math.floor(Random.float(random, 0, 32));
  const play = (): void => {
    for (let tick = 0; tick < 50; tick++) {
      for (let edit = 0; edit < 8; edit++)
        simulation.addGas(
          { x: place(), y: place(), z: place() },
          { gas: 'oxygen', moles: 5, temperature: 400 },
        );
      simulation.tick();
    }
  };
  return { simulation, world: simulation.world, play };
}

function runStation(): { timeline: Timeline; stack: ReturnType<typeof startScene> } {
  const scene = builtInScenes.find(({ name }) => name === 'station-breach')!;
  const stack = startScene(scene);
  const timeline = new Timeline(stack);
  for (let tick = 0; tick < scene.ticks; tick++) stack.tick();
  return { timeline, stack };
}

export const suite: Suite = {
  record() {
    const runs = { baseline: createEditedRun(), ours: createEditedRun(), timeline: createEditedRun() };
    const recorder = startRecording(runs.ours.world);
    new Timeline(runs.timeline.world);
    const times = race(
      { baseline: runs.baseline.play, ours: runs.ours.play, timeline: runs.timeline.play },
      { warmUps: 1, rounds: 9 },
    );
    const recording = recorder.stop();
    requireAwake(runs.ours.simulation, 8);
    const copy = new AtmosWorld();
    replay(copy, recording);
    strictEqual(copy.computeStateHash(), runs.baseline.world.computeStateHash());
    return {
      unit: 'ms for 50 ticks and 400 edits',
      ours: times.ours,
      baseline: times.baseline,
      baselineName: 'the unrecorded run',
      target: 1.1,
      details: {
        'times the unrecorded run, with a timeline': times.timeline / times.baseline,
        'file bytes a command':
          (encodeSave(recording).length - encodeSave(recording.start).length) / recording.commands.length,
      },
    };
  },

  checkpoint() {
    const simulation = createStirred(MILLION_VOXELS);
    const { world } = simulation;
    const times = { ours: [] as number[], baseline: [] as number[] };
    let checkpoint = world.captureCheckpoint();
    let changed: NumericArray[] = [];
    for (let round = -3; round < 15; round++) {
      // A tick before each side, so that both find the caches and the collector in the same state.
      world.tick();
      const copy = millisecondsOf(() => changed.map((values) => values.slice()));
      world.tick();
      const earlier = new Set(checkpoint.blocks);
      const capture = millisecondsOf(() => {
        checkpoint = world.captureCheckpoint();
      });
      changed = arraysOf(checkpoint.blocks.filter((block) => !earlier.has(block)));
      if (round < 0) continue;
      times.ours.push(capture);
      times.baseline.push(copy);
    }
    requireAwake(simulation, 256);
    return {
      unit: 'ms',
      ours: median(times.ours),
      baseline: median(times.baseline),
      baselineName: 'copying the same bytes into fresh arrays',
      target: 2,
      details: { 'MiB copied': bytesOf(changed) / KIB / KIB },
    };
  },

  async seek() {
    const { timeline, stack } = runStation();
    const recording = { ...timeline.toRecording(), waypoints: [] };
    const copy = startScene(builtInScenes.find(({ name }) => name === 'station-breach')!);
    const random = Random.create(3);
    const times = { ours: [] as number[], baseline: [] as number[] };
    for (let round = -3; round < 21; round++) {
      const to = { tickCount: Math.floor(Random.float(random, 0, recording.endTickCount)) };
      const start = performance.now();
      await timeline.seek(to);
      const seek = performance.now() - start;
      const fromStart = millisecondsOf(() => replay(copy, recording, { to }));
      strictEqual(stack.computeStateHash(), copy.computeStateHash());
      if (round < 0) continue;
      times.ours.push(seek);
      times.baseline.push(fromStart);
    }
    return {
      unit: 'ms to a random tick of station-breach',
      ours: median(times.ours),
      baseline: median(times.baseline),
      baselineName: 'replaying from the start',
      details: {
        'ms, the slowest seek': Math.max(...times.ours),
        'KiB of checkpoints': timeline.checkpointBytes / KIB,
      },
    };
  },

  'file-size'() {
    const { world } = createStirred({ x: 4, y: 4, z: 4 });
    for (let tick = 0; tick < 10; tick++) world.tick();
    const checkpoint = world.captureCheckpoint();
    const raw = Buffer.concat(
      arraysOf(checkpoint.blocks).map(
        ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
      ),
    );
    let file: Uint8Array = new Uint8Array();
    const encode = (): void => {
      file = encodeSave(checkpoint);
    };
    const times = race({ encode, decode: () => decodeSave(file) }, { warmUps: 1, rounds: 3 });
    const { timeline, stack } = runStation();
    const recording = timeline.toRecording();
    return {
      unit: 'KiB for 262,144 turbulent voxels',
      ours: file.length / KIB,
      baseline: deflateSync(raw).length / KIB,
      baselineName: "zlib's default on the same arrays",
      details: {
        'KiB unpacked': raw.length / KIB,
        'ms to encode': times.encode,
        'ms to decode': times.decode,
        'KiB, a checkpoint of station-breach': encodeSave(stack.captureCheckpoint()).length / KIB,
        'KiB, its replay': encodeSave({ ...recording, waypoints: [] }).length / KIB,
        'KiB, its replay with a checkpoint every 2.5 s': encodeSave(recording).length / KIB,
      },
    };
  },
};
