import { type Listeners, requireFunction } from '@orrery/runtime/engine';

type Listener<Value> = (value: Value) => void;

export function subscribe<Value>(
  operation: string,
  listeners: Listeners<Listener<Value>>,
  listener: Listener<Value>,
): () => void {
  requireFunction(operation, 'the listener', listener);
  return listeners.add(listener);
}

/** A listener that throws stops neither the match nor other listeners. */
export function announce<Value>(listeners: Listeners<Listener<Value>>, value: Value): void {
  listeners.notify((listener) => listener(value));
}
