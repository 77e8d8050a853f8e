// Four manifolds of one colour, side by side. No two share a dynamic body, so they are solved at once.

import { sharedList } from '../state/list';
import { Wide } from './wide';

/**
 * One direction in which impulses act. `arm` is the torque of a unit impulse on a body, and `spin` the angular
 * velocity that it gives. A 2D row ends after the Y components.
 */
@unmanaged
export class Row {
  mass: v128;
  /** What it carried in the latest substep, from which the next one starts. */
  impulse: v128;
  /** For a point, its gap. For a tangent, the slip that the bodies' velocities leave out, such as a conveyor's. */
  offset: v128;
  /** For a point, its gap at the start. For a tangent, how fast its offset grows. For a turn, its lever in metres. */
  constant: v128;
  armAY: v128;
  armBY: v128;
  spinAY: v128;
  spinBY: v128;
  // For 3D only.
  armAX: v128;
  armAZ: v128;
  armBX: v128;
  armBZ: v128;
  spinAX: v128;
  spinAZ: v128;
  spinBX: v128;
  spinBZ: v128;
  /** The distance from a point to where friction acts, which limits how much twist it resists. */
  lever: v128;
}

/** The gap of a point that takes no part. */
export const NEVER: f32 = 1e6;

// @inline
function rowBytes(isPlanar: bool): i32 {
  return isPlanar ? offsetof<Row>('armAX') : offsetof<Row>();
}

// @inline
export function tangentCount(isPlanar: bool): i32 {
  return isPlanar ? 1 : 2;
}

/** What the substeps never read. */
@unmanaged
export class Impacts {
  approachSpeed: v128;
  /** Of the lanes that are in a chain of bouncy bodies, and otherwise 0. */
  chainRestitution: v128;

  /** The speed at which a point should leave, if it is hit. */
  // @inline
  rebound(point: i32): usize {
    return changetype<usize>(this) + offsetof<Impacts>() + point * 16;
  }
}

/**
 * After its vectors come its rows: the tangents, where friction acts once for all the points; the points; and the
 * turns that it resists, which in 3D are a twist and then two rolls, and in 2D one roll.
 */
@unmanaged
export class Batch {
  /** Pointers to motions. Empty lanes, like static bodies, point to the one at rest. */
  motionsA: v128;
  motionsB: v128;
  friction: v128;
  /** How much a unit impulse along the normal changes the linear speed along it. */
  normalResponse: v128;
  /** Along the normal, over all substeps. */
  total: v128;
  /** Its contacts follow one another from this index. */
  first: i32;
  laneCount: i32;
  pointCount: i32;
  turnCount: u8;
  hasRebound: bool;
  hasChain: bool;
  isPlanar: bool;

  // @inline
  private wide(index: i32, isPlanar: bool): Wide {
    return changetype<Wide>(changetype<usize>(this) + offsetof<Batch>() + index * (isPlanar ? 32 : 48));
  }

  // @inline
  get normal(): Wide {
    return this.wide(0, false);
  }

  // @inline
  inverseMassA(isPlanar: bool): Wide {
    return this.wide(1, isPlanar);
  }

  // @inline
  inverseMassB(isPlanar: bool): Wide {
    return this.wide(2, isPlanar);
  }

  // @inline
  tangent(index: i32, isPlanar: bool): Wide {
    return this.wide(3 + index, isPlanar);
  }

  // @inline
  row(index: i32, isPlanar: bool): Row {
    const rows = changetype<usize>(this.tangent(tangentCount(isPlanar), isPlanar));
    return changetype<Row>(rows + index * rowBytes(isPlanar));
  }

  // @inline
  pointRow(index: i32, isPlanar: bool): Row {
    return this.row(tangentCount(isPlanar) + index, isPlanar);
  }

  // @inline
  turnRow(index: i32, isPlanar: bool): Row {
    return this.pointRow(this.pointCount + index, isPlanar);
  }

  // @inline
  rowCount(isPlanar: bool): i32 {
    return tangentCount(isPlanar) + this.pointCount + this.turnCount;
  }

  // @inline
  impacts(isPlanar: bool): Impacts {
    return changetype<Impacts>(this.turnRow(this.turnCount, isPlanar));
  }
}

const MAX_BATCH_BYTES = 3072;

/** Counted in bytes. */
const storage = sharedList();
storage.stride = 1;
/** Where each batch starts in the storage. */
export const batches = sharedList();
batches.stride = 4;

export function clearBatches(): void {
  storage.count = 0;
  batches.count = 0;
}

// @inline
export function addBatch(first: i32, laneCount: i32, pointCount: i32, turnCount: i32, isPlanar: bool): void {
  if (storage.count + MAX_BATCH_BYTES > storage.capacity) storage.reserve(storage.count + MAX_BATCH_BYTES);
  batches.pushInt(storage.count);
  const batch = changetype<Batch>(storage.pointer + storage.count);
  batch.first = first;
  batch.laneCount = laneCount;
  batch.pointCount = pointCount;
  batch.turnCount = u8(turnCount);
  batch.isPlanar = isPlanar;
  storage.count = i32(batch.impacts(isPlanar).rebound(pointCount) - storage.pointer);
}

// @inline
export function batchAt(index: i32): Batch {
  return changetype<Batch>(storage.pointer + batches.intAt(index));
}
