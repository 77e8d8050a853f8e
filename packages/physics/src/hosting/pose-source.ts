import {
  type EngineCore,
  POSE_WIDTH,
  type PoseSample,
  type PoseSource,
  requireInteger,
  requireOptions,
} from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import { BODY } from '../kernel-records.js';
import { type Dimension, parseSpace } from '../space.js';
import { ACTIVE, ATTACHED, PLANAR } from '../state/codes.js';
import type { Extension, World } from '../world/world.js';

export interface PoseSourceOptions {
  /**
   * Takes only the colliders of one dimension. With `'2d'`, poses are those that a 2D renderer wants: x, y and a
   * turn about z. Default: all colliders, in the world's axes.
   */
  readonly dimension?: Dimension | undefined;
  /** Bit `1 << layer` takes that layer. Default: all. */
  readonly layerMask?: number | undefined;
}

/** What runs in most ticks, and neither adds, removes nor teleports a collider, nor changes its layer. */
const ONLY_MOVING = [
  'tick',
  'update',
  'simulate',
  'moveTo',
  'setVelocity',
  'applyForce',
  'applyImpulse',
  'setWalkVelocity',
  'setControls',
];

/** Counts what happens to a world, for all its sources. */
class Watcher implements Extension {
  changes = 0;
  rowChanges = 0;

  guard(operation: string): void {
    this.changes++;
    if (!ONLY_MOVING.includes(operation)) this.rowChanges++;
  }

  // These may come later than their commands, or with none.
  deactivated(): void {
    this.guard('deactivate');
  }

  destroyed(): void {
    this.guard('destroy');
  }

  restored(): void {
    this.guard('restore');
  }
}

function watcherOf(world: World): Watcher {
  const watcher = world.extensions.find((extension) => extension instanceof Watcher) ?? new Watcher();
  if (!world.extensions.includes(watcher)) world.extend(watcher);
  return watcher;
}

/** The active colliders, read straight from the kernel's records. */
export class ColliderPoses implements PoseSource<ColliderId> {
  readonly core: EngineCore;
  readonly #world: World;
  readonly #watcher: Watcher;
  readonly #layerMask: number;
  /** A collider is taken if these of its flags are `#wantedFlags`. */
  readonly #testedFlags: number;
  readonly #wantedFlags: number;
  /** The slot of each row, and the sample and the count of changes for which they were listed. */
  #slots = new Int32Array(0);
  #listedInto: PoseSample | undefined;
  #listedAt = 0;
  #hasPlanar = false;

  constructor(world: World, options: PoseSourceOptions) {
    const operation = 'poseSource';
    const { dimension, layerMask = -1 } = requireOptions(operation, options, ['dimension', 'layerMask']);
    const isFlat = dimension !== undefined && parseSpace(operation, dimension).isPlanar;
    this.#layerMask = requireInteger(operation, 'layerMask', layerMask, -(2 ** 31), 2 ** 32 - 1) | 0;
    this.#testedFlags = dimension === undefined ? ACTIVE : ACTIVE | PLANAR;
    this.#wantedFlags = isFlat ? ACTIVE | PLANAR : ACTIVE;
    this.core = world.core;
    this.#world = world;
    this.#watcher = watcherOf(world);
  }

  get revision(): number {
    return this.#watcher.changes;
  }

  read(sample: PoseSample): void {
    sample.hasSameRows = sample === this.#listedInto && this.#listedAt === this.#watcher.rowChanges;
    if (!sample.hasSameRows) this.#listRows(sample);
    const { table } = this.#world.colliders;
    const { f64 } = this.#world.kernel.heap;
    const { count, poses } = sample;
    const slots = this.#slots;
    const stride = table.stride >> 3;
    const positions = table.indexOf(0, BODY.position);
    const rotations = table.indexOf(0, BODY.rotation);
    for (let row = 0, at = 0; row < count; row++, at += POSE_WIDTH) {
      const position = positions + stride * slots[row]!;
      const rotation = rotations + stride * slots[row]!;
      poses[at] = f64[position]!;
      poses[at + 1] = f64[position + 1]!;
      poses[at + 2] = f64[position + 2]!;
      poses[at + 3] = f64[rotation]!;
      poses[at + 4] = f64[rotation + 1]!;
      poses[at + 5] = f64[rotation + 2]!;
      poses[at + 6] = f64[rotation + 3]!;
    }
    if (this.#hasPlanar)
      for (let row = 0; row < count; row++) this.#placePlanar(slots[row]!, poses, POSE_WIDTH * row);
  }

  #listRows(sample: PoseSample): void {
    const { table, roster, teleports, attachments } = this.#world.colliders;
    sample.reserve(roster.count);
    if (this.#slots.length < roster.count) this.#slots = new Int32Array(2 * roster.count);
    this.#hasPlanar = false;
    sample.count = 0;
    for (let slot = 0, end = table.count; slot < end; slot++) {
      const flags = table.getInt(slot, BODY.flags);
      if ((flags & this.#testedFlags) !== this.#wantedFlags) continue;
      if (((this.#layerMask >> table.getInt(slot, BODY.layer)) & 1) === 0) continue;
      const row = sample.count++;
      const { id, identity } = roster.at(slot)!;
      this.#slots[row] = slot;
      sample.ids[row] = id;
      sample.identities[row] = identity;
      sample.teleports[row] = teleports.at(flags & ATTACHED ? attachments.carrierOf(slot) : slot);
      if (flags & PLANAR) this.#hasPlanar = true;
    }
    this.#listedInto = sample;
    this.#listedAt = this.#watcher.rowChanges;
  }

  /** A 2D record lies in X/Z, and turns about -y. */
  #placePlanar(slot: number, poses: Float64Array, at: number): void {
    const { colliders, kernel } = this.#world;
    if (!colliders.is(slot, PLANAR)) return;
    const elevation = kernel.heap.f64[colliders.table.indexOf(slot, BODY.elevation)]!;
    if (this.#wantedFlags & PLANAR || this.#world.configuration.settings.plane2D === 'xy') {
      poses[at + 1] = poses[at + 2]!;
      poses[at + 5] = 0 - poses[at + 4]!;
      poses[at + 2] = this.#wantedFlags & PLANAR ? 0 : elevation;
      poses[at + 4] = 0;
    } else poses[at + 1] = elevation;
  }
}
