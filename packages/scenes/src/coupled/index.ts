import type { Scene } from '../scene.js';
import { everything } from './everything.js';

export const coupledScenes: readonly Scene[] = [everything];
