// The part of the conformance subject that has a character, grounding and a coroutine.

import { defineCoroutine, PhysicsContext } from '@orrery/physics';

const v = (x = 0, y = 0, z = 0) => ({ x, y, z });
const heroOf = (physics) => physics.getCharacter(physics.getCharacterIds('3d')[0]);
const crateOf = (physics) => physics.getBody(heroOf(physics).id + 1);

const nudge = defineCoroutine({
  key: 'nudge',
  step(state, physics) {
    crateOf(physics).applyImpulse(v(0, state.count++ % 3));
    return { frames: 2 };
  },
});

export function createContext() {
  const physics = new PhysicsContext();
  physics.registerCoroutine(nudge);
  return physics;
}

export function addWalkers(physics) {
  physics.createCharacter({ position: v(50, 1.01) }).setWalkVelocity(v(3));
  physics.createBody({ shape: { type: 'cuboid', size: v(1, 1, 1) }, position: v(51, 0.6), mass: 5 });
  const shape = { type: 'cuboid', size: v(30, 0.2, 30) };
  physics.createBody({ shape, position: v(50), motionType: 'kinematic', linearVelocity: v(0, 0.5, 1) });
  physics.startCoroutine(nudge, { count: 0 });
}

export const observeWalkers = (physics) => [crateOf(physics).ground, heroOf(physics).velocity];

export const walkerMutators = {
  createCharacter: (physics) => physics.createCharacter2D({ position: { x: 50, y: 0 } }),
  setWalkVelocity: (physics) => heroOf(physics).setWalkVelocity(v(2, 0, 0.5)),
  jump: (physics) => heroOf(physics).jump(0.5),
  configureCharacter: (physics) => heroOf(physics).configure({ pushForce: 40, layer: 1 }),
  useAutomaticGrounding: (physics) => crateOf(physics).useAutomaticGrounding({ up: v(1, 3), probe: 'ray' }),
  suspendGrounding: (physics) => physics.getBody(heroOf(physics).id).suspendGrounding(3),
  setManualGrounding: (physics) => crateOf(physics).setManualGrounding({ point: v(), normal: v(1, 2) }),
  startCoroutine: (physics) => physics.startCoroutine(nudge, { count: 1 }),
  stopCoroutine: (physics) => physics.stopCoroutine(physics.getCoroutineIds().at(-1)),
};

export const walkerRefusals = {
  'a character with a bad layer': (physics) => physics.createCharacter({ layer: 40 }),
  "a character's bad last property": (physics) => heroOf(physics).configure({ mass: 1, layer: -1 }),
  'a crate that jumps': (physics) =>
    physics.apply({ type: 'jump', args: { id: crateOf(physics).id, speed: 1 } }),
  'a ground without a normal': (physics) => crateOf(physics).setManualGrounding({ point: v(), normal: v() }),
  'a state that is no data': (physics) => physics.startCoroutine(nudge, { count: Number.NaN }),
};
