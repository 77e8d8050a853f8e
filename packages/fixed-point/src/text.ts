import { refusal } from './errors.js';
import { divideRounded, type Fixed, magnitude, ONE, requireInRange } from './raw.js';

const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const MAX_LENGTH = 4096;

function powerOfTen(exponent: number): bigint {
  return BigInt(`1${'0'.repeat(exponent)}`);
}

export function parse(text: string): Fixed {
  const operation = 'Fixed64.parse';
  const match = typeof text === 'string' && text.length <= MAX_LENGTH ? DECIMAL.exec(text.trim()) : null;
  const [, sign, whole = '', fraction = '', exponent = '0'] = match ?? [];
  const shown = JSON.stringify(String(text).slice(0, 60));
  if (whole + fraction === '') {
    const problem = `${shown} is not a decimal number such as "-12.5" or "3e-4", of at most ${MAX_LENGTH} characters.`;
    throw refusal('invalid-argument', operation, problem);
  }
  // Beyond these, every number but zero overflows or rounds to zero anyway.
  const places = Math.max(-20, Math.min(2 * MAX_LENGTH, fraction.length - Number(exponent)));
  const digits = BigInt(sign + whole + fraction) * ONE;
  const raw = places < 0 ? digits * powerOfTen(-places) : divideRounded(digits, powerOfTen(places));
  return requireInRange(operation, shown, raw);
}

/** The shortest decimal that parses back to the same value. Ten places always suffice. */
export function format(value: Fixed): string {
  const size = magnitude(value);
  for (let places = 0, scale = 1n; ; places++, scale *= 10n) {
    const digits = divideRounded(size * scale, ONE);
    if (divideRounded(digits * ONE, scale) !== size) continue;
    const fraction = places === 0 ? '' : `.${String(digits % scale).padStart(places, '0')}`;
    return `${value < 0n ? '-' : ''}${digits / scale}${fraction}`;
  }
}
