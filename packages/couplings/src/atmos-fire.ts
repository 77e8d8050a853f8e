export type { GasTransform } from './air/deck.js';
export { defineFireAir, type FireAirOptions, type FireAirState } from './air/fire-air.js';
