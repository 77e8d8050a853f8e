export { type StationOperations, stationPlugin } from './plugin.js';
export type { DeviceSummary, StationFrame } from './readings.js';
export { stationMember } from './scenes/life-support.js';
