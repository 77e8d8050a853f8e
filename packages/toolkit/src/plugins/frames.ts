import type { Int3 } from '@orrery/maths';
import type { Member, Simulation } from '@orrery/runtime';
import type { VoxelChunk } from '@orrery/sim-drawer/core';

/** What to put in a frame. Plug-ins add their own options. */
export interface FrameRequest {
  /** The `revision` of the last frame that the caller holds. Leave it out when the other options change. */
  readonly since?: number | undefined;
}

/** The changes of a grid of chunks. */
export interface GridFrame<Chunk extends VoxelChunk = VoxelChunk> {
  readonly kind: string;
  readonly member: string;
  /** Of all its chunks. Left out unless one has come or gone. */
  readonly positions?: readonly Int3[] | undefined;
  /** Only those that are new or have changed. */
  readonly chunks: readonly Chunk[];
  /** Whether it is a single layer, which is drawn as a plan in relief. Default: whether it is one cell deep. */
  readonly isFlat?: boolean | undefined;
  /** Metres. Default 1. */
  readonly voxelSide?: number | undefined;
}

/** Each plug-in's own type of `GridFrame`, by its `kind`. */
// biome-ignore lint/suspicious/noEmptyInterface: plug-ins add to it
export interface GridFrames {}

/** What has changed in the world, for drawing. Its arrays are the caller's own. Plug-ins add their own lists. */
export interface Frame {
  readonly revision: number;
  /** Every grid, also those without a change. */
  readonly grids: readonly GridFrames[keyof GridFrames][];
}

/** Dates changes. One count serves every world, so a revision from an earlier project is older than all of a later one. */
export class Revisions {
  #latest = 0;
  readonly #seen = new WeakMap<object, { signs: readonly unknown[]; revision: number }>();

  get latest(): number {
    return this.#latest;
  }

  next(): number {
    return ++this.#latest;
  }

  /** The revision at which `thing` was first seen with these signs: whatever must differ for it to look different. */
  of(thing: object, ...signs: unknown[]): number {
    const last = this.#seen.get(thing);
    if (last && signs.every((sign, at) => sign === last.signs[at])) return last.revision;
    this.#seen.set(thing, { signs, revision: this.next() });
    return this.#latest;
  }
}

export type FrameReader<Engine extends Simulation> = (
  member: Member<Engine>,
  request: FrameRequest & { readonly since: number },
  revisions: Revisions,
) => object | readonly object[];

export function isSameArray(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** What was last seen of `owner`. It lives as long as that does. */
export function remembered<Owner extends object, T>(
  memory: WeakMap<Owner, T>,
  owner: Owner,
  create: () => T,
): T {
  if (!memory.has(owner)) memory.set(owner, create());
  return memory.get(owner)!;
}
