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
/** The distance between two fields of singles, such as the velocities along two axes. */
export const GRID_SINGLES_BYTES = 32;
/** The distance between the winds along two axes. */
export const GRID_WIND_BYTES = 36;
/** Three planes of 32-bit masks, GRID_SHEET_BYTES apart: the faces along x, those along y, and the real voxels. */
export const GRID_MASKS = 40;
export const GRID_HAS_EXPANSION_WORK = 44;
/** Doubles from here. Pascals for one quantum of gas with one quantum of energy for each unit of heat capacity. */
export const GRID_PRESSURE_SCALE = 48;
/** A voxel with at least this much energy is above the vacuum threshold, whatever gas it holds. */
export const GRID_SAFE_ENERGY = 56;
/** Times a voxel's mass, it equals its amount times its heat if it is as dense as neutral air. */
export const GRID_NEUTRAL_SCALE = 64;
/** Times a difference in heaviness, it is 1 at the critical layering. It is 0 without gravity. */
export const GRID_LAYERING = 72;
/** The direction of gravity: x, y and z. */
export const GRID_DOWN = 80;
/** These are the `Pace`'s. */
export const GRID_CONDUCTION = 104;
export const GRID_BARRIER_SCALE = 112;
/** Singles from here. */
export const GRID_GAIN = 120;
export const GRID_TOP_SPEED = 124;
export const GRID_KEPT = 128;
export const GRID_BRAKING = 132;
export const GRID_SMALLEST_FLOW = 136;
export const GRID_WEIGHTS = 140;
export const GRID_VISCOSITY = 152;
export const GRID_LEAST_FRICTION = 156;
/** Six SIDE records: -x, +x, -y, +y, -z, +z. */
export const GRID_SIDES = 160;
export const GRID_BYTES = 256;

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
export const CHUNK_VELOCITY = 12;
export const CHUNK_FLAGS = 16;
/** A byte for each slot, set when it empties, or 0 if nobody is interested. */
export const CHUNK_EMPTIED_MAP = 20;
export const CHUNK_GAS_COUNT = 24;
/** GAS records, in order of id. */
export const CHUNK_GASES = 28;
export const CHUNK_NEIGHBORS = 32;
/** The open fraction of each face, laid out like the velocities, and then its conductance. 0 if there are no barriers. */
export const CHUNK_BARRIERS = 56;
export const CHUNK_DIVERGENCE = 60;
export const CHUNK_WIND = 64;
/** What a substep's first phase has found, for its second. */
export const CHUNK_FINDINGS = 68;
export const CHUNK_BYTES = 72;

export const GAS_AMOUNTS = 0;
export const GAS_ID = 4;
export const GAS_HEAT_CAPACITY = 8;
export const GAS_DIFFUSION = 16;
export const GAS_MOLAR_MASS = 24;
export const GAS_BYTES = 32;

export const FLAG_CHANGED = 1;
export const FLAG_LIMITED = 2;
export const FLAG_EMPTIED = 4;
export const FLAG_OVERFLOWED = 8;
export const FLAG_FLOWING = 16;
/** A voxel is void, or near enough to vacuum that it may need emptying. */
export const FLAG_THIN = 32;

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

/** Mixing needs this many sets of scratch planes, each with this many planes besides one for each gas. */
export const SCRATCH_SETS = 6;
export const SCRATCH_SHEETS = 3;
/** Flow needs this many whole fields of singles as scratch. */
export const SCRATCH_FIELDS = 4;

export const PHASE_CLEAR_WIND = 0;
export const PHASE_REQUEST = 1;
export const PHASE_TRANSPORT = 2;
export const PHASE_PULL_HALO = 3;
export const PHASE_DIFFUSE = 4;
export const PHASE_CONDUCT = 5;

/** Classifications. Rooms are positive. */
export const OPEN = 0;
export const SOLID = -1;
export const VOID = -2;
