import { Random } from '@orrery/maths';
import { expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { dimensions, in3D, p, v, withFloor } from './support.js';

/** One random edit. Some are refused, which must change nothing. */
function edit(physics, random) {
  const pick = (list) => list[Random.int(random, 0, Math.max(1, list.length))];
  const within = (size) => Random.float(random, -size, size);
  const space = pick(dimensions);
  const dimension = space.name.toLowerCase();
  const anyBody = () => space.get(physics, pick(physics.getColliderIds(dimension)));
  const jointId = pick(physics.getJointIds());
  const joint = physics.getJoint(jointId) ?? physics.getJoint2D(jointId);
  const ragdollId = pick(physics.getRagdollIds());
  const ragdoll = physics.getRagdoll(ragdollId) ?? physics.getRagdoll2D(ragdollId);
  const kinds = [space.hinge, space.slider, space.weld, { type: 'distance' }, { type: 'cone-twist' }];
  const create = () =>
    space.body(physics, {
      shape: pick([space.ball(0.3), space.block(0.8), { type: 'capsule', radius: 0.2, height: 1 }]),
      position: space.at(within(2), 1.5 + within(1)),
      linearVelocity: space.at(within(pick([1, 200])), within(5)),
      continuousCollision: pick(['inherit', 'auto', 'continuous']),
      motionType: pick(['dynamic', 'dynamic', 'dynamic', 'kinematic']),
      key: pick([undefined, 'a', 'b']),
    });
  const link = () => space.joint(physics, { ...pick(kinds), bodyA: anyBody(), bodyB: anyBody() });
  const change = pick([
    ...[create, create, create, link, link, link, link],
    () => joint?.configure({ limits: pick([null, { min: 0, max: 0.5 }, { swing: 0.3, twist: 0 }]) }),
    () => joint?.configure({ motor: pick([null, { speed: 3 }, { target: 0.2 }, { maxForce: 2 }]) }),
    () => joint?.configure({ spring: pick([null, { stiffness: 1e6 }]), breakForce: pick([null, 30]) }),
    () => joint?.configure({ isEnabled: within(1) > -0.5, collision: pick(['allow', 'suppress']) }),
    () => joint?.destroy(),
    () => {
      const [bodyA, bodyB] = [anyBody(), anyBody()];
      space.ragdoll(physics, { links: [bodyA, bodyB], joints: [{ ...space.hinge, bodyA, bodyB }] });
    },
    () => ragdoll?.[pick(['activateDynamic', 'deactivateToKinematic', 'destroy'])](),
    () => anyBody()?.[pick(['destroy', 'deactivate', 'activate', 'activate', 'sleep'])](),
    () => anyBody()?.configure({ halfThickness: 0.6 + within(0.5), elevation: 0.5 + within(0.5) }),
    () => physics.applySettings({ mode: pick(['mixed', 'mixed', 'mixed', 'both']) }),
  ]);
  try {
    change();
  } catch (error) {
    if (!error.code) throw error;
  }
}

it.each([1, 2, 3, 4])(
  'joints, ragdolls, sweeps and prisms survive rollbacks and loading (seed %i)',
  (seed) => {
    const options = { settings: { mode: 'mixed' }, environment: { gravity2D: p(0, -1) } };
    const [straight, rolled] = [0, 1].map(() => withFloor(in3D, {}, options).physics);
    for (const physics of [straight, rolled])
      for (const x of [-4, 4]) physics.createCollider({ shape: in3D.block(0.1, 9), position: v(x) });
    const play = (physics, tick, salt = 0) => {
      edit(physics, Random.create(1e6 * seed + 1e3 * salt + tick));
      physics.tick();
    };
    const limits = [];
    straight.onLimit(({ limit }) => limits.push(limit));
    let mostJoints = 0;
    for (let tick = 0; tick < 240; tick++) {
      const checkpoint = rolled.captureCheckpoint();
      const isChecked = tick % 8 === 0;
      for (let ahead = 0; isChecked && ahead < 5; ahead++) play(rolled, tick + ahead, 1);
      rolled.restoreCheckpoint(checkpoint);
      const loaded = isChecked ? [new PhysicsContext()] : [];
      loaded[0]?.restoreCheckpoint(structuredClone(checkpoint));
      for (const physics of [straight, rolled, ...loaded]) play(physics, tick);
      for (const physics of [rolled, ...loaded])
        expect(physics.computeStateHash(), `tick ${tick}`).toBe(straight.computeStateHash());
      mostJoints = Math.max(mostJoints, straight.getJointIds().length);
    }
    expect(mostJoints).toBeGreaterThan(3);
    expect(limits).not.toContain('domain');
  },
);
