import { PhysicsContext } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';

/** A scene with one member, `physics`, at its defaults: 60 ticks a second, gravity 9.8 and friction 0.5. */
export function bodyScene(
  name: string,
  description: string,
  build: (physics: PhysicsContext, seed: number) => void,
): Scene {
  return {
    name,
    description,
    ticks: 300,
    options: ['sleep'],
    createMembers({ seed = 0, sleep }) {
      const physics = new PhysicsContext({ settings: { sleep } });
      build(physics, seed);
      return [{ name: 'physics', simulation: physics }];
    },
  };
}
