import { cos, Vec3 } from '@orrery/maths';
import {
  invalidArgument,
  requireBoolean,
  requireChoice,
  requireInteger,
  requireOptions,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { worldCenterOf } from '../bodies/frames.js';
import { requireRole, slotFor, type Target } from '../bodies/life-commands.js';
import type { ColliderId } from '../bodies/store.js';
import { BODY } from '../kernel-records.js';
import { type Dimension, parseScalar, type Space, snapVector, space3D, type Vector } from '../space.js';
import { ACTIVE, ANY_MOTION, KINEMATIC } from '../state/codes.js';
import { SavedMap } from '../state/saved-map.js';
import type { Commands, Extension, World } from '../world/world.js';
import { Surroundings, type Touch } from './surroundings.js';

/** What a body stands on. */
export interface Ground<D extends Dimension = '3d'> {
  /** Absent if the host has set the ground and named none. */
  readonly collider?: ColliderId | undefined;
  readonly point: Vector<D>;
  readonly normal: Vector<D>;
}

export interface GroundingOptions<D extends Dimension = '3d'> {
  /** Its whole shape finds ledges. A ray from its centre of mass is cheaper. Default `'shape'`. */
  readonly probe?: 'shape' | 'ray' | undefined;
  /** Metres: the widest gap that still counts as standing. Default 0.05. */
  readonly distance?: number | undefined;
  /** Radians. Steeper surfaces are walls. Default π/4, with a hair to spare. */
  readonly maxSlope?: number | undefined;
  /** Default: against its gravity, or without any, along `y`. */
  readonly up?: Vector<D> | undefined;
}

export type GroundingMode = 'automatic' | 'manual';

interface Probe {
  readonly probe: 'shape' | 'ray';
  readonly distance: number;
  readonly maxSlope: number;
  readonly up?: Vec3 | undefined;
}

interface Watch extends Probe {
  readonly mode: GroundingMode;
  readonly manual?: Ground | undefined;
  readonly suspendedTicks: number;
  readonly wasGrounded: boolean;
}

export const DEFAULT_SLOPE = 0.79;
/** Metres. A resting body is a little inside its support, so its shape starts this much higher. */
const LIFT = 0.05;

function parseDirection(operation: string, name: string, space: Space, value: unknown): Vec3 {
  const vector = space.parseVector(operation, name, value);
  const length = Vec3.length(vector);
  if (length === 0) throw invalidArgument(operation, `${name} must not be zero.`);
  return Math.abs(length - 1) < 1e-6 ? vector : snapVector(Vec3.scale(vector, 1 / length));
}

function parseProbe(operation: string, space: Space, options: GroundingOptions<Dimension>): Probe {
  const { probe = 'shape', distance = 0.05, maxSlope = DEFAULT_SLOPE, up } = options;
  return {
    probe: requireChoice(operation, 'probe', probe, ['shape', 'ray']),
    distance: parseScalar(operation, 'distance', distance, 0),
    maxSlope: parseScalar(operation, 'maxSlope', maxSlope, 0, Math.PI / 2),
    up: up === undefined ? undefined : parseDirection(operation, 'up', space, up),
  };
}

export function parseGround(operation: string, space: Space, ground: Ground<Dimension>): Ground {
  const { collider, point, normal } = requireOptions(operation, ground, ['collider', 'point', 'normal']);
  return {
    collider:
      collider === undefined ? undefined : (requireInteger(operation, 'collider', collider, 1) as ColliderId),
    point: space.parseVector(operation, 'point', point),
    normal: parseDirection(operation, 'normal', space, normal),
  };
}

function parseWatch(watch: Watch): Watch {
  const operation = 'grounding';
  const space = space3D as Space;
  return {
    ...parseProbe(operation, space, watch),
    mode: requireChoice(operation, 'mode', watch.mode, ['automatic', 'manual']),
    manual: watch.manual && parseGround(operation, space, watch.manual),
    suspendedTicks: requireInteger(operation, 'suspendedTicks', watch.suspendedTicks, 0),
    wasGrounded: requireBoolean(operation, 'wasGrounded', watch.wasGrounded),
  };
}

/** Probes only when asked, so a body whose ground nobody wants costs nothing. */
export class Grounding implements Extension {
  /** Bodies that find their own ground, as characters do. */
  controllers: { has(id: ColliderId): boolean; groundOf(slot: number): Ground | undefined } | undefined;
  readonly #world: World;
  /** For the bodies whose grounding the host has set up. */
  readonly #watches: SavedMap<ColliderId, Watch>;
  readonly #unwatched: Watch = {
    ...parseProbe('grounding', space3D as Space, {}),
    mode: 'automatic',
    suspendedTicks: 0,
    wasGrounded: false,
  };

  constructor(world: World) {
    this.#world = world;
    this.#watches = new SavedMap(world.cache, 'supports');
  }

  modeOf(id: ColliderId): GroundingMode {
    return this.#watchOf(id).mode;
  }

  /** The ground that the host has imposed, null for none, or undefined if it leaves that to probes. */
  imposedOn(id: ColliderId): Ground | null | undefined {
    const { mode, manual = null, suspendedTicks } = this.#watchOf(id);
    if (suspendedTicks > 0) return null;
    return mode === 'manual' ? manual : undefined;
  }

  groundOf(slot: number): Ground | undefined {
    const { colliders } = this.#world;
    const id = colliders.idAt(slot);
    if (!colliders.is(slot, ACTIVE)) return undefined;
    const imposed = this.imposedOn(id);
    if (imposed !== undefined) return imposed ?? undefined;
    const isWalking = this.controllers?.has(id) && colliders.is(slot, KINEMATIC);
    return isWalking ? this.controllers!.groundOf(slot) : this.#probe(slot, this.#watchOf(id));
  }

  wasGrounded(id: ColliderId): boolean {
    const watch = this.#watches.get(id);
    if (watch) return watch.wasGrounded;
    throw invalidArgument(
      'wasGrounded',
      `collider ${id} keeps no earlier ground. Call useAutomaticGrounding first.`,
    );
  }

  /** Starts to keep `wasGrounded`. */
  watch(id: ColliderId, changes: Partial<Watch> = {}): void {
    this.#watches.set(id, { ...this.#watchOf(id), ...changes });
  }

  beforeSolver(): void {
    const { ids } = this.#watches;
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at]!;
      const entry = this.#world.colliders.find(id);
      const wasGrounded = entry && this.groundOf(entry.slot) !== undefined;
      if (wasGrounded === undefined) this.#watches.delete(id);
      else if (wasGrounded !== this.#watchOf(id).wasGrounded) this.watch(id, { wasGrounded });
    }
  }

  afterSolver(): void {
    const { ids } = this.#watches;
    for (let at = 0; at < ids.length; at++) {
      const { suspendedTicks } = this.#watchOf(ids[at]!);
      if (suspendedTicks > 0) this.watch(ids[at]!, { suspendedTicks: suspendedTicks - 1 });
    }
  }

  planRestore(blocks: SavedBlocks): () => void {
    return this.#watches.planRestore(blocks, parseWatch);
  }

  get commands(): Commands {
    const world = this.#world;
    const bodyFor = (operation: string, args: Target, keys: readonly string[]): [ColliderId, Space] => {
      const slot = slotFor(world, operation, args, keys);
      requireRole(operation, world.colliders, slot, ANY_MOTION, 'a body');
      return [world.colliders.idAt(slot), world.colliders.spaceAt(slot)];
    };
    return {
      useAutomaticGrounding: (args: Target & GroundingOptions<Dimension>) => {
        const operation = 'useAutomaticGrounding';
        const [id, space] = bodyFor(operation, args, ['probe', 'distance', 'maxSlope', 'up']);
        this.watch(id, { ...parseProbe(operation, space, args), mode: 'automatic', manual: undefined });
      },
      setManualGrounding: (args: Target & { readonly ground?: Ground<Dimension> }) => {
        const operation = 'setManualGrounding';
        const [id, space] = bodyFor(operation, args, ['ground']);
        const manual = args.ground === undefined ? undefined : parseGround(operation, space, args.ground);
        this.watch(id, { mode: 'manual', manual });
      },
      suspendGrounding: (args: Target & { readonly ticks: number }) => {
        const [id] = bodyFor('suspendGrounding', args, ['ticks']);
        this.watch(id, { suspendedTicks: requireInteger('suspendGrounding', 'ticks', args.ticks, 0) });
      },
    };
  }

  #watchOf(id: ColliderId): Watch {
    return this.#watches.get(id) ?? this.#unwatched;
  }

  #probe(slot: number, { probe, distance, maxSlope, up: given }: Probe): Ground | undefined {
    const { colliders } = this.#world;
    const around = new Surroundings(this.#world, slot);
    const up = given ?? around.up;
    const down = Vec3.scale(up, -1);
    // A distance of 0 is a start inside, such as against a wall, which gives no normal.
    const supports = (touch: Touch): boolean =>
      touch.distance > 0 && around.isGroundLayer(touch) && Vec3.dot(touch.normal, up) >= cos(maxSlope);
    const start = Vec3.add(colliders.table.getVec(slot, BODY.position), Vec3.scale(up, LIFT));
    const found =
      (probe === 'shape' ? around.sweep(start, down, LIFT + distance).find(supports) : undefined) ??
      around
        .raycast(worldCenterOf(colliders, slot), down)
        .find((touch) => supports(touch) && around.reachesBody(touch.point, up, distance));
    return found && { collider: found.collider, point: found.point, normal: found.normal };
  }
}
