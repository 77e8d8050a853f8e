export { builtInScenes } from './built-in.js';
export type { Scene, SceneOptions } from './scene.js';
export { startScene } from './start.js';
