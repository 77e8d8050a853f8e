import { type Box3, Vector3 } from 'three';

export function cornersOf({ min, max }: Box3): Vector3[] {
  return Array.from(
    { length: 8 },
    (_, bits) => new Vector3((bits & 1 ? max : min).x, (bits & 2 ? max : min).y, (bits & 4 ? max : min).z),
  );
}

export function edgesOf(box: Box3): [from: Vector3, to: Vector3][] {
  const corners = cornersOf(box);
  return corners.flatMap((from, bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).map((bit): [Vector3, Vector3] => [from, corners[bits | bit]!]),
  );
}
