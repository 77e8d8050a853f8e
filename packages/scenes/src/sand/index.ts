import type { Scene } from '../scene.js';
import { caves } from './caves.js';
import { sandbox } from './sandbox.js';

export const sandScenes: readonly Scene[] = [sandbox, caves];
