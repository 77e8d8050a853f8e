export type { Int3 } from '@orrery/maths';
export { type DeckPlan, deckTiles, readDeckPlan } from './deck-plan.js';
