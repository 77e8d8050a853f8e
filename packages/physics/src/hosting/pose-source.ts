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
import { ACTIVE, PLANAR } from '../state/codes.js';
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

/** Counts the commands, ticks and restores of a world. */
class ChangeCount implements Extension {
  count = 0;

  guard(): void {
    this.count = (this.count + 1) & 0xffffff;
  }
}

function changeCountOf(world: World): ChangeCount {
  const changes = world.extensions.find((extension) => extension instanceof ChangeCount) ?? new ChangeCount();
  if (!world.extensions.includes(changes)) world.extend(changes);
  return changes;
}

/** The active colliders, read straight from the kernel's records. */
export class ColliderPoses implements PoseSource<ColliderId> {
  readonly core: EngineCore;
  readonly #world: World;
  readonly #changes: ChangeCount;
  readonly #layerMask: number;
  /** A collider is taken if these of its flags are `#wantedFlags`. */
  readonly #testedFlags: number;
  readonly #wantedFlags: number;

  constructor(world: World, options: PoseSourceOptions) {
    const operation = 'poseSource';
    const { dimension, layerMask = -1 } = requireOptions(operation, options, ['dimension', 'layerMask']);
    const isFlat = dimension !== undefined && parseSpace(operation, dimension).isPlanar;
    this.#layerMask = requireInteger(operation, 'layerMask', layerMask, -(2 ** 31), 2 ** 32 - 1) | 0;
    this.#testedFlags = dimension === undefined ? ACTIVE : ACTIVE | PLANAR;
    this.#wantedFlags = isFlat ? ACTIVE | PLANAR : ACTIVE;
    this.core = world.core;
    this.#world = world;
    this.#changes = changeCountOf(world);
  }

  get revision(): number {
    return this.#changes.count;
  }

  read(sample: PoseSample): void {
    const { table, roster, teleports } = this.#world.colliders;
    sample.reserve(roster.count);
    const { ids, identities, poses } = sample;
    const { f64, i32 } = this.#world.kernel.heap;
    const { count, stride } = table;
    const first = table.addressOf(0);
    let row = 0;
    for (let slot = 0; slot < count; slot++) {
      const address = first + slot * stride;
      const flags = i32[(address + BODY.flags.offset) >> 2]!;
      if ((flags & this.#testedFlags) !== this.#wantedFlags) continue;
      if (((this.#layerMask >> i32[(address + BODY.layer.offset) >> 2]!) & 1) === 0) continue;
      ids[row] = f64[(address + BODY.id.offset) >> 3]!;
      identities[row] = roster.at(slot)!.identity;
      sample.teleports[row] = teleports.at(slot);
      const at = POSE_WIDTH * row++;
      const position = (address + BODY.position.offset) >> 3;
      const rotation = (address + BODY.rotation.offset) >> 3;
      poses[at] = f64[position]!;
      poses[at + 1] = f64[position + 1]!;
      poses[at + 2] = f64[position + 2]!;
      poses[at + 3] = f64[rotation]!;
      poses[at + 4] = f64[rotation + 1]!;
      poses[at + 5] = f64[rotation + 2]!;
      poses[at + 6] = f64[rotation + 3]!;
      if (flags & PLANAR) this.#placePlanar(address, poses, at);
    }
    sample.count = row;
  }

  /** A 2D record lies in X/Z, and turns about -y. */
  #placePlanar(address: number, poses: Float64Array, at: number): void {
    if (this.#wantedFlags & PLANAR) {
      poses[at + 1] = poses[at + 2]!;
      poses[at + 5] = 0 - poses[at + 4]!;
      poses[at + 2] = poses[at + 4] = 0;
    } else poses[at + 1] = this.#world.kernel.heap.f64[(address + BODY.elevation.offset) >> 3]!;
  }
}
