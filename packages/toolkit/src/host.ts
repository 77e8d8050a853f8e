// For tools that take plug-ins, such as the workbench and the command line.

export { createLevelSceneWith, levelKeysOf } from './levels/level-scene.js';
export type { CommandEdits } from './operations/commands.js';
export { type AnyOperation, byName, schemaOf } from './operations/operation.js';
export { findNamed } from './operations/world.js';
export { Revisions } from './plugins/frames.js';
export { joinPlugins, kindOf, type Tools } from './plugins/plugin.js';
export {
  baseName,
  parseSceneText,
  pathBeside,
  type ReadSceneOptions,
  readLevelBeside,
  readSceneWith,
  sceneTextOf,
} from './scene-files/read-scene.js';
export { createSceneSchema } from './scene-files/schema.js';
export { optionsShape, pickOptions } from './scenes/options.js';
export { startScene } from './scenes/start.js';
