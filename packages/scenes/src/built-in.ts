import type { Scene } from './scene.js';

export const builtInScenes: readonly Scene[] = [];
