import { OrreryError, show } from '@orrery/runtime/engine';
import { describeScale, type LegendScale, type Unit, type ValueRange } from './legend.js';
import { RAMP_STEPS, type RampName, rampTable } from './ramps.js';

export interface ColorScale {
  readonly scale: LegendScale;
  /** Packed. A value beyond the range takes the nearer end. */
  colorOf(value: number): number;
}

export function createColorScale(
  operation: string,
  ramp: RampName,
  range: ValueRange,
  unit: Unit,
): ColorScale {
  const { min, max } = range;
  if (!(min < max && Number.isFinite(max - min))) {
    const problem = `range must run from a lower number to a higher one, but is ${show(min)} to ${show(max)}.`;
    throw new OrreryError('invalid-argument', operation, problem);
  }
  const table = rampTable(ramp);
  const last = RAMP_STEPS - 1;
  const stepsPerUnit = last / (max - min);
  return {
    scale: describeScale(ramp, range, unit),
    colorOf(value) {
      const step = (value - min) * stepsPerUnit + 0.5;
      return table[step >= last ? last : step > 0 ? step | 0 : 0]!;
    },
  };
}
