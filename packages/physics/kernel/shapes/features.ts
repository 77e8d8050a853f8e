import { BOX, CAPSULE, CONE, HULL, SPHERE, TRIANGLE } from '../../src/state/codes';
import { staticVec, Vec, vecAt } from '../algebra/vec';
import { Convex } from './convex';

/** A larger face is thinned out to this many corners. */
export const MAX_CORNERS = 32;

/** The face, edge or point of a core that best faces some direction. */
@unmanaged
export class Feature {
  count: i32;

  /** Of a face. It points outwards, and the corners run anticlockwise or clockwise about it. */
  // @inline
  get normal(): Vec {
    return vecAt(changetype<usize>(this) + 8, 0);
  }

  // @inline
  corner(index: i32): Vec {
    return vecAt(changetype<usize>(this) + 32, index);
  }
}

// @inline
export function staticFeature(): Feature {
  return changetype<Feature>(memory.data(32 + MAX_CORNERS * 24, 8));
}

const local = staticVec();
const point = staticVec();

function addCorner(out: Feature, convex: Convex, x: f64, y: f64, z: f64): void {
  point.set(x, y, z);
  convex.frame.transform(out.corner(out.count++), point);
}

function loadBoxFace(out: Feature, box: Convex): void {
  let axis = abs(local.z) > abs(local.x) ? 2 : 0;
  if (abs(local.y) > abs(local.at(axis))) axis = 1;
  const frame = box.frame;
  out.normal.setScaled(frame.axis(axis), local.at(axis) < 0 ? -1 : 1);
  point.setSum(frame.origin, out.normal, box.half.at(axis));
  const u = box.isPlanar ? 2 - axis : (axis + 1) % 3;
  out.corner(0).setSum(point, frame.axis(u), box.half.at(u));
  out.corner(1).setSum(point, frame.axis(u), -box.half.at(u));
  out.count = 2;
  if (box.isPlanar) return;
  const v = (axis + 2) % 3;
  point.setScaled(frame.axis(v), box.half.at(v));
  out.corner(2).setSum(out.corner(1), point, -1);
  out.corner(3).setSum(out.corner(0), point, -1);
  out.corner(0).add(point, 1);
  out.corner(1).add(point, 1);
  out.count = 4;
}

function loadHullFace(out: Feature, hull: Convex): void {
  const geometry = hull.geometry;
  let face = geometry.face(0);
  let alignment: f64 = -Infinity;
  for (let i = 0; i < geometry.faceCount; i++) {
    const along = geometry.face(i).normal.dot(local);
    if (along <= alignment) continue;
    alignment = along;
    face = geometry.face(i);
  }
  hull.frame.rotate(out.normal, face.normal);
  out.count = min(face.count, MAX_CORNERS);
  for (let i = 0; i < out.count; i++) {
    const at = face.count > MAX_CORNERS ? (i * face.count) / MAX_CORNERS : i;
    hull.frame.transform(out.corner(i), geometry.vertexAt(face.start + at));
  }
}

/** A cylinder or a cone: a line up its side, or an octagon inside an end. */
function loadRoundFeature(out: Feature, convex: Convex): void {
  const radius = convex.half.x;
  const height = convex.half.y;
  const isCone = convex.kind === CONE;
  const radial = sqrt(local.x * local.x + local.z * local.z);
  const sideAlignment = isCone
    ? (2 * height * radial + radius * local.y) / sqrt(4 * height * height + radius * radius)
    : radial;
  const isEnd = (isCone ? -local.y : abs(local.y)) > sideAlignment;
  // A tilted end gets a corner at its lowest point. A level one keeps its corners, so that warm starts carry over.
  const isAimed = radial > (isEnd ? 0.01 : 1e-9);
  let x = isAimed ? (local.x * radius) / radial : radius;
  let z = isAimed ? (local.z * radius) / radial : 0;
  if (!isEnd) {
    addCorner(out, convex, x, -height, z);
    addCorner(out, convex, isCone ? 0 : x, height, isCone ? 0 : z);
    return;
  }
  const sense: f64 = local.y < 0 ? -1 : 1;
  out.normal.setScaled(convex.frame.axis(1), sense);
  for (let i = 0; i < 8; i++) {
    addCorner(out, convex, x, sense * height, z);
    const turned = (x - z) * Math.SQRT1_2;
    z = (x + z) * Math.SQRT1_2;
    x = turned;
  }
}

export function loadFeature(out: Feature, convex: Convex, direction: Vec, sense: f64): void {
  const kind = convex.kind;
  out.count = 0;
  if (kind === SPHERE) {
    out.corner(out.count++).copy(convex.frame.origin);
  } else if (kind === TRIANGLE) {
    for (; out.count < 3; out.count++) out.corner(out.count).copy(convex.corner(out.count));
    convex.loadFaceNormal(out.normal, 1);
    if (out.normal.dot(direction) * sense < 0) out.normal.scale(-1);
  } else if (kind === CAPSULE) {
    addCorner(out, convex, 0, convex.half.y, convex.half.z);
    addCorner(out, convex, 0, -convex.half.y, -convex.half.z);
  } else {
    convex.frame.unrotate(local, direction);
    local.scale(sense);
    if (kind === BOX) loadBoxFace(out, convex);
    else if (kind === HULL) loadHullFace(out, convex);
    else loadRoundFeature(out, convex);
  }
}
