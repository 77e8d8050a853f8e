// A model that has been rounded or scanned has no quite flat face, and would rock on the ridges. So faces that are nearly
// flat are made flat: the points inside them go, and their corners move onto one plane.

import { Fixed64 } from '@orrery/fixed-point';
import { Vec3 } from '@orrery/maths';
import { areaVectorOf } from './moments.js';
import { FLATNESS, outlineOf, type Triangle } from './wrap.js';

/** The most that a surface may move, as a share of the shape's size, and of its thickness. */
const ROUGHNESS = 1.5e-3;
const THIN_ROUGHNESS = 0.1;
/** The cosine of one and a half degrees. Faces at a greater angle are meant, however small they are. */
const PARALLEL = 0.99966;
const MAX_ROUNDS = 100;

interface Plane {
  readonly normal: Vec3;
  readonly level: number;
}

const heightOver = ({ normal, level }: Plane, point: Vec3): number => Vec3.dot(point, normal) - level;

/** The mean plane of a polygon. */
function planeOf(corners: readonly Vec3[]): Plane {
  const area = Vec3.create();
  for (let i = 2; i < corners.length; i++)
    Vec3.add(area, areaVectorOf([corners[0]!, corners[i - 1]!, corners[i]!]), area);
  const normal = Vec3.normalize(area);
  return {
    normal,
    level: corners.reduce((sum, corner) => sum + Vec3.dot(corner, normal), 0) / corners.length,
  };
}

/** The outline of each nearly flat face, and whether any is less than flat. Slivers belong to no face. */
function findFaces(
  triangles: readonly Triangle[],
  size: number,
): { outlines: Vec3[][]; tolerance: number } | undefined {
  // Large triangles have the truest normals.
  let left = triangles
    .map((corners) => ({ corners, area: Vec3.length(areaVectorOf(corners)), ...planeOf(corners) }))
    .sort((u, v) => v.area - u.area);
  const thickness = triangles.reduce((most, [corner]) => Math.max(most, -heightOver(left[0]!, corner)), 0);
  const tolerance = Math.min(ROUGHNESS * size, THIN_ROUGHNESS * thickness);
  const outlines: Vec3[][] = [];
  let isRough = false;
  for (let seed = left[0]; seed; seed = left[0]) {
    const plane = seed;
    const joins = ({ normal, corners }: typeof plane): boolean =>
      Vec3.dot(normal, plane.normal) > PARALLEL &&
      corners.every((corner) => heightOver(plane, corner) > -tolerance);
    const points = new Set([seed, ...left.filter(joins)].flatMap(({ corners }) => corners));
    left = left.filter(({ corners }) => !corners.every((corner) => points.has(corner)));
    const outline = outlineOf([...points], seed.normal, tolerance);
    if (outline.length < 3) continue;
    outlines.push(outline);
    isRough ||= [...points].some((point) => heightOver(plane, point) < -FLATNESS * size);
  }
  return isRough ? { outlines, tolerance } : undefined;
}

/** The corners of a hull like this one whose nearly flat faces are flat, or undefined if it is best left as it is. */
export function flattenFaces(triangles: readonly Triangle[], size: number): Vec3[] | undefined {
  const found = findFaces(triangles, size);
  if (!found) return undefined;
  const { outlines, tolerance } = found;
  const moved = new Map(outlines.flat().map((corner) => [corner, { ...corner }]));
  const faces = outlines.map((outline) => outline.map((corner) => moved.get(corner)!));
  // Each corner has several faces to lie on, so they take turns until all agree.
  for (let round = 0, worst = Infinity; round < MAX_ROUNDS && worst > 0.05 * FLATNESS * size; round++) {
    worst = 0;
    for (const face of faces) {
      if (face.length === 3) continue;
      const plane = planeOf(face);
      for (const corner of face) {
        const height = heightOver(plane, corner);
        Vec3.sub(corner, Vec3.scale(plane.normal, height), corner);
        worst = Math.max(worst, Math.abs(height));
      }
    }
  }
  // A needle's tip belongs to slivers alone, and must not be lost.
  const planes = faces.map(planeOf);
  const isKept = (corner: Vec3): boolean =>
    moved.has(corner) || planes.every((plane) => heightOver(plane, corner) < 2 * tolerance);
  if (faces.length < 4 || !triangles.flat().every(isKept)) return undefined;
  return [...moved.values()].map(({ x, y, z }) => Vec3.create(...[x, y, z].map(Fixed64.snap)));
}

/** The same for a polygon: it loses the corners at which its outline hardly turns. */
export function straightenEdges(corners: readonly Vec3[], size: number): Vec3[] {
  const kept = [...corners];
  for (let i = kept.length - 1; i >= 0 && kept.length > 3; i--) {
    const [before, corner, after] = [kept.at(i - 1)!, kept[i]!, kept[(i + 1) % kept.length]!];
    const [inwards, onwards] = [Vec3.sub(corner, before), Vec3.sub(after, corner)].map((edge) =>
      Vec3.normalize(edge),
    );
    const height = (2 * Vec3.length(areaVectorOf([before, corner, after]))) / Vec3.distance(before, after);
    if (Vec3.dot(inwards!, onwards!) > PARALLEL && height < ROUGHNESS * size) kept.splice(i, 1);
  }
  return kept;
}
