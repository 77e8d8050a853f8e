import type { Scene } from '../scene.js';
import { bridge2D } from './bridge.js';
import { bullets } from './bullets.js';
import { character } from './character.js';
import { mixed } from './mixed.js';
import { ragdolls } from './ragdolls.js';
import { pile3D, pyramid2D } from './stacks.js';
import { tumble3D } from './tumble.js';

export const physicsScenes: readonly Scene[] = [
  pile3D,
  tumble3D,
  pyramid2D,
  ragdolls,
  bridge2D,
  bullets,
  character,
  mixed,
];
