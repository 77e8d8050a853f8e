import type { Scene } from '../scene.js';
import { pile3D, pyramid2D } from './stacks.js';
import { tumble3D } from './tumble.js';

export const physicsScenes: readonly Scene[] = [pile3D, tumble3D, pyramid2D];
