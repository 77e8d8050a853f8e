import { fireScenes } from './fire/scenes.js';
import type { Scene } from './scene.js';

export const builtInScenes: readonly Scene[] = [...fireScenes];
