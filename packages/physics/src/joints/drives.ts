// Motors and springs, to and from the numbers of the kernel's `Drive`.

import type { Quat, Vec3 } from '@orrery/maths';
import { invalidArgument, requireOptions } from '@orrery/runtime/engine';
import { DRIVE } from '../kernel-records.js';
import { parseScalar, space3D } from '../space.js';
import { DAMPER_DRIVE, DOMAIN, MAX_LOAD, SERVO_DRIVE, SPEED_DRIVE, SPRING_DRIVE } from '../state/codes.js';
import { numberIn, pack, quatIn, vecIn } from '../state/layout.js';
import type { Kind } from './kinds.js';
import type { JointMotor, JointSpring } from './options.js';

/** Newtons. Far more than the heaviest body needs to reach the highest speed. */
const UNLIMITED = 2 ** 70;

function encodeTarget(operation: string, kind: Kind, name: string, value: unknown): number | Quat {
  if (kind.freedom !== 'rotation') return parseScalar(operation, name, value ?? 0, ...kind.range);
  return space3D.parseRotation(operation, name, value ?? space3D.noTurn);
}

function encodeSpeed(operation: string, kind: Kind, value: unknown = 0): number | Vec3 {
  const isVector = kind.freedom === 'rotation' && value !== 0;
  return (isVector ? space3D.parseVector : parseScalar)(operation, 'motor.speed', value);
}

export function encodeMotor(operation: string, kind: Kind, motor: JointMotor): number[] {
  const keys = ['target', 'speed', 'maxSpeed', 'maxForce', 'stiffness', 'damping'] as const;
  const { target, speed, maxSpeed, stiffness, damping } = requireOptions(operation, motor, keys, 'motor');
  const amount = (name: (typeof keys)[number], standard: number, most = MAX_LOAD): number =>
    motor[name] === undefined ? standard : parseScalar(operation, `motor.${name}`, motor[name], 0, most);
  const yields = stiffness !== undefined || damping !== undefined;
  const isServo = target !== undefined && !yields;
  if (yields && (target === undefined) !== (stiffness === undefined))
    throw invalidArgument(operation, 'a motor that yields needs both a target and a stiffness, or neither.');
  if (isServo && speed !== undefined)
    throw invalidArgument(
      operation,
      'a motor has a target or a speed. To limit its way to the target, give maxSpeed.',
    );
  if (!isServo && maxSpeed !== undefined)
    throw invalidArgument(operation, 'motor.maxSpeed is for a motor with a target and no stiffness.');
  const softMode = target === undefined ? DAMPER_DRIVE : SPRING_DRIVE;
  return pack(DRIVE, {
    mode: yields ? softMode : isServo ? SERVO_DRIVE : SPEED_DRIVE,
    stiffness: amount('stiffness', 0),
    damping: amount('damping', 0),
    maxForce: amount('maxForce', UNLIMITED),
    maxSpeed: amount('maxSpeed', DOMAIN, DOMAIN),
    speed: encodeSpeed(operation, kind, speed),
    target: encodeTarget(operation, kind, 'motor.target', target),
  });
}

/** `length` is where it rests by default, for a joint that has one. */
export function encodeSpring(operation: string, kind: Kind, spring: JointSpring, length: number): number[] {
  const keys = ['stiffness', 'damping', 'rest'] as const;
  const { stiffness, damping = 0, rest } = requireOptions(operation, spring, keys, 'spring');
  return pack(DRIVE, {
    mode: SPRING_DRIVE,
    stiffness: parseScalar(operation, 'spring.stiffness', stiffness, 0, MAX_LOAD),
    damping: parseScalar(operation, 'spring.damping', damping, 0, MAX_LOAD),
    target: encodeTarget(operation, kind, 'spring.rest', rest ?? (length || undefined)),
  });
}

function decode({ freedom }: Pick<Kind, 'freedom'>, values: readonly number[]) {
  const at = (name: keyof typeof DRIVE): number => numberIn(values, DRIVE[name]);
  return {
    mode: at('mode'),
    stiffness: at('stiffness'),
    damping: at('damping'),
    maxForce: at('maxForce'),
    maxSpeed: at('maxSpeed'),
    speed: freedom === 'rotation' ? vecIn(values, DRIVE.speed) : at('speed'),
    target: freedom === 'rotation' ? quatIn(values, DRIVE.target) : at('target'),
  };
}

/** For a checkpoint's numbers, of which decoding leaves out those that the mode does not name. */
export function isDrive(values: readonly number[]): boolean {
  const { mode, stiffness, damping, maxForce, maxSpeed, speed, target } = decode(
    { freedom: 'rotation' },
    values,
  );
  const efforts = [stiffness, damping, maxForce === UNLIMITED ? 0 : maxForce];
  return (
    [0, SPEED_DRIVE, SERVO_DRIVE, SPRING_DRIVE, DAMPER_DRIVE].includes(mode) &&
    efforts.every((value) => value >= 0 && value <= MAX_LOAD) &&
    [maxSpeed, ...Object.values(speed), ...Object.values(target)].every((value) => Math.abs(value) <= DOMAIN)
  );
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
