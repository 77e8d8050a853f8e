// An ordinary body stands in the sand as an obstacle: a piece with its outline, traced by queries so that any shape will do.
import { Hasher, type Quat } from '@orrery/maths';
import { HitList } from '@orrery/physics';
import { hashData } from '@orrery/runtime/engine';
import type { SandMask } from '@orrery/sand';
import { bulkOf } from '../bodies/bulk.js';
import type { AnyBody } from '../bodies/space.js';
import { placerOf, type SandPose } from './frame.js';
import { boxOf, clip, locate, type Surroundings, shapeOfCell, type Visitor } from './surroundings.js';

/** Cells. A larger body gets ground, but no obstacle. */
const MAX_REACH = 511;
/** Just short of a cell's middle, so that an edge which runs through the middles counts on one side only. */
const PROBE_AT = 0.48;
const PROBE_SIZE = 0.01;
const CONVEX = new Set([
  'sphere',
  'circle',
  'capsule',
  'cuboid',
  'box',
  'cylinder',
  'cone',
  'convex-hull',
  'convex-polygon',
]);

export const isConvex = ({ shape }: AnyBody): boolean => CONVEX.has(shape.type);

const hashOf = (data: unknown): number => Number(BigInt.asUintN(32, hashData(new Hasher(), data).digest()));
const shapeHashes = /* @__PURE__ */ new WeakMap<object, number>();

/** It changes when the outline may have, by about a cell. */
function signatureOf(surroundings: Surroundings, { body, link }: Visitor, isInArea: boolean): number {
  const { shape } = body;
  if (!shapeHashes.has(shape)) shapeHashes.set(shape, hashOf(shape));
  const numbers = [Number(isInArea), ...Object.values(body.scale).map((scale) => 1024 * scale)];
  if (!surroundings.frame.isPlanar) {
    const { rotation } = body;
    const turn = typeof rotation === 'number' ? [rotation] : Object.values(rotation as Quat);
    const depth = Math.max(-1, Math.min(2, locate(surroundings, body).z));
    numbers.push(16 * depth, ...turn.map((part) => part * link.reach));
  }
  return numbers.reduce(
    (hash, value) => Math.imul(hash ^ Math.round(value), 0x01000193) >>> 0,
    shapeHashes.get(shape)!,
  );
}

function reachOf(surroundings: Surroundings, body: AnyBody, pose: SandPose): number {
  const { cellSize } = surroundings.transform;
  const center = locate(surroundings, body);
  // Half as much again, for shapes that reach further than a box of the same inertia.
  const radius = (1.5 * bulkOf(body).radius) / Math.min(cellSize.x, cellSize.y);
  return Math.ceil(radius + Math.abs(center.x - pose.x) + Math.abs(center.y - pose.y));
}

/** Finds the ends of each row by a shape cast, and for a shape that may be hollow tests the cells between. */
function traceOutline(surroundings: Surroundings, { body, link, pose }: Visitor): SandMask | undefined {
  const { physics, space, frame } = surroundings;
  const { reach } = link;
  const side = 2 * reach;
  const place = placerOf(pose);
  const queries = space.queries(physics);
  const hits = new HitList();
  const probe = { shape: shapeOfCell(surroundings, PROBE_SIZE), layerMask: 1 << body.layer };
  const positionOf = (column: number, row: number) =>
    frame.pointToMetres(place(column - reach + PROBE_AT, row - reach + PROBE_AT));
  const own = () => [...hits].find(({ collider }) => collider === body.id);
  const cellLength = surroundings.transform.cellSize.x;
  const gapBefore = (column: number, row: number, toward: number): number => {
    const direction = frame.vectorToMetres(placerOf({ x: 0, y: 0, angle: pose.angle })(toward, 0));
    queries.sweepAll(
      { ...probe, position: positionOf(column, row), direction, maxDistance: side * cellLength },
      hits,
    );
    return Math.ceil((own()?.distance ?? Infinity) / cellLength);
  };
  const cells = new Uint8Array(side * side);
  const isFull = isConvex(body);
  for (let row = 0; row < side; row++) {
    const first = gapBefore(0, row, 1);
    const last = first < side ? side - 1 - gapBefore(side - 1, row, -1) : -1;
    for (let column = first; column <= last; column++) {
      if (!isFull) queries.overlapAll({ ...probe, position: positionOf(column, row) }, hits);
      if (isFull || own()) cells[row * side + column] = 1;
    }
  }
  return cells.includes(1) ? { width: side, height: side, cells } : undefined;
}

/** Gives an ordinary body an obstacle with its present outline, or none if it is not `isWanted`. */
export function updateObstacle(surroundings: Surroundings, visitor: Visitor, isWanted: boolean): void {
  const { sand, area } = surroundings;
  const { body, link, pose } = visitor;
  link.reach ||= reachOf(surroundings, body, pose);
  const isInArea = isWanted && clip(boxOf(visitor), area).width > 0;
  const isLost = link.piece !== null && !sand.pieces.get(link.piece)?.isObstacle;
  if (signatureOf(surroundings, visitor, isInArea) === link.version && !isLost) return;
  if (link.piece !== null && !isLost) sand.pieces.destroy(link.piece);
  link.reach = reachOf(surroundings, body, pose);
  link.version = signatureOf(surroundings, visitor, isInArea);
  const mask =
    isInArea && link.reach > 0 && link.reach <= MAX_REACH ? traceOutline(surroundings, visitor) : undefined;
  link.piece = mask ? sand.pieces.create({ ...pose, mask }) : null;
}
