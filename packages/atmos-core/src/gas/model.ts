// The constants of the gas model, which docs/atmos/gas-model.md explains. The kernel compiles this file too,
// and reads a literal as a double only if it has a point or an exponent.

/** 2^12: energy quanta for each unit of heat capacity (quanta · J/(mol·K)), times this, is kelvins. */
export const KELVIN_SCALE = 4.096e3;
/** J/(mol·K). */
export const GAS_CONSTANT = 8.31446261815324;
/** Cp/Cv of a monatomic gas. Expansion work treats no gas as stiffer. */
export const MAX_GAMMA = 1.6666666666666667;
/** Pa. A difference up to this moves nothing. */
export const FLOW_FRICTION = 0.25;
/** Nor does this share of the pressure, which is above the rounding of single precision. */
export const RELATIVE_FRICTION = 1e-6;
/** Nor does the weight of this much heaviness, which is about 1 K in air. Without it, layers creep for hours. */
export const WEIGHT_FRICTION = 0.003;
/** Pressure that opposes a flow acts this much more strongly. Above about 1, steady winds chatter. */
export const BRAKE_GAIN = 0.75;
/** Pa. Keeps the pressure that a face divides by above zero. */
export const LEAST_STIFFNESS = 0.001;
/** 2^-24 voxels a substep. Velocities above it add up exactly in a double, whatever their order. */
export const LEAST_VELOCITY = 5.9604644775390625e-8;
/** The most of a voxel that may flow out in a substep. Rounding at most doubles a transfer, so nothing goes negative. */
export const MAX_OUTFLOW = 0.499;
/** A gas mixes while its mole fractions differ by this share of their sum. */
export const DIFFUSION_THRESHOLD = 1e-4;
/** With gravity, the share of its mixing that a face keeps between gases of very different density. */
export const LEAST_MIXING = 0.02;
/** Pa. A voxel below this empties. */
export const VACUUM_PRESSURE = 0.01;
/** K. */
export const CONDUCTION_THRESHOLD = 0.1;
/** 2^50 quanta. Beyond it, six inflows could pass 2^53, where doubles stop being exact. */
export const OVERFLOW_QUANTA = 1.125899906842624e15;
