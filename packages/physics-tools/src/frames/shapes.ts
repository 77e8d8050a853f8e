import type { Collider, GridId, PhysicsContext } from '@orrery/physics';
import type { Revisions } from '@orrery/toolkit';
import type { ShapeFrame } from './frame.js';

export type AnyCollider = Collider | Collider<'2d'>;

export const isPlanar = (collider: AnyCollider): collider is Collider<'2d'> => collider.dimension === '2d';

const revisionOf = ({ gridWorld }: PhysicsContext, id: GridId): number =>
  (gridWorld.getHeightField(id) ?? gridWorld.getVoxelGrid(id) ?? gridWorld.getTileGrid(id))!.revision;

function readGrid({ gridWorld }: PhysicsContext, collider: AnyCollider, id: GridId): ShapeFrame['grid'] {
  const field = gridWorld.getHeightField(id);
  if (field) {
    const size = { x: field.columns, y: 1, z: field.rows };
    return {
      size,
      cellSize: { ...field.spacing, y: 1 },
      cells: field.getHoles(),
      heights: field.getHeights(),
    };
  }
  const grid = isPlanar(collider) ? gridWorld.getTileGrid(id)! : gridWorld.getVoxelGrid(id)!;
  return { size: { z: 1, ...grid.size }, cellSize: { z: 1, ...grid.cellSize }, cells: grid.getCells() };
}

function lookOf(physics: PhysicsContext, collider: AnyCollider): ShapeFrame['look'] {
  if (collider.isTrigger)
    return (physics.getFluid(collider.id) ?? physics.getFluid2D(collider.id)) && 'fluid';
  if (Object.values(collider.surfaceVelocity).some(Boolean)) return 'conveyor';
  return collider.isOneWay ? 'one-way' : undefined;
}

/** Wheels have no shapes of their own, so all are variants of these. */
const WHEELS = {
  '2d': { type: 'circle', radius: 1 },
  '3d': { type: 'cylinder', radius: 1, height: 0.7 },
} as const;

/** Gives each distinct look of a collider one `ShapeFrame`, whose key is the revision at which it first appeared. */
export class ShapeCatalog {
  readonly #physics: PhysicsContext;
  readonly #revisions: Revisions;
  #previous = new Map<object, Map<string, ShapeFrame>>();
  #current = new Map<object, Map<string, ShapeFrame>>();

  constructor(physics: PhysicsContext, revisions: Revisions) {
    this.#revisions = revisions;
    this.#physics = physics;
  }

  /** Those asked for since `begin`. */
  get shapes(): ShapeFrame[] {
    return [...this.#current.values()].flatMap((variants) => [...variants.values()]);
  }

  /** Starts a pass over the colliders. A shape that no collider of a pass has is forgotten. */
  begin(): void {
    this.#previous = this.#current;
    this.#current = new Map();
  }

  keyOf(collider: AnyCollider): number {
    const { shape, scale, isTrigger, isStatic, dimension } = collider;
    const thickness = 2 * collider.halfThickness;
    const revision = 'grid' in shape ? revisionOf(this.#physics, shape.grid) : 0;
    const look = lookOf(this.#physics, collider);
    const variant = `${Object.values(scale)} ${isTrigger} ${isStatic} ${thickness} ${revision} ${look}`;
    return this.#keyOf(shape, variant, () => {
      const grid = 'grid' in shape ? readGrid(this.#physics, collider, shape.grid) : undefined;
      return { dimension, scale, isTrigger, isStatic, thickness, look, grid };
    });
  }

  keyOfWheel({ dimension, halfThickness }: AnyCollider, radius: number): number {
    const scale = { x: radius, y: radius, ...(dimension === '3d' && { z: radius }) };
    return this.#keyOf(WHEELS[dimension], `${radius} ${halfThickness}`, () => ({
      dimension,
      scale,
      isTrigger: false,
      isStatic: false,
      thickness: 2 * halfThickness,
      look: 'wheel',
    }));
  }

  #keyOf(shape: object, variant: string, describe: () => object): number {
    const variants = this.#current.get(shape) ?? new Map<string, ShapeFrame>();
    if (!variants.has(variant)) {
      const frame = this.#previous.get(shape)?.get(variant) ?? {
        key: this.#revisions.next(),
        shape,
        ...describe(),
      };
      this.#current.set(shape, variants.set(variant, frame as ShapeFrame));
    }
    return variants.get(variant)!.key;
  }
}
