// One tick of a character. It moves after the solver, against the poses in which everything else has ended.

import { Vec3 } from '@orrery/maths';
import { unit, velocityAt, without } from '../bodies/dynamics.js';
import { toLocal, toWorld } from '../bodies/frames.js';
import { ORIGIN, writePose } from '../bodies/poses.js';
import type { ColliderId } from '../bodies/store.js';
import type { Ground } from '../grounding/grounding.js';
import type { Touch } from '../grounding/surroundings.js';
import { BODY } from '../kernel-records.js';
import { clampVector, isWithin, present, snapVector } from '../space.js';
import { ACTIVE, ANY_SWEEP, DOMAIN, DYNAMIC, KINEMATIC, SWEEPS_NEVER } from '../state/codes.js';
import type { World } from '../world/world.js';
import type { Traits } from './options.js';
import { type Capsule, type Landing, Walker } from './walker.js';

/** All in the engine's own axes, and in metres a second. */
export interface CharacterState {
  readonly traits: Traits;
  readonly walk: Vec3;
  /** What it keeps in the air: its fall or jump, and the velocity of what it last stood on. */
  readonly flight: Vec3;
  /** Over the last tick. */
  readonly velocity: Vec3;
  readonly ground?: Ground | undefined;
  /** Where the last tick left it. Anywhere else, the host has moved it, and its ground no longer holds. */
  readonly position: Vec3;
}

/** What it stood on when the tick began. */
export interface Footing {
  readonly collider: ColliderId;
  /** The character's middle and the point under it, in that collider's frame. */
  readonly middle: Vec3;
  readonly point: Vec3;
}

/** A light body under a heavy one shakes, so a character weighs at most this many times its ground. */
const MAX_MASS_RATIO = 4;

/** Whether its own mode of continuous collision, or the one that it inherits, is other than discrete. */
function maySweep({ colliders, configuration }: World, slot: number): boolean {
  for (let holder = slot; holder >= 0; holder = colliders.parentOf(holder))
    if (colliders.is(holder, ANY_SWEEP)) return !colliders.is(holder, SWEEPS_NEVER);
  return configuration.settings.continuousCollision !== 'discrete';
}

/** Before the solver: weighs on its ground, and notes where on that it is. */
export function takeFooting(
  world: World,
  slot: number,
  { ground, position, traits }: CharacterState,
  gravity: Vec3,
): Footing | undefined {
  const { colliders, core } = world;
  const entry = colliders.find(ground?.collider);
  if (!ground || !entry || !colliders.is(entry.slot, ACTIVE)) return undefined;
  const { table } = colliders;
  const space = colliders.spaceAt(slot);
  // A prism neither sinks nor rises.
  const yields = colliders.is(entry.slot, DYNAMIC) && colliders.spaceAt(entry.slot) === space;
  if (yields) {
    const mass = Math.min(traits.mass, MAX_MASS_RATIO * table.getNumber(entry.slot, BODY.mass));
    if (mass > 0)
      core.run('applyForce', {
        id: entry.id,
        linear: present(space, Vec3.scale(gravity, mass)),
        point: present(space, ground.point),
      });
  }
  // To the solver and to a sweep a character is immovable, and would hold down a ground that rises.
  if (yields || (colliders.is(entry.slot, KINEMATIC) && maySweep(world, entry.slot))) {
    const rise = Vec3.dot(velocityAt(world, entry.slot, ground.point), ground.normal);
    if (rise > 0) table.setVec(slot, BODY.linearVelocity, snapVector(Vec3.scale(ground.normal, rise)));
  }
  return {
    collider: entry.id,
    middle: toLocal(colliders, entry.slot, position),
    point: toLocal(colliders, entry.slot, ground.point),
  };
}

/** Brings each dynamic body in its way up to its own speed, as far as its strength allows. */
function push(world: World, walls: readonly Touch[], { walk, traits }: CharacterState, up: Vec3): void {
  const { colliders, kernel, configuration } = world;
  for (const { slot, normal } of walls) {
    const direction = unit(without(Vec3.scale(normal, -1), up));
    if (!direction || !colliders.is(slot, DYNAMIC)) continue;
    const lag = Vec3.dot(Vec3.sub(walk, colliders.table.getVec(slot, BODY.linearVelocity)), direction);
    const needed = lag * colliders.table.getNumber(slot, BODY.mass);
    const { x, y, z } = Vec3.scale(direction, Math.min(needed, traits.pushForce / configuration.tickRate));
    if (lag > 0 && traits.pushForce > 0) kernel.calls.applyImpulse(slot, x, y, z, 0, 0, 0);
  }
}

function fly(walker: Walker, from: Vec3, speed: number, rise: number): Landing & { speed: number } {
  if (rise > 0) {
    const { position } = walker.slide(from, Vec3.scale(walker.up, rise));
    const hasHitCeiling = Vec3.dot(Vec3.sub(position, from), walker.up) < rise / 2;
    return { position, speed: hasHitCeiling ? Math.min(speed, 0) : speed };
  }
  const landing = walker.fall(from, -rise);
  return { ...landing, speed: landing.ground || landing.isStopped ? 0 : speed };
}

/** Where it gets to, and what it then keeps. */
function travel(
  world: World,
  walker: Walker,
  state: CharacterState,
  footing: Footing | undefined,
  imposed: Ground | null | undefined,
) {
  const { colliders, configuration } = world;
  const { tickRate, environment } = configuration;
  const { up } = walker;
  const pull = Vec3.length(walker.around.gravity) * state.traits.gravityScale;
  let { position, flight } = state;
  let standsAt: Vec3 | undefined;
  const platform = colliders.find(footing?.collider);
  if (footing && platform) {
    const carry = snapVector(Vec3.sub(toWorld(colliders, platform.slot, footing.middle), position));
    position = walker.slide(position, carry, platform.slot).position;
    flight = Vec3.scale(carry, tickRate);
    standsAt = toWorld(colliders, platform.slot, footing.point);
  }
  position = walker.getClear(position);

  // Ground that the host imposes, such as a ladder, holds it up as if it had no weight.
  if (pull === 0 || imposed) {
    const { walls, position: reached } = walker.slide(position, Vec3.scale(state.walk, 1 / tickRate));
    push(world, walls, state, ORIGIN);
    return { position: reached, flight: ORIGIN, ground: undefined };
  }
  const walk = without(state.walk, up);
  if (standsAt && imposed !== null) {
    const walked = walker.walk(position, Vec3.scale(walk, 1 / tickRate), standsAt);
    push(world, walked.walls, state, up);
    return { ...walked, flight };
  }
  const drift = without(flight, up);
  const { walls, position: reached } = walker.stride(
    position,
    Vec3.scale(Vec3.add(walk, drift), 1 / tickRate),
  );
  push(world, walls, state, up);
  const before = Vec3.dot(flight, up);
  const after = Math.max(before - pull / tickRate, -environment.maxSpeed);
  const flown = fly(walker, reached, after, (before + after) / 2 / tickRate);
  const kept = flown.ground || walls.length > 0 ? ORIGIN : drift;
  return { ...flown, flight: Vec3.add(kept, Vec3.scale(up, flown.speed)) };
}

/** After the solver: moves its body, and returns its new state. `imposed` is any ground that the host has set. */
export function advance(
  world: World,
  slot: number,
  capsule: Capsule,
  state: CharacterState,
  footing: Footing | undefined,
  imposed: Ground | null | undefined,
): CharacterState {
  const { colliders, interpolation } = world;
  const walker = new Walker(world, slot, capsule, state.traits);
  const outcome = travel(world, walker, state, footing, imposed);
  const position = isWithin(outcome.position, DOMAIN) ? snapVector(outcome.position) : state.position;
  const hasVelocity = !Vec3.equals(colliders.table.getVec(slot, BODY.linearVelocity), ORIGIN);
  // One that stands still must let its neighbours sleep.
  if (hasVelocity || !Vec3.equals(position, colliders.table.getVec(slot, BODY.position))) {
    colliders.table.setVec(slot, BODY.linearVelocity, ORIGIN);
    writePose(colliders, slot, position);
    colliders.place(slot);
    for (const moved of [slot, ...colliders.attachments.of(slot)])
      interpolation.noteMove(moved, state.position);
  }
  const { ground } = outcome;
  return {
    ...state,
    position,
    flight: clampVector(outcome.flight, DOMAIN),
    velocity: clampVector(
      Vec3.scale(Vec3.sub(position, state.position), world.configuration.tickRate),
      DOMAIN,
    ),
    ground: ground && { collider: ground.collider, point: ground.point, normal: ground.normal },
  };
}
