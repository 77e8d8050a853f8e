export type { Int3 } from '@orrery/maths';
export * from './core.js';
export { type FireChunk, type FireLook, type FireWords, fireColors, fireLookAt } from './fire/looks.js';
export { createFirePainter, type FireColoring, type FirePainterOptions } from './fire/painter.js';
export { type FireParticles, listFireParticles } from './fire/particles.js';
export type { GasChunk } from './gas/chunk.js';
export { createGasPainter, type GasFilter, type GasPainterOptions, gasColors } from './gas/painter.js';
export { type GasColoring, type GasQuantity, gasQuantities, measureGas } from './gas/quantities.js';
export { drawWindArrows, type WindArrowOptions, windArrowLength } from './gas/wind.js';
