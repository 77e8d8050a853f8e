// `configure` changes the fields of a joint's limits, motor or spring that it names, and keeps the others.

import { isRecord } from '@orrery/runtime/engine';
import type { JointMotor, JointProperties } from './options.js';

type Fields = Readonly<Record<string, unknown>>;

/** The fields of each kind of motor, beside `maxForce`: plain, servo, damper and spring. */
const MOTOR_KINDS = [
  ['speed'],
  ['target', 'maxSpeed'],
  ['speed', 'damping'],
  ['target', 'speed', 'stiffness', 'damping'],
];

/** Undefined keeps a field, and null drops it. */
function merge(present: Fields, changes: Fields): Fields {
  const merged = { ...present };
  for (const [name, value] of Object.entries(changes)) {
    const held = present[name];
    if (name === 'twist' && isRecord(value)) merged[name] = merge(isRecord(held) ? held : {}, value);
    else merged[name] = value === undefined ? held : (value ?? undefined);
  }
  return merged;
}

function isFriction({ speed, damping }: JointMotor): boolean {
  const isStill = typeof speed === 'object' ? !(speed.x || speed.y || speed.z) : !speed;
  return isStill && damping === undefined;
}

function fits(kind: readonly string[], motor: object): boolean {
  return Object.keys(motor).every((name) => name === 'maxForce' || kind.includes(name));
}

/** Changes that do not fit the present kind of motor make it the first kind that they do fit. */
function mergeMotor(present: JointMotor, changes: Fields): Fields {
  const named = Object.fromEntries(Object.entries(changes).filter(([, value]) => (value ?? null) !== null));
  // A speed has another meaning beside a target, and friction, such as a ragdoll's, is too weak a cap to reach one.
  if ('target' in named && present.target === undefined)
    return merge({ maxForce: isFriction(present) ? undefined : present.maxForce }, changes);
  const kinds = [MOTOR_KINDS.find((kind) => fits(kind, present))!, ...MOTOR_KINDS];
  const kind = kinds.find((kind) => fits(kind, named)) ?? [];
  const kept = Object.entries(present).filter(([name]) => name === 'maxForce' || kind.includes(name));
  return merge(Object.fromEntries(kept), changes);
}

/** `changes`, with whole limits, motor and spring. `present` has those that the joint has. */
export function completeChanges(changes: JointProperties, present: JointProperties): JointProperties {
  const complete: Record<string, unknown> = { ...changes };
  for (const name of ['limits', 'motor', 'spring'] as const) {
    const [given, held] = [changes[name], present[name]];
    if (!isRecord(given)) continue;
    complete[name] =
      name === 'motor' && held ? mergeMotor(held as JointMotor, given) : merge((held ?? {}) as Fields, given);
  }
  return complete;
}
