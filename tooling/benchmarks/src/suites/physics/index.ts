import { Random, Vec3 } from '@orrery/maths';
import { type Body, defineShape, PhysicsContext } from '@orrery/physics';
import { builtInScenes } from '@orrery/scenes';
import { median, millisecondsOf, type Row, race, type Suite } from '../../measure.js';
import { mirror2D } from './box2d.js';
import { BOXES, heap2D, heap3D, ROUND_SHAPES } from './heaps.js';
import { mirror3D, RAPIER, Ray } from './rapier.js';
import type { Rival, Sample } from './rival.js';
import { saveAndRestore } from './save-restore.js';
import { terrain3D } from './terrain.js';

const STEPS = 300;
const STRETCH = 30;
const WARM_UP_STEPS = 60;

function open(name: string): PhysicsContext {
  const [member] = builtInScenes.find((scene) => scene.name === name)!.createMembers({ sleep: false });
  return (member as unknown as { simulation: PhysicsContext }).simulation;
}

function samplesOf(physics: PhysicsContext): Sample[] {
  return physics.getColliderIds().flatMap((id) => {
    const body = physics.getBody(id) ?? physics.getBody2D(id);
    return body ? { height: body.position.y, speed: Math.hypot(...Object.values(body.linearVelocity)) } : [];
  });
}

const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each step's time for two worlds. They take turns in stretches, so that neither empties the other's cache at every step. */
function stepBoth(first: () => void, second: () => void, steps: number): [number[], number[]] {
  const times: [number[], number[]] = [[], []];
  for (let done = 0; done < steps; done += STRETCH) {
    for (const [side, step] of [first, second].entries()) {
      for (let i = done; i < Math.min(steps, done + STRETCH); i++) times[side]!.push(millisecondsOf(step));
    }
  }
  return times;
}

/** A built-in scene's name, or a function that builds a world. */
type Source = string | (() => PhysicsContext);

function run<T extends Rival>(source: Source, mirror: (physics: PhysicsContext) => T, steps: number) {
  const physics = typeof source === 'string' ? open(source) : source();
  const rival = mirror(physics);
  return { physics, rival, times: stepBoth(() => physics.tick(), rival.step, steps) };
}

function stepRow(
  source: Source,
  mirror: (physics: PhysicsContext) => Rival,
  target: number,
  ideal?: number,
): Omit<Row, 'name'> {
  // A run that is thrown away, so that both engines are fully compiled before the one that counts.
  run(source, mirror, WARM_UP_STEPS).rival.free();
  const { physics, rival, times } = run(source, mirror, STEPS);
  const sides = [samplesOf(physics), rival.samples()];
  rival.free();
  const heights = sides.map((samples) => samples.map(({ height }) => height));
  const speeds = sides.map((samples) => samples.map(({ speed }) => speed));
  const both = (figure: (values: number[]) => number, lists: number[][]): string =>
    lists.map((values) => figure(values).toFixed(3)).join(' against ');
  return {
    unit: 'ms a step',
    ours: median(times[0]),
    baseline: median(times[1]),
    baselineName: rival.name,
    target,
    details: {
      ...(ideal
        ? { [`height of the top box, ideally ${ideal} (m)`]: both((all) => Math.max(...all), heights) }
        : {
            'mean height (m)': both(mean, heights),
            'height of the lowest body (m)': both((all) => Math.min(...all), heights),
          }),
      'mean speed at the end (m/s)': both(mean, speeds),
      'mean step (ms)': both(mean, times),
      'memory for each body (bytes)': Math.round(physics.memoryBytes / sides[0]!.length),
    },
  };
}

function rays(): Omit<Row, 'name'> {
  const { physics, rival } = run('pile-3d', mirror3D, WARM_UP_STEPS);
  const random = Random.create(1);
  const within = (size: number): Vec3 =>
    Vec3.create(...[0, 5, 0].map((at) => at + Random.float(random, -size, size)));
  const requests = Array.from({ length: 10_000 }, () => {
    const above = Vec3.create(Random.float(random, -1, 1), Random.float(random), Random.float(random, -1, 1));
    const origin = Vec3.add(Vec3.scale(Vec3.normalize(above), 25), Vec3.create(0, 1, 0));
    return { origin, direction: Vec3.normalize(Vec3.sub(within(6), origin)), maxDistance: 100 };
  });
  const theirRays = requests.map(({ origin, direction }) => new Ray(origin, direction));
  const totals = { ours: 0, theirs: 0 };
  const times = race(
    {
      ours() {
        totals.ours = 0;
        for (const ray of requests) totals.ours += physics.query3D.raycast(ray)?.distance ?? 0;
      },
      theirs() {
        totals.theirs = 0;
        for (const ray of theirRays) totals.theirs += rival.world.castRay(ray, 100, true)?.timeOfImpact ?? 0;
      },
    },
    { warmUps: 5, rounds: 21 },
  );
  rival.free();
  const [ours, theirs] = [totals.ours, totals.theirs].map((total) => (total / requests.length).toFixed(2));
  return {
    unit: 'ms for 10,000 rays',
    ours: times.ours,
    baseline: times.theirs,
    baselineName: RAPIER,
    target: 0.8,
    details: { 'mean distance (m)': `${ours} against ${theirs}` },
  };
}

/** The pile, ten high, on a larger plan. */
function widePile(width: number, depth: number): PhysicsContext {
  const physics = new PhysicsContext({ settings: { sleep: false } });
  physics.createCollider({
    shape: { type: 'cuboid', size: Vec3.create(200, 1, 200) },
    position: Vec3.create(0, -0.5, 0),
  });
  const shape = defineShape({ type: 'cuboid', size: Vec3.create(1, 1, 1) });
  for (let index = 0; index < 10 * width * depth; index++) {
    const [x, z, y] = [index % width, Math.floor(index / width) % depth, Math.floor(index / (width * depth))];
    physics.createBody({ shape, position: Vec3.create(1.1 * x, 0.6 + 1.1 * y, 1.1 * z) });
  }
  return physics;
}

function scaling(): Omit<Row, 'name'> {
  // One after the other, so that the small world keeps the cache to itself.
  const [large, small] = [widePile(40, 25), widePile(10, 10)].map((physics) => ({
    time: median(Array.from({ length: STEPS }, () => millisecondsOf(() => physics.tick()))),
    bytes: Math.round(physics.memoryBytes / (physics.colliderCount - 1)),
  }));
  return {
    unit: 'ms a step for 10,000 bodies',
    ours: large!.time,
    baseline: small!.time,
    baselineName: '1,000 bodies',
    target: 15,
    details: { 'memory for each body (bytes)': `${large!.bytes} against ${small!.bytes}` },
  };
}

/** A heap of 10,240 boxes, as it lands. */
async function twoWorkers(): Promise<Omit<Row, 'name'>> {
  const [two, one] = [2, 1].map((workers) => heap3D(BOXES, 32, 10, { workers })) as [
    PhysicsContext,
    PhysicsContext,
  ];
  await two.whenWorkersStarted();
  const step = (steps: number) =>
    stepBoth(
      () => two.tick(),
      () => one.tick(),
      steps,
    );
  step(2 * WARM_UP_STEPS);
  const times = step(4 * STRETCH);
  const isSame = two.computeStateHash() === one.computeStateHash();
  two.dispose();
  return {
    unit: 'ms a step',
    ours: median(times[0]),
    baseline: median(times[1]),
    baselineName: 'one thread',
    target: 0.7,
    details: { 'the same state': String(isSame) },
  };
}

/** Metres. */
const LINK = 0.5;

/** A hundred chains of twenty links, a metre apart, which are let go from the horizontal. */
function chains(): PhysicsContext {
  const physics = new PhysicsContext({ settings: { sleep: false } });
  const shape = defineShape({ type: 'cuboid', size: Vec3.create(LINK, 0.1, 0.1) });
  for (let z = 0; z < 100; z++) {
    let bodyA: Body | undefined;
    for (let link = 0; link < 20; link++) {
      const bodyB = physics.createBody({ shape, position: Vec3.create(LINK * (link + 0.5), 0, z) });
      physics.createJoint({ type: 'ball-socket', bodyA, bodyB, anchor: Vec3.create(LINK * link, 0, z) });
      bodyA = bodyB;
    }
  }
  return physics;
}

function joints(): Omit<Row, 'name'> {
  const times: [number[], number[]] = [[], []];
  const stretches: [number[], number[]] = [[], []];
  // The first run is thrown away.
  for (const steps of [WARM_UP_STEPS, STEPS]) {
    const physics = chains();
    const rival = mirror3D(physics);
    const handles = physics.getJointIds().map((id) => physics.getJoint(id)!);
    for (let done = 0; done < steps; done += STRETCH) {
      const taken = stepBoth(() => physics.tick(), rival.step, STRETCH);
      if (steps === WARM_UP_STEPS) continue;
      const gaps = [handles.map((joint) => Vec3.distance(joint.anchorA, joint.anchorB)), rival.gaps()];
      for (const side of [0, 1]) {
        times[side]!.push(...taken[side]!);
        stretches[side]!.push((100 * mean(gaps[side]!)) / LINK);
      }
    }
    rival.free();
  }
  const both = (figure: (values: number[]) => number, sides: number[][]): string =>
    sides.map((values) => figure(values).toFixed(3)).join(' against ');
  return {
    unit: 'ms a step',
    ours: median(times[0]),
    baseline: median(times[1]),
    baselineName: RAPIER,
    target: 0.8,
    details: {
      'mean stretch (%)': both(mean, stretches),
      'greatest stretch (%)': both((all) => Math.max(...all), stretches),
      'mean step (ms)': both(mean, times),
    },
  };
}

export const suite: Suite = {
  'pile-3d': () => stepRow('pile-3d', mirror3D, 0.45, 9.5),
  'box-heap-3d': () => stepRow(() => heap3D(BOXES, 10, 10), mirror3D, 0.6),
  'round-heap-3d': () => stepRow(() => heap3D(ROUND_SHAPES, 10, 10), mirror3D, 0.6),
  'tumble-3d': () => stepRow('tumble-3d', mirror3D, 0.6),
  'terrain-3d': () => stepRow(terrain3D, mirror3D, 0.7),
  'pyramid-2d': () => stepRow('pyramid-2d', mirror2D, 0.8, 59.5),
  'heap-2d': () => stepRow(heap2D, mirror2D, 0.8),
  'joints-3d': joints,
  'rays-3d': rays,
  'save-restore-3d': () => saveAndRestore(open('pile-3d'), RAPIER),
  'scaling-3d': scaling,
  'workers-2': twoWorkers,
};
