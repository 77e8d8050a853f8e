// How edits to grids and height fields reach the colliders that use them.

import { Int3, Quat, Vec3 } from '@orrery/maths';
import { toWorld } from '../bodies/frames.js';
import { writePose } from '../bodies/poses.js';
import { bytesPerCell, type GridOwner, type GridState } from '../grids/store.js';
import { BODY } from '../kernel-records.js';
import { Queries } from '../queries/queries.js';
import type { Shape } from '../shapes/types.js';
import { snapVector, space3D } from '../space.js';
import { ATTACHED, DYNAMIC, KINEMATIC } from '../state/codes.js';
import type { World } from './world.js';

/** Metres. The solver undoes smaller overlaps by itself. */
const LEAST_LIFT = 0.005;

/** A height field is only a skin, so whatever it has risen into or past must be put back on top. */
function liftOnto(world: World, user: number, grid: GridState, first: Int3, last: Int3, rise: number): void {
  const { colliders } = world;
  const { table } = colliders;
  const queries = new Queries(world, space3D);
  const [low, high] = grid.heightRange!;
  const { scale } = colliders.geometryAt(user);
  const rotation = table.getQuat(user, BODY.rotation);
  const { x, z } = grid.cellSize;
  const size = { x: x * (last.x - first.x + 2), y: high - low + 1, z: z * (last.z - first.z + 2) };
  const middle = { x: (x * (first.x + last.x)) / 2, y: (low + high) / 2, z: (z * (first.z + last.z)) / 2 };
  const region = {
    shape: { type: 'cuboid', size } as const,
    position: toWorld(colliders, user, middle),
    rotation,
    scale,
  };
  const up = Quat.rotate(rotation, { x: 0, y: 1, z: 0 });
  const drop = rise * scale.y + LEAST_LIFT;
  for (const { collider } of queries.overlapAll(region)) {
    const { slot } = colliders.find(collider)!;
    const shape = colliders.definitionAt(slot).shape as Shape;
    const isLoose = colliders.is(slot, DYNAMIC) || (colliders.is(slot, KINEMATIC) && world.walks(collider));
    if (!isLoose || colliders.is(slot, ATTACHED) || !world.kernel.calls.canMeet(slot, user)) continue;
    const position = Vec3.add(table.getVec(slot, BODY.position), Vec3.scale(up, drop));
    const pose = {
      position,
      rotation: table.getQuat(slot, BODY.rotation),
      scale: colliders.geometryAt(slot).scale,
    };
    const hits = queries.sweepAll({
      shape,
      ...pose,
      direction: Vec3.scale(up, -1),
      maxDistance: drop - LEAST_LIFT,
    });
    const hit = [...hits].find((each) => each.collider === colliders.idAt(user) && each.distance > 0);
    if (!hit) continue;
    writePose(colliders, slot, snapVector(Vec3.sub(position, Vec3.scale(up, hit.distance))));
    colliders.place(slot);
  }
}

export function gridOwnerOf(world: World): GridOwner {
  const { colliders, kernel } = world;
  const usersOf = (id: number): number[] =>
    [...colliders.gridUsers].filter((slot) => colliders.geometryAt(slot).gridId === id).sort((a, b) => a - b);
  return {
    frameCount: () => world.frameCount,
    run: (type, args) => world.core.run(type, args),
    isInUse: (id) => usersOf(id).length > 0,
    cellsChanged(grid, first, last) {
      const bytes = bytesPerCell(grid);
      for (let z = first.z; z <= last.z; z++) {
        const [start, end] = [first, last].map((cell) => Int3.toIndex({ ...cell, z }, grid.size));
        colliders.geometries.mirrorCells(grid, bytes * start!, bytes * (end! + 1));
      }
      const half = {
        x: (last.x - first.x + 1) / 2,
        y: (last.y - first.y + 1) / 2,
        z: (last.z - first.z + 1) / 2,
      };
      const { x, y, z } = Int3.add(first, half);
      for (const slot of usersOf(grid.id)) kernel.calls.disturbCells(slot, x, y, z, half.x, half.y, half.z);
    },
    rangeChanging(grid, heightRange) {
      const users = usersOf(grid.id);
      const geometries = users.map((slot) => {
        const { definition, scale } = colliders.geometryAt(slot);
        return colliders.geometries.find('setHeights', definition, scale, { ...grid, heightRange });
      });
      for (const [i, slot] of users.entries()) {
        colliders.setGeometry(slot, geometries[i]!);
        colliders.place(slot);
      }
    },
    groundRose(grid, first, last, rise) {
      for (const slot of usersOf(grid.id)) liftOnto(world, slot, grid, first, last, rise);
    },
  };
}
