// Motors and springs, to and from the numbers of the kernel's `Drive`.

import { requireOptions } from '@orrery/runtime/engine';
import { DOMAIN, invalid, MAX_LOAD, parseScalar, space3D } from '../space.js';
import { DAMPER_DRIVE, SERVO_DRIVE, SPEED_DRIVE, SPRING_DRIVE } from '../state/codes.js';
import type { Kind } from './kinds.js';
import type { JointMotor, JointSpring } from './options.js';

export const NO_DRIVE: readonly number[] = /* @__PURE__ */ Array(12).fill(0);
/** Newtons. Far more than the heaviest body needs to reach the highest speed. */
const UNLIMITED = 2 ** 70;

function encodeTarget(operation: string, kind: Kind, name: string, value: unknown): number[] {
  if (kind.freedom !== 'rotation') return [parseScalar(operation, name, value ?? 0, ...kind.range), 0, 0, 0];
  const { x, y, z, w } = space3D.parseRotation(operation, name, value ?? space3D.noTurn);
  return [x, y, z, w];
}

function encodeSpeed(operation: string, kind: Kind, value: unknown): number[] {
  if (value === undefined || value === 0) return [0, 0, 0];
  if (kind.freedom !== 'rotation') return [parseScalar(operation, 'motor.speed', value), 0, 0];
  const { x, y, z } = space3D.parseVector(operation, 'motor.speed', value);
  return [x, y, z];
}

export function encodeMotor(operation: string, kind: Kind, motor: JointMotor): number[] {
  const keys = ['target', 'speed', 'maxSpeed', 'maxForce', 'stiffness', 'damping'] as const;
  const { target, speed, maxSpeed, stiffness, damping } = requireOptions(`${operation}: motor`, motor, keys);
  const amount = (name: (typeof keys)[number], standard: number, most = MAX_LOAD): number =>
    motor[name] === undefined ? standard : parseScalar(operation, `motor.${name}`, motor[name], 0, most);
  const yields = stiffness !== undefined || damping !== undefined;
  const isServo = target !== undefined && !yields;
  if (yields && (target === undefined) !== (stiffness === undefined))
    throw invalid(operation, 'a motor that yields needs both a target and a stiffness, or neither.');
  if (isServo && speed !== undefined)
    throw invalid(
      operation,
      'a motor has a target or a speed. To limit its way to the target, give maxSpeed.',
    );
  if (!isServo && maxSpeed !== undefined)
    throw invalid(operation, 'motor.maxSpeed is for a motor with a target and no stiffness.');
  const softMode = target === undefined ? DAMPER_DRIVE : SPRING_DRIVE;
  return [
    yields ? softMode : isServo ? SERVO_DRIVE : SPEED_DRIVE,
    amount('stiffness', 0),
    amount('damping', 0),
    amount('maxForce', UNLIMITED),
    amount('maxSpeed', DOMAIN, DOMAIN),
    ...encodeSpeed(operation, kind, speed),
    ...encodeTarget(operation, kind, 'motor.target', target),
  ];
}

/** `length` is where it rests by default, for a joint that has one. */
export function encodeSpring(operation: string, kind: Kind, spring: JointSpring, length: number): number[] {
  const keys = ['stiffness', 'damping', 'rest'] as const;
  const { stiffness, damping = 0, rest } = requireOptions(`${operation}: spring`, spring, keys);
  return [
    SPRING_DRIVE,
    parseScalar(operation, 'spring.stiffness', stiffness, 0, MAX_LOAD),
    parseScalar(operation, 'spring.damping', damping, 0, MAX_LOAD),
    ...[0, 0, 0, 0, 0],
    ...encodeTarget(operation, kind, 'spring.rest', rest ?? (length || undefined)),
  ];
}

/** For a checkpoint's numbers, of which decoding leaves out those that the mode does not name. */
export function isDrive([mode, stiffness, damping, maxForce, ...rest]: readonly number[]): boolean {
  return (
    [0, SPEED_DRIVE, SERVO_DRIVE, SPRING_DRIVE, DAMPER_DRIVE].includes(mode!) &&
    [stiffness!, damping!, maxForce === UNLIMITED ? 0 : maxForce!].every(
      (value) => value >= 0 && value <= MAX_LOAD,
    ) &&
    rest.every((value) => Math.abs(value) <= DOMAIN)
  );
}

function decode(kind: Kind, values: readonly number[]) {
  const at = (index: number): number => values[index]!;
  const vector = (start: number) => ({ x: at(start), y: at(start + 1), z: at(start + 2) });
  const isRound = kind.freedom === 'rotation';
  return {
    mode: at(0),
    stiffness: at(1),
    damping: at(2),
    maxForce: at(3),
    maxSpeed: at(4),
    speed: isRound ? vector(5) : at(5),
    target: isRound ? { ...vector(8), w: at(11) } : at(8),
  };
}

/** In a form that `configure` takes. */
export function decodeMotor(kind: Kind, values: readonly number[]): JointMotor | null {
  const { mode, stiffness, damping, maxForce, maxSpeed, speed, target } = decode(kind, values);
  if (mode === 0) return null;
  const cap = maxForce === UNLIMITED ? {} : { maxForce };
  if (mode === SERVO_DRIVE) return { target, ...(maxSpeed < DOMAIN && { maxSpeed }), ...cap };
  if (mode === SPRING_DRIVE) return { target, speed, stiffness, damping, ...cap };
  return { speed, ...(mode === DAMPER_DRIVE && { damping }), ...cap };
}

export function decodeSpring(kind: Kind, values: readonly number[]): JointSpring | null {
  const { mode, stiffness, damping, target } = decode(kind, values);
  return mode === 0 ? null : { stiffness, damping, rest: target };
}
