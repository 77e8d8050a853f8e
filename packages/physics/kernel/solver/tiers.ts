// How many substeps each island takes. A contact yields to a load by about g·h², whatever the size of its bodies, and a
// column of n bodies of size s buckles once n³·g·h² / s is about 1. So small bodies stand as large ones do only if h²
// shrinks with s. An island of them is put in a higher tier, which takes more substeps.

import { memberAt, members } from '../joints/members';
import { bodyAt } from '../state/body';
import { settings } from '../state/settings';
import { islandOf } from './graph';
import { moverAt, movers } from './movers';

const TIER_COUNT = 7;
/** The height of the column that must stand. An island of fewer bodies needs less. */
const COLUMN: f32 = 15;
/** Gravity divided by size, per second squared, up to which that column stands in the usual substeps. */
const USUAL_SOFTNESS: f32 = 9.8 / 0.69;

/** 1, 1.5, 2, 3, 4, 6 and 8. */
// @inline
function factorOf(tier: i32): f32 {
  return f32((2 + (tier & 1)) << (tier >> 1)) * 0.5;
}

export function substepsOf(tier: i32): i32 {
  return i32(ceil(settings.substeps * factorOf(tier)));
}

function tierFor(softness: f32, bodyCount: f32): i32 {
  const height = min<f32>(1, bodyCount / COLUMN);
  const need = (height * height * softness) / (bodyCount * USUAL_SOFTNESS);
  let tier = 0;
  while (tier < TIER_COUNT - 1 && need > factorOf(tier) * factorOf(tier)) tier++;
  return tier;
}

/** Points each mover straight at its island, and gives it its tier. Returns a bit for each tier that is in use. */
export function assignTiers(): i32 {
  for (let index = 1; index < members.count; index++) {
    const mover = bodyAt(memberAt(index).slot).solverIndex;
    moverAt(mover).isShared = true;
    moverAt(islandOf(mover)).hasJoints = true;
  }
  for (let index = 1; index < movers.count; index++) {
    const mover = moverAt(index);
    mover.island = islandOf(index);
    const island = moverAt(mover.island);
    island.bodyCount++;
    if (island !== mover) island.softness += mover.softness;
    if (mover.bounces > 1) island.hasChain = true;
  }
  let tiers = 0;
  for (let index = 1; index < movers.count; index++) {
    const mover = moverAt(index);
    if (mover.island !== index || !mover.isSolved || !mover.isDynamic) continue;
    // Joints keep their impulses for the usual substep, and are solved all together.
    if (!mover.hasJoints) mover.tier = u8(tierFor(mover.softness, f32(mover.bodyCount)));
    tiers |= 1 << mover.tier;
  }
  for (let index = 1; tiers > 1 && index < movers.count; index++)
    moverAt(index).tier = moverAt(moverAt(index).island).tier;
  return tiers;
}
