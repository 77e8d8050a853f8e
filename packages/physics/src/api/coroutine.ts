import { parseScript, type Script } from '../hosting/coroutines.js';
import type { PhysicsContext } from './physics-context.js';

export interface CoroutineDefinition<State extends object = object> extends Script<State, PhysicsContext> {}

/** A script that waits in simulated time. It is a function over data and no generator, so it can be rewound. */
export function defineCoroutine<State extends object>(
  coroutine: CoroutineDefinition<State>,
): CoroutineDefinition<State> {
  return parseScript(coroutine);
}
