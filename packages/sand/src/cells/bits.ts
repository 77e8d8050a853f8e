// The layout of a cell and a chunk. The kernel imports this file, so it holds only constants.
//
//  31      24  23  22   21      20     19    14 13     8 7        0
// |  count   | mode  | right | moved | darken  | color  | material |
//
// An empty cell is exactly 0.

export const MATERIAL_MASK = 0xff;
export const COLOR_SHIFT = 8;
export const DARKEN_SHIFT = 14;
/** Colour and darkening have six bits each. */
export const SHADE_MAX = 63;
/** Material, colour and darkening: all that a cell keeps when it is copied or thrown. */
export const LOOK_MASK = 0xfffff;
/** It has had its turn in this tick. */
export const MOVED = 0x100000;
/** Its heading. Clear means left. */
export const RIGHT = 0x200000;
/** On a solid, which has no heading: it belongs to a piece. */
export const HELD = 0x200000;
/** `count` is how much further it runs. */
export const RUNNING = 0x400000;
/** `count` is how many ticks it has fallen. In neither mode it rests, and `count` is the nearness of a drop. */
export const FALLING = 0x800000;
export const MODE_MASK = 0xc00000;
export const COUNT_SHIFT = 24;
export const COUNT_MAX = 255;

export const EMPTY = 0;
/** The solid that surrounds a world's bounds. */
export const BOUNDARY = 1;
/** Ids run from 0 to 254, which leaves 255 to mean "none". */
export const NO_MATERIAL = 255;

export const CHUNK_SHIFT = 6;
export const CHUNK_SIZE = 64;
export const CHUNK_CELLS = 4096;
export const CHUNK_BYTES = 16384;
export const ROW_BYTES = 256;
/** A resting powder can bear a body if it stands on a solid, or is this deep. */
export const GROUND_DEPTH = 24;
/** Of a chunk's heat layer, which has 16 bits a cell. */
export const HEAT_BYTES = 8192;
/** Heat is the difference from the ambient temperature, in this many parts of a degree. */
export const HEAT_PER_DEGREE = 16;
