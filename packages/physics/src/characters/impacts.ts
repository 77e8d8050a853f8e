// What bodies do to a character. To the solver it is immovable. So beforehand, each body that is about to hit it shares
// its momentum with it, inelastically, and the character backs away while the solver runs. Whatever the solver must still
// do to stop a heavy body then shows that the character had no way out.
//
// An impact comes some time t into the tick, but the new velocities hold for all of it. So the body starts Δv·t ahead,
// and the character falls short by its own Δv·t, which brings both to where they would have ended.

import { Fixed64 } from '@orrery/fixed-point';
import { Vec3 } from '@orrery/maths';
import { along, mobilityOf, unit, velocityAt, without } from '../bodies/dynamics.js';
import { ORIGIN, writePose } from '../bodies/poses.js';
import { Surroundings, type Touch } from '../grounding/surroundings.js';
import { BODY } from '../kernel-records.js';
import { clampVector } from '../space.js';
import { DOMAIN, DYNAMIC, KINEMATIC, MAX_LOAD } from '../state/codes.js';
import type { World } from '../world/world.js';
import type { CharacterState } from './state.js';
import type { Walker } from './walker.js';

/** Metres. Nearer than this, a body is touching. */
const TOUCHING = 0.01;
/** Metres by which a body that hits it ends up inside it, so that their contact is reported. */
const BITE = 0.001;
/** Over the bodies on all its sides, so that momentum passes through it from one to another. */
const MAX_ROUNDS = 16;
/** The part of a normal above which a body is under or over a character that stands, and cannot push it along. */
const UPRIGHT = 0.7;
/** The part of a normal above which a surface stands in a body's way, unlike the floor that it slides along. */
const FACING = 0.5;
/** Metres by which scenery may close in on it before that is crushing. */
const CRUSH_DEPTH = 0.05;

/** Adds to its velocity. Upwards, that takes it off the ground. Without weight, `up` is zero. */
export function knock(state: CharacterState, change: Vec3, up: Vec3): CharacterState {
  const rise = Vec3.dot(change, up);
  return {
    ...state,
    knockback: clampVector(Vec3.add(state.knockback, without(change, up)), DOMAIN),
    flight: rise > 0 || !state.ground ? clampVector(along(state.flight, up, rise), DOMAIN) : state.flight,
    ground: rise > 0 ? undefined : state.ground,
  };
}

/** What takes part in an impact. */
interface Hitter {
  readonly touch: Touch;
  readonly slot: number;
  /** The direction in which the character gives way, shortened by what its ground takes up. */
  readonly way: Vec3;
  /** Of its centre of mass, before the impact. */
  readonly velocity: Vec3;
  /** Metres a second at which the two close along the normal, before the impact. */
  readonly approachSpeed: number;
  impulse: number;
}

export interface Impacts {
  /** Its contacts are those of this tick. */
  readonly state: CharacterState;
  /** Metres that its knockback does not take it in this tick, as the impacts come some way into that. */
  readonly lag: Vec3;
}

/** Whether a body that has `distance` to go along `direction` meets scenery first, or has another body in front of its `point`. */
function isShielded(
  world: World,
  { slot, point, normal }: Touch,
  direction: Vec3,
  distance: number,
): boolean {
  const { colliders } = world;
  const around = new Surroundings(world, slot);
  const carrier = colliders.attachments.carrierOf(slot);
  const blocks = (hit: Touch): boolean =>
    Vec3.dot(hit.normal, normal) < -FACING &&
    !world.walks(hit.collider) &&
    colliders.attachments.carrierOf(hit.slot) !== carrier;
  const isScenery = (hit: Touch): boolean =>
    !colliders.is(colliders.attachments.carrierOf(hit.slot), DYNAMIC);
  const position = colliders.table.getVec(slot, BODY.position);
  return (
    around.sweep(position, direction, distance).some((hit) => blocks(hit) && isScenery(hit)) ||
    around.raycast(point, direction, distance).some(blocks)
  );
}

/** The bodies that it will meet within the tick, if it goes on at `own`, and that it has room to give way to. */
function findHitters(
  world: World,
  walker: Walker,
  { position, ground }: CharacterState,
  own: Vec3,
  up: Vec3,
  reach: number,
): Hitter[] {
  const { colliders, configuration } = world;
  return walker.around.nearby(position, reach + TOUCHING).flatMap((near) => {
    const slot = colliders.attachments.carrierOf(near.slot);
    if (!colliders.is(slot, DYNAMIC) || near.collider === ground?.collider) return [];
    let touch = near;
    if (near.distance > TOUCHING) {
      const move = Vec3.scale(Vec3.sub(own, velocityAt(world, slot, near.point)), 1 / configuration.tickRate);
      const direction = unit(move);
      const hit =
        direction &&
        walker.around.sweep(position, direction, Vec3.length(move)).find((each) => each.slot === near.slot);
      if (!hit) return [];
      // Between two flat faces, a sweep's point is any corner.
      const { point } = Vec3.dot(hit.normal, near.normal) > 0.99 ? near : hit;
      touch = { ...hit, point, distance: -hit.distance * Vec3.dot(direction, hit.normal) };
      if (isShielded(world, touch, Vec3.scale(direction, -1), hit.distance)) return [];
    }
    const upward = Vec3.dot(touch.normal, up);
    if (upward > UPRIGHT || (ground && upward < -UPRIGHT)) return [];
    const way = ground ? without(touch.normal, up) : touch.normal;
    const room = Vec3.sub(walker.retreat(position, Vec3.scale(way, TOUCHING), false).position, position);
    if (Vec3.dot(room, way) < 0.1 * TOUCHING) return [];
    const approachSpeed = Vec3.dot(Vec3.sub(velocityAt(world, slot, touch.point), own), touch.normal);
    const velocity = colliders.table.getVec(slot, BODY.linearVelocity);
    return { touch, slot, way, velocity, approachSpeed, impulse: 0 };
  });
}

/** Stops a body from closing on the character, and returns the speed that this gives that. `grip` is what its feet hold. */
function exchange(world: World, hitter: Hitter, own: Vec3, mass: number, grip: number): number {
  const { slot, way } = hitter;
  const { normal, point } = hitter.touch;
  const mobility = mobilityOf(world.colliders, slot);
  const arm = Vec3.cross(Vec3.sub(point, mobility.center), normal);
  const share = Vec3.length(way);
  const response =
    (share * share) / mass + Vec3.dot(normal, mobility.linear(normal)) + Vec3.dot(arm, mobility.angular(arm));
  const closing = Vec3.dot(Vec3.sub(velocityAt(world, slot, point), own), normal);
  const impulse = Math.min(MAX_LOAD, (closing + grip * share) / response);
  const speed = (impulse * share) / mass - grip;
  if (speed < 1e-4) return 0;
  const [{ x, y, z }, turn] = [Vec3.scale(normal, -impulse), Vec3.scale(arm, -impulse)];
  world.kernel.calls.applyImpulse(slot, x, y, z, turn.x, turn.y, turn.z);
  hitter.impulse += impulse;
  return speed;
}

/** Moves a body that has been slowed on towards the character, and has their contact reported. Returns the gap that is left. */
function land(world: World, character: number, hitter: Hitter): number {
  const { colliders, kernel } = world;
  const { slot, touch, approachSpeed } = hitter;
  const { point, normal, distance } = touch;
  if (approachSpeed <= 0) return distance;
  const loss = Vec3.sub(hitter.velocity, colliders.table.getVec(slot, BODY.linearVelocity));
  const seconds = Math.max(0, distance) / Math.max(approachSpeed, Vec3.dot(loss, normal));
  if (seconds > 0) {
    const position = along(colliders.table.getVec(slot, BODY.position), loss, seconds);
    writePose(colliders, slot, clampVector(position, DOMAIN));
    colliders.place(slot);
  }
  const at = along(point, hitter.velocity, seconds);
  kernel.calls.noteImpact(
    touch.slot,
    character,
    hitter.impulse,
    approachSpeed,
    at.x,
    at.y,
    at.z,
    normal.x,
    normal.y,
    normal.z,
  );
  return distance - Vec3.dot(loss, normal) * seconds;
}

/** Before the solver. `fastest` is the top speed of any body, and `isHeld` whether it moves as if it had no weight. */
export function takeImpacts(
  world: World,
  slot: number,
  walker: Walker,
  former: CharacterState,
  fastest: number,
  isHeld: boolean,
): Impacts {
  const { colliders, configuration, kernel } = world;
  const { tickRate } = configuration;
  const { traits, position, ground } = former;
  const up = isHeld ? ORIGIN : walker.up;
  const traction = ground || isHeld ? traits.traction / tickRate : 0;
  const speed = Vec3.length(former.knockback);
  const knockback = speed > traction ? Vec3.scale(former.knockback, 1 - traction / speed) : ORIGIN;
  let state: CharacterState = { ...former, contacts: [], knockback };
  if (fastest + speed === 0 || traits.mass === 0) return { state, lag: ORIGIN };

  const own = (): Vec3 => Vec3.add(state.knockback, state.flight);
  const hitters = findHitters(world, walker, state, own(), up, (fastest + speed) / tickRate);
  let grip = Math.max(0, traction - speed);
  for (let round = 0, isSettled = false; round < MAX_ROUNDS && !isSettled; round++) {
    isSettled = true;
    for (const hitter of hitters) {
      const gain = exchange(world, hitter, own(), traits.mass, grip);
      if (gain === 0) continue;
      state = knock(state, Vec3.scale(unit(hitter.way)!, gain), ground ? ORIGIN : up);
      [grip, isSettled] = [0, false];
    }
  }
  const hits = hitters.filter(({ impulse }) => impulse > 0);
  const move = Vec3.scale(state.knockback, 1 / tickRate);
  if (unit(move)) {
    const moved = Vec3.sub(walker.retreat(position, move, !isHeld, ground?.normal).position, position);
    colliders.table.setVec(
      slot,
      BODY.linearVelocity,
      clampVector(along(state.flight, moved, tickRate), DOMAIN),
    );
    kernel.calls.touch(slot);
  }
  const contacts = hits.map(({ touch: { collider, point, normal }, impulse }) => ({
    collider,
    point: clampVector(point, DOMAIN),
    normal,
    impulse: Fixed64.snap(Math.min(impulse, MAX_LOAD)),
  }));
  const gaps = hits.map((hitter) => land(world, slot, hitter));
  const pusher = hits.findIndex(({ way }) => Vec3.dot(way, move) > 0);
  const gap = pusher < 0 ? 0 : Math.max(0, gaps[pusher]! + BITE) / Vec3.length(move);
  return { state: { ...state, contacts }, lag: Vec3.scale(move, Math.min(1, gap)) };
}

/** After the solver: the slot of what crushes it, if anything does. `stuck` is what it could not get clear of. */
export function crusherOf(
  world: World,
  slot: number,
  { traits, ground }: CharacterState,
  stuck: readonly Touch[],
): number | undefined {
  const { colliders, kernel, configuration } = world;
  const mover = stuck.find((touch) => colliders.is(touch.slot, KINEMATIC) && !world.walks(touch.collider));
  if (mover && stuck.some(({ distance }) => distance > CRUSH_DEPTH)) return mover.slot;
  return colliders.touching(slot).find((other) => {
    const mass = colliders.table.getNumber(colliders.attachments.carrierOf(other), BODY.mass);
    const force = kernel.calls.impulseBetween(slot, other) * configuration.tickRate;
    return mass > traits.mass && force > traits.crushForce && colliders.idAt(other) !== ground?.collider;
  });
}
