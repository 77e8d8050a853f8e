import { requireName, requireNumber, requireOptions } from '@orrery/runtime/engine';
import type { SandPoint } from '../cells/rect.js';
import { requireColor } from '../materials/material.js';

/** How a part of the world is lit. Only renderers use it, so it is outside the state. Colours are `#rrggbb`. */
export interface SandBiome {
  readonly name: string;
  /** What shows where both layers are empty. */
  readonly sky: string;
  /** The light that reaches everywhere. */
  readonly ambient: string;
  /** The light from behind the world, which the background blocks. `direction` is the way it travels. */
  readonly light: { readonly color: string; readonly direction: SandPoint };
}

export const daylight: SandBiome = {
  name: 'daylight',
  sky: '#8fbfe8',
  ambient: '#7d8291',
  light: { color: '#fff4dc', direction: { x: 0.35, y: 1 } },
};

export function defineBiome(biome: SandBiome): SandBiome {
  const operation = 'defineBiome';
  requireOptions(operation, biome, ['name', 'sky', 'ambient', 'light']);
  requireName(operation, 'name', biome.name);
  requireColor(operation, 'sky', biome.sky);
  requireColor(operation, 'ambient', biome.ambient);
  requireColor(operation, 'light.color', biome.light?.color);
  requireNumber(operation, 'light.direction.x', biome.light.direction?.x);
  requireNumber(operation, 'light.direction.y', biome.light.direction.y);
  return biome;
}
