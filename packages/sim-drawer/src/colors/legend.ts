import type { Color } from './color.js';
import { type RampName, rampColor } from './ramps.js';

/** Both ends are inside it. */
export interface ValueRange {
  readonly min: number;
  readonly max: number;
}

export interface Swatch {
  readonly label: string;
  readonly color: Color;
}

/** A continuous scale. Its labels are in `unit`. */
export interface LegendScale {
  readonly unit: string;
  /** Evenly spaced, from the low end to the high one. */
  readonly colors: readonly Color[];
  readonly ticks: readonly { readonly fraction: number; readonly label: string }[];
}

/** What the colours of a drawing mean. */
export interface Legend {
  readonly title: string;
  readonly scale?: LegendScale | undefined;
  readonly swatches: readonly Swatch[];
}

export interface Unit {
  readonly symbol: string;
  /** How many SI units make one. */
  readonly size: number;
}

const LEGEND_COLORS = 17;

/** 1, 2 or 5 times a power of ten, which cuts `span` into about `parts`. */
function roundStep(span: number, parts: number): number {
  const rough = span / parts;
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999)!;
}

/** Widens a range to round ends, and to at least `leastSpan`. */
export function roundRange({ min, max }: ValueRange, leastSpan: number): ValueRange {
  const span = Math.max(max - min, leastSpan);
  const step = roundStep(span, 12);
  const low = Math.floor(min / step) * step;
  return { min: low, max: Math.max(Math.ceil(max / step - 1e-9) * step, low + leastSpan) };
}

export function describeScale(ramp: RampName, { min, max }: ValueRange, unit: Unit): LegendScale {
  const step = roundStep(max - min, 5);
  const first = Math.ceil(min / step - 1e-9);
  const ticks = Array.from({ length: Math.floor(max / step + 1e-9) - first + 1 }, (_, index) => {
    const value = (first + index) * step;
    return {
      fraction: (value - min) / (max - min),
      label: String(Number((value / unit.size).toPrecision(8))),
    };
  });
  const colors = Array.from({ length: LEGEND_COLORS }, (_, at) => rampColor(at / (LEGEND_COLORS - 1), ramp));
  return { unit: unit.symbol, colors, ticks };
}
