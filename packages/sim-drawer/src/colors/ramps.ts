import { rgb } from 'd3-color';
import {
  interpolateCividis,
  interpolateInferno,
  interpolatePlasma,
  interpolateViridis,
} from 'd3-scale-chromatic';
import { type Color, packColor } from './color.js';

/** Each grows steadily lighter, so it reads without hue. */
export type RampName = 'viridis' | 'inferno' | 'cividis' | 'plasma';

export const RAMP_STEPS = 256;

const curves: Readonly<Record<RampName, (fraction: number) => string>> = {
  viridis: interpolateViridis,
  // Inferno starts at black, which would look like empty space.
  inferno: (fraction) => interpolateInferno(0.12 + 0.88 * fraction),
  cividis: interpolateCividis,
  plasma: interpolatePlasma,
};

const tables = /* @__PURE__ */ new Map<RampName, Uint32Array>();

/** From dark at 0 to bright at 1. Fractions beyond those take the nearer end. */
export function rampColor(fraction: number, ramp: RampName = 'viridis'): Color {
  const { r, g, b } = rgb(curves[ramp](fraction > 0 ? Math.min(1, fraction) : 0));
  return [r, g, b];
}

/** `RAMP_STEPS` packed colours. */
export function rampTable(ramp: RampName): Uint32Array {
  let table = tables.get(ramp);
  if (!table) {
    table = Uint32Array.from({ length: RAMP_STEPS }, (_, step) =>
      packColor(rampColor(step / (RAMP_STEPS - 1), ramp)),
    );
    tables.set(ramp, table);
  }
  return table;
}
