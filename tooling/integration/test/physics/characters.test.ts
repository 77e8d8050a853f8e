import { defineCoroutine, PhysicsContext } from '@orrery/physics';
import { builtInScenes, startScene } from '@orrery/scenes';
import { expect, it } from 'vitest';
import { describeConformance } from '../../src/conformance.js';

const v = (x = 0, y = 0, z = 0) => ({ x, y, z });
const FIRST_ID = 2 ** 24;

const nudge = defineCoroutine({
  key: 'nudge',
  step(state, physics) {
    crateOf(physics).applyImpulse(v(0, state.count++ % 3));
    return { frames: 2 };
  },
});

function createEmpty() {
  const physics = new PhysicsContext();
  physics.registerCoroutine(nudge);
  return physics;
}

function create() {
  const physics = createEmpty();
  physics.createCharacter({ position: v(0, 1.01) }).setWalkVelocity(v(3));
  physics.createBody({ shape: { type: 'cuboid', size: v(1, 1, 1) }, position: v(1, 0.6), mass: 5 });
  const shape = { type: 'cuboid', size: v(30, 0.2, 30) };
  physics.createBody({ shape, motionType: 'kinematic', linearVelocity: v(0, 0.5, 1) });
  physics.startCoroutine(nudge, { count: 0 });
  return physics;
}

const heroOf = (physics) => physics.getCharacter(FIRST_ID);
const crateOf = (physics) => physics.getBody(FIRST_ID + 1);

describeConformance('characters, grounding and coroutines', {
  create,
  createEmpty,
  observe: (physics) => [crateOf(physics).ground, heroOf(physics).velocity],
  mutators: {
    createCharacter: (physics) => physics.createCharacter2D(),
    setWalkVelocity: (physics) => heroOf(physics).setWalkVelocity(v(2, 0, 0.5)),
    jump: (physics) => heroOf(physics).jump(0.5),
    configureCharacter: (physics) => heroOf(physics).configure({ pushForce: 40, layer: 1 }),
    useAutomaticGrounding: (physics) => crateOf(physics).useAutomaticGrounding({ up: v(1, 3), probe: 'ray' }),
    suspendGrounding: (physics) => physics.getBody(FIRST_ID).suspendGrounding(3),
    setManualGrounding: (physics) => crateOf(physics).setManualGrounding({ point: v(), normal: v(1, 2) }),
    startCoroutine: (physics) => physics.startCoroutine(nudge, { count: 1 }),
    stopCoroutine: (physics) => physics.stopCoroutine(1),
  },
  refusals: {
    'a character with a bad layer': (physics) => physics.createCharacter({ layer: 40 }),
    'a bad last property': (physics) => heroOf(physics).configure({ mass: 1, layer: -1 }),
    'a crate that walks': (physics) => physics.apply({ type: 'jump', args: { id: FIRST_ID + 1, speed: 1 } }),
    'a ground without a normal': (physics) =>
      crateOf(physics).setManualGrounding({ point: v(), normal: v() }),
    'a state that is no data': (physics) => physics.startCoroutine(nudge, { count: Number.NaN }),
  },
});

it('the character scene takes the lift, jumps down and pushes its crate', () => {
  const scene = builtInScenes.find(({ name }) => name === 'character');
  const stack = startScene(scene);
  const physics = stack.engines[0].simulation;
  const hero = physics.getCharacter(physics.getCharacterIds()[0]);
  const grounds = new Set();
  let highest = 0;
  for (let tick = 0; tick < scene.ticks; tick++) {
    stack.tick();
    grounds.add(hero.ground?.collider);
    highest = Math.max(highest, hero.position.y);
  }
  const bodies = physics.getColliderIds().flatMap((id) => physics.getBody(id) ?? []);
  const lift = bodies.find((body) => body.motionType === 'kinematic');
  const crates = bodies.filter((body) => body.motionType === 'dynamic');
  expect([grounds.has(lift.id), highest > 4.9, hero.isGrounded]).toEqual([true, true, true]);
  expect([hero.position.x, hero.position.y]).toEqual([expect.closeTo(14, 0), expect.closeTo(0.9, 1)]);
  expect(crates.map(({ position }) => position.x > 14.5)).toEqual([false, true, false]);
});
