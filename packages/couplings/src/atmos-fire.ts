export { defineFireAir, type FireAirOptions, type FireAirState } from './air/fire-air.js';
export type { GasTransform } from './air/gas-grid.js';
