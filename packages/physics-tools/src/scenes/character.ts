import { Quat } from '@orrery/maths';
import { type ColliderId, defineCoroutine, type PhysicsContext } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';
import { bodyScene } from './body-scene.js';

const WALK_SPEED = 3;
/** Metres. */
const DECK_HEIGHT = 1.6;
const LIFT_X = 6;
const LIFT_RISE = 2;
const FINISH_X = 14;

const lift = /* @__PURE__ */ defineCoroutine<{ id: ColliderId; stage: number }>({
  key: 'lift',
  step(state, physics) {
    const speed = [0, LIFT_RISE, 0, -LIFT_RISE][state.stage++ % 4]!;
    physics.getBody(state.id)?.setLinearVelocity({ x: 0, y: speed, z: 0 });
    return { seconds: 1 };
  },
});

/** Walks along x, waiting for the lift and on it, and jumps from the top. */
const tour = /* @__PURE__ */ defineCoroutine<{ hero: ColliderId; lift: ColliderId }>({
  key: 'tour',
  step(ids, physics) {
    const [hero, cabin] = [physics.getCharacter(ids.hero), physics.getBody(ids.lift)];
    if (!hero || !cabin) return 'done';
    const { x } = hero.position;
    const isParkedAt = (top: number): boolean =>
      cabin.linearVelocity.y === 0 && Math.abs(cabin.position.y + 0.1 - top) < 0.1;
    const awaitsLift = x > LIFT_X - 1.7 && x < LIFT_X - 1.5 && !isParkedAt(DECK_HEIGHT);
    const ridesLift = x > LIFT_X && x < LIFT_X + 0.2 && !isParkedAt(DECK_HEIGHT + LIFT_RISE);
    const speed = awaitsLift || ridesLift || x > FINISH_X ? 0 : WALK_SPEED;
    hero.setWalkVelocity({ x: speed, y: 0, z: 0 });
    if (x > LIFT_X + 2.5 && x < LIFT_X + 3 && hero.isGrounded) hero.jump(3);
    return x > FINISH_X ? 'done' : 'next';
  },
});

function buildCourse(physics: PhysicsContext): void {
  const block = (left: number, right: number, top: number, depth: number = 3): void =>
    void physics.createCollider({
      shape: { type: 'cuboid', size: { x: right - left, y: top + 0.5, z: depth } },
      position: { x: (left + right) / 2, y: (top - 0.5) / 2, z: 0 },
    });
  block(-12, 20, 0, 10);
  for (let step = 1; step <= 4; step++) block(-6.4 + 0.4 * step, -2, 0.2 * step);
  // A ramp of 3 by 0.8 m, from the top of the stairs to the deck.
  physics.createCollider({
    shape: { type: 'cuboid', size: { x: 3.1, y: 0.2, z: 3 } },
    position: { x: -0.474, y: 1.103, z: 0 },
    rotation: Quat.fromAxisAngle({ x: 0, y: 0, z: 1 }, 0.2606),
  });
  block(1, LIFT_X - 1, DECK_HEIGHT);
  block(LIFT_X + 1, LIFT_X + 3, DECK_HEIGHT + LIFT_RISE);
  for (const z of [-1.1, 0, 1.1]) {
    const shape = { type: 'cuboid', size: { x: 1, y: 1, z: 1 } } as const;
    physics.createBody({ shape, position: { x: 13.5, y: 0.5, z }, mass: 20 });
  }
}

export const character: Scene = {
  .../* @__PURE__ */ bodyScene(
    'character',
    'A character takes stairs, a ramp and a lift, jumps down and pushes a crate.',
    (physics) => {
      buildCourse(physics);
      const cabin = physics.createBody({
        shape: { type: 'cuboid', size: { x: 1.9, y: 0.2, z: 3 } },
        position: { x: LIFT_X, y: DECK_HEIGHT - 0.1, z: 0 },
        motionType: 'kinematic',
      });
      const hero = physics.createCharacter({ position: { x: -8, y: 1, z: 0 } });
      for (const script of [lift, tour]) physics.registerCoroutine(script);
      physics.startCoroutine(lift, { id: cabin.id, stage: 0 });
      physics.startCoroutine(tour, { hero: hero.id, lift: cabin.id });
    },
  ),
  ticks: 600,
};
