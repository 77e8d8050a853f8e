import { BOX, HULL, MESH } from '../../src/state/codes';
import { Vec, vecAt } from '../algebra/vec';
import { Bvh } from '../broad-phase/bvh';
import { Face, Geometry as GeometryRecord, Part } from '../generated/records';

@unmanaged
export class Geometry extends GeometryRecord {
  // @inline
  get mayBeCurved(): bool {
    return this.kind !== BOX && this.kind !== HULL && this.kind < MESH;
  }

  // @inline
  get bvh(): Bvh {
    return changetype<Bvh>(this.nodes);
  }

  // @inline
  face(index: i32): Face {
    return changetype<Face>(this.items + index * offsetof<Face>());
  }

  // @inline
  part(index: i32): Part {
    return changetype<Part>(this.items + index * offsetof<Part>());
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
