export { applyDeckPlan, createDeckPlanScene } from './levels/deck-plan.js';
export type { DeckPlanOptions } from './levels/gas-volume.js';
export { type AtmosOperations, atmosPlugin } from './plugin.js';
export type { GasFrame, LinkSetFrame } from './readings/frames.js';
export { atmosMember, createDeck, createGasWorld } from './scenes/gas-scene.js';
