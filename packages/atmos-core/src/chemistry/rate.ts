// Rate laws, with [i] the concentration of gas i in mol/m³:
//
//   Arrhenius  A · exp(−Ea / RT) · Π [i]^order
//   linear     f(T) · Π g([i]), where f and each g are lines
import { exp, pow } from '@orrery/maths';
import { compareText } from '@orrery/runtime/engine';
import type { Parcel } from '../gas/parcel.js';
import { type GasRules, gasIdOf, type Line, type RateLaw } from '../gas/rules.js';
import { gasConstant, quantaPerMole } from '../gas/units.js';

/** Pairs of gas id and value, in order of name, because the order of an object's keys is not part of the state. */
export function byGas<T>(
  rules: GasRules,
  values: Readonly<Record<string, T>>,
): (readonly [id: number, value: T])[] {
  return Object.entries(values)
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, value]) => [gasIdOf(rules, name), value]);
}

function valueOn({ from: [x0, y0], to: [x1, y1], below, above }: Line, x: number): number {
  const beyond = x < x0 ? below : x > x1 ? above : 'extrapolate';
  if (beyond === 'zero') return 0;
  if (beyond === 'hold') return x < x0 ? y0 : y1;
  return Math.max(0, y0 + ((y1 - y0) * (x - x0)) / (x1 - x0));
}

/** Gives mol/(m³·s) for some gas in a volume. */
export function compileRate(
  rules: GasRules,
  law: RateLaw,
): (gas: Parcel, temperature: number, volume: number) => number {
  if (law.type === 'arrhenius') {
    const orders = byGas(rules, law.orders);
    return ({ amounts }, temperature, volume) => {
      let rate = law.factor * exp(-law.activationEnergy / (gasConstant * Math.max(temperature, 1)));
      for (const [id, order] of orders) rate *= pow(amounts[id]! / quantaPerMole / volume, order);
      return rate;
    };
  }
  const factors = byGas(rules, law.gases);
  return ({ amounts }, temperature, volume) => {
    let rate = valueOn(law.temperature, temperature);
    for (const [id, line] of factors) rate *= valueOn(line, amounts[id]! / quantaPerMole / volume);
    return rate;
  };
}
