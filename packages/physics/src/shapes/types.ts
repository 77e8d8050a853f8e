import type { Id } from '@orrery/runtime/engine';
import type { MaterialOptions } from '../materials.js';
import type { Dimension, Rotation, Vector } from '../space.js';

export type GridId = Id<'GridId'>;

/** Points as vectors, or as their coordinates one after another. */
export type Points<D extends Dimension> = readonly Vector<D>[] | ArrayLike<number>;

/** Sizes are in metres, whole rather than half. Round shapes stand along `y`, and all are centred on their origin. */
type Primitive3D =
  | { readonly type: 'sphere'; readonly radius: number }
  /** `height` includes both caps. */
  | { readonly type: 'capsule'; readonly radius: number; readonly height: number }
  | { readonly type: 'cuboid'; readonly size: Readonly<Vector<'3d'>> }
  | { readonly type: 'cylinder'; readonly radius: number; readonly height: number }
  /** Its tip points up. */
  | { readonly type: 'cone'; readonly radius: number; readonly height: number }
  /** Making its nearly flat faces flat moves its surface by half a percent of its width at most. */
  | { readonly type: 'convex-hull'; readonly points: Points<'3d'> };

type Primitive2D =
  | { readonly type: 'circle'; readonly radius: number }
  | { readonly type: 'capsule'; readonly radius: number; readonly height: number }
  | { readonly type: 'box'; readonly size: Readonly<Vector<'2d'>> }
  /** A concave outline is refused: use `polygon` for that. */
  | { readonly type: 'convex-polygon'; readonly points: Points<'2d'> };

interface Surfaced {
  /** For colliders that name no material of their own. */
  readonly material?: MaterialOptions | undefined;
}

export type ConvexShape<D extends Dimension = '3d'> = (D extends '2d' ? Primitive2D : Primitive3D) & Surfaced;

export interface CompoundPart<D extends Dimension = '3d'> {
  readonly shape: ConvexShape<D>;
  readonly position?: Vector<D> | undefined;
  readonly rotation?: Rotation<D> | undefined;
  readonly scale?: Vector<D> | undefined;
  /** Default: the shape's, and then the collider's. */
  readonly material?: MaterialOptions | undefined;
}

/** Repeated points are welded, and triangles without area are skipped. Two meshes rest 4 mm apart. */
interface TriangleMesh {
  readonly type: 'triangle-mesh';
  readonly points: Points<'3d'>;
  /** Three for each triangle. Default: every three points are one. */
  readonly indices?: ArrayLike<number> | undefined;
  /** Where its mass lies. Default: `'solid'` if the mesh is closed, otherwise `'shell'`. */
  readonly inertia?: 'solid' | 'shell' | undefined;
}

/** Nothing catches on the corners between their edges. */
type Outline =
  /** A solid that may be concave. It may run either way round, but not cross itself. At most 4,096 points. */
  | { readonly type: 'polygon'; readonly points: Points<'2d'> }
  /** A line that stops things on both sides, and cannot be dynamic. `isLoop` joins its ends. */
  | { readonly type: 'chain'; readonly points: Points<'2d'>; readonly isLoop?: boolean | undefined };

/**
 * Plain data, which is checked and copied when a collider is created. Equal shapes are stored once. A grid's origin is
 * the outer corner of its first cell.
 */
export type Shape<D extends Dimension = '3d'> =
  | ConvexShape<D>
  | (Surfaced &
      (
        | { readonly type: 'compound'; readonly parts: readonly CompoundPart<D>[] }
        | (D extends '2d'
            ? { readonly type: 'tile-grid'; readonly grid: GridId } | Outline
            :
                | { readonly type: 'voxel-grid'; readonly grid: GridId }
                | { readonly type: 'height-field'; readonly grid: GridId }
                | TriangleMesh)
      ));

export type AnyShape = Shape<'2d'> | Shape<'3d'>;
