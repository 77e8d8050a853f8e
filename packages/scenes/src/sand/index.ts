import type { Scene } from '../scene.js';

export const sandScenes: readonly Scene[] = [];
