export { plantCharge, presence, steer, useDoor } from './rules/commands.js';
export type { Controls } from './rules/crew.js';
export { defineBreach, game, game as default } from './rules/game.js';
