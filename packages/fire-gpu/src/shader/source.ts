import { ash } from './ash.js';
import { embers } from './embers.js';
import { flames } from './flames.js';
import { frontier } from './frontier.js';
import { gases } from './gases.js';
import { passes } from './passes.js';
import { prelude } from './prelude.js';
import { visuals } from './visuals.js';
import { wind } from './wind.js';

/** All the WGSL that affects state. It must hold no float, since floats differ between GPUs. */
export function rulesSource(): string {
  return [prelude(), wind, flames, gases, ash, embers, frontier(), passes()].join('');
}

export function shaderSource(): string {
  return rulesSource() + visuals;
}
