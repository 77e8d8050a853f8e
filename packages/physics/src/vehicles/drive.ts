// One tick of a ray-cast vehicle. Each wheel that reaches the ground has three rows, which are solved by sequential
// impulses for the speeds u that the tick, of length h, is to end with:
//
//   spring:    λ = h·(k·(x - h·u) - c·u) ≥ 0,   x being how far it is pressed in; at its stop, u may not fall further
//   rolling:   λ = h·engine + what stops it, up to h·brake
//   sideways:  λ = -h·μ·N·(u / rolling speed) / PEAK_SLIP,   the linear tyre, which at rest is rigid
//
// The last two together stay within the friction circle, μ times the first. The sums then act as steady forces.

import { Fixed64 } from '@orrery/fixed-point';
import { atan2, cos, Quat, sin, Vec3 } from '@orrery/maths';
import {
  addSteadyLoad,
  along,
  beltVelocity,
  gravityOf,
  type Mobility,
  mobilityOf,
  unit,
  velocityAt,
  without,
} from '../bodies/dynamics.js';
import { worldCenterOf } from '../bodies/frames.js';
import { ORIGIN } from '../bodies/poses.js';
import type { ColliderId } from '../bodies/store.js';
import { Surroundings, type Touch } from '../grounding/surroundings.js';
import { BODY } from '../kernel-records.js';
import { type Space, wrapAngle } from '../space.js';
import { AWAKE, DYNAMIC, MAX_LOAD } from '../state/codes.js';
import type { World } from '../world/world.js';
import type { Controls, Tuning, Wheel } from './options.js';

export interface Build {
  readonly tuning: Tuning;
  readonly wheels: readonly Wheel[];
}

export interface WheelMotion {
  /** Metres from its `position` down to its hub. */
  readonly extension: number;
  /** Radians about its axle, and radians a second. */
  readonly angle: number;
  readonly spin: number;
  /** Newtons. */
  readonly load: number;
  readonly slip: number;
  /** 0 in the air. */
  readonly ground: ColliderId | 0;
}

export interface Motion {
  readonly controls: Controls;
  readonly wheels: readonly WheelMotion[];
}

/** Radians between where a tyre points and where it goes, at which it has all its grip. */
const PEAK_SLIP = 0.1;
/** The least part of the ground's normal that must point along the suspension. */
const LEAST_SUPPORT = 0.2;
/** The share of an overshoot of the stop that one tick undoes. */
const STOP_CORRECTION = 0.2;
/** Debris would shoot out from under a wheel, so a vehicle weighs at most this many times its ground. */
const MAX_MASS_RATIO = 16;
/** Metres that the ground must move under a sleeping vehicle to wake it. */
const WAKING_MOVE = 0.002;
const ITERATIONS = 12;

export const axesOfVehicle = ({ isPlanar }: Space): { forward: Vec3; up: Vec3 } =>
  isPlanar
    ? { forward: { x: 1, y: 0, z: 0 }, up: { x: 0, y: 0, z: 1 } }
    : { forward: { x: 0, y: 0, z: 1 }, up: { x: 0, y: 1, z: 0 } };

/** Radians about the body's up axis. Inner wheels turn farther, so that all circle one point, as Ackermann has it. */
function steeringOf({ tuning, wheels }: Build, { steering }: Controls, { position, steers }: Wheel): number {
  if (!steers || steering === 0) return 0;
  const fixed = wheels.filter((wheel) => !wheel.steers);
  const pivot = fixed.reduce((sum, wheel) => sum + wheel.position.z / fixed.length, 0);
  const [angle, base] = [-steering * tuning.maxSteering, position.z - pivot];
  return atan2(base * sin(angle), Math.abs(base) * cos(angle) - position.x * sin(angle));
}

/** Of a wheel's hub, along the body's axes. */
export function wheelPoseOf(
  space: Space,
  build: Build,
  motion: Motion,
  index: number,
): { position: Vec3; rotation: Quat } {
  const [wheel, { extension, angle }] = [build.wheels[index]!, motion.wheels[index]!];
  const { up, forward } = axesOfVehicle(space);
  const steered = Quat.fromAxisAngle(up, steeringOf(build, motion.controls, wheel));
  return {
    position: along(wheel.position, up, -extension),
    rotation: Quat.mul(steered, Quat.fromAxisAngle(Vec3.cross(up, forward), angle)),
  };
}

/** The body's velocities, as the rows change them. */
interface Velocities {
  readonly linear: Vec3;
  readonly angular: Vec3;
}

/** One direction in which the ground pushes on the body. */
class Row {
  impulse = 0;
  /** The speed that a unit impulse gives. */
  readonly response: number;
  readonly direction: Vec3;
  readonly arm: Vec3;
  readonly #linear: Vec3;
  readonly #angular: Vec3;
  readonly #groundSpeed: number;
  readonly #body: Velocities;

  constructor(body: Velocities, mobility: Mobility, point: Vec3, direction: Vec3, ground: Vec3) {
    this.direction = direction;
    this.arm = Vec3.cross(Vec3.sub(point, mobility.center), direction);
    this.#linear = mobility.linear(direction);
    this.#angular = mobility.angular(this.arm);
    this.response = Math.max(1e-18, Vec3.dot(direction, this.#linear) + Vec3.dot(this.arm, this.#angular));
    this.#groundSpeed = Vec3.dot(ground, direction);
    this.#body = body;
  }

  get speed(): number {
    return (
      Vec3.dot(this.direction, this.#body.linear) + Vec3.dot(this.arm, this.#body.angular) - this.#groundSpeed
    );
  }

  /** The impulse with which speed + give·impulse = wanted. */
  solve(wanted: number, give: number): number {
    return (wanted - this.speed + this.response * this.impulse) / (this.response + give);
  }

  set(impulse: number): void {
    const { linear, angular } = this.#body;
    Vec3.add(linear, Vec3.scale(this.#linear, impulse - this.impulse), linear);
    Vec3.add(angular, Vec3.scale(this.#angular, impulse - this.impulse), angular);
    this.impulse = impulse;
  }
}

interface Tire {
  readonly touch: Touch;
  /** Metres from the stop; below 0 beyond it. */
  readonly extension: number;
  readonly grip: number;
  readonly spring: Row;
  readonly rolling: Row;
  readonly sideways: Row;
  slip: number;
}

/** What the last tick left it with, and this tick's gravity and forces. */
function freeVelocities(world: World, slot: number, mobility: Mobility): Velocities {
  const { table } = world.colliders;
  const seconds = 1 / world.configuration.tickRate;
  const weight = table.getNumber(slot, BODY.gravityScale) * table.getNumber(slot, BODY.mass);
  const force = along(table.getVec(slot, BODY.force), gravityOf(world, slot), weight);
  return {
    linear: along(table.getVec(slot, BODY.linearVelocity), mobility.linear(force), seconds),
    angular: along(
      table.getVec(slot, BODY.angularVelocity),
      mobility.angular(table.getVec(slot, BODY.torque)),
      seconds,
    ),
  };
}

function solveTires(
  build: Build,
  controls: Controls,
  tires: readonly (Tire | undefined)[],
  mass: number,
  seconds: number,
  isPlanar: boolean,
): void {
  const { tuning, wheels } = build;
  const frequency = 2 * Math.PI * tuning.suspensionFrequency;
  const stiffness = (mass / wheels.length) * frequency * frequency;
  const resistance = 2 * tuning.suspensionDamping * (stiffness / frequency) + stiffness * seconds;
  const driven = wheels.filter(({ drives }) => drives).length;
  for (let round = 0; round < ITERATIONS; round++) {
    const borne = tires.reduce((sum, tire) => sum + (tire?.spring.impulse ?? 0), 1e-18);
    for (let turn = 0; turn < tires.length; turn++) {
      // Going back and forth favours neither side.
      const i = round % 2 ? tires.length - 1 - turn : turn;
      const [tire, wheel] = [tires[i], wheels[i]!];
      if (!tire) continue;
      const { spring, rolling, sideways, extension } = tire;
      const springing = spring.solve(
        (stiffness * (tuning.suspensionTravel - extension)) / resistance,
        1 / (seconds * resistance),
      );
      const stopping = spring.solve(((extension < 0 ? STOP_CORRECTION : 1) * -extension) / seconds, 0);
      spring.set(Math.max(0, springing, stopping));

      const limit = tire.grip * spring.impulse;
      const left = 1 - (Math.sign(controls.throttle) * rolling.speed) / tuning.topSpeed;
      const engine = wheel.drives
        ? (seconds * controls.throttle * tuning.engineForce * Math.max(0, Math.min(1, 10 * left))) / driven
        : 0;
      const isLocked = controls.handbrake && (isPlanar ? wheel.position.x : wheel.position.z) <= 0;
      const braking = controls.brake * tuning.brakeForce * seconds * Math.min(1, spring.impulse / borne);
      const holding = isLocked ? Infinity : braking + tuning.rollingResistance * spring.impulse;
      const ahead = Math.max(engine - holding, Math.min(engine + holding, rolling.solve(0, 0)));
      const aside = sideways.solve(0, isLocked ? 0 : (Math.abs(rolling.speed) * PEAK_SLIP) / (limit + 1e-18));
      const wanted = Math.sqrt(ahead * ahead + aside * aside);
      const share = wanted > limit ? limit / wanted : 1;
      rolling.set(ahead * share);
      sideways.set(aside * share);
      tire.slip = 1 - share;
    }
  }
}

/** Loads the body and, as far as that can bear it, the ground. */
function applyTires(world: World, slot: number, tires: readonly (Tire | undefined)[]): void {
  const { colliders, configuration, kernel } = world;
  const { table } = colliders;
  const { tickRate, settings } = configuration;
  const isMoving = Vec3.length(table.getVec(slot, BODY.linearVelocity)) > settings.sleepSpeed;
  for (const tire of tires) {
    if (!tire) continue;
    let [force, torque] = [ORIGIN, ORIGIN];
    for (const { direction, arm, impulse } of [tire.spring, tire.rolling, tire.sideways])
      [force, torque] = [along(force, direction, impulse * tickRate), along(torque, arm, impulse * tickRate)];
    addSteadyLoad(colliders, slot, force, torque);
    const ground = colliders.attachments.carrierOf(tire.touch.slot);
    if (!colliders.is(ground, DYNAMIC) || colliders.spaceAt(ground) !== colliders.spaceAt(slot)) continue;
    if (isMoving) kernel.calls.wake(ground);
    if (!(table.getInt(ground, BODY.status) & AWAKE)) continue;
    const ratio = table.getNumber(ground, BODY.mass) / table.getNumber(slot, BODY.mass);
    const reaction = Vec3.scale(force, -Math.min(1, MAX_MASS_RATIO * ratio));
    addSteadyLoad(
      colliders,
      ground,
      reaction,
      Vec3.cross(Vec3.sub(tire.touch.point, worldCenterOf(colliders, ground)), reaction),
    );
  }
}

/** Before the solver: puts its wheels' forces on a dynamic body, and returns what they are then doing. */
export function drive(
  world: World,
  slot: number,
  build: Build,
  { controls, wheels: former }: Motion,
): readonly WheelMotion[] {
  const { colliders, configuration, kernel } = world;
  const { table } = colliders;
  const { tuning, wheels } = build;
  const seconds = 1 / configuration.tickRate;
  const around = new Surroundings(world, slot);
  const rotation = table.getQuat(slot, BODY.rotation);
  const [forward, up] = Object.values(axesOfVehicle(around.space)).map((axis) =>
    Quat.rotate(rotation, axis),
  ) as [Vec3, Vec3];
  const touches = wheels.map(({ position, radius }) => {
    const top = Vec3.add(table.getVec(slot, BODY.position), Quat.rotate(rotation, position));
    const [touch] = around.raycast(top, Vec3.scale(up, -1), tuning.suspensionTravel + radius);
    return touch && Vec3.dot(touch.normal, up) > LEAST_SUPPORT ? touch : undefined;
  });
  const extensions = touches.map((touch, i) =>
    touch ? touch.distance - wheels[i]!.radius : tuning.suspensionTravel,
  );
  const grounds = touches.map((touch) =>
    touch
      ? Vec3.add(
          velocityAt(world, touch.slot, touch.point),
          beltVelocity(colliders, touch.slot, touch.normal),
        )
      : ORIGIN,
  );
  const isAwake = (table.getInt(slot, BODY.status) & AWAKE) !== 0;
  const hasShifted = extensions.some(
    (extension, i) => Math.abs(Math.max(0, extension) - former[i]!.extension) > WAKING_MOVE,
  );
  const isCarried = grounds.some((ground) => Vec3.length(ground) > configuration.settings.sleepSpeed);
  if (controls.throttle !== 0 || isCarried || (hasShifted && !isAwake)) kernel.calls.wake(slot);
  else if (!isAwake) return former;

  const mobility = mobilityOf(colliders, slot);
  const body = freeVelocities(world, slot, mobility);
  const tires = touches.map((touch, i): Tire | undefined => {
    if (!touch) return undefined;
    const heading = Quat.rotate(Quat.fromAxisAngle(up, steeringOf(build, controls, wheels[i]!)), forward);
    const ahead = unit(without(heading, touch.normal)) ?? heading;
    const [spring, rolling, sideways] = [touch.normal, ahead, Vec3.cross(touch.normal, ahead)].map(
      (direction) => new Row(body, mobility, touch.point, direction, grounds[i]!),
    ) as [Row, Row, Row];
    const grip = Math.sqrt(tuning.tireFriction * colliders.materialAt(touch.slot).dynamicFriction);
    return { touch, extension: extensions[i]!, grip, spring, rolling, sideways, slip: 0 };
  });
  solveTires(build, controls, tires, table.getNumber(slot, BODY.mass), seconds, around.space.isPlanar);
  applyTires(world, slot, tires);

  return tires.map((tire, i) => {
    const { radius, drives, position } = wheels[i]!;
    const isLocked = controls.handbrake && (around.space.isPlanar ? position.x : position.z) <= 0;
    const racing = drives ? (controls.throttle * tuning.topSpeed) / radius : 0;
    const free = controls.brake > 0 || isLocked ? 0 : racing || former[i]!.spin;
    // A tyre that slips turns more as the pedals would have it.
    const slip = tire?.slip ?? 1;
    const pedals = controls.brake > 0 || isLocked || racing !== 0 || !tire;
    const rolled = (tire?.rolling.speed ?? 0) / radius;
    const spin = Fixed64.snap(
      Math.max(-1e6, Math.min(1e6, pedals ? rolled + slip * (free - rolled) : rolled)),
    );
    return {
      extension: Fixed64.snap(Math.max(0, extensions[i]!)),
      angle: wrapAngle(former[i]!.angle + spin * seconds),
      spin,
      load: Fixed64.snap(Math.min((tire?.spring.impulse ?? 0) / seconds, MAX_LOAD)),
      slip: Fixed64.snap(tire?.slip ?? 0),
      ground: tire?.touch.collider ?? 0,
    };
  });
}
