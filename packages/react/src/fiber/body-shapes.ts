import { Quat, Vec3 } from '@orrery/maths';
import type { CompoundPart, ConvexShape, MaterialOptions, Shape } from '@orrery/physics';
import { invalidArgument, requireChoice } from '@orrery/runtime/engine';
import { colliderFromObject, type FittedShape } from '@orrery/three/physics';
import type { RefObject } from 'react';
import { Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from 'three';
import { decompose, toMaterial } from './conversions.js';
import type { AutoCollider, ColliderProps, RigidBodyProps } from './props.js';

/** A collider component inside a body. */
export interface Part {
  readonly object: Object3D;
  readonly shape: Shape;
  readonly props: Readonly<RefObject<ColliderProps>>;
}

/** One collider of the engine's: the body itself, or an attachment. Its shape is in the body's axes. */
export interface Piece {
  readonly shape: Shape;
  readonly material: MaterialOptions;
  readonly isTrigger: boolean;
  /** The component that it came from, if it is that one's alone. */
  readonly part?: Part | undefined;
}

/** The groups of bodies and colliders. Meshes inside them are not those of the body around them. */
export const boundaries: WeakSet<Object3D> = /* @__PURE__ */ new WeakSet();

const FITS: Readonly<Record<Exclude<AutoCollider, false>, FittedShape>> = {
  cuboid: 'cuboid',
  ball: 'sphere',
  hull: 'convex-hull',
  trimesh: 'triangle-mesh',
};

export function fitOf(colliders: keyof typeof FITS): FittedShape {
  return FITS[requireChoice('RigidBody', 'colliders', colliders, Object.keys(FITS) as (keyof typeof FITS)[])];
}

const isOwn = (node: Object3D): boolean => node.visible && !boundaries.has(node);
const hasMesh = (node: Object3D): boolean =>
  ((node as Mesh).isMesh && (node as Mesh).geometry.hasAttribute('position')) ||
  node.children.filter(isOwn).some(hasMesh);
const isJoinable = (shape: Shape): boolean => shape.type !== 'triangle-mesh' && !('grid' in shape);

function transformPoints(points: readonly Vec3[] | ArrayLike<number>, matrix: Matrix4): number[] {
  const flat =
    typeof points[0] === 'number'
      ? Array.from(points as ArrayLike<number>)
      : (points as Vec3[]).flatMap(({ x, y, z }) => [x, y, z]);
  const point = new Vector3();
  for (let at = 0; at < flat.length; at += 3)
    point.fromArray(flat, at).applyMatrix4(matrix).toArray(flat, at);
  return flat;
}

function toCompoundParts(shape: Shape): readonly CompoundPart[] {
  return shape.type === 'compound' ? shape.parts : [{ shape: shape as ConvexShape }];
}

function placePart(
  { shape, position, rotation, scale, material }: CompoundPart,
  outer: Matrix4,
): CompoundPart {
  const matrix = new Matrix4()
    .compose(
      new Vector3().copy(position ?? Vec3.create()),
      new Quaternion().copy(rotation ?? Quat.create()),
      new Vector3().copy(scale ?? Vec3.create(1, 1, 1)),
    )
    .premultiply(outer);
  if (shape.type === 'convex-hull')
    return { shape: { ...shape, points: transformPoints(shape.points, matrix) }, material };
  // A mirror comes out as a negative scale along x, about which every primitive is symmetrical.
  const placed = decompose(matrix);
  return { ...placed, scale: { ...placed.scale, x: Math.abs(placed.scale.x) }, shape, material };
}

function placeShape(shape: Shape, matrix: Matrix4): Shape {
  if (shape.type === 'triangle-mesh') return { ...shape, points: transformPoints(shape.points, matrix) };
  if (!('grid' in shape))
    return { type: 'compound', parts: toCompoundParts(shape).map((part) => placePart(part, matrix)) };
  if (matrix.elements.every((value, at) => Math.abs(value - (at % 5 === 0 ? 1 : 0)) < 1e-9)) return shape;
  throw invalidArgument(
    'ShapeCollider',
    `a ${shape.type} cannot be moved or scaled within its body. Give the position to a <RigidBody> around it.`,
  );
}

/** A lone shape at the body's origin needs no compound, and so keeps the engine's fast paths. */
function joinPieces(pieces: readonly Piece[]): Piece {
  const parts = pieces.flatMap(({ shape, material }) =>
    toCompoundParts(shape).map((part) => ({
      ...part,
      material: part.material ?? part.shape.material ?? material,
    })),
  );
  const {
    shape,
    material,
    position = Vec3.create(),
    rotation = Quat.create(),
    scale = Vec3.create(1, 1, 1),
  } = parts[0]!;
  const offset = Vec3.length(position) + Vec3.length(rotation) + Vec3.distance(scale, Vec3.create(1, 1, 1));
  if (parts.length === 1 && offset < 1e-9) return { shape, material, isTrigger: false };
  return { shape: { type: 'compound', parts }, material: pieces[0]!.material, isTrigger: false };
}

/**
 * The body's own collider, if it has a solid one, and then its attachments. Convex solids join into one compound,
 * which gives the body its mass. Sensors, meshes and colliders with handlers of their own stay apart.
 */
export function listPieces(
  object: Object3D,
  props: RigidBodyProps,
  parts: Iterable<Part>,
): { main: Piece | undefined; attached: Piece[] } {
  object.updateWorldMatrix(true, true);
  const { position, rotation } = decompose(object.matrixWorld);
  const fromWorld = new Matrix4()
    .makeRotationFromQuaternion(new Quaternion().copy(rotation))
    .setPosition(position.x, position.y, position.z)
    .invert();
  const pieces = [...parts].map(
    (part): Piece => ({
      shape: placeShape(part.shape, fromWorld.clone().multiply(part.object.matrixWorld)),
      material: toMaterial(part.props.current, props),
      isTrigger: part.props.current.sensor ?? props.sensor ?? false,
      part,
    }),
  );
  if (props.colliders && hasMesh(object)) {
    const { shape } = colliderFromObject(object, { type: fitOf(props.colliders), filter: isOwn });
    pieces.unshift({ shape, material: toMaterial({}, props), isTrigger: props.sensor ?? false });
  }
  const solids = pieces.filter(({ isTrigger }) => !isTrigger);
  const joined = solids.filter(
    ({ shape, part }) =>
      isJoinable(shape) && !part?.props.current.onCollisionEnter && !part?.props.current.onCollisionExit,
  );
  const own = joined.length > 0 ? joined : solids.slice(0, 1);
  return {
    main: joined.length > 0 ? joinPieces(joined) : solids[0],
    attached: pieces.filter((piece) => !own.includes(piece)),
  };
}
