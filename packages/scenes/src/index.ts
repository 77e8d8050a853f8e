export { applyDeckPlan, createDeckPlanScene, type DeckPlanOptions } from './atmos/deck-plan.js';
export { atmosMember } from './atmos/gas-scene.js';
export { builtInScenes } from './built-in.js';
export { type ReadSceneOptions, readScene } from './files/read-scene.js';
export { fireMember } from './fire/scenes.js';
export { createLevelScene, type LevelSceneOptions } from './levels/level-scene.js';
export type { Scene, SceneOptions } from './scene.js';
export { startScene } from './start.js';
