import { exp } from './elementary/exponential.js';

const TURN = 2 * Math.PI;

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

/** `a` when `t` is 0, and `b` when it is 1. */
export function lerp(a: number, b: number, t: number): number {
  return a * (1 - t) + b * t;
}

/** Goes towards `target` by at most `maxStep`, and never past it. */
export function moveTowards(value: number, target: number, maxStep: number): number {
  return clamp(target, value - maxStep, value + maxStep);
}

/** Eases towards `target`, alike at any tick rate. The gap shrinks to 37% in `1 / rate` seconds. */
export function damp(value: number, target: number, rate: number, deltaSeconds: number): number {
  return lerp(target, value, exp(-rate * deltaSeconds));
}

/** The same direction, in radians from -π to π. */
export function wrapAngle(angle: number): number {
  return angle - TURN * Math.round(angle / TURN);
}

/** Like `lerp` for radians, the short way round. */
export function lerpAngle(a: number, b: number, t: number): number {
  return wrapAngle(a + wrapAngle(b - a) * t);
}

/** The length of a vector, in place of `Math.hypot`. */
export function hypot(x: number, y: number, z: number = 0): number {
  const largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  // A power of two scales exactly, and keeps the squares from overflowing or vanishing.
  const scale = largest > 2 ** 500 ? 2 ** -600 : largest < 2 ** -500 ? 2 ** 600 : 1;
  const [u, v, w] = [x * scale, y * scale, z * scale];
  return Math.sqrt(u * u + v * v + w * w) / scale;
}
