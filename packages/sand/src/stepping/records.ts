// Byte offsets of the records that the kernel shares with the host. The kernel imports this file.

// The rules: compiled materials and reactions. They begin with a word of traits for each material.
/** A byte for each material: the bits below, and for a loose one its fall speed less one. */
export const RULES_SUMMARIES = 1024;
export const RULES_MATERIAL_COUNT = 1280;
/** The greatest fall speed. */
export const RULES_TOP_SPEED = 1284;
/** A word for each material: its conductance, its loss << 8, and the heat that it keeps as a source << 16. */
export const RULES_THERMAL = 1344;
/** Conductance and loss are shares in each step, out of 2 to this power. */
export const THERMAL_SHIFT = 10;
/** A byte for each material, of the bits below. */
export const RULES_KINDS = 2368;
export const KIND_SOLID = 1;
export const KIND_POWDER = 2;
export const KIND_LIQUID = 4;
export const KIND_GAS = 8;
/** Its `collision` is `solid`. */
export const KIND_BLOCKING = 16;
/** A byte for each material: its `TRAIT_WEIGHT`. */
export const RULES_WEIGHTS = 2624;
export const RULES_MATERIALS = 2880;
export const MATERIAL_BYTES = 40;
/** For each actor, 256 pointers by partner, to lists of reactions. Partner 255 is "alone". */
export const RULES_PAIRS = 13120;

/** A solid that does not hang. It shares its bit with the fall speed. */
export const SUMMARY_FALLS = 0x01;
export const SUMMARY_LIQUID = 0x08;
export const SUMMARY_SOURCE = 0x10;
export const SUMMARY_WINDY = 0x20;
export const SUMMARY_ACTOR = 0x40;
/** A powder or a liquid. */
export const SUMMARY_LOOSE = 0x80;

/** The rank of its density, or 255 for a solid. */
export const TRAIT_WEIGHT = 0xff;
export const TRAIT_POWDER = 0x1000;
export const TRAIT_LIQUID = 0x2000;
export const TRAIT_GAS = 0x4000;
export const TRAIT_RISES = 0x8000;

export const MATERIAL_SPREAD = 0;
export const MATERIAL_STEEPNESS = 4;
/** Out of 65,536. */
export const MATERIAL_WINDAGE = 8;
export const MATERIAL_COLORS = 12;
export const MATERIAL_NOISE = 16;
export const MATERIAL_TEXTURE = 20;
export const MATERIAL_TEXTURE_WIDTH = 24;
export const MATERIAL_TEXTURE_HEIGHT = 28;
/** Between these two, none of its reactions that need a temperature can happen. */
export const MATERIAL_REACTS_ABOVE = 32;
export const MATERIAL_REACTS_BELOW = 36;

/** Out of 2^24. Zero ends a list. */
export const REACTION_CHANCE = 0;
export const REACTION_ACTOR_BECOMES = 4;
export const REACTION_PARTNER_BECOMES = 5;
export const REACTION_KEEPS_AWAKE = 6;
export const REACTION_IS_REPORTED = 7;
export const REACTION_INDEX = 8;
export const REACTION_MIN_HEAT = 12;
export const REACTION_MAX_HEAT = 14;
export const REACTION_BYTES = 16;

// The batch: one step's work.
export const BATCH_RULES = 0;
export const BATCH_SEED = 4;
/** Signed, out of 256. */
export const BATCH_WIND = 8;
/** For each job of the phase: a pointer to a list of pointers to tasks, and its length. */
export const BATCH_RUNS = 12;
/** 0 or 1. It sets the headings of new falls. */
export const BATCH_BEAT = 16;
/** A heat layer of zeros, which stands in for every chunk that has none. */
export const BATCH_NO_HEAT = 20;
/** Room for each thread: a row of summaries, or two padded copies of a chunk. */
export const BATCH_SCRATCH = 64;
export const PADDED_ROW_BYTES = 288;
export const PADDED_BYTES = 19008;
export const SCRATCH_BYTES = 38016;

export const PHASE_CLEAR = 0;
export const PHASE_DROP = 1;
export const PHASE_SWEEP = 2;
export const PHASE_HEAT = 3;

// A task: one chunk to step. Its 3×3 neighbourhood is indexed in reading order, so 4 is the chunk itself.
export const TASK_CELLS = 0;
export const TASK_X = 36;
export const TASK_Y = 40;
/** Out: a bit for each chunk of the neighbourhood that was written to. */
export const TASK_WRITTEN = 44;
/** 64 bits: the rows to visit. */
export const TASK_ROWS = 48;
/** Out: 64 bits for each chunk of the neighbourhood, the rows to visit in the next tick. */
export const TASK_WAKE = 56;
/** Points to room for a word a cell: the cell's index, the side << 12, the reaction << 16. */
export const TASK_EVENTS = 128;
export const TASK_EVENT_COUNT = 132;
/** 64 bits: the rows in which every cell has fallen, which the sweep need not read. */
export const TASK_SPENT_ROWS = 136;
export const TASK_SPLASH_COUNT = 144;
/** Each is x, y << 8, and the ticks fallen << 16. */
export const TASK_SPLASHES = 148;
export const MAX_SPLASHES = 11;
/** Out: `SUMMARY_FALLS`, `SUMMARY_LIQUID` and `SUMMARY_SOURCE`, for what its dirty rows held. */
export const TASK_FOUND = 192;
/** In: whether it conducts in this step. Out: the two bits below. */
export const TASK_HEAT_RESULT = 196;
export const HEAT_CHANGED = 1;
export const HEAT_REMAINS = 2;
/** The heat layers of the neighbourhood. */
export const TASK_HEAT = 200;
export const HEAT_ROW_BYTES = 128;
export const TASK_BYTES = 256;
export const SELF = 4;
/** The side of a reaction without a partner. The others are right, below, left and above. */
export const NO_SIDE = 4;

/** A change wakes this many rows above it: the greatest steepness. */
export const WAKE_ABOVE = 3;
