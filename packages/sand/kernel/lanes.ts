// Small operations on several cells at once.
import { MOVED } from '../src/cells/bits';
import { RULES_MATERIAL_COUNT } from '../src/stepping/records';

/** All ones in the lanes that have this one bit. */
// @inline
export function having(words: v128, bit: i32): v128 {
  return i32x4.shr_s(i32x4.shl(words, clz(bit)), 31);
}

// @inline
export function isZero(words: v128): v128 {
  return i32x4.eq(words, i32x4.splat(0));
}

/** Sixteen lanes as sixteen bytes. Each keeps its sign, and is clamped. */
// @inline
function narrow(a: v128, b: v128, c: v128, d: v128): v128 {
  return i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d));
}

// @inline
function lowBytes(address: usize): v128 {
  return i32x4.shr_s(i32x4.shl(v128.load(address), 24), 24);
}

/** The materials of the sixteen cells at an address, a byte each. */
// @inline
export function materialsAt(address: usize): v128 {
  return narrow(lowBytes(address), lowBytes(address + 16), lowBytes(address + 32), lowBytes(address + 48));
}

// @inline
function isSpent(address: usize): v128 {
  const cells = v128.load(address);
  return v128.or(isZero(cells), i32x4.shl(cells, clz(MOVED)));
}

/** A bit for each of the sixteen cells at an address that is neither empty nor has moved. */
// @inline
export function unmovedAt(at: usize): i32 {
  return i8x16.bitmask(narrow(isSpent(at), isSpent(at + 16), isSpent(at + 32), isSpent(at + 48))) ^ 0xffff;
}

/** The traits of the four cells at an address. */
// @inline
export function gatherTraits(table: usize, cells: usize): v128 {
  let traits = v128.load32_zero(table + ((<usize>load<u8>(cells)) << 2));
  traits = v128.load32_lane(table + ((<usize>load<u8>(cells, 4)) << 2), traits, 1);
  traits = v128.load32_lane(table + ((<usize>load<u8>(cells, 8)) << 2), traits, 2);
  return v128.load32_lane(table + ((<usize>load<u8>(cells, 12)) << 2), traits, 3);
}

/** All ones in the bytes that have any of these bits. */
// @inline
export function bytesHaving(bytes: v128, bits: i32): v128 {
  return i8x16.ne(v128.and(bytes, i8x16.splat(<i8>bits)), i8x16.splat(0));
}

/** Looks sixteen materials up in one of the rules' tables of bytes, sixteen entries at a time. */
// @inline
export function lookUp(rules: usize, table: usize, materials: v128): v128 {
  const count = load<u32>(rules, RULES_MATERIAL_COUNT);
  let found = i8x16.swizzle(v128.load(rules + table), materials);
  for (let first: u32 = 16; first < count; first += 16) {
    const entries = v128.load(rules + table + first);
    found = v128.or(found, i8x16.swizzle(entries, i8x16.sub(materials, i8x16.splat(<i8>first))));
  }
  return found;
}

/** In a byte from `motionsAt`: its count is not 0. */
export const HAS_COUNT = 16;

// @inline
function eightMotions(address: usize): v128 {
  const tops = i16x8.narrow_i32x4_u(
    i32x4.shr_u(v128.load(address), 20),
    i32x4.shr_u(v128.load(address, 16), 20),
  );
  const hasCount = v128.and(i16x8.min_s(tops, i16x8.splat(<i16>HAS_COUNT)), i16x8.splat(<i16>HAS_COUNT));
  return v128.or(v128.and(tops, i16x8.splat(15)), hasCount);
}

/** A byte for each of the sixteen cells at an address: its bits 20 to 23, and `HAS_COUNT`. */
// @inline
export function motionsAt(address: usize): v128 {
  return i8x16.narrow_i16x8_u(eightMotions(address), eightMotions(address + 32));
}
