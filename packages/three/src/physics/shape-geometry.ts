import type { Int3, Quat, Vec2, Vec3 } from '@orrery/maths';
import type { Shape } from '@orrery/physics';
import { meshCells } from '@orrery/sim-drawer/core';
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  ExtrudeGeometry,
  Shape as Outline,
  Quaternion,
  SphereGeometry,
  Vector2,
  Vector3,
} from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

type Shape3D = Shape;
type Shape2D = Shape<'2d'>;

/** The cells of the grid that a voxel or tile shape names. */
interface Grid {
  readonly size: Int3;
  readonly cellSize: Vec3;
  /** For a height field, whose `size` counts samples along X and Z: its holes. */
  readonly cells: Uint8Array;
  readonly heights?: ArrayLike<number> | undefined;
}

/** A shape as one collider has it. */
export type ScaledShape = { readonly grid?: Grid | undefined } & (
  | { readonly dimension?: '3d'; readonly shape: Shape3D; readonly scale?: Vec3 }
  | { readonly dimension: '2d'; readonly shape: Shape2D; readonly scale?: Vec2; readonly thickness: number }
);

const UNSCALED: Vec3 = { x: 1, y: 1, z: 1 };
const SEGMENTS = 16;
/** Metres. A chain has no width, but must show from the front. */
const CHAIN_WIDTH = 0.04;

function coordinatesOf(points: readonly (Vec2 | Vec3)[] | ArrayLike<number>): Float32Array {
  if (typeof points[0] === 'number') return new Float32Array(points as ArrayLike<number>);
  return new Float32Array(
    (points as Vec3[]).flatMap(({ x, y, z }) => (z === undefined ? [x, y] : [x, y, z])),
  );
}

const groupsOf = (values: Float32Array, width: number): number[][] =>
  Array.from({ length: values.length / width }, (_, at) => [
    ...values.subarray(width * at, width * (at + 1)),
  ]);

function fromTriangles(positions: Float32Array, indices: ArrayLike<number> | undefined): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  const flat = indices
    ? geometry.setIndex(new BufferAttribute(new Uint32Array(indices), 1)).toNonIndexed()
    : geometry;
  flat.computeVertexNormals();
  return flat;
}

function fromCells({ size, cells, cellSize }: Grid): BufferGeometry {
  const { positions, indices } = meshCells(size, cells);
  return fromTriangles(positions, indices).scale(cellSize.x, cellSize.y, cellSize.z);
}

function fromHeights({ size, cells: holes, cellSize, heights }: Grid): BufferGeometry {
  const positions = new Float32Array(3 * holes.length);
  const indices: number[] = [];
  for (let at = 0; at < holes.length; at++) {
    const [column, row] = [at % size.x, Math.floor(at / size.x)];
    positions.set([column * cellSize.x, heights![at]!, row * cellSize.z], 3 * at);
    if (holes[at] || column === size.x - 1 || row === size.z - 1) continue;
    indices.push(at, at + size.x, at + 1, at + size.x + 1, at + 1, at + size.x);
  }
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  geometry.setIndex(indices).computeVertexNormals();
  return geometry;
}

function merge(parts: BufferGeometry[]): BufferGeometry {
  return mergeGeometries(
    parts.map((part) => (part.index ? part.toNonIndexed() : part).deleteAttribute('uv')),
  );
}

/** As in the engine, round shapes stay round: a radius follows whichever of its axes grows most. */
function build3D(shape: Shape3D, scale: Vec3, grid?: Grid): BufferGeometry {
  const { x, y, z } = scale;
  switch (shape.type) {
    case 'sphere':
      return new SphereGeometry(shape.radius * Math.max(x, y, z), SEGMENTS, 10);
    case 'capsule': {
      const radius = shape.radius * Math.max(x, z);
      return new CapsuleGeometry(radius, Math.max(0, shape.height * y - 2 * radius), 4, 12);
    }
    case 'cylinder':
      return new CylinderGeometry(
        shape.radius * Math.max(x, z),
        shape.radius * Math.max(x, z),
        shape.height * y,
        SEGMENTS,
      );
    case 'cone':
      return new ConeGeometry(shape.radius * Math.max(x, z), shape.height * y, SEGMENTS);
    case 'cuboid':
      return new BoxGeometry(shape.size.x * x, shape.size.y * y, shape.size.z * z);
    case 'convex-hull':
      return new ConvexGeometry(
        groupsOf(coordinatesOf(shape.points), 3).map((point) => new Vector3().fromArray(point)),
      ).scale(x, y, z);
    case 'triangle-mesh':
      return fromTriangles(coordinatesOf(shape.points), shape.indices).scale(x, y, z);
    case 'height-field':
      return fromHeights(grid!).scale(x, y, z);
    case 'voxel-grid':
      return fromCells(grid!).scale(x, y, z);
    case 'compound':
      return merge(
        shape.parts.map(({ shape: part, position, rotation, scale: own }) => {
          const turn = new Quaternion()
            .copy({ x: 0, y: 0, z: 0, w: 1, ...(rotation as Quat | undefined) })
            .normalize();
          // The collider's scale along each of the part's own axes.
          const along = (axis: number): number =>
            new Vector3().setComponent(axis, 1).applyQuaternion(turn).multiply(scale).length();
          const place = new Vector3().copy(position ?? new Vector3()).multiply(scale);
          return build3D(
            part,
            new Vector3(along(0), along(1), along(2)).multiply(own ?? new Vector3(1, 1, 1)),
          )
            .applyQuaternion(turn)
            .translate(place.x, place.y, place.z);
        }),
      );
  }
}

const arc = (radius: number, from: number, to: number, y: number): number[][] =>
  Array.from({ length: SEGMENTS + 1 }, (_, step) => {
    const angle = from + ((to - from) * step) / SEGMENTS;
    return [radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });

/** A prism around the X/Y plane. */
function build2D(shape: Shape2D, { x, y }: Vec2, thickness: number, grid?: Grid): BufferGeometry {
  const prism = (outline: number[][]): BufferGeometry =>
    new ConvexGeometry(
      outline.flatMap(([u, v]) => [-0.5, 0.5].map((side) => new Vector3(u, v, side * thickness))),
    );
  switch (shape.type) {
    case 'circle':
      return new CylinderGeometry(
        shape.radius * Math.max(x, y),
        shape.radius * Math.max(x, y),
        thickness,
        2 * SEGMENTS,
      ).rotateX(Math.PI / 2);
    case 'capsule': {
      const radius = shape.radius * x;
      const reach = Math.max(0, (shape.height * y) / 2 - radius);
      return prism([...arc(radius, 0, Math.PI, reach), ...arc(radius, Math.PI, 2 * Math.PI, -reach)]);
    }
    case 'box':
      return new BoxGeometry(shape.size.x * x, shape.size.y * y, thickness);
    case 'convex-polygon':
      return prism(groupsOf(coordinatesOf(shape.points), 2)).scale(x, y, 1);
    case 'polygon': {
      const outline = groupsOf(coordinatesOf(shape.points), 2).map(([u, v]) => new Vector2(u! * x, v! * y));
      const solid = new ExtrudeGeometry(new Outline(outline), { depth: thickness, bevelEnabled: false });
      return solid.translate(0, 0, -thickness / 2);
    }
    case 'chain': {
      const points = groupsOf(coordinatesOf(shape.points), 2).map(([u, v]) => new Vector2(u! * x, v! * y));
      const ends = shape.isLoop ? [...points.slice(1), points[0]!] : points.slice(1);
      return merge(
        ends.map((to, at) => {
          const [way, middle] = [to.clone().sub(points[at]!), to.clone().lerp(points[at]!, 0.5)];
          return new BoxGeometry(way.length(), CHAIN_WIDTH, thickness)
            .rotateZ(way.angle())
            .translate(middle.x, middle.y, 0);
        }),
      );
    }
    case 'tile-grid':
      return fromCells(grid!).translate(0, 0, -0.5).scale(x, y, thickness);
    case 'compound':
      return merge(
        shape.parts.map(
          ({ shape: part, position = { x: 0, y: 0 }, rotation = 0, scale = { x: 1, y: 1 } }) => {
            const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
            const along = {
              x: scale.x * Math.hypot(x * cos, y * sin),
              y: scale.y * Math.hypot(x * sin, y * cos),
            };
            return build2D(part, along, thickness)
              .rotateZ(rotation)
              .translate(position.x * x, position.y * y, 0);
          },
        ),
      );
  }
}

/** In the collider's own axes, where a 2D shape lies in X/Z. */
export function createShapeGeometry(scaled: ScaledShape): BufferGeometry {
  if (scaled.dimension !== '2d') return build3D(scaled.shape, scaled.scale ?? UNSCALED, scaled.grid);
  return build2D(scaled.shape, scaled.scale ?? UNSCALED, scaled.thickness, scaled.grid).rotateX(Math.PI / 2);
}
