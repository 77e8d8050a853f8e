import Rapier from '@dimforge/rapier3d-simd-compat';
import { Random } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { coreOf } from '@orrery/runtime/engine';
import { TrackedInstances } from '@orrery/three';
import { WorldView } from '@orrery/view';
import { BoxGeometry, InstancedMesh, Matrix4, MeshBasicMaterial, Quaternion, Vector3 } from 'three';
import { median, millisecondsOf, type Suite } from '../../measure.js';

const BODY_COUNT = 10_000;
const WARM_UPS = 40;
const ROUNDS = 100;
const FRAME_SECONDS = 1 / 60;
const NO_GRAVITY = { x: 0, y: 0, z: 0 };

/** Drifting and spinning, and too far apart to touch. */
function scatterBodies() {
  const random = Random.create(1);
  const vector = () => ({ x: Random.float(random), y: Random.float(random), z: Random.float(random) });
  return Array.from({ length: BODY_COUNT }, (_, at) => ({
    position: { x: 10 * (at % 100), y: 0, z: 10 * Math.floor(at / 100) },
    linearVelocity: vector(),
    angularVelocity: vector(),
  }));
}

const look = { geometry: new BoxGeometry(), material: new MeshBasicMaterial() };

/** Each `frame` steps, and returns the milliseconds that drawing took. */
function createOurs(): { mesh: InstancedMesh; frame(): number } {
  const physics = new PhysicsContext({ environment: { gravity: NO_GRAVITY } });
  const shape = { type: 'cuboid', size: { x: 1, y: 1, z: 1 } } as const;
  for (const body of scatterBodies()) physics.createBody({ ...body, shape, canSleep: false });
  // The view reads the poses at the end of each tick. That is drawing too, so it is timed from both sides.
  const { tickListeners } = coreOf(physics)!;
  let [start, reading] = [0, 0];
  tickListeners.add(() => {
    start = performance.now();
  });
  const view = new WorldView(physics);
  tickListeners.add(() => {
    reading += performance.now() - start;
  });
  const mesh = new TrackedInstances(view, physics, look);
  // Half a tick, so that every frame has to interpolate.
  physics.update(FRAME_SECONDS / 2);
  return {
    mesh,
    frame() {
      reading = 0;
      physics.update(FRAME_SECONDS);
      return millisecondsOf(() => view.update(FRAME_SECONDS)) + reading;
    },
  };
}

/** Rapier at its best: bodies held in an array, poses read into reused objects, and no interpolation. */
async function createTheirs(): Promise<{ mesh: InstancedMesh; frame(): number }> {
  await Rapier.init();
  const world = new Rapier.World(NO_GRAVITY);
  const bodies = scatterBodies().map(({ position: p, linearVelocity: v, angularVelocity }) => {
    const description = Rapier.RigidBodyDesc.dynamic().setTranslation(p.x, p.y, p.z).setLinvel(v.x, v.y, v.z);
    const body = world.createRigidBody(description.setAngvel(angularVelocity).setCanSleep(false));
    world.createCollider(Rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5), body);
    return body;
  });
  const mesh = new InstancedMesh(look.geometry, look.material, BODY_COUNT);
  const [matrix, position, rotation, scale] = [
    new Matrix4(),
    new Vector3(),
    new Quaternion(),
    new Vector3(1, 1, 1),
  ];
  const turn = { x: 0, y: 0, z: 0, w: 1 };
  const write = (): void => {
    for (let at = 0; at < bodies.length; at++) {
      bodies[at]!.translation(position);
      mesh.setMatrixAt(at, matrix.compose(position, rotation.copy(bodies[at]!.rotation(turn)), scale));
    }
    mesh.instanceMatrix.needsUpdate = true;
  };
  return {
    mesh,
    frame() {
      world.step();
      return millisecondsOf(write);
    },
  };
}

export const suite: Suite = {
  async sync() {
    const [ours, theirs] = [createOurs(), await createTheirs()];
    const rounds = Array.from({ length: WARM_UPS + ROUNDS }, () => [ours.frame(), theirs.frame()]).slice(
      WARM_UPS,
    );
    const other = theirs.mesh.instanceMatrix.array as Float32Array;
    const gap = other.reduce(
      (most, value, at) => Math.max(most, Math.abs(value - ours.mesh.instanceMatrix.array[at]!)),
      0,
    );
    return {
      unit: 'ms a frame',
      ours: median(rounds.map(([time]) => time!)),
      baseline: median(rounds.map(([, time]) => time!)),
      baselineName: "a loop over Rapier's bodies",
      target: 0.5,
      details: { bodies: ours.mesh.count, 'largest difference between the matrices': gap },
    };
  },
};
