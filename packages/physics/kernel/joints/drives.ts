// What motors and springs ask of a substep of length h, as a row u + γ·λ = wanted. For an error C and a set speed u0:
//
//   speed:    wanted = u0,  γ = 0
//   servo:    wanted = -rate·C,  γ = 0
//   spring:   wanted = (c·u0 - k·C) / (c + a·h·k),  γ = 1 / (h·(c + a·h·k))
//
// The last is a spring k and a damper c under Euler's method. `a` makes it as implicit as its stiffness needs.

import { SERVO_DRIVE, SPEED_DRIVE, SPRING_DRIVE } from '../../src/state/codes';
import { clamp } from '../algebra/frame';
import { greatest, least } from '../algebra/vec';
import { Drive } from '../generated/records';
import { measureSpeeds, System } from './system';

/** Per second: the share of its way that a servo has left, as a speed. */
const SERVO_RATE: f64 = 20;
/** Metres or radians a second. */
const CRAWL: f64 = 1e-3;

/** Newtons. A motor with no cap must forget a little, or it would wind up against an obstacle for ever. */
const UNBOUNDED: f64 = 1e12;

/** Its speed for each unit of error. It starts to brake in time, with force in hand. */
function servoRate(system: System, drive: Drive, start: i32, end: i32, seconds: f64): f64 {
  let squared: f64 = 0;
  let mass: f64 = 1e-30;
  for (let i = start; i < end; i++) {
    squared += system.row(i).error * system.row(i).error;
    mass = greatest(mass, system.row(i).mass);
  }
  if (squared === 0) return 0;
  const way = sqrt(squared);
  const speed = least(drive.maxSpeed, sqrt((drive.maxForce * way) / mass));
  return least(least(SERVO_RATE, 0.5 / seconds), speed / way);
}

/** Whether it is a joint's `spring`, which has neither of a motor's caps. An axis's spring is among the motors' rows. */
// @inline
function isSpring(drive: Drive): bool {
  return drive.mode === SPRING_DRIVE && drive.maxSpeed === 0;
}

function tune(system: System, drive: Drive, start: i32, end: i32, seconds: f64): void {
  const rate = drive.mode === SERVO_DRIVE ? servoRate(system, drive, start, end, seconds) : 0;
  // Outside a tree, or beside a limit that is pushing, its impulse lags. It must then forget some, or it would ring.
  let isIterated = !system.isInTree;
  for (let i = system.limitStart; i < system.count; i++) if (system.row(i).impulse !== 0) isIterated = true;
  for (let i = start; i < end; i++) {
    const row = system.row(i);
    const speed = drive.speed.at(i - start);
    let loss: f64 = 0;
    if (drive.mode === SPEED_DRIVE || drive.mode === SERVO_DRIVE) {
      row.wanted = speed - rate * row.error;
      if (end - start === 1 && row.limit >= 0) {
        // It stops at a limit by itself, rather than strain against it.
        const limit = system.row(row.limit);
        row.wanted = clamp(
          row.wanted,
          -greatest(0, limit.error) / seconds,
          greatest(0, limit.room) / seconds,
        );
      }
      row.give = 0;
      loss = greatest(drive.maxForce > UNBOUNDED ? 0.1 : 0, rate * seconds);
    } else {
      // Looking ahead keeps a stiff spring stable, but would damp a soft one.
      const stiffness = drive.stiffness * seconds;
      const ahead = row.mass > 0 ? least(1, greatest(0.01, (4 * stiffness * seconds) / row.mass)) : 1;
      const resistance = greatest(1e-30, drive.damping + ahead * stiffness);
      row.wanted = (drive.damping * speed - drive.stiffness * row.error) / resistance;
      row.give = 1 / (seconds * resistance);
      loss = least(1, stiffness / resistance / (1 + row.give * row.mass));
    }
    row.maxImpulse = isSpring(drive) ? Infinity : drive.maxForce * seconds;
    row.memory = isIterated ? 1 - loss : 1;
  }
}

export function tuneDrives(system: System, seconds: f64): void {
  for (let start = system.springStart; start < system.limitStart; start += system.driveRows)
    tune(system, system.row(start).drive, start, start + system.driveRows, seconds);
}

/** Whether its motor is getting somewhere, however slowly. One that has stalled may sleep. */
export function isDriving(system: System): bool {
  if (system.motorStart < system.limitStart) measureSpeeds(system);
  for (let i = system.motorStart; i < system.limitStart; i++) {
    const row = system.row(i);
    if (!isSpring(row.drive) && abs(row.wanted) > CRAWL && row.speed / row.wanted > 0.5) return true;
  }
  return false;
}
