import { readLevel } from '@orrery/levels';
import { type ColliderId, defineCoroutine } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';
import { buildLevel } from '../levels/level.js';
import { bodyScene } from './body-scene.js';
import { PLATFORMER_MAP } from './platformer-map.js';

/** Metres a second. */
const RUN_SPEED = 4;
const JUMP_SPEED = 7;

interface Run {
  readonly hero: ColliderId;
  /** The coins that are left, and the points of the map that are still ahead. */
  coins: ColliderId[];
  readonly marks: { readonly name: string; readonly x: number }[];
}

/** Runs to the right, does what each point's name says, and takes the coins that it touches. */
const player = /* @__PURE__ */ defineCoroutine<Run>({
  key: 'player',
  step(run, physics) {
    const hero = physics.getCharacter2D(run.hero);
    if (!hero) return 'done';
    for (const { phase, trigger, other } of physics.events.triggers) {
      if (phase !== 'enter' || other !== run.hero || !run.coins.includes(trigger)) continue;
      physics.getCollider2D(trigger)?.destroy();
      run.coins = run.coins.filter((coin) => coin !== trigger);
    }
    const isAtMark = hero.isGrounded && hero.position.x >= (run.marks[0]?.x ?? Infinity);
    const name = isAtMark ? run.marks.shift()!.name : undefined;
    if (name === 'start' || name === 'stop')
      hero.setWalkVelocity({ x: name === 'start' ? RUN_SPEED : 0, y: 0 });
    if (name === 'jump') hero.jump(JUMP_SPEED);
    if (name === 'drop') hero.dropThrough();
    return 'next';
  },
});

export const platformer: Scene = {
  .../* @__PURE__ */ bodyScene(
    'platformer',
    'A character runs through a Tiled map: slopes, one-way planks, a conveyor, a pond and coins.',
    (physics) => {
      physics.applySettings({ plane2D: 'xy' });
      const { objects } = buildLevel(physics, readLevel(PLATFORMER_MAP));
      const points = objects.filter(({ collider }) => collider === undefined);
      const hero = physics.createCharacter2D({
        shape: 'box',
        radius: 0.35,
        height: 1.4,
        position: points[0]!.position,
        key: 'hero',
      });
      physics.registerCoroutine(player);
      physics.startCoroutine(player, {
        hero: hero.id,
        coins: objects.flatMap(({ className, collider }) => (className === 'coin' ? collider! : [])),
        marks: points.map(({ name, position }) => ({ name, x: position.x })),
      });
    },
  ),
  ticks: 600,
};
