export { defineFireAir, type FireAirOptions, type FireAirState } from './air/fire-air.js';
