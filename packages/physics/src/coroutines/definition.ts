import { requireFunction, requireName, requireOptions } from '@orrery/runtime/engine';
import type { PhysicsContext } from '../context/physics-context.js';

/** When a coroutine is next to run: in the next frame, after some frames or simulated seconds, or never. */
export type Wait = 'next' | 'done' | { readonly frames: number } | { readonly seconds: number };

export interface CoroutineDefinition<State extends object = object> {
  /** Its name in checkpoints and commands. */
  readonly key: string;
  /** `state` is plain data that it may change, and must hold all that it remembers, such as which stage is next. */
  step(state: State, physics: PhysicsContext): Wait;
}

/** A script that waits in simulated time. It is a function over data and no generator, so it can be rewound. */
export function defineCoroutine<State extends object>(
  coroutine: CoroutineDefinition<State>,
): CoroutineDefinition<State> {
  requireOptions('defineCoroutine', coroutine, ['key', 'step']);
  requireName('defineCoroutine', 'key', coroutine.key);
  requireFunction('defineCoroutine', 'step', coroutine.step);
  return Object.freeze({ ...coroutine });
}
