import type { Vec3 } from '@orrery/maths';
import {
  invalidArgument,
  OrreryError,
  requireArray,
  requireBoolean,
  requireFunction,
  requireInteger,
  requireOptions,
  show,
  wrongValue,
} from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import { HIT, QUERY } from '../kernel-records.js';
import { parseScale, parseShape } from '../shapes/definition.js';
import { UNIT_SCALE } from '../shapes/scaler.js';
import { quatOfAngle } from '../shapes/solid.js';
import type { Shape } from '../shapes/types.js';
import {
  type Dimension,
  parseLayerMask,
  parseScalar,
  parseSpace,
  type Rotation,
  type Space,
  type Vector,
} from '../space.js';
import {
  CIRCLE_QUERY,
  DOMAIN,
  FLAT_SCOPE,
  GAP_QUERY,
  ONLY_TRIGGERS,
  OVERLAP_QUERY,
  PRISM_SCOPE,
  RAY_QUERY,
  SOLID_SCOPE,
  SWEEP_QUERY,
} from '../state/codes.js';
import { type Field, numberIn, sizeOf, vecIn, writeRecord } from '../state/layout.js';
import { List, writeVec } from '../state/table.js';
import type { World } from '../world/world.js';
import { HIT_LENGTH, type Hit, HitList, readHit } from './hits.js';

type Excluded = ColliderId | { readonly id: ColliderId };

interface Filter {
  /** Bit `1 << layer` includes that layer. Default: all. Colliders' own filters do not apply. */
  readonly layerMask?: number | undefined;
  /** Colliders to pass through, by id or by handle, with whatever is attached to them. */
  readonly exclude?: Excluded | readonly Excluded[] | undefined;
  /** Passes through the colliders for which it returns false. It is asked nearest first. */
  readonly filter?: ((collider: ColliderId) => boolean) | undefined;
  /** Default false. */
  readonly includeTriggers?: boolean | undefined;
  /** For `queryMixed` only: meets the colliders of this dimension alone. Default: both. */
  readonly dimension?: Dimension | undefined;
}

interface Travel<D extends Dimension> {
  /** Of any length but zero. */
  readonly direction: Vector<D>;
  /** Metres. Default: no limit. */
  readonly maxDistance?: number | undefined;
}

export interface Ray<D extends Dimension = '3d'> extends Filter, Travel<D> {
  readonly origin: Vector<D>;
}

export interface Overlap<D extends Dimension = '3d'> extends Filter {
  /** Any but a grid. */
  readonly shape: Shape<D>;
  readonly position: Vector<D>;
  readonly rotation?: Rotation<D> | undefined;
  readonly scale?: Vector<D> | undefined;
}

/**
 * A shape cast. The shape moves without turning. It does not hit what it starts within 5 mm of the surface of, as a body
 * on its floor does, unless it moves into that.
 */
export interface Sweep<D extends Dimension = '3d'> extends Overlap<D>, Travel<D> {
  /** The same however deep it starts, so that it can leave a wall. Default false. */
  readonly ignoreLeaving?: boolean | undefined;
}

/** A circle in the X/Z plane, which meets colliders at any height. */
export interface Circle<D extends Dimension = '3d'> extends Filter {
  readonly position: Vector<D>;
  readonly radius: number;
  /** Leaves out whatever has its nearest point behind `position`. Its height is ignored too. */
  readonly direction?: Vector<D> | undefined;
}

export interface BatchOptions {
  /** Every hit of each request, rather than its nearest. Default false. */
  readonly all?: boolean | undefined;
}

type Request = Partial<Ray & Sweep & Circle>;

const FILTER_KEYS = ['layerMask', 'exclude', 'filter', 'includeTriggers', 'dimension'] as const;
/** By kind of query. */
const KEYS: readonly (readonly (keyof Request)[])[] = [
  ['origin', 'direction', 'maxDistance', ...FILTER_KEYS],
  ['shape', 'position', 'rotation', 'scale', 'direction', 'maxDistance', 'ignoreLeaving', ...FILTER_KEYS],
  ['shape', 'position', 'rotation', 'scale', ...FILTER_KEYS],
  ['position', 'radius', 'direction', ...FILTER_KEYS],
  ['shape', 'position', 'rotation', 'maxDistance', ...FILTER_KEYS],
];
/** Farther than any two points of the domain lie apart. */
const NO_LIMIT = 8 * DOMAIN;

function idOf(operation: string, excluded: unknown): number {
  const id = typeof excluded === 'object' ? (excluded as { id?: unknown } | null)?.id : excluded;
  return requireInteger(operation, "exclude, which is a collider's id or handle,", id ?? excluded, 1);
}

/** Brings a very short or long direction to a length that the grid can hold. Anything else is left for the parser. */
function rescale(direction: unknown): unknown {
  const { x, y, z = 0 } = (direction ?? {}) as Partial<Vec3>;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return direction;
  const size = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  if ((size >= 0.5 && size <= DOMAIN) || !(size > 0 && size < Infinity)) return direction;
  return { x: x / size, y: y / size, z: (direction as Partial<Vec3>).z === undefined ? undefined : z / size };
}

/**
 * Rays, sweeps and overlaps in one dimension. They see every change at once, and never affect the simulation.
 * A collider gives at most one hit, and hits come nearest first, with ties in order of id.
 */
export class Queries<D extends Dimension = '3d'> {
  readonly #world: World;
  readonly #space: Space<D>;
  readonly #query: number;
  readonly #hits: List;
  /** Undefined while it is in use, since a filter may run queries of its own. */
  #gathered: HitList<D> | undefined;

  readonly #isMixed: boolean;
  readonly #prober: ColliderId | undefined;

  /**
   * `prober` is the body on whose behalf it looks, if any.
   * @internal
   */
  constructor(world: World, space: Space<D>, isMixed: boolean = false, prober?: ColliderId) {
    this.#isMixed = isMixed;
    this.#prober = prober;
    this.#world = world;
    this.#space = space;
    this.#query = world.kernel.calls.queryAddress();
    this.#hits = new List(world.kernel, world.kernel.calls.hitsAddress());
  }

  /** The nearest hit, written to `out` if that is given. */
  raycast(ray: Ray<D>, out?: Hit<D>): Hit<D> | undefined {
    return this.#nearest('raycast', RAY_QUERY, ray, out);
  }

  /**
   * Replaces the contents of `hits`, and returns it. Ties are in order of id. A refused request leaves the list as it
   * was.
   */
  raycastAll(ray: Ray<D>, hits?: HitList<D>): HitList<D> {
    return this.#batch('raycastAll', RAY_QUERY, [ray], hits, ALL);
  }

  /** The hits of each request follow one another in `hits`: see its `startOf` and `countOf`. */
  raycastBatch(rays: readonly Ray<D>[], hits?: HitList<D>, options?: BatchOptions): HitList<D> {
    return this.#batch('raycastBatch', RAY_QUERY, rays, hits, options);
  }

  sweep(sweep: Sweep<D>, out?: Hit<D>): Hit<D> | undefined {
    return this.#nearest('sweep', SWEEP_QUERY, sweep, out);
  }

  sweepAll(sweep: Sweep<D>, hits?: HitList<D>): HitList<D> {
    return this.#batch('sweepAll', SWEEP_QUERY, [sweep], hits, ALL);
  }

  sweepBatch(sweeps: readonly Sweep<D>[], hits?: HitList<D>, options?: BatchOptions): HitList<D> {
    return this.#batch('sweepBatch', SWEEP_QUERY, sweeps, hits, options);
  }

  overlap(overlap: Overlap<D>, out?: Hit<D>): Hit<D> | undefined {
    return this.#nearest('overlap', OVERLAP_QUERY, overlap, out);
  }

  overlapAll(overlap: Overlap<D>, hits?: HitList<D>): HitList<D> {
    return this.#batch('overlapAll', OVERLAP_QUERY, [overlap], hits, ALL);
  }

  overlapBatch(overlaps: readonly Overlap<D>[], hits?: HitList<D>, options?: BatchOptions): HitList<D> {
    return this.#batch('overlapBatch', OVERLAP_QUERY, overlaps, hits, options);
  }

  /** A hit's distance is measured in the plane. */
  overlapCircle(circle: Circle<D>, out?: Hit<D>): Hit<D> | undefined {
    return this.#nearest('overlapCircle', CIRCLE_QUERY, circle, out);
  }

  overlapCircleAll(circle: Circle<D>, hits?: HitList<D>): HitList<D> {
    return this.#batch('overlapCircleAll', CIRCLE_QUERY, [circle], hits, ALL);
  }

  overlapCircleBatch(circles: readonly Circle<D>[], hits?: HitList<D>, options?: BatchOptions): HitList<D> {
    return this.#batch('overlapCircleBatch', CIRCLE_QUERY, circles, hits, options);
  }

  /**
   * The gap to each collider within `maxDistance` of a shape.
   * @internal
   */
  gaps(request: Overlap<D> & { readonly maxDistance: number }, hits: HitList<D>): HitList<D> {
    return this.#batch('overlapAll', GAP_QUERY, [request], hits, ALL);
  }

  #nearest(operation: string, kind: number, request: object, out: Hit<D> | undefined): Hit<D> | undefined {
    if (out !== undefined && (typeof out !== 'object' || out === null || 'append' in out))
      throw invalidArgument(
        operation,
        `out must be a hit to write to, but is ${show(out)}. For a HitList, use ${operation}All.`,
      );
    if (this.#run(operation, kind, request, false) === 0) return undefined;
    return readHit(this.#space, this.#world.kernel.heap.f64, this.#firstHit, out);
  }

  #batch(
    operation: string,
    kind: number,
    requests: readonly object[],
    hits: HitList<D> = new HitList(),
    options: BatchOptions = NEAREST,
  ): HitList<D> {
    this.#world.core.requireAlive(operation);
    requireArray(operation, 'the requests', requests);
    if (typeof hits?.append !== 'function') throw wrongValue(operation, 'hits', 'a HitList', hits);
    const wantsAll = requireBoolean(
      operation,
      'all',
      requireOptions(operation, options, ['all']).all ?? false,
    );
    // A request that is refused must leave the caller's list as it was.
    const gathered = this.#gathered ?? new HitList<D>();
    this.#gathered = undefined;
    gathered.begin(this.#space);
    for (const request of requests) {
      const count = this.#run(operation, kind, request, wantsAll);
      gathered.append(this.#world.kernel.heap.f64, this.#firstHit, count);
    }
    gathered.copyTo(hits);
    this.#gathered = gathered;
    return hits;
  }

  get #firstHit(): number {
    return this.#hits.addressOf(0) >> 3;
  }

  /** Writes the kernel's `Query`, and returns how many hits it has. */
  #run(operation: string, kind: number, request: Request, wantsAll: boolean): number {
    const { kernel } = this.#world;
    const space = this.#space;
    this.#world.guardQuery(operation);
    const { layerMask, exclude, filter, includeTriggers, maxDistance, ignoreLeaving } = requireOptions(
      operation,
      request,
      KEYS[kind]!,
    );
    const isSifted = filter !== undefined || Array.isArray(exclude);
    if (filter !== undefined) requireFunction(operation, 'filter', filter);
    const scope = this.#scopeOf(operation, request.dimension);
    const geometry = kind === RAY_QUERY || kind === CIRCLE_QUERY ? 0 : this.#writeShape(operation, request);
    const { i32, f64 } = kernel.heap;
    const query = this.#query;
    i32[(query + QUERY.kind.offset) >> 2] = kind;
    i32[(query + QUERY.scope.offset) >> 2] = scope;
    i32[(query + QUERY.wantsAll.offset) >> 2] = wantsAll || isSifted ? 1 : 0;
    const isProbe = this.#prober !== undefined && exclude === this.#prober;
    i32[(query + QUERY.prober.offset) >> 2] = isProbe ? this.#world.colliders.find(exclude)!.slot + 1 : 0;
    i32[(query + QUERY.ignoresLeaving.offset) >> 2] =
      ignoreLeaving !== undefined && requireBoolean(operation, 'ignoreLeaving', ignoreLeaving) ? 1 : 0;
    i32[(query + QUERY.includesTriggers.offset) >> 2] =
      includeTriggers !== undefined && requireBoolean(operation, 'includeTriggers', includeTriggers)
        ? isProbe
          ? ONLY_TRIGGERS
          : 1
        : 0;
    i32[(query + QUERY.layerMask.offset) >> 2] =
      layerMask === undefined ? -1 : parseLayerMask(operation, 'layerMask', layerMask);
    i32[(query + QUERY.geometryAddress.offset) >> 2] = geometry;
    f64[this.#indexOf(QUERY.excluded)] =
      exclude === undefined || Array.isArray(exclude) ? 0 : idOf(operation, exclude);
    const isUnlimited =
      maxDistance === undefined || (typeof maxDistance === 'number' && maxDistance > NO_LIMIT);
    f64[this.#indexOf(QUERY.maxDistance)] = isUnlimited
      ? NO_LIMIT
      : parseScalar(operation, 'maxDistance', maxDistance, 0, NO_LIMIT);
    const start = kind === RAY_QUERY ? 'origin' : 'position';
    writeVec(
      f64,
      this.#indexOf(QUERY.origin),
      space.parseVector(operation, start, kind === RAY_QUERY ? request.origin : request.position),
    );
    if (kind === CIRCLE_QUERY)
      f64[this.#indexOf(QUERY.maxDistance)] = parseScalar(operation, 'radius', request.radius, 0);
    const at = this.#indexOf(QUERY.direction);
    if (kind >= OVERLAP_QUERY && request.direction === undefined) f64.fill(0, at, at + 3);
    else {
      const { x, y: rise, z } = space.parseVector(operation, 'direction', rescale(request.direction));
      const y = kind === CIRCLE_QUERY ? 0 : rise;
      const length = Math.sqrt(x * x + y * y + z * z);
      if (length === 0)
        throw invalidArgument(operation, `direction must not be ${rise === 0 ? 'zero' : 'vertical'}.`);
      f64[at] = x / length;
      f64[at + 1] = y / length;
      f64[at + 2] = z / length;
    }
    const found = kernel.calls.runQuery();
    const count = isSifted ? this.#sift(operation, request, found, wantsAll) : found;
    if (this.#world.log.isEnabled) this.#report(operation, count > 0);
    return count;
  }

  /** Leaves only the hits that pass the request's exclusions and filter, and returns how many those are. */
  #sift(operation: string, { exclude, filter }: Request, count: number, wantsAll: boolean): number {
    const { colliders, kernel } = this.#world;
    const excluded = new Set(Array.isArray(exclude) ? exclude.map((each) => idOf(operation, each)) : []);
    const query = kernel.heap.u8.slice(this.#query, this.#query + sizeOf(QUERY));
    const hits = kernel.heap.f64.slice(this.#firstHit, this.#firstHit + count * HIT_LENGTH);
    let kept = 0;
    for (let at = 0; at < hits.length && (wantsAll || kept === 0); at += HIT_LENGTH) {
      const { id, slot } = colliders.find(hits[at + HIT.id.offset / 8]) ?? {};
      if (
        id === undefined ||
        excluded.has(id) ||
        excluded.has(colliders.idAt(colliders.attachments.carrierOf(slot!)))
      )
        continue;
      if (!filter || filter(id)) hits.copyWithin(HIT_LENGTH * kept++, at, at + HIT_LENGTH);
    }
    kernel.heap.u8.set(query, this.#query);
    kernel.heap.f64.set(hits, this.#firstHit);
    return kept;
  }

  #scopeOf(operation: string, dimension: unknown): number {
    if (!this.#isMixed) {
      if (dimension !== undefined)
        throw invalidArgument(operation, 'only queryMixed takes a dimension. Leave it out.');
      return this.#space.isPlanar ? FLAT_SCOPE : SOLID_SCOPE;
    }
    const { colliders, configuration } = this.#world;
    const { settings } = configuration;
    if (settings.mode !== 'mixed')
      throw new OrreryError(
        'wrong-mode',
        operation,
        `the mode is '${settings.mode}', and queryMixed needs 'mixed'.`,
      );
    colliders.prisms.build(settings);
    if (dimension === undefined) return SOLID_SCOPE | PRISM_SCOPE;
    return parseSpace(operation, dimension).isPlanar ? PRISM_SCOPE : SOLID_SCOPE;
  }

  /** Where a field of the query starts in `heap.f64`. */
  #indexOf(field: Field): number {
    return (this.#query + field.offset) >> 3;
  }

  #report(operation: string, isHit: boolean): void {
    const { f64 } = this.#world.kernel.heap;
    const query = f64.subarray(this.#query >> 3);
    this.#world.log.record({
      ...(this.#prober ? { type: 'probe', collider: this.#prober } : { type: 'query', operation }),
      dimension: this.#isMixed ? 'mixed' : this.#space.dimension,
      origin: vecIn(query, QUERY.origin),
      direction: vecIn(query, QUERY.direction),
      distance: isHit
        ? numberIn(f64.subarray(this.#firstHit), HIT.distance)
        : numberIn(query, QUERY.maxDistance),
      isHit,
    });
  }

  /** Writes the rotation, and returns the address of the geometry. */
  #writeShape(operation: string, { shape, rotation, scale }: Request): number {
    const { colliders, kernel } = this.#world;
    const space = this.#space as Space;
    const definition = parseShape(operation, space, shape);
    if ('grid' in definition.shape)
      throw invalidArgument(operation, `a ${definition.shape.type} cannot be a query's shape.`);
    const turn = rotation === undefined ? space.noTurn : space.parseRotation(operation, 'rotation', rotation);
    const quat = space.isPlanar ? quatOfAngle(turn.x) : turn;
    colliders.geometries.trim();
    const size = scale === undefined ? UNIT_SCALE : parseScale(operation, space, scale);
    const { address } = colliders.geometries.find(operation, definition, size);
    writeRecord(kernel.heap, this.#query, QUERY, { rotation: quat });
    return address;
  }
}

const ALL: BatchOptions = { all: true };
const NEAREST: BatchOptions = { all: false };
