// The constants of the gas model, which docs/atmos/gas-model.md explains. The kernel compiles this file too,
// and reads a literal as a double only if it has a point or an exponent.

/** 2^12: energy quanta for each unit of heat capacity (quanta · J/(mol·K)), times this, is kelvins. */
export const KELVIN_SCALE = 4.096e3;
/** The share of a face's flow that carries over into the next substep. */
export const FLOW_MEMORY = 0.9;
export const FLAT_FLOW_GAIN = 0.4;
/** The flat gain is unstable with six neighbours. */
export const SPACE_FLOW_GAIN = 0.25;
/** Pa. A difference up to this moves nothing. */
export const FLOW_FRICTION = 0.25;
/** Pa. A flow worth less than this stops. */
export const FLOW_CUTOFF = 0.005;
/** The most of a voxel that may flow out in a substep. */
export const MAX_OUTFLOW = 0.75;
/** In mole fraction. */
export const DIFFUSION_THRESHOLD = 1e-4;
/** Quanta. */
export const SMALLEST_DIFFUSION = 6.4e1;
/** Pa. A voxel below this empties. */
export const VACUUM_PRESSURE = 0.01;
export const CONDUCTION = 0.08;
/** K. */
export const CONDUCTION_THRESHOLD = 0.1;
/** 2^50 quanta. Beyond it, six inflows could pass 2^53, where doubles stop being exact. */
export const OVERFLOW_QUANTA = 1.125899906842624e15;
