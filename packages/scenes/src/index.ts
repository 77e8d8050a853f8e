export type { DeckPlan, FileContents, Level } from '@orrery/levels';
export type { Int3 } from '@orrery/maths';
export type { Game, Member, MemberKey, Stack, SystemDefinition } from '@orrery/runtime';
export type { LevelSceneOptions, Plugin, Scene, SceneOptions } from '@orrery/toolkit';
export { type ReadSceneOptions, startScene } from '@orrery/toolkit/host';
export { builtInScenes, createLevelScene, type PluginOptions, readScene } from './scenes.js';
export * from './standard.js';
