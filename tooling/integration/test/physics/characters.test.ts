import { builtInScenes, startScene } from '@orrery/scenes';
import { expect, it } from 'vitest';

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
