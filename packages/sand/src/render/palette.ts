import { BOUNDARY, COLOR_SHIFT, DARKEN_SHIFT, SHADE_MAX } from '../cells/bits.js';
import type { SandMaterial } from '../materials/material.js';
import { brighten, parsePixel } from './pixels.js';

// A pixel's traits: how much it glows, and two flags.
export const GLOW_MAX = 63;
export const IS_LIQUID = 64;
/** The top of a pool, which waves move. */
export const IS_SURFACE = 128;

/** An obstacle is drawn as the boundary, in a colour of its own. */
export const OBSTACLE: number = BOUNDARY | (1 << COLOR_SHIFT);

const AIR = 0;
export const GAS = 1;
export const LIQUID = 2;
/** A solid or a powder. */
export const FIRM = 3;

const phases = { empty: AIR, gas: GAS, liquid: LIQUID, powder: FIRM, solid: FIRM } as const;

/** What drawing needs of each material, as tables by id. */
export class Palette {
  readonly materials: readonly SandMaterial[];
  readonly phases: Uint8Array = new Uint8Array(256);
  readonly traits: Uint8Array = new Uint8Array(256);
  /** From 0 to 255. What glows does not stand in the way of its own light. */
  readonly opacities: Uint8Array = new Uint8Array(256);
  /** From 0 to 255: how much of the sky shows through it in the background, as through a window. */
  readonly clarities: Uint8Array = new Uint8Array(256);
  /** By the material and colour bits of a cell. */
  readonly #colors = new Int32Array(1 << DARKEN_SHIFT);

  constructor(materials: readonly SandMaterial[]) {
    this.materials = materials;
    for (const { id, kind, palette, glow, opacity } of materials) {
      this.phases[id] = phases[kind];
      this.traits[id] = Math.round(glow * GLOW_MAX) | (kind === 'liquid' ? IS_LIQUID : 0);
      this.opacities[id] = Math.round(255 * opacity * (1 - glow));
      this.clarities[id] = 255 - (parsePixel(palette[0]!) >>> 24);
      palette.forEach((color, index) => {
        this.#colors[id | (index << COLOR_SHIFT)] = parsePixel(color);
      });
    }
    this.#colors[OBSTACLE] = parsePixel('#c9a25a');
    // A bounded world is still under the sky.
    this.opacities[BOUNDARY] = 0;
  }

  /** A cell's colour, with its darkening and a further `gain` in 256ths. */
  pixelOf(cell: number, gain: number): number {
    const darken = (cell >> DARKEN_SHIFT) & SHADE_MAX;
    return brighten(this.#colors[cell & ((1 << DARKEN_SHIFT) - 1)]!, (gain * (64 - darken)) >> 6);
  }
}
