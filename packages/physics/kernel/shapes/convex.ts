import { BOX, CAPSULE, CONE, CYLINDER, HULL, SPHERE, TRIANGLE } from '../../src/state/codes';
import { Aabb, Frame } from '../algebra/frame';
import { greatest, least, staticVec, Vec, vecAt } from '../algebra/vec';
import { Material } from '../generated/records';
import { Geometry } from './geometry';

const local = staticVec();
const edge = staticVec();

/** One convex piece of a collider, placed in the frame in which a contact or a query is being worked out. */
@unmanaged
export class Convex {
  kind: i32;
  /** For a triangle or a cell, the whole mesh or grid. */
  geometry: Geometry;
  material: Material;
  /** Which triangle, cell or part it is. */
  index: i32;
  radius: f64;
  /** For a grid's cell, bit `2·axis` (or the next, for the far side) is set where a neighbour hides a face. */
  hiddenFaces: i32;
  isPlanar: bool;

  // @inline
  get frame(): Frame {
    return changetype<Frame>(changetype<usize>(this) + 32);
  }

  // @inline
  get half(): Vec {
    return this.geometry.half;
  }

  /** A triangle's corner, already placed. */
  // @inline
  corner(index: i32): Vec {
    return vecAt(changetype<usize>(this) + 128, index);
  }

  /** Some point in its middle. */
  loadMiddle(out: Vec): void {
    if (this.kind === TRIANGLE) {
      out.setLerp(this.corner(0), this.corner(1), 0.5);
      out.setLerp(out, this.corner(2), 1.0 / 3.0);
    } else if (this.kind === HULL) this.frame.transform(out, this.geometry.center);
    else out.copy(this.frame.origin);
  }

  loadAabb(out: Aabb): void {
    if (this.kind === TRIANGLE) {
      for (let axis = 0; axis < 3; axis++) {
        const p = this.corner(0).at(axis);
        const q = this.corner(1).at(axis);
        const r = this.corner(2).at(axis);
        const low = least(p, least(q, r));
        const high = greatest(p, greatest(q, r));
        out.centre.setAt(axis, 0.5 * (low + high));
        out.half.setAt(axis, 0.5 * (high - low));
      }
    } else if (this.kind === SPHERE) {
      out.centre.copy(this.frame.origin);
      out.half.copy(this.geometry.aabb.half);
    } else if (this.kind === BOX) {
      out.centre.set(0, 0, 0);
      out.half.copy(this.half);
      out.setTransformed(this.frame, out);
    } else out.setTransformed(this.frame, this.geometry.aabb);
  }

  /** The point of its core that lies farthest along `direction · sense`. */
  support(out: Vec, direction: Vec, sense: f64): void {
    const kind = this.kind;
    const frame = this.frame;
    if (kind === SPHERE) {
      out.copy(frame.origin);
      return;
    }
    if (kind === TRIANGLE) {
      const p = this.corner(0).dot(direction) * sense;
      const q = this.corner(1).dot(direction) * sense;
      const r = this.corner(2).dot(direction) * sense;
      out.copy(this.corner(select<i32>(2, i32(q > p), r > greatest(p, q))));
      return;
    }
    const x = frame.axis(0).dot(direction) * sense;
    const y = frame.axis(1).dot(direction) * sense;
    const z = frame.axis(2).dot(direction) * sense;
    const half = this.half;
    if (kind === BOX) {
      local.set(towards(half.x, x), towards(half.y, y), towards(half.z, z));
    } else if (kind === CAPSULE) {
      local.setScaled(half, towards(1, half.y * y + half.z * z));
    } else if (kind === HULL) {
      const vertices = this.geometry.vertices;
      let best = 0;
      let farthest: f64 = -Infinity;
      for (let i = 0, count = this.geometry.count; i < count; i++) {
        const vertex = vecAt(vertices, i);
        const along = vertex.x * x + vertex.y * y + vertex.z * z;
        best = select<i32>(i, best, along > farthest);
        farthest = greatest(farthest, along);
      }
      local.copy(vecAt(vertices, best));
    } else {
      const radial = sqrt(x * x + z * z);
      const factor = radial > 1e-100 ? half.x / radial : 0;
      if (kind === CYLINDER) local.set(x * factor, towards(half.y, y), z * factor);
      else if (2 * half.y * y > half.x * radial) local.set(0, half.y, 0);
      else local.set(x * factor, -half.y, z * factor);
    }
    frame.transform(out, local);
  }

  /** How many flat faces it has; in 2D, straight edges. */
  get faceCount(): i32 {
    const kind = this.kind;
    if (kind === BOX) return this.isPlanar ? 4 : 6;
    if (kind === HULL) return this.geometry.faceCount;
    if (kind === CONE) return 1;
    return kind === TRIANGLE || kind === CYLINDER || (kind === CAPSULE && this.isPlanar) ? 2 : 0;
  }

  loadFaceNormal(out: Vec, face: i32): void {
    const kind = this.kind;
    const sense: f64 = (face & 1) !== 0 ? 1 : -1;
    if (kind === HULL) this.frame.rotate(out, this.geometry.face(face).normal);
    else if (kind === TRIANGLE) {
      out.setDifference(this.corner(1), this.corner(0));
      edge.setDifference(this.corner(2), this.corner(0));
      out.setCross(out, edge);
      out.scale(sense / out.length());
    } else if (kind === BOX) out.setScaled(this.frame.axis(this.isPlanar ? face & 2 : face >> 1), sense);
    else out.setScaled(this.frame.axis(kind === CAPSULE ? 0 : 1), sense);
  }
}

/** `size` with the sign of `sign`. Adding zero makes -0 count as 0, as it does in a hash. */
// @inline
function towards(size: f64, sign: f64): f64 {
  return copysign(size, sign + 0.0);
}

// @inline
export function staticConvex(): Convex {
  return changetype<Convex>(memory.data(208, 16));
}
