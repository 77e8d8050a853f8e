// One tick of a character. It moves after the solver, against the poses in which everything else has ended.

import { Vec3 } from '@orrery/maths';
import { along, beltVelocity, unit, velocityAt, without } from '../bodies/dynamics.js';
import { toLocal, toWorld } from '../bodies/frames.js';
import { ORIGIN, writePose } from '../bodies/poses.js';
import type { ColliderId } from '../bodies/store.js';
import type { Ground } from '../grounding/grounding.js';
import type { Touch } from '../grounding/surroundings.js';
import { BODY } from '../kernel-records.js';
import { clampVector, isWithin, present, snapVector } from '../space.js';
import {
  ACTIVE,
  ANY_SWEEP,
  CRUSHED,
  DOMAIN,
  DOMAIN_LIMIT,
  DYNAMIC,
  KINEMATIC,
  SWEEPS_NEVER,
} from '../state/codes.js';
import type { World } from '../world/world.js';
import { crusherOf, type Impacts } from './impacts.js';
import type { CharacterContact, CharacterState } from './state.js';

import type { Landing, Walker } from './walker.js';

/** What it stood on when the tick began. */
export interface Footing {
  readonly collider: ColliderId;
  /** The character's middle and the point under it, in that collider's frame. */
  readonly middle: Vec3;
  readonly point: Vec3;
  readonly normal: Vec3;
}

/** A light body under a heavy one shakes, so a character weighs at most this many times its ground. */
const MAX_MASS_RATIO = 4;

/** Whether its own mode of continuous collision, or the one that it inherits, is other than discrete. */
function maySweep({ colliders, configuration }: World, slot: number): boolean {
  for (let holder = slot; holder >= 0; holder = colliders.parentOf(holder))
    if (colliders.is(holder, ANY_SWEEP)) return !colliders.is(holder, SWEEPS_NEVER);
  return ['continuous', 'auto'].includes(configuration.settings.continuousCollision);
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
  const carrier = colliders.attachments.carrierOf(entry.slot);
  // A prism neither sinks nor rises.
  const yields = colliders.is(entry.slot, DYNAMIC) && colliders.spaceAt(entry.slot) === space;
  if (yields) {
    const mass = Math.min(traits.mass, MAX_MASS_RATIO * table.getNumber(carrier, BODY.mass));
    if (mass > 0)
      core.run('applyForce', {
        id: colliders.idAt(carrier),
        linear: present(space, Vec3.scale(gravity, mass)),
        point: present(space, ground.point),
      });
  }
  // To the solver and to a sweep a character is immovable, and would hold down a ground that rises.
  if (yields || (colliders.is(entry.slot, KINEMATIC) && maySweep(world, entry.slot))) {
    const rise = Vec3.dot(velocityAt(world, entry.slot, ground.point), ground.normal);
    const backing = table.getVec(slot, BODY.linearVelocity);
    const lack = rise - Vec3.dot(backing, ground.normal);
    if (rise > 0 && lack > 0)
      table.setVec(slot, BODY.linearVelocity, snapVector(along(backing, ground.normal, lack)));
  }
  return {
    collider: entry.id,
    middle: toLocal(colliders, entry.slot, position),
    point: toLocal(colliders, entry.slot, ground.point),
    normal: ground.normal,
  };
}

/** Brings each dynamic body in its way up to its own speed, as far as its strength allows. */
function push(world: World, walls: readonly Touch[], { walk, traits }: CharacterState, up: Vec3): void {
  const { colliders, kernel, configuration } = world;
  for (const { slot: touched, normal } of walls) {
    const slot = colliders.attachments.carrierOf(touched);
    const direction = unit(without(Vec3.scale(normal, -1), up));
    if (!direction || !colliders.is(slot, DYNAMIC)) continue;
    const lag = Vec3.dot(Vec3.sub(walk, colliders.table.getVec(slot, BODY.linearVelocity)), direction);
    const needed = lag * colliders.table.getNumber(slot, BODY.mass);
    const { x, y, z } = Vec3.scale(direction, Math.min(needed, traits.pushForce / configuration.tickRate));
    if (lag > 0 && traits.pushForce > 0) kernel.calls.applyImpulse(slot, x, y, z, 0, 0, 0);
  }
}

interface Outcome extends Landing {
  readonly flight: Vec3;
  /** What stopped or turned it. */
  readonly walls: readonly Touch[];
}

/** Rises or falls for one tick. */
function fly({ configuration }: World, walker: Walker, from: Vec3, before: number, gravityScale: number) {
  const { tickRate, environment } = configuration;
  const pull = Vec3.length(walker.around.gravity) * gravityScale;
  const speed = Math.max(before - pull / tickRate, -environment.maxSpeed);
  const rise = (before + speed) / 2 / tickRate;
  if (rise > 0) {
    const { position, walls } = walker.slide(from, Vec3.scale(walker.up, rise));
    const hasHitCeiling = Vec3.dot(Vec3.sub(position, from), walker.up) < rise / 2;
    return { position, walls, ground: undefined, speed: hasHitCeiling ? Math.min(speed, 0) : speed };
  }
  const landing = walker.fall(from, -rise);
  return { ...landing, speed: landing.ground || landing.isStopped ? 0 : speed };
}

/** Moves it with what it stood on. `standsAt` is where its footing now is. */
function ride(
  { colliders, configuration }: World,
  walker: Walker,
  { position, flight }: CharacterState,
  footing?: Footing,
) {
  const slot = colliders.find(footing?.collider)?.slot;
  if (!footing || slot === undefined) return { position, flight, standsAt: undefined };
  const belt = Vec3.scale(beltVelocity(colliders, slot, footing.normal), 1 / configuration.tickRate);
  const carry = snapVector(Vec3.add(Vec3.sub(toWorld(colliders, slot, footing.middle), position), belt));
  return {
    position: walker.slide(position, carry, slot).position,
    flight: Vec3.scale(carry, configuration.tickRate),
    standsAt: toWorld(colliders, slot, footing.point),
  };
}

/** Where it gets to by itself, and what it then keeps. */
function travel(
  world: World,
  walker: Walker,
  state: CharacterState,
  stance: Ground | undefined,
  isHeld: boolean,
): Outcome {
  const seconds = 1 / world.configuration.tickRate;
  const { up } = walker;
  const { position, flight } = state;
  if (isHeld) {
    const slid = walker.slide(position, Vec3.scale(state.walk, seconds));
    push(world, slid.walls, state, ORIGIN);
    return { ...slid, flight: ORIGIN };
  }
  const walk = without(state.walk, up);
  if (stance) {
    const walked = walker.walk(position, Vec3.scale(walk, seconds), stance.point, stance.normal);
    push(world, walked.walls, state, up);
    return { ...walked, flight };
  }
  const drift = without(flight, up);
  const { walls, position: reached } = walker.stride(position, Vec3.scale(Vec3.add(walk, drift), seconds));
  push(world, walls, state, up);
  const flown = fly(world, walker, reached, Vec3.dot(flight, up), state.traits.gravityScale);
  const kept = flown.ground || walls.length > 0 ? ORIGIN : drift;
  return { ...flown, walls: [...walls, ...flown.walls], flight: along(kept, up, flown.speed) };
}

/** Puts its body where it has got to, and enters the triggers on the way there. */
function arrive(world: World, slot: number, walker: Walker, from: Vec3, position: Vec3): void {
  const { colliders, kernel, interpolation } = world;
  const hasVelocity = !Vec3.equals(colliders.table.getVec(slot, BODY.linearVelocity), ORIGIN);
  // One that stands still must let its neighbours sleep.
  if (!hasVelocity && Vec3.equals(position, colliders.table.getVec(slot, BODY.position))) return;
  colliders.table.setVec(slot, BODY.linearVelocity, ORIGIN);
  writePose(colliders, slot, position);
  colliders.place(slot);
  for (const moved of [slot, ...colliders.attachments.of(slot)]) interpolation.noteMove(moved, from);
  const direction = unit(Vec3.sub(position, from));
  for (const trigger of direction
    ? walker.around.sweep(from, direction, Vec3.distance(from, position), true)
    : [])
    if (trigger.distance > 0) kernel.calls.enterTrigger(slot, trigger.slot);
}

/** Adds each surface once. */
function contactsOf(impacts: readonly CharacterContact[], touches: readonly Touch[]): CharacterContact[] {
  const contacts = [...impacts];
  for (const { collider, point, normal } of touches) {
    if (!contacts.some((known) => known.collider === collider && Vec3.dot(known.normal, normal) > 0.99))
      contacts.push({ collider, point: clampVector(point, DOMAIN), normal, impulse: 0 });
  }
  return contacts;
}

/** After the solver: moves its body, and returns its new state. `imposed` is any ground that the host has set. */
export function advance(
  world: World,
  slot: number,
  walker: Walker,
  { state, lag }: Impacts,
  footing: Footing | undefined,
  imposed: Ground | null | undefined,
): CharacterState {
  const { colliders, kernel } = world;
  const { standsAt, flight, position: carried } = ride(world, walker, state, footing);
  const stance =
    footing && standsAt && imposed !== null ? { point: standsAt, normal: footing.normal } : undefined;
  // Ground that the host imposes, such as a ladder, holds it up as if it had no weight.
  const isHeld = !walker.hasWeight || Boolean(imposed);
  const thrown = Vec3.sub(Vec3.scale(state.knockback, 1 / world.configuration.tickRate), lag);
  const knocked = walker.retreat(carried, thrown, !isHeld, stance?.normal);
  const { position: start, stuck } = walker.getClear(knocked.position);
  const outcome = travel(world, walker, { ...state, flight, position: start }, stance, isHeld);
  const { ground, walls } = outcome;

  const isInside = isWithin(outcome.position, DOMAIN);
  const position = isInside ? snapVector(outcome.position) : state.position;
  if (!isInside) kernel.calls.reportEvent(DOMAIN_LIMIT, colliders.idAt(slot), 0);
  const crusher = crusherOf(world, slot, state, stuck);
  if (crusher !== undefined) kernel.calls.reportEvent(CRUSHED, colliders.idAt(slot), colliders.idAt(crusher));
  arrive(world, slot, walker, state.position, position);

  const stop = (velocity: Vec3, { normal }: Touch): Vec3 => {
    const wall = isHeld ? normal : unit(without(normal, walker.up));
    return wall && Vec3.dot(velocity, wall) < 0 ? without(velocity, wall) : velocity;
  };
  return {
    ...state,
    position,
    flight: clampVector(outcome.flight, DOMAIN),
    knockback: clampVector(knocked.walls.reduce(stop, state.knockback), DOMAIN),
    velocity: clampVector(
      Vec3.scale(Vec3.sub(position, state.position), world.configuration.tickRate),
      DOMAIN,
    ),
    ground: ground && { collider: ground.collider, point: ground.point, normal: ground.normal },
    contacts: contactsOf(state.contacts, [...(ground ? [ground] : []), ...knocked.walls, ...walls]),
    isCrushed: crusher !== undefined,
  };
}
