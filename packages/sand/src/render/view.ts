import {
  invalidArgument,
  requireArray,
  requireBoolean,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import { RECT_KEYS, requireRect, type SandRect } from '../cells/rect.js';
import { requireColor } from '../materials/material.js';
import type { SandLight } from './point-lights.js';

/** The parts of the look. Each is on by default. */
export interface SandLook {
  /**
   * Off, every cell shows its own colour. Each place looks 80 cells towards the biome's light, and light soaks
   * about ten cells into what it falls on. The biome is asked for every 32 cells in each frame, and blended. The
   * sky pales towards the bottom of the bounds, or of the view.
   */
  readonly light?: boolean | undefined;
  /** Bevels, shadows on the background, foam, and the merging of drops and of gas. */
  readonly edges?: boolean | undefined;
  /**
   * Waves, shimmer and distortion. A splash sends ripples both ways for two seconds, up to three cells high. They
   * follow the world's tick, so they pause with it.
   */
  readonly waves?: boolean | undefined;
  /** Off, the sky is transparent, for a backdrop of your own. */
  readonly sky?: boolean | undefined;
  readonly particles?: boolean | undefined;
  /** The glow of hot cells. */
  readonly heat?: boolean | undefined;
  /** Grid bodies, and the obstacles that stand for ordinary rigid bodies. */
  readonly bodies?: boolean | undefined;
}

/** The cells to draw, at one pixel each, and how. */
export interface SandView extends SandRect, SandLook {
  /**
   * At most 4,096. Besides these, the exposed glowing cells of each 16×16 square make one light. Of more than 384
   * such squares, the brightest do.
   */
  readonly lights?: readonly SandLight[] | undefined;
  /**
   * The most ray samples that all point lights share. Default 100,000. When they need more, each casts fewer rays,
   * down to 8. Past that, the last lights cast no shadows, and yours come first.
   */
  readonly sampleBudget?: number | undefined;
  /** Takes the pixels, such as the `data` of an `ImageData`. Default: a new array. */
  readonly out?: Uint8ClampedArray | undefined;
}

/** A checked view with every default filled in. */
export type Settings = { readonly [Key in keyof SandView]-?: Exclude<SandView[Key], undefined> };

const LOOK_KEYS = ['light', 'edges', 'waves', 'sky', 'particles', 'heat', 'bodies'] as const;
const MAX_AREA = 4_194_304;
const OPERATION = 'draw';

function checkLight(light: SandLight, index: number): void {
  const { x, y, radius, color, intensity } = requireOptions(OPERATION, light, [
    'x',
    'y',
    'radius',
    'color',
    'intensity',
  ]);
  const name = `lights[${index}]`;
  requireNumber(OPERATION, `${name}.x`, x);
  requireNumber(OPERATION, `${name}.y`, y);
  if (radius !== undefined) requireNumber(OPERATION, `${name}.radius`, radius, 0, 1024);
  if (color !== undefined) requireColor(OPERATION, `${name}.color`, color);
  if (intensity !== undefined) requireNumber(OPERATION, `${name}.intensity`, intensity, 0, 1000);
}

function checkOutput(out: Uint8ClampedArray | undefined, length: number): Uint8ClampedArray {
  if (out === undefined) return new Uint8ClampedArray(length);
  if (out?.[Symbol.toStringTag] === 'Uint8ClampedArray' && out.length === length && out.byteOffset % 4 === 0)
    return out;
  const problem = `must be a Uint8ClampedArray of ${length} bytes, 4 a cell, that starts at a multiple of 4 in its buffer.`;
  throw invalidArgument(OPERATION, problem, 'out');
}

export function checkView(view: SandView): Settings {
  requireOptions(OPERATION, view, [...RECT_KEYS, ...LOOK_KEYS, 'lights', 'sampleBudget', 'out']);
  const rect = requireRect(OPERATION, view, MAX_AREA);
  requireInteger(OPERATION, 'width', rect.width, 1);
  requireInteger(OPERATION, 'height', rect.height, 1);
  const lights = requireArray(OPERATION, 'lights', view.lights ?? [], 0, 4096);
  lights.forEach(checkLight);
  const look = LOOK_KEYS.map((key) => [key, requireBoolean(OPERATION, key, view[key] ?? true)]);
  return {
    ...rect,
    ...(Object.fromEntries(look) as Record<keyof SandLook, boolean>),
    lights,
    sampleBudget: requireInteger(OPERATION, 'sampleBudget', view.sampleBudget ?? 100_000, 0),
    out: checkOutput(view.out, 4 * rect.width * rect.height),
  };
}
