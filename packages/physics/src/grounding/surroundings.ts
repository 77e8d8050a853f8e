import { Vec3 } from '@orrery/maths';
import { gravityOf } from '../bodies/dynamics.js';
import type { ColliderId } from '../bodies/store.js';
import { BODY } from '../kernel-records.js';
import { HitList } from '../queries/hits.js';
import { Queries } from '../queries/queries.js';
import type { Shape } from '../shapes/types.js';
import { type Dimension, isWithin, present, type Space, type Vector } from '../space.js';
import { DOMAIN } from '../state/codes.js';
import type { World } from '../world/world.js';

/** A hit in the engine's own axes. */
export interface Touch {
  readonly collider: ColliderId;
  readonly slot: number;
  readonly distance: number;
  readonly point: Vec3;
  readonly normal: Vec3;
}

/** Queries on behalf of one body: they find only what it can collide with, and speak 3D in both dimensions. */
export class Surroundings {
  readonly space: Space;
  readonly #world: World;
  readonly #slot: number;
  readonly #id: ColliderId;
  readonly #queries: Queries<Dimension>;
  readonly #hits: HitList<Dimension> = new HitList();

  constructor(world: World, slot: number) {
    this.space = world.colliders.spaceAt(slot);
    this.#world = world;
    this.#slot = slot;
    this.#id = world.colliders.idAt(slot);
    const meetsPrisms = world.configuration.settings.mode === 'mixed' && !this.space.isPlanar;
    this.#queries = new Queries(world, this.space, meetsPrisms, this.#id);
  }

  /** The acceleration that the body would fall with, before its `gravityScale`. */
  get gravity(): Vec3 {
    return gravityOf(this.#world, this.#slot);
  }

  /** Against gravity, or without any, along `y`. */
  get up(): Vec3 {
    const { gravity } = this;
    const strength = Vec3.length(gravity);
    return strength > 0 ? Vec3.scale(gravity, -1 / strength) : this.#lift({ x: 0, y: 1, z: 0 });
  }

  isGroundLayer({ slot }: Touch): boolean {
    const { colliders, configuration } = this.#world;
    return (configuration.settings.groundLayerMask & (1 << colliders.table.getInt(slot, BODY.layer))) !== 0;
  }

  raycast(origin: Vec3, direction: Vec3, maxDistance?: number): Touch[] {
    if (!isWithin(origin, DOMAIN)) return [];
    const ray = {
      origin: this.#show(origin),
      direction: this.#show(direction),
      maxDistance,
      exclude: this.#id,
    };
    return this.#accept(this.#queries.raycastAll(ray, this.#hits));
  }

  /** Whether a ray meets the body itself. */
  reachesBody(origin: Vec3, direction: Vec3, maxDistance: number): boolean {
    const ray = { origin: this.#show(origin), direction: this.#show(direction), maxDistance };
    return [...this.#queries.raycastAll(ray, this.#hits)].some(({ collider }) => collider === this.#id);
  }

  /** Moves the body's own shape, as it is turned and scaled. */
  sweep(position: Vec3, direction: Vec3, maxDistance: number, findsTriggers: boolean = false): Touch[] {
    const { colliders } = this.#world;
    const { shape } = colliders.definitionAt(this.#slot);
    if ('grid' in shape || !isWithin(position, DOMAIN)) return [];
    const scale = this.#show(colliders.geometryAt(this.#slot).scale);
    const sweep = { ...this.#place(shape, position), scale, direction: this.#show(direction), maxDistance };
    return this.#accept(this.#queries.sweepAll({ ...sweep, includeTriggers: findsTriggers }, this.#hits));
  }

  /** What is within `margin` of the body's shape, nearest first. Each `distance` is a gap, and negative in an overlap. */
  nearby(position: Vec3, margin: number): Touch[] {
    if (!isWithin(position, DOMAIN)) return [];
    const place = this.#place(this.#world.colliders.definitionAt(this.#slot).shape, position);
    return this.#accept(this.#queries.gaps({ ...place, maxDistance: margin }, this.#hits));
  }

  #place(shape: Shape<Dimension>, position: Vec3) {
    const rotation = this.space.toRotation(this.#world.colliders.turnAt(this.#slot));
    return { shape, rotation, position: this.#show(position), exclude: this.#id };
  }

  #show(vector: Vec3): Vector<Dimension> {
    return present(this.space, vector);
  }

  #lift(vector: Vector<Dimension>): Vec3 {
    return this.space.isPlanar ? { x: vector.x, y: 0, z: vector.y } : (vector as Vec3);
  }

  #accept(hits: HitList<Dimension>): Touch[] {
    const { colliders } = this.#world;
    const touches: Touch[] = [];
    for (const { collider, distance, point, normal } of hits) {
      const { slot } = colliders.find(collider)!;
      touches.push({ collider, slot, distance, point: this.#lift(point), normal: this.#lift(normal) });
    }
    return touches;
  }
}
