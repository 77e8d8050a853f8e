// Four manifolds of one colour, side by side. No two share a dynamic body, so they are solved at once.

import { staticList } from '../state/list';
import { Wide, wideAt } from './lanes';

/**
 * One direction in which impulses act. `arm` is the torque of a unit impulse on a body, and `spin` the angular
 * velocity that it gives. A 2D row ends after the Y components.
 */
@unmanaged
export class Row {
  mass: v128;
  /** What it carried in the latest substep, from which the next one starts. */
  impulse: v128;
  armAY: v128;
  armBY: v128;
  spinAY: v128;
  spinBY: v128;
  /** For a tangent, the speed at which a conveyor's surface slides along it. */
  gap: v128;
  // For contact points only.
  startGap: v128;
  /** Over all substeps. */
  total: v128;
  /** The speed at which the point should leave, if it is hit. */
  rebound: v128;
  // For 3D only.
  armAX: v128;
  armAZ: v128;
  armBX: v128;
  armBZ: v128;
  spinAX: v128;
  spinAZ: v128;
  spinBX: v128;
  spinBZ: v128;
  /** The distance from the point to where friction acts, which limits how much twist it resists. */
  lever: v128;
}

// @inline
function rowBytes(isPlanar: bool): i32 {
  return isPlanar ? offsetof<Row>('armAX') : offsetof<Row>();
}

// @inline
export function tangentCount(isPlanar: bool): i32 {
  return isPlanar ? 1 : 2;
}

/** A tangent row, and in 3D a second one and one for twist. Friction acts once, at the middle of the points. */
// @inline
function frictionRowCount(isPlanar: bool): i32 {
  return isPlanar ? 1 : 3;
}

const HEADER_BYTES = 96;
const WIDE_COUNT = 5;

@unmanaged
export class Batch {
  /** Pointers to motions. Empty lanes, like static bodies, point to the one at rest. */
  motionsA: v128;
  motionsB: v128;
  /** Pointers to contacts, or 0. */
  contacts: v128;
  friction: v128;
  /** How much a unit impulse along the normal changes the linear speed along it. */
  normalResponse: v128;
  pointCount: i32;
  /** Its size. The next batch follows. */
  bytes: i32;
  isPlanar: bool;
  hasRebound: bool;

  // @inline
  private wide(index: i32): Wide {
    return wideAt(changetype<usize>(this) + HEADER_BYTES, index);
  }

  // @inline
  get normal(): Wide {
    return this.wide(0);
  }

  // @inline
  get inverseMassA(): Wide {
    return this.wide(1);
  }

  // @inline
  get inverseMassB(): Wide {
    return this.wide(2);
  }

  // @inline
  tangent(index: i32): Wide {
    return this.wide(3 + index);
  }

  // @inline
  frictionRow(index: i32, isPlanar: bool): Row {
    return changetype<Row>(changetype<usize>(this.wide(WIDE_COUNT)) + index * rowBytes(isPlanar));
  }

  // @inline
  pointRow(index: i32, isPlanar: bool): Row {
    return this.frictionRow(frictionRowCount(isPlanar) + index, isPlanar);
  }

  // @inline
  get next(): Batch {
    return changetype<Batch>(changetype<usize>(this) + this.bytes);
  }
}

/** Counted in bytes. */
export const batches = staticList(1);

export function addBatch(pointCount: i32, isPlanar: bool): Batch {
  const bytes =
    HEADER_BYTES + WIDE_COUNT * 48 + (frictionRowCount(isPlanar) + pointCount) * rowBytes(isPlanar);
  batches.reserve(batches.count + bytes);
  const batch = changetype<Batch>(batches.at(batches.count));
  batches.count += bytes;
  batch.bytes = bytes;
  batch.pointCount = pointCount;
  batch.isPlanar = isPlanar;
  batch.hasRebound = false;
  return batch;
}

// @inline
export function firstBatch(): Batch {
  return changetype<Batch>(batches.pointer);
}

// @inline
export function endOfBatches(): Batch {
  return changetype<Batch>(batches.at(batches.count));
}
