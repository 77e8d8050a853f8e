import { CAPSULE, SPHERE } from '../../src/state/codes';
import { add, addProduct, all, mul, sub, within, zeros } from '../algebra/lanes';
import { allX, allY, allZ, cross, dot, rotated, scaled } from '../algebra/packed';
import { Body, bodyAt } from '../state/body';
import { CONTACT_MARGIN, LOOK_AHEAD, settings } from '../state/settings';
import { contains } from './bvh';
import { syncLeaf } from './world-bvh';

/** Metres by which a fat AABB exceeds the swept one. More means fewer BVH edits, but more pairs. */
const FAT_MARGIN: f32 = 0.035;
/** Shares of a coordinate and of a shape's reach that cover what single precision loses of them. */
const POSITION_ROUNDING: f32 = 2.4e-7;
const SHAPE_ROUNDING: f32 = 1e-6;

/** Works out a body's swept AABB, on any thread. Returns whether its fat AABB still holds that. */
export function updateSweptAabb(body: Body): bool {
  const geometry = body.geometry;
  const seconds = f32(settings.deltaSeconds);
  const position = body.position.toLanes();
  let centre = zeros();
  let half = geometry.aabb.half.toLanes();
  let margin = f32(0.5 * CONTACT_MARGIN) + SHAPE_ROUNDING * f32(geometry.reach);
  if (geometry.kind !== SPHERE) {
    const rotation = body.rotation.toLanes();
    const spin = body.angularVelocity.toLanes();
    margin += min(f32(LOOK_AHEAD), sqrt(dot(spin, spin)) * f32(geometry.reach) * seconds);
    if (geometry.kind === CAPSULE) {
      half = f32x4.abs(rotated(rotation, geometry.half.toLanes()));
      margin += f32(geometry.radius);
    } else {
      const x = rotated(rotation, f32x4(1, 0, 0, 0));
      const y = rotated(rotation, f32x4(0, 1, 0, 0));
      const z = cross(x, y);
      const middle = geometry.aabb.centre.toLanes();
      centre = addProduct(addProduct(mul(x, allX(middle)), y, allY(middle)), z, allZ(middle));
      half = addProduct(
        addProduct(mul(f32x4.abs(x), allX(half)), f32x4.abs(y), allY(half)),
        f32x4.abs(z),
        allZ(half),
      );
    }
  }
  half = addProduct(add(half, f32x4(margin, margin, margin, 0)), f32x4.abs(position), all(POSITION_ROUNDING));
  const travel = within(scaled(body.linearVelocity.toLanes(), seconds), all(f32(LOOK_AHEAD)));
  body.sweptLower = add(position, add(sub(centre, half), f32x4.pmin(travel, zeros())));
  body.sweptUpper = add(position, add(add(centre, half), f32x4.pmax(travel, zeros())));
  return contains(body.fatLower, body.fatUpper, body.sweptLower, body.sweptUpper);
}

/** Fits the fat AABB round the swept one, with room for two more ticks of travel. */
export function refitFatAabb(slot: i32): void {
  const body = bodyAt(slot);
  const ahead = within(scaled(body.linearVelocity.toLanes(), 2 * f32(settings.deltaSeconds)), all(0.5));
  const slack = f32x4(FAT_MARGIN, FAT_MARGIN, FAT_MARGIN, 0);
  body.fatLower = add(sub(body.sweptLower, slack), f32x4.pmin(ahead, zeros()));
  body.fatUpper = add(add(body.sweptUpper, slack), f32x4.pmax(ahead, zeros()));
  syncLeaf(slot);
}

/** Returns whether the fat AABB had to change. `refit` changes it anyway, so that it can shrink. */
export function updateAabbs(slot: i32, refit: bool): bool {
  if (updateSweptAabb(bodyAt(slot)) && !refit) return false;
  refitFatAabb(slot);
  return true;
}
