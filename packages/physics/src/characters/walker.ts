// The character controller's collide-and-slide, by shape casts: sliding, stepping, snapping and getting clear. It changes no state.

import { cos, Vec3 } from '@orrery/maths';
import { along, unit, without } from '../bodies/dynamics.js';
import { toWorld } from '../bodies/frames.js';
import { Surroundings, type Touch } from '../grounding/surroundings.js';
import { BODY } from '../kernel-records.js';
import type { Shape } from '../shapes/types.js';
import type { Dimension } from '../space.js';
import { DYNAMIC } from '../state/codes.js';
import type { World } from '../world/world.js';

export interface Limits {
  readonly maxSlope: number;
  readonly stepHeight: number;
  readonly snapDistance: number;
}

export interface Capsule {
  readonly radius: number;
  readonly height: number;
}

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
const MAX_SLIDES = 4;

export class Walker {
  readonly around: Surroundings;
  readonly up: Vec3;
  readonly #world: World;
  readonly #limits: Limits;
  readonly #capsule: Capsule;
  /** The least upward part of a walkable normal. */
  readonly #flatness: number;
  /** From its centre to the centre of one cap. */
  readonly #spine: Vec3;

  constructor(world: World, slot: number, capsule: Capsule, limits: Limits) {
    const { colliders } = world;
    this.around = new Surroundings(world, slot);
    this.up = this.around.up;
    this.#world = world;
    this.#limits = limits;
    this.#capsule = capsule;
    this.#flatness = cos(limits.maxSlope);
    const half = capsule.height / 2 - capsule.radius;
    const cap = this.around.space.isPlanar ? { x: 0, y: 0, z: half } : { x: 0, y: half, z: 0 };
    this.#spine = Vec3.sub(toWorld(colliders, slot, cap), colliders.table.getVec(slot, BODY.position));
  }

  /** Moves out of whatever has come too near. */
  getClear(from: Vec3): Vec3 {
    let position = from;
    for (let round = 0; round < MAX_SLIDES; round++) {
      const deepest = this.#intrusions(position).find(
        ({ slot, distance }) => distance > (this.#isDynamic(slot) ? GIVE : SKIN / 2),
      );
      if (!deepest) break;
      position = along(position, deepest.normal, deepest.distance);
    }
    return position;
  }

  /** Slides along all that it meets. `ignored` is a slot to pass through. */
  slide(from: Vec3, move: Vec3, ignored?: number): Stride {
    return this.#slide(from, move, (touch) => touch.normal, ignored);
  }

  /** Moves level: it climbs walkable slopes, and takes the rest as upright walls. */
  stride(from: Vec3, move: Vec3): Stride {
    return this.#slide(from, move, (touch) =>
      this.#isRamp(touch) ? undefined : (unit(without(touch.normal, this.up)) ?? touch.normal),
    );
  }

  /** From standing at the height of `footing`, with steps and snapping. */
  walk(from: Vec3, move: Vec3, footing: Vec3): Stride & Landing {
    const { stepHeight, snapDistance } = this.#limits;
    const level = this.stride(from, move);
    const direction = unit(move);
    if (direction && level.walls.length > 0 && stepHeight > 0) {
      const raised = this.#cast(from, this.up, stepHeight + 2 * SKIN);
      const over = this.stride(
        raised.position,
        Vec3.scale(direction, Math.max(Vec3.length(move), LEAST_STEP)),
      );
      const { position, ground } = this.land(over.position, raised.travelled + snapDistance);
      const rise = ground ? Vec3.dot(Vec3.sub(ground.point, footing), this.up) : Infinity;
      const gain = Vec3.dot(Vec3.sub(position, level.position), direction);
      if (rise <= stepHeight + SKIN / 2 && gain > NEGLIGIBLE) return { position, ground, walls: over.walls };
    }
    // Down the steepest walkable slope, the ground drops by more than the snap at speed.
    const drop =
      (Vec3.length(move) * Math.sqrt(1 - this.#flatness * this.#flatness)) / Math.max(this.#flatness, 0.5);
    return { ...this.land(level.position, snapDistance + drop + SKIN), walls: level.walls };
  }

  /** Comes down on ground within `distance`, or else stays. */
  land(from: Vec3, distance: number): Landing {
    const { position, touch } = this.#cast(from, Vec3.scale(this.up, -1), distance);
    const ground = touch && this.#supportAt(touch, position);
    return ground ? { position, ground } : { position: from };
  }

  /** Falls, and slips down whatever is too steep to stand on. `isStopped` is for what holds it but is not ground. */
  fall(from: Vec3, distance: number): Landing & { readonly isStopped?: boolean } {
    let position = from;
    let move = Vec3.scale(this.up, -distance);
    let last: Touch | undefined;
    for (let round = 0; round < MAX_SLIDES; round++) {
      const direction = unit(move);
      if (!direction) break;
      const { touch, travelled, position: reached } = this.#cast(position, direction, Vec3.length(move));
      position = reached;
      if (!touch) return { position };
      const ground = this.#supportAt(touch, position);
      if (ground) return { position, ground };
      if (Vec3.dot(touch.normal, this.up) >= this.#flatness) return { position, isStopped: true };
      last = touch;
      move = without(along(move, direction, -travelled), touch.normal);
    }
    // Wedged between steep faces, it must be able to jump out.
    const isWedged = last && Vec3.dot(Vec3.sub(from, position), this.up) < 0.1 * distance;
    if (!isWedged) return { position };
    return { position, isStopped: true, ground: this.around.isGroundLayer(last!) ? last : undefined };
  }

  #isDynamic(slot: number): boolean {
    return this.#world.colliders.is(slot, DYNAMIC);
  }

  /** What is within its skin, deepest first. `distance` is the depth, found with balls along its spine. */
  #intrusions(position: Vec3): Touch[] {
    const { radius, height } = this.#capsule;
    const capsule = { type: 'capsule', radius: radius + SKIN / 2, height: height + SKIN } as const;
    const near = this.around.overlap(capsule, position);
    if (near.length === 0) return near;
    const ball = {
      type: this.around.space.isPlanar ? 'circle' : 'sphere',
      radius: radius + SKIN,
    } as Shape<Dimension>;
    const square = Vec3.dot(this.#spine, this.#spine) || 1;
    const places = near.map(({ point }) => Vec3.dot(Vec3.sub(point, position), this.#spine) / square);
    return [-1, 1, ...places.filter((place) => Math.abs(place) < 1)]
      .flatMap((place) => this.around.overlap(ball, along(position, this.#spine, place)))
      .map((touch) => ({
        ...touch,
        // A ball whose centre is buried has no nearest way out, and comes up.
        normal: touch.distance > 0 ? touch.normal : this.up,
        distance: radius + SKIN - touch.distance,
      }))
      .sort((a, b) => b.distance - a.distance);
  }

  #cast(from: Vec3, direction: Vec3, length: number, ignored?: number) {
    let touch: Touch | undefined;
    let travelled = length;
    for (let found of this.around.sweep(from, direction, length + 10 * SKIN)) {
      if (found.slot === ignored) continue;
      // A sweep that starts inside has no normal of its own.
      if (found.distance === 0) {
        const { slot } = found;
        found = { ...(this.#intrusions(from).find((each) => each.slot === slot) ?? found), distance: 0 };
      }
      const closing = -Vec3.dot(found.normal, direction);
      const reach = closing > NEGLIGIBLE ? Math.max(0, found.distance - SKIN / closing) : Infinity;
      // Of two that both touch its skin, such as the floor and an edge, the nearer one is what stops it.
      if (reach <= travelled - (touch ? SKIN / 2 : 0)) [touch, travelled] = [found, reach];
    }
    if (travelled < 10 * NEGLIGIBLE && touch) travelled = 0;
    return { position: along(from, direction, travelled), travelled, touch };
  }

  /** `wallOf` gives the normal to slide along, or undefined for a ramp to climb. */
  #slide(from: Vec3, wanted: Vec3, wallOf: (touch: Touch) => Vec3 | undefined, ignored?: number): Stride {
    const walls: Touch[] = [];
    let [position, move] = [from, wanted];
    let previous: Vec3 | undefined;
    for (let round = 0; round < MAX_SLIDES; round++) {
      const direction = unit(move);
      // Turning back would make it shake in a corner.
      if (!direction || Vec3.dot(direction, wanted) <= 0) break;
      const {
        touch,
        travelled,
        position: reached,
      } = this.#cast(position, direction, Vec3.length(move), ignored);
      position = reached;
      if (!touch) break;
      move = along(move, direction, -travelled);
      const wall = wallOf(touch);
      if (!wall) {
        move = along(move, this.up, -Vec3.dot(move, touch.normal) / Vec3.dot(this.up, touch.normal));
        continue;
      }
      walls.push(touch);
      move = without(move, wall);
      if (previous && Vec3.dot(move, previous) < -NEGLIGIBLE) {
        const crease = unit(Vec3.cross(previous, wall));
        move = crease ? Vec3.scale(crease, Vec3.dot(move, crease)) : Vec3.create();
      }
      previous = wall;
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
    const isTiny = this.#capsule.radius * (1 - upward) < 2 * SKIN;
    return isTiny || Vec3.dot(this.#surfaceAt(touch) ?? touch.normal, touch.normal) > 0.999;
  }

  #supportAt(touch: Touch, position: Vec3): Touch | undefined {
    const upward = Vec3.dot(touch.normal, this.up);
    if (upward <= NEGLIGIBLE || !this.around.isGroundLayer(touch)) return undefined;
    const normal = this.#surfaceAt(touch) ?? touch.normal;
    const isWalkable = Vec3.dot(normal, this.up) >= this.#flatness;
    if (upward >= this.#flatness) return isWalkable ? { ...touch, normal } : touch;
    // It may perch on an edge, but no higher up its side than a step.
    const sole = Math.abs(Vec3.dot(this.#spine, this.up)) + this.#capsule.radius;
    const height = Vec3.dot(Vec3.sub(touch.point, position), this.up) + sole;
    return isWalkable && height <= this.#limits.stepHeight + 2 * SKIN ? { ...touch, normal } : undefined;
  }
}
