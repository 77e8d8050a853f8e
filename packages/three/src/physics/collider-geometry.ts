import type { Collider, ColliderId, GridId, HeightField, PhysicsContext } from '@orrery/physics';
import { OrreryError, show } from '@orrery/runtime/engine';
import { BufferAttribute, BufferGeometry, type Material, Mesh } from 'three';
import { createShapeGeometry, type ScaledShape } from './shape-geometry.js';

function readHeights(field: HeightField): ScaledShape['grid'] {
  const { columns, rows, spacing } = field;
  const [size, cellSize] = [
    { x: columns, y: 1, z: rows },
    { ...spacing, y: 1 },
  ];
  return { size, cellSize, cells: field.getHoles(), heights: field.getHeights() };
}

function readGrid({ gridWorld }: PhysicsContext, id: GridId): ScaledShape['grid'] {
  const grid = gridWorld.getVoxelGrid(id) ?? gridWorld.getTileGrid(id);
  if (!grid) return readHeights(gridWorld.getHeightField(id)!);
  return { size: { z: 1, ...grid.size }, cellSize: { z: 1, ...grid.cellSize }, cells: grid.getCells() };
}

/** A geometry that looks exactly like a collider, at its scale and in its own axes. A 2D one has its thickness. */
export function createColliderGeometry(
  physics: PhysicsContext,
  collider: ColliderId | Collider | Collider<'2d'>,
): BufferGeometry {
  const found =
    typeof collider === 'object'
      ? collider
      : (physics.getCollider(collider) ?? physics.getCollider2D(collider));
  if (!found)
    throw new OrreryError(
      'unknown-collider',
      'createColliderGeometry',
      `no collider has the id ${show(collider)}.`,
    );
  const { dimension, shape, scale, halfThickness } = found;
  const grid = 'grid' in shape ? readGrid(physics, shape.grid) : undefined;
  return createShapeGeometry({ dimension, shape, scale, grid, thickness: 2 * halfThickness } as ScaledShape);
}

/** The very triangles that bodies meet in a height field, without its holes. Give it the position of the field's collider. */
export class HeightFieldMesh extends Mesh {
  readonly #field: HeightField;
  #revision: number | undefined;

  /** A texture of the material's is stretched once over the whole field. */
  constructor(field: HeightField, material?: Material) {
    super(new BufferGeometry(), material);
    this.#field = field;
    this.update();
  }

  /** Builds it again if the field has been edited or rewound, and returns whether it was. */
  update(): boolean {
    const field = this.#field;
    if (!field.isAlive || field.revision === this.#revision) return false;
    this.#revision = field.revision;
    const { columns, rows } = field;
    const uv = new BufferAttribute(new Float32Array(2 * columns * rows), 2);
    for (let at = 0; at < uv.count; at++)
      uv.setXY(at, (at % columns) / (columns - 1), 1 - Math.floor(at / columns) / (rows - 1));
    this.geometry.dispose();
    this.geometry = createShapeGeometry({ shape: field.shape, grid: readHeights(field) }).setAttribute(
      'uv',
      uv,
    );
    return true;
  }

  /** Frees its geometry. The material is the caller's. */
  override dispose(): void {
    super.dispose();
    this.geometry.dispose();
  }
}
