// The byte layout of the records that TypeScript writes and the kernel reads. Both compile this file.

/** What the chunks of one simulation share. */
export const GRID_WIDTH = 0;
export const GRID_HEIGHT = 4;
export const GRID_DEPTH = 8;
export const GRID_IS_FLAT = 12;
export const GRID_ROW_BYTES = 16;
export const GRID_PLANE_BYTES = 20;
/** The distance between two scratch planes. */
export const GRID_SHEET_BYTES = 24;
/** The distance between the flow arrays of two axes. */
export const GRID_ARRAY_BYTES = 28;
export const GRID_FLOW_GAIN = 32;
/** Pascals for one quantum of gas with one quantum of energy for each unit of heat capacity. */
export const GRID_PRESSURE_SCALE = 40;
/** Quanta times kelvins for each pascal. */
export const GRID_CAPACITY_SCALE = 48;
/** A voxel with at least this much energy is above the vacuum threshold, whatever gas it holds. */
export const GRID_SAFE_ENERGY = 56;
/** Six SIDE records: -x, +x, -y, +y, -z, +z. */
export const GRID_SIDES = 64;
/** Energy quanta a tick and kelvin, for each W/(m²·K) of a barrier. */
export const GRID_BARRIER_SCALE = 160;
export const GRID_BYTES = 176;

/** A list of the slots along one side of a chunk, as byte offsets into a field. */
export const SIDE_LIST = 0;
export const SIDE_COUNT = 4;
/** From such a slot to the halo slot outside it. */
export const SIDE_TO_HALO = 8;
/** From such a slot to the facing slot in the neighbouring chunk. */
export const SIDE_TO_NEIGHBOR = 12;
export const SIDE_BYTES = 16;

export const CHUNK_GRID = 0;
export const CHUNK_CELLS = 4;
export const CHUNK_ENERGY = 8;
export const CHUNK_FLOW = 12;
export const CHUNK_FLAGS = 16;
/** A byte for each slot, set when it empties, or 0 if nobody is interested. */
export const CHUNK_EMPTIED_MAP = 20;
export const CHUNK_GAS_COUNT = 24;
/** GAS records, in order of id. */
export const CHUNK_GASES = 28;
export const CHUNK_NEIGHBORS = 32;
/** The open fraction of each face, laid out like the flows, and then its conductance. 0 if there are no barriers. */
export const CHUNK_BARRIERS = 56;
export const CHUNK_BYTES = 60;

export const GAS_AMOUNTS = 0;
export const GAS_ID = 4;
export const GAS_HEAT_CAPACITY = 8;
export const GAS_DIFFUSION = 16;
export const GAS_BYTES = 24;

export const FLAG_CHANGED = 1;
export const FLAG_LIMITED = 2;
export const FLAG_EMPTIED = 4;
export const FLAG_OVERFLOWED = 8;

/** A list of chunks to run one phase on. */
export const BATCH_CHUNKS = 0;
export const BATCH_COUNT = 4;
export const BATCH_CHUNKS_PER_JOB = 8;
/** Each thread has a tally followed by scratch planes. */
export const BATCH_WORKSPACES = 12;
export const BATCH_WORKSPACE_BYTES = 16;
export const BATCH_TALLY_BYTES = 20;
export const BATCH_BYTES = 24;

/** A tally has a row for energy and then one for each gas: two 128-bit sums of what voxels have lost. */
export const TALLY_VENTED = 0;
export const TALLY_CLEANED_UP = 16;
export const TALLY_ROW_BYTES = 32;

/** Scratch has this many sets of planes, each with two planes more than there are gases. */
export const SCRATCH_SETS = 6;

/** Planes of up to 16×16 voxels all use this sheet size, for which the kernel has loops with fixed offsets. */
export const COMMON_SHEET_BYTES = 2624;

export const PHASE_REQUEST = 0;
export const PHASE_TRANSPORT = 1;
export const PHASE_PULL_HALO = 2;
export const PHASE_CONDUCT = 3;

/** Classifications. Rooms are positive. */
export const OPEN = 0;
export const SOLID = -1;
export const VOID = -2;
