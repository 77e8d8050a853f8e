import { OrreryError, show, showChoices } from './errors.js';

// Argument checks for packages that do without zod. Each returns the value that it has accepted.

function refuse(operation: string, name: string, wanted: string, value: unknown): never {
  throw new OrreryError('invalid-argument', operation, `${name} must be ${wanted}, but is ${show(value)}.`);
}

function describeRange(min: number, max: number): string {
  if (min === -Infinity) return max === Infinity ? '' : ` of at most ${max}`;
  return max === Infinity ? ` of at least ${min}` : ` from ${min} to ${max}`;
}

/** Accepts a finite number within inclusive bounds, and turns -0 into 0. */
export function requireNumber(
  operation: string,
  name: string,
  value: unknown,
  min: number = -Infinity,
  max: number = Infinity,
): number {
  if (typeof value === 'number' && Number.isFinite(value) && value >= min && value <= max) return value + 0;
  return refuse(operation, name, `a finite number${describeRange(min, max)}`, value);
}

/** Accepts a safe integer within inclusive bounds, and turns -0 into 0. */
export function requireInteger(
  operation: string,
  name: string,
  value: unknown,
  min: number = -Infinity,
  max: number = Infinity,
): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= min && value <= max)
    return value + 0;
  return refuse(operation, name, `a whole number${describeRange(min, max)}`, value);
}

export function requireName(operation: string, name: string, value: unknown): string {
  return typeof value === 'string' && value !== ''
    ? value
    : refuse(operation, name, 'a non-empty string', value);
}

/** Accepts an object with no keys but `allowed`, so that a misspelt option is never silently ignored. */
export function requireOptions<T>(operation: string, options: T, allowed: readonly (keyof T & string)[]): T {
  if (typeof options !== 'object' || options === null)
    return refuse(operation, 'its argument', 'an object', options);
  for (const key in options) {
    if (!allowed.includes(key)) {
      const problem = `there is no option ${show(key)}. The options are ${showChoices(allowed)}.`;
      throw new OrreryError('invalid-argument', operation, problem);
    }
  }
  return options;
}

export function requireFunction(operation: string, name: string, value: unknown): void {
  if (typeof value !== 'function') refuse(operation, name, 'a function', value);
}

export function requireBoolean(operation: string, name: string, value: unknown): boolean {
  return typeof value === 'boolean' ? value : refuse(operation, name, 'true or false', value);
}
