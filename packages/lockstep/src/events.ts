import type { Listeners } from '@orrery/runtime/engine';

/** A listener that throws stops neither the match nor other listeners. */
export function announce<Value>(listeners: Listeners<(value: Value) => void>, value: Value): void {
  listeners.notify((listener) => listener(value));
}
