import { type Box3, Vector3 } from 'three';

/** Metres by which a body may lie beyond the rest, and still belong to them. */
const LEEWAY = 20;

const quantile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))]!;

/** Leaves out the bodies that have fallen off the scenery or flown far from the rest, which would shrink the view. */
export function withoutStrays(bodies: readonly Box3[], scenery: readonly Box3[]): readonly Box3[] {
  const ground = scenery.reduce((lowest, { min }) => Math.min(lowest, min.y), Infinity);
  const standing = scenery.length > 0 ? bodies.filter(({ max }) => max.y > ground - LEEWAY) : bodies;
  if (standing.length === 0) return standing;
  const centers = standing.map((box) => box.getCenter(new Vector3()));
  const middle = new Vector3(
    ...(['x', 'y', 'z'] as const).map((axis) =>
      quantile(
        centers.map((at) => at[axis]),
        0.5,
      ),
    ),
  );
  const distances = centers.map((center) => center.distanceTo(middle));
  const reach = 4 * quantile(distances, 0.8) + LEEWAY;
  return standing.filter((_, at) => distances[at]! <= reach);
}
