import type { Int3 } from '@orrery/maths';
import {
  type VoxelChunk,
  type VoxelMesh,
  VoxelMesher,
  type VoxelMesherOptions,
} from '@orrery/sim-drawer/core';
import { Box3, BufferAttribute, BufferGeometry, Group, type Material, Mesh, Sphere, Vector3 } from 'three';

/** A chunk that has faces to draw. */
export interface DrawnChunk {
  readonly object: Mesh<BufferGeometry, Material>;
  readonly mesh: VoxelMesh;
  /** In the chunk grid. */
  readonly position: Int3;
}

/** The material for the chunk at a position. `createVoxelMaterial` makes them. */
export type MaterialOfChunk = (position: Int3) => Material;

function createGeometry({ positions, normals, colors, indices }: VoxelMesh, size: Int3): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('side', new BufferAttribute(normals, 4))
    .setAttribute('tint', new BufferAttribute(colors, 4, true))
    .setIndex(new BufferAttribute(indices, 1));
  geometry.boundingBox = new Box3(new Vector3(), new Vector3().copy(size));
  geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new Sphere());
  return geometry;
}

/** A mesh for each chunk of a voxel grid. Its unit is a voxel, and its axes are the grid's. */
export class VoxelMeshes<Chunk extends VoxelChunk = VoxelChunk> extends Group {
  /** Give it the chunks, the painter and the cut. `uploadNext` then brings the meshes up to date. */
  readonly mesher: VoxelMesher<Chunk>;
  readonly #drawn = new Map<string, DrawnChunk>();
  #materialOf: MaterialOfChunk;

  constructor(options: VoxelMesherOptions<Chunk>, materialOf: MaterialOfChunk) {
    super();
    this.mesher = new VoxelMesher(options);
    this.#materialOf = materialOf;
  }

  get drawn(): DrawnChunk[] {
    return [...this.#drawn.values()];
  }

  meshAt({ x, y, z }: Int3): VoxelMesh | undefined {
    return this.#drawn.get(`${x},${y},${z}`)?.mesh;
  }

  setMaterials(materialOf: MaterialOfChunk): void {
    this.#materialOf = materialOf;
    for (const { object, position } of this.#drawn.values()) object.material = materialOf(position);
  }

  /** Makes these the chunks, and brings every mesh up to date at once. */
  showChunks(chunks: readonly Chunk[]): void {
    this.mesher.setChunks(chunks);
    while (this.mesher.pendingCount > 0) this.uploadNext();
  }

  /** Does one chunk's work, and returns the bytes that it hands to the GPU. */
  uploadNext(): number {
    const update = this.mesher.takeUpdate();
    if (!update) return 0;
    const old = this.#drawn.get(update.key);
    if (update.type === 'colors') {
      old!.object.geometry.getAttribute('tint').needsUpdate = true;
      return update.mesh.colors.byteLength;
    }
    old?.object.removeFromParent().geometry.dispose();
    this.#drawn.delete(update.key);
    if (update.type === 'removed' || update.mesh.faceCount === 0) return 0;
    const { mesh, chunk } = update;
    const object = new Mesh(createGeometry(mesh, chunk.size), this.#materialOf(chunk.position));
    object.position.copy(chunk.origin);
    this.add(object);
    object.updateMatrixWorld();
    object.matrixAutoUpdate = false;
    // The group's own matrix may be out of date.
    object.matrixWorldNeedsUpdate = true;
    this.#drawn.set(update.key, { object, mesh, position: chunk.position });
    return (
      mesh.positions.byteLength + mesh.normals.byteLength + mesh.colors.byteLength + mesh.indices.byteLength
    );
  }

  /** Frees the geometries. The materials are the caller's. */
  override dispose(): void {
    super.dispose();
    for (const { object } of this.#drawn.values()) object.geometry.dispose();
  }
}
