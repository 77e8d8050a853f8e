// Each change is checked first and made afterwards, so that a refusal leaves nothing half done.

import { invalidArgument, requireBoolean, requireChoice, requireOptions } from '@orrery/runtime/engine';
import { DRIVE, JOINT, JOINT_LIMITS } from '../kernel-records.js';
import { parseScalar } from '../space.js';
import {
  BALL_JOINT,
  BROKEN,
  COLLIDES,
  CONE_JOINT,
  DISTANCE_JOINT,
  ENABLED,
  GENERAL_JOINT,
  LIMITED,
  MAX_LOAD,
  WHEEL_JOINT,
} from '../state/codes.js';
import { type Field, numberIn, pack } from '../state/layout.js';
import type { Table } from '../state/table.js';
import { encodeMotor, encodeSpring } from './drives.js';
import { HALF_TURN, type Kind } from './kinds.js';
import type { JointLimits, JointProperties } from './options.js';

export const JOINT_PROPERTIES = [
  'limits',
  'motor',
  'spring',
  'length',
  'axes',
  'steering',
  'breakForce',
  'breakTorque',
  'collision',
  'isEnabled',
] as const;

export function encodeRange(
  operation: string,
  name: string,
  { range }: Kind,
  given: JointLimits,
): { min: number; max: number } {
  const { min = range[0], max = range[1] } = requireOptions(operation, given, ['min', 'max'], name);
  const least = parseScalar(operation, `${name}.min`, min, ...range);
  const most = parseScalar(operation, `${name}.max`, max, ...range);
  if (least > most)
    throw invalidArgument(operation, `${name}.min is ${min}, which is above ${name}.max, ${max}.`);
  return { min: least, max: most };
}

function encodeLimits(operation: string, kind: Kind, limits: JointLimits): number[] {
  if (kind.code === BALL_JOINT)
    throw invalidArgument(operation, "a ball-socket joint has no limits. Use 'cone-twist'.");
  if (kind.code !== CONE_JOINT) return pack(JOINT_LIMITS, encodeRange(operation, 'limits', kind, limits));
  const { swing = HALF_TURN, twist = {} } = requireOptions(operation, limits, ['swing', 'twist'], 'limits');
  const most = typeof twist === 'object' ? 0 : parseScalar(operation, 'limits.twist', twist, 0, HALF_TURN);
  return pack(JOINT_LIMITS, {
    ...(typeof twist === 'object'
      ? encodeRange(operation, 'limits.twist', kind, twist)
      : { min: 0 - most, max: most }),
    maxSwing: parseScalar(operation, 'limits.swing', swing, 0, HALF_TURN),
  });
}

export function decodeLimits(kind: Kind, values: readonly number[]): JointLimits {
  const [min, max, swing] = [JOINT_LIMITS.min, JOINT_LIMITS.max, JOINT_LIMITS.maxSwing].map((field) =>
    numberIn(values, field),
  );
  return kind.code === CONE_JOINT ? { swing, twist: { min, max } } : { min, max };
}

/** Checks the properties that `given` has, and returns the function that writes them. `length` is the present one. */
export function planJointProperties(
  operation: string,
  kind: Kind,
  given: JointProperties,
  length: number,
): (table: Table, slot: number) => void {
  const { limits, motor, spring, collision, isEnabled } = given;
  if (kind.code === GENERAL_JOINT && (limits ?? motor ?? spring ?? null) !== null)
    throw invalidArgument(operation, "a general joint's limits, motors and springs belong to its axes.");
  if (kind.code !== GENERAL_JOINT && given.axes !== undefined)
    throw invalidArgument(operation, `only a general joint has axes, and this is a ${kind.type} joint.`);
  if (given.steering !== undefined && (kind.code !== WHEEL_JOINT || kind.space.isPlanar))
    throw invalidArgument(operation, 'only a 3D wheel joint has steering.');
  if (kind.freedom === 'none' && (limits ?? motor ?? spring ?? null) !== null)
    throw invalidArgument(
      operation,
      `a ${kind.type} joint cannot move, so it has no limits, motor or spring.`,
    );
  if (kind.code !== DISTANCE_JOINT && given.length !== undefined)
    throw invalidArgument(operation, `only a distance joint has a length, and this is a ${kind.type} joint.`);
  const span = given.length === undefined ? length : parseScalar(operation, 'length', given.length, 0);
  const fields: [Field, readonly number[]][] = [[JOINT.length, [span]]];
  const flags: [number, boolean][] = [];
  if (given.steering !== undefined)
    fields.push([
      JOINT.steering,
      [parseScalar(operation, 'steering', given.steering, -Math.PI / 2, Math.PI / 2)],
    ]);
  if (limits !== undefined) {
    fields.push([
      JOINT.limits,
      limits === null ? pack(JOINT_LIMITS, {}) : encodeLimits(operation, kind, limits),
    ]);
    flags.push([LIMITED, limits !== null]);
  }
  if (motor !== undefined)
    fields.push([JOINT.motor, motor === null ? pack(DRIVE, {}) : encodeMotor(operation, kind, motor)]);
  if (spring !== undefined)
    fields.push([
      JOINT.spring,
      spring === null ? pack(DRIVE, {}) : encodeSpring(operation, kind, spring, span),
    ]);
  for (const name of ['breakForce', 'breakTorque'] as const) {
    const value = given[name];
    if (value !== undefined)
      fields.push([JOINT[name], [value === null ? 0 : parseScalar(operation, name, value, 1e-6, MAX_LOAD)]]);
  }
  if (collision !== undefined)
    flags.push([
      COLLIDES,
      requireChoice(operation, 'collision', collision, ['suppress', 'allow']) === 'allow',
    ]);
  if (isEnabled !== undefined) flags.push([ENABLED, requireBoolean(operation, 'isEnabled', isEnabled)]);
  return (table, slot) => {
    for (const [field, values] of fields) table.setNumbers(slot, field, values);
    for (const [bit, isSet] of flags) table.setBits(slot, JOINT.flags, bit, isSet);
    if (isEnabled) table.setBits(slot, JOINT.status, BROKEN, false);
  };
}
