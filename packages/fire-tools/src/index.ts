export type { FireFrame } from './frames.js';
export { type FireOperations, firePlugin } from './plugin.js';
export { createFire, fireMember } from './scenes/scenes.js';
