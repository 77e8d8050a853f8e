export { applyDeckPlan, createDeckPlanScene, type DeckPlanOptions } from './levels/deck-plan.js';
export { type AtmosOperations, atmosPlugin } from './plugin.js';
export type { GasFrame, LinkSetFrame } from './readings/frames.js';
export { atmosMember, createDeck, createGasWorld } from './scenes/gas-scene.js';
