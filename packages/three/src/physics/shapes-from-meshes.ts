import { Quat, Vec3 } from '@orrery/maths';
import type { CompoundPart, Shape } from '@orrery/physics';
import { invalidArgument, requireChoice, requireOptions, wrongValue } from '@orrery/runtime/engine';
import { Box3, type BufferGeometry, Matrix4, Mesh, type Object3D, Quaternion, Vector3 } from 'three';
import { listPieces, type Piece } from './pieces.js';

/**
 * `'triangle-mesh'` is exact, and suits scenery. The others fit one convex shape around each mesh, which suits
 * whatever moves.
 */
export type FittedShape = 'triangle-mesh' | 'convex-hull' | 'cuboid' | 'sphere';

export interface ColliderFromObjectOptions {
  /** Default `'triangle-mesh'`. */
  readonly type?: FittedShape | undefined;
  /** Leaves out a node and all below it. By default hidden nodes count, since collision meshes are often hidden. */
  filter?(node: Object3D): boolean;
}

/** Plain data, for `createCollider` or `createBody`. */
export interface PlacedShape {
  readonly shape: Shape;
  readonly position: Vec3;
  readonly rotation: Quat;
}

const TYPES = ['triangle-mesh', 'convex-hull', 'cuboid', 'sphere'] as const;
/** Metres: the thickness that a flat mesh gets as a cuboid. */
const THINNEST = 0.01;
/** The cosine between two axes beyond which a matrix counts as shearing. */
const SHEAR = 1e-6;

const placedPoints = ({ points, matrix }: Pick<Piece, 'points' | 'matrix'>): Vector3[] =>
  points.map((point) => point.clone().applyMatrix4(matrix));
const flatten = (points: readonly Vector3[]): number[] => points.flatMap(({ x, y, z }) => [x, y, z]);

function joinTriangles(pieces: readonly Piece[]): Shape {
  const indices: number[] = [];
  let first = 0;
  for (const piece of pieces) {
    // A mirror turns triangles inside out, and a solid's mass and inside follow from their winding.
    const order = piece.matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let at = 0; at < piece.indices.length; at += 3)
      for (const corner of order) indices.push(first + piece.indices[at + corner]!);
    first += piece.points.length;
  }
  return { type: 'triangle-mesh', points: flatten(pieces.flatMap(placedPoints)), indices };
}

function fitHull(piece: Pick<Piece, 'points' | 'matrix'>): CompoundPart {
  // Vertices repeat at each sharp edge.
  const distinct = new Map(placedPoints(piece).map((point) => [point.toArray().join(), point]));
  return { shape: { type: 'convex-hull', points: flatten([...distinct.values()]) } };
}

function fitCuboid({ points, matrix }: Piece): CompoundPart {
  const box = new Box3().setFromPoints(points as Vector3[]);
  const [u, v, w] = [0, 1, 2].map((axis) => new Vector3().setFromMatrixColumn(matrix, axis).normalize());
  if (Math.max(Math.abs(u!.dot(v!)), Math.abs(v!.dot(w!)), Math.abs(w!.dot(u!))) > SHEAR) {
    const { min, max } = box;
    const corners = [min.x, max.x].flatMap((x) =>
      [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))),
    );
    return fitHull({ points: corners, matrix });
  }
  const [rotation, scale] = [new Quaternion(), new Vector3()];
  matrix.decompose(new Vector3(), rotation, scale);
  const size = box.getSize(new Vector3()).multiply(scale);
  const [x, y, z] = size
    .toArray()
    .map((length) => (Math.abs(length) < THINNEST / 100 ? THINNEST : Math.abs(length)));
  return {
    shape: { type: 'cuboid', size: { x: x!, y: y!, z: z! } },
    position: Vec3.copy(box.getCenter(new Vector3()).applyMatrix4(matrix)),
    rotation: Quat.copy(rotation),
  };
}

function fitSphere(piece: Piece): CompoundPart {
  const points = placedPoints(piece);
  const center = new Box3().setFromPoints(points).getCenter(new Vector3());
  const radius = points.reduce((longest, point) => Math.max(longest, point.distanceTo(center)), 0);
  return { shape: { type: 'sphere', radius }, position: Vec3.copy(center) };
}

function fitShape(operation: string, pieces: readonly Piece[], type: FittedShape = 'triangle-mesh'): Shape {
  requireChoice(operation, 'type', type, TYPES);
  if (pieces.length === 0) throw invalidArgument(operation, 'there are no triangles to make a shape from.');
  if (type === 'triangle-mesh') return joinTriangles(pieces);
  const parts = pieces.map({ 'convex-hull': fitHull, cuboid: fitCuboid, sphere: fitSphere }[type]);
  const { shape, position = Vec3.create(), rotation = Quat.create() } = parts[0]!;
  const isCentred = Vec3.length(position) < 1e-7 && Vec3.length(rotation) < 1e-7;
  return parts.length === 1 && isCentred ? shape : { type: 'compound', parts };
}

/** A shape in the geometry's own axes. */
export function shapeFromGeometry(geometry: BufferGeometry, type?: FittedShape): Shape {
  const operation = 'shapeFromGeometry';
  if (!geometry?.isBufferGeometry) throw wrongValue(operation, 'the geometry', 'a BufferGeometry', geometry);
  return fitShape(
    operation,
    listPieces(new Mesh(geometry), new Matrix4(), () => true),
    type,
  );
}

/**
 * One shape for all the meshes of an object, such as a loaded glTF scene, and the object's pose in the world. Every
 * scale is baked into the shape, also a mirror's.
 */
export function colliderFromObject(object: Object3D, options: ColliderFromObjectOptions = {}): PlacedShape {
  const operation = 'colliderFromObject';
  if (!object?.isObject3D)
    throw wrongValue(operation, 'the object', "an Object3D, such as a glTF's scene", object);
  const { type, filter = () => true } = requireOptions(operation, options, ['type', 'filter']);
  object.updateWorldMatrix(true, false);
  // Only this one also brings a skinned mesh's bind matrix up to date.
  object.updateMatrixWorld(true);
  const [position, rotation] = [new Vector3(), new Quaternion()];
  object.matrixWorld.decompose(position, rotation, new Vector3());
  const fromWorld = new Matrix4().compose(position, rotation.normalize(), new Vector3(1, 1, 1)).invert();
  // A scale of zero is a common way to hide a node.
  const pieces = listPieces(object, fromWorld, filter).filter(({ matrix }) => matrix.getMaxScaleOnAxis() > 0);
  return {
    shape: fitShape(operation, pieces, type),
    position: Vec3.copy(position),
    rotation: Quat.copy(rotation),
  };
}
