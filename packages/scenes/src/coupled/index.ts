import type { Scene } from '../scene.js';

export const coupledScenes: readonly Scene[] = [];
