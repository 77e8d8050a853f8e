// Rules out, sixteen at a time, the cells of a row that the sweep would leave as they are.
import { CHUNK_SIZE, FALLING, MOVED } from '../src/cells/bits';
import { KIND_GAS, KIND_LIQUID, KIND_POWDER, RULES_KINDS, RULES_WEIGHTS } from '../src/stepping/records';
import { bytesHaving, HAS_COUNT, lookUp, materialsAt, motionsAt } from './lanes';
import { addressOf, rules, setCandidates, y } from './row';

// Rows of bytes in the scratch space, with room to read one beyond each end.
const MATERIALS = 16;
const MOTIONS = 96;
const KINDS = 176;
const WEIGHTS = 256;
/** The greater weight of a cell and the one under it, as a grain finds them, to which no other grain is open. */
const SLOPES = 336;
/** These columns have a neighbour in another chunk. */
const ENDS = ((<u64>1) << 63) | 1;

// @inline
function weightsToGrains(materials: v128): v128 {
  return v128.or(
    lookUp(rules, RULES_WEIGHTS, materials),
    bytesHaving(lookUp(rules, RULES_KINDS, materials), KIND_POWDER),
  );
}

/** Whether its own liquid is falling there, or may know of a drop. */
// @inline
function isStirring(at: usize, materials: v128): v128 {
  return v128.and(
    i8x16.eq(v128.load(at, MATERIALS), materials),
    bytesHaving(v128.load(at, MOTIONS), HAS_COUNT | (FALLING >> 20)),
  );
}

export function findCandidates(scratch: usize): void {
  const row = addressOf(0, y);
  const below = addressOf(0, y + 1);
  let waiting: u64 = 0;
  for (let x = 0; x < CHUNK_SIZE; x += 16) {
    const materials = materialsAt(row + (x << 2));
    const motions = motionsAt(row + (x << 2));
    const kinds = lookUp(rules, RULES_KINDS, materials);
    const weights = lookUp(rules, RULES_WEIGHTS, materials);
    const own = v128.or(weights, bytesHaving(kinds, KIND_POWDER));
    const at = scratch + x;
    v128.store(at, materials, MATERIALS);
    v128.store(at, motions, MOTIONS);
    v128.store(at, kinds, KINDS);
    v128.store(at, weights, WEIGHTS);
    v128.store(at, i8x16.max_u(own, weightsToGrains(materialsAt(below + (x << 2)))), SLOPES);
    const isMobile = bytesHaving(kinds, KIND_POWDER | KIND_LIQUID | KIND_GAS);
    waiting |= (<u64>i8x16.bitmask(v128.andnot(isMobile, bytesHaving(motions, MOVED >> 20)))) << x;
  }
  let idle: u64 = 0;
  for (let x = 0; x < CHUNK_SIZE; x += 16) {
    const at = scratch + x;
    const weights = v128.load(at, WEIGHTS);
    const kinds = v128.load(at, KINDS);
    const materials = v128.load(at, MATERIALS);
    const cannotSlide = i8x16.ge_u(
      i8x16.min_u(v128.load(at - 1, SLOPES), v128.load(at + 1, SLOPES)),
      weights,
    );
    const cannotRun = i8x16.ge_u(
      i8x16.min_u(v128.load(at - 1, WEIGHTS), v128.load(at + 1, WEIGHTS)),
      weights,
    );
    const isCalm = v128.andnot(
      cannotRun,
      v128.or(isStirring(at - 1, materials), isStirring(at + 1, materials)),
    );
    const isStuck = v128.or(
      v128.and(bytesHaving(kinds, KIND_POWDER), cannotSlide),
      v128.and(bytesHaving(kinds, KIND_LIQUID), isCalm),
    );
    idle |= (<u64>i8x16.bitmask(v128.and(isStuck, i8x16.eq(v128.load(at, MOTIONS), i8x16.splat(0))))) << x;
  }
  setCandidates(waiting & (~idle | ENDS), waiting);
}

/** For a row in which every cell fell. Since then, only the wind can have brought in another, and only at an end. */
// @inline
export function findBlownIn(isWindy: bool): void {
  setCandidates(isWindy ? ENDS : 0, <u64>-1);
}
