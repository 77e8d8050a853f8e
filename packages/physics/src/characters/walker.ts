// The character controller's collide-and-slide, by shape casts: sliding, stepping, snapping and getting clear. It changes no state.

import { cos, Quat, Vec3 } from '@orrery/maths';
import { along, unit, without } from '../bodies/dynamics.js';
import { Surroundings, type Touch } from '../grounding/surroundings.js';
import { BODY } from '../kernel-records.js';
import { DYNAMIC, ONE_WAY } from '../state/codes.js';
import type { World } from '../world/world.js';
import type { Traits } from './options.js';

interface Stride {
  readonly position: Vec3;
  /** What stopped or turned it. */
  readonly walls: readonly Touch[];
}

export interface Landing {
  readonly position: Vec3;
  /** Its normal is the surface's, also where the capsule rests on an edge. */
  readonly ground?: Touch | undefined;
}

// In metres.
/** The gap that it keeps, so that no sweep starts inside anything. */
const SKIN = 0.002;
/** The solver lets a dynamic body press this far in, which must not shove the character. */
const GIVE = 0.02;
const NEGLIGIBLE = 1e-6;
/** A step up must carry the capsule at least this far, or it would not catch the edge. */
const LEAST_STEP = 0.01;
const EDGE_PROBE = 0.01;
/** Farther into a one-way platform than holds anything up. */
const DROP = 0.03;
const MAX_SLIDES = 6;

/** The way along both a floor and a wall, with as much of a level move as goes that way. */
function alongCrease(move: Vec3, floor: Vec3, wall: Vec3, up: Vec3): Vec3 {
  const crease = Vec3.cross(floor, wall);
  const level = without(crease, up);
  const square = Vec3.dot(level, level);
  return square > NEGLIGIBLE ? Vec3.scale(crease, Vec3.dot(move, level) / square) : Vec3.create();
}

export class Walker {
  readonly around: Surroundings;
  readonly up: Vec3;
  readonly hasWeight: boolean;
  readonly #world: World;
  readonly #limits: Traits;
  /** Of its round ends, or 0 for a box. */
  readonly #radius: number;
  /** The least upward part of a walkable normal. */
  readonly #flatness: number;
  /** Metres from its middle down to its lowest point. */
  readonly #sole: number;

  constructor(world: World, slot: number, traits: Traits) {
    const { colliders } = world;
    this.around = new Surroundings(world, slot);
    this.up = this.around.up;
    this.hasWeight = Vec3.length(this.around.gravity) * traits.gravityScale > 0;
    this.#world = world;
    this.#limits = traits;
    this.#flatness = cos(traits.maxSlope);
    const { definition, bounds } = colliders.geometryAt(slot);
    this.#radius = 'radius' in definition.shape ? definition.shape.radius : 0;
    const up = Quat.rotate(Quat.conjugate(colliders.table.getQuat(slot, BODY.rotation)), this.up);
    const core = (axis: keyof Vec3): number =>
      Math.abs(up[axis]) * Math.max(0, bounds.half[axis] - this.#radius);
    this.#sole = core('x') + core('y') + core('z') + this.#radius;
  }

  /** Moves out of whatever has come too near. If it cannot, `stuck` has all that it is in, with depths for distances. */
  getClear(from: Vec3): { position: Vec3; stuck: readonly Touch[] } {
    let position = from;
    const stuck: Touch[] = [];
    for (let round = 0; round < MAX_SLIDES; round++) {
      const deepest = this.around
        .nearby(position, SKIN / 2)
        .find(({ slot, distance }) => !this.#isDynamic(slot) || SKIN - distance > GIVE);
      if (!deepest) return { position, stuck: [] };
      // Between two faces it stays in the middle, and is not squeezed out through either.
      const isPinched = stuck.some(({ normal }) => Vec3.dot(normal, deepest.normal) < -0.99);
      position = along(position, deepest.normal, (SKIN - deepest.distance) * (isPinched ? 0.5 : 1));
      stuck.push({ ...deepest, distance: -deepest.distance });
      if (isPinched) break;
    }
    return { position, stuck };
  }

  /** Slides along all that it meets. `ignored` is a slot to pass through. */
  slide(from: Vec3, move: Vec3, ignored?: number): Stride {
    return this.#slide(from, move, false, (slot) => slot === ignored);
  }

  /** Is knocked along. Dynamic bodies are not in its way, since it has shared its momentum with them. */
  retreat(from: Vec3, move: Vec3, isLevel: boolean, floor?: Vec3): Stride {
    return this.#slide(from, move, isLevel, (slot) => this.#isDynamic(slot), floor);
  }

  /** Sinks into the one-way platforms under it, so that they let go. */
  drop(from: Vec3): Vec3 {
    return this.#cast(from, Vec3.scale(this.up, -1), DROP, (slot) => this.#world.colliders.is(slot, ONE_WAY))
      .position;
  }

  /** Moves level: it climbs walkable slopes, and follows the foot of any wall. `floor` is the normal of its ground. */
  stride(from: Vec3, move: Vec3, floor?: Vec3): Stride {
    return this.#slide(from, move, true, undefined, floor);
  }

  /** From standing at the height of `footing`, with steps and snapping. */
  walk(from: Vec3, move: Vec3, footing: Vec3, floor: Vec3): Stride & Landing {
    const { stepHeight, snapDistance } = this.#limits;
    const level = this.stride(from, move, floor);
    const direction = unit(move);
    if (direction && level.walls.length > 0 && stepHeight > 0) {
      const raised = this.#cast(from, this.up, stepHeight + 2 * SKIN);
      const over = this.stride(
        raised.position,
        Vec3.scale(direction, Math.max(Vec3.length(move), LEAST_STEP)),
      );
      const { position, ground } = this.#land(over.position, raised.travelled + snapDistance, false);
      const rise = ground ? Vec3.dot(Vec3.sub(ground.point, footing), this.up) : Infinity;
      const gain = Vec3.dot(Vec3.sub(position, level.position), direction);
      if (rise <= stepHeight + SKIN / 2 && gain > NEGLIGIBLE) return { position, ground, walls: over.walls };
    }
    // Down the steepest walkable slope, the ground drops by more than the snap at speed.
    const drop =
      (Vec3.length(move) * Math.sqrt(1 - this.#flatness * this.#flatness)) / Math.max(this.#flatness, 0.5);
    return { ...this.#land(level.position, snapDistance + drop + SKIN, true), walls: level.walls };
  }

  /** Comes down on ground within `distance`, or else stays. With `slips`, it may slide down a leaning wall to get there. */
  #land(from: Vec3, distance: number, slips: boolean): Landing {
    const { position, touch, travelled } = this.#cast(from, Vec3.scale(this.up, -1), distance);
    const ground = touch && this.#supportAt(touch, position);
    if (ground) return { position, ground };
    const isWall =
      slips && touch && Vec3.dot(this.#surfaceAt(touch) ?? touch.normal, this.up) < this.#flatness;
    const below = isWall ? this.fall(position, distance - travelled) : undefined;
    return below?.ground ? { position: below.position, ground: below.ground } : { position: from };
  }

  /** Falls, and slips down whatever is too steep to stand on. `isStopped` is for what holds it but is not ground. */
  fall(from: Vec3, distance: number): Landing & Stride & { readonly isStopped?: boolean } {
    const walls: Touch[] = [];
    let position = from;
    let move = Vec3.scale(this.up, -distance);
    for (let round = 0; round < MAX_SLIDES; round++) {
      const direction = unit(move);
      if (!direction) break;
      const { touch, travelled, position: reached } = this.#cast(position, direction, Vec3.length(move));
      position = reached;
      if (!touch) return { position, walls };
      const ground = this.#supportAt(touch, position);
      if (ground) return { position, ground, walls };
      walls.push(touch);
      if (Vec3.dot(touch.normal, this.up) >= this.#flatness) return { position, walls, isStopped: true };
      move = without(along(move, direction, -travelled), touch.normal);
    }
    // Wedged between steep faces, it must be able to jump out.
    const last = walls.at(-1);
    const isWedged = last && Vec3.dot(Vec3.sub(from, position), this.up) < 0.1 * distance;
    if (!isWedged) return { position, walls };
    return { position, walls, isStopped: true, ground: this.around.isGroundLayer(last!) ? last : undefined };
  }

  #isDynamic(slot: number): boolean {
    return this.#world.colliders.is(slot, DYNAMIC);
  }

  #cast(from: Vec3, direction: Vec3, length: number, isIgnored?: (slot: number) => boolean) {
    let touch: Touch | undefined;
    let travelled = length;
    for (const found of this.around.sweep(from, direction, length + 10 * SKIN)) {
      if (isIgnored?.(found.slot)) continue;
      const closing = -Vec3.dot(found.normal, direction);
      const reach = closing > NEGLIGIBLE ? Math.max(0, found.distance - SKIN / closing) : Infinity;
      // Of two that both touch its skin, such as the floor and an edge, the nearer one is what stops it.
      if (reach <= travelled - (touch ? SKIN / 2 : 0)) [touch, travelled] = [found, reach];
    }
    if (travelled < 10 * NEGLIGIBLE && touch) travelled = 0;
    return { position: along(from, direction, travelled), travelled, touch };
  }

  #slide(
    from: Vec3,
    wanted: Vec3,
    isLevel: boolean,
    isIgnored?: (slot: number) => boolean,
    ground?: Vec3,
  ): Stride {
    const { up } = this;
    const walls: Touch[] = [];
    let [position, move, floor] = [from, wanted, ground];
    /** The normal of the wall that it is following. */
    let followed: Vec3 | undefined;
    for (let round = 0; round < MAX_SLIDES; round++) {
      const direction = unit(move);
      // Turning back would make it shake in a corner.
      if (!direction || Vec3.dot(direction, wanted) <= 0) break;
      const {
        touch,
        travelled,
        position: reached,
      } = this.#cast(position, direction, Vec3.length(move), isIgnored);
      position = reached;
      if (!touch) break;
      move = along(move, direction, -travelled);
      if (isLevel && this.#isRamp(touch)) {
        floor = touch.normal;
        const climbing = along(move, up, -Vec3.dot(move, floor) / Vec3.dot(up, floor));
        move =
          followed && Vec3.dot(climbing, followed) < 0 ? alongCrease(move, floor, followed, up) : climbing;
        continue;
      }
      walls.push(touch);
      const [wall, previous] = [touch.normal, followed];
      move = isLevel ? alongCrease(move, floor ?? up, wall, up) : without(move, wall);
      if (previous && Vec3.dot(move, previous) < -NEGLIGIBLE) {
        const crease = isLevel ? undefined : unit(Vec3.cross(previous, wall));
        move = crease ? Vec3.scale(crease, Vec3.dot(move, crease)) : Vec3.create();
      }
      followed = wall;
    }
    return { position, walls };
  }

  /** The surface just beyond a touch. At an edge, a capsule's own normal says nothing of it. */
  #surfaceAt({ point, normal, slot }: Touch): Vec3 | undefined {
    const inward = unit(without(normal, this.up));
    if (!inward) return normal;
    const above = along(along(point, inward, -EDGE_PROBE / 10), this.up, EDGE_PROBE);
    const hits = this.around.raycast(above, Vec3.scale(this.up, -1), 2 * EDGE_PROBE);
    return hits.find((hit) => hit.slot === slot && hit.distance > 0)?.normal;
  }

  /** A face that can be walked up, and not the edge of a step. */
  #isRamp(touch: Touch): boolean {
    const upward = Vec3.dot(touch.normal, this.up);
    if (upward < Math.max(this.#flatness, NEGLIGIBLE)) return false;
    // It rolls over edges no higher than its skin, whatever its step height.
    const isTiny = this.#radius * (1 - upward) < 2 * SKIN;
    return isTiny || Vec3.dot(this.#surfaceAt(touch) ?? touch.normal, touch.normal) > 0.999;
  }

  #supportAt(touch: Touch, position: Vec3): Touch | undefined {
    const upward = Vec3.dot(touch.normal, this.up);
    if (upward <= NEGLIGIBLE || !this.around.isGroundLayer(touch)) return undefined;
    const normal = this.#surfaceAt(touch) ?? touch.normal;
    const isWalkable = Vec3.dot(normal, this.up) >= this.#flatness;
    if (upward >= this.#flatness) return isWalkable ? { ...touch, normal } : touch;
    // It may perch on an edge, but no higher up its side than a step.
    const height = Vec3.dot(Vec3.sub(touch.point, position), this.up) + this.#sole;
    return isWalkable && height <= this.#limits.stepHeight + 2 * SKIN ? { ...touch, normal } : undefined;
  }
}
