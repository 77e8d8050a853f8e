// Shapes at their final size, as the host's `writeGeometry` lays them out.

import { BOX, HULL, MESH } from '../../src/state/codes';
import { Bounds, FRAME_BYTES, Frame } from '../algebra/frame';
import { Vec, vecAt } from '../algebra/vec';
import { Tree } from '../broad-phase/tree';

@unmanaged
export class Material {
  staticFriction: f64;
  dynamicFriction: f64;
  restitution: f64;
  frictionCombine: f64;
  restitutionCombine: f64;
}

/** A face of a hull, or an edge of a polygon. */
@unmanaged
export class Face {
  normalX: f64;
  normalY: f64;
  normalZ: f64;
  /** Its corners, in order, in the geometry's `indices`. */
  start: i32;
  count: i32;

  // @inline
  get normal(): Vec {
    return changetype<Vec>(this);
  }
}

/** A convex part of a compound. */
@unmanaged
export class Part {
  geometry: Geometry;
  hasMaterial: i32;

  // @inline
  get material(): Material {
    return changetype<Material>(changetype<usize>(this) + 8);
  }

  // @inline
  get frame(): Frame {
    return changetype<Frame>(changetype<usize>(this) + 48);
  }
}

@unmanaged
export class Geometry {
  kind: i32;
  /** Vertices of a hull, triangles of a mesh, or parts of a compound. */
  count: i32;
  faceCount: i32;
  /** Whether a mesh encloses a volume. Its triangles then face outwards. */
  isClosed: i32;
  vertices: usize;
  /**
   * For a hull, the corners of its faces. For a mesh, six for each triangle: its corners, then for the edge that
   * starts at each, the far corner of the triangle beyond, or -1.
   */
  indices: usize;
  /** Faces, parts or cells. */
  items: usize;
  sizeX: i32;
  sizeY: i32;
  sizeZ: i32;
  /** How far the surface stands off the core: a sphere's core is a point, and a capsule's a segment. */
  radius: f64;
  /** The distance of its farthest point from its origin. */
  reach: f64;

  // @inline
  get mayBeCurved(): bool {
    return this.kind !== BOX && this.kind !== HULL && this.kind < MESH;
  }

  // @inline
  private vec(index: i32): Vec {
    return vecAt(changetype<usize>(this) + offsetof<Geometry>(), index);
  }

  /** Half the extents of a box, cylinder, cone or grid cell; for a capsule, the end of its segment. */
  // @inline
  get half(): Vec {
    return this.vec(0);
  }

  // @inline
  get bounds(): Bounds {
    return changetype<Bounds>(this.vec(1));
  }

  // @inline
  get center(): Vec {
    return this.vec(3);
  }

  /** About `center`, for one kilogram. */
  // @inline
  get inertia(): Frame {
    return changetype<Frame>(this.vec(4));
  }

  // @inline
  get tree(): Tree {
    return changetype<Tree>(this.vec(7));
  }

  /** The radius of a ball that fits inside it, or inside its thinnest piece. */
  // @inline
  get innerRadius(): f64 {
    return load<f64>(changetype<usize>(this), 240);
  }

  // @inline
  face(index: i32): Face {
    return changetype<Face>(this.items + index * offsetof<Face>());
  }

  // @inline
  part(index: i32): Part {
    return changetype<Part>(this.items + index * (48 + FRAME_BYTES));
  }

  // @inline
  indexAt(at: i32): i32 {
    return load<i32>(this.indices + at * 4);
  }

  // @inline
  vertexAt(at: i32): Vec {
    return vecAt(this.vertices, this.indexAt(at));
  }

  // @inline
  isSolid(x: i32, y: i32, z: i32): bool {
    const isInside = u32(x) < u32(this.sizeX) && u32(y) < u32(this.sizeY) && u32(z) < u32(this.sizeZ);
    return isInside && load<u8>(this.items + x + this.sizeX * (y + this.sizeY * z)) !== 0;
  }
}
