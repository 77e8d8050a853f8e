import { OrreryError, show, showChoices } from '../errors.js';

// Each check takes the operation and the value's path, throws `invalid-argument`, and returns what it has accepted.

export function invalidArgument(operation: string, problem: string, path?: string): OrreryError {
  return new OrreryError('invalid-argument', operation, problem, { path });
}

/** For a check of your own: `name must be wanted, but is value.` A name in words, as `the listener`, is no path. */
export function wrongValue(operation: string, name: string, wanted: string, value: unknown): OrreryError {
  return refusal(operation, name, `must be ${wanted}, but is ${show(value)}.`);
}

function refusal(operation: string, name: string, problem: string): OrreryError {
  const isPath = !/^[^[]* /.test(name);
  return isPath
    ? invalidArgument(operation, problem, name)
    : invalidArgument(operation, `${name} ${problem}`);
}

function describeRange(min: number, max: number): string {
  // A limit that lies on a binary grid would print as 0.00009999988358467818.
  const [low, high] = [min, max].map((limit) =>
    Number.isInteger(limit) ? limit : Number(limit.toPrecision(5)),
  );
  if (min === -Infinity) return max === Infinity ? '' : ` of at most ${high}`;
  return max === Infinity ? ` of at least ${low}` : ` from ${low} to ${high}`;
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
  throw wrongValue(operation, name, `a finite number${describeRange(min, max)}`, value);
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
  throw wrongValue(operation, name, `a whole number${describeRange(min, max)}`, value);
}

export function requireBoolean(operation: string, name: string, value: unknown): boolean {
  if (typeof value === 'boolean') return value;
  throw wrongValue(operation, name, 'true or false', value);
}

export function requireName(operation: string, name: string, value: unknown): string {
  if (typeof value === 'string' && value !== '') return value;
  throw wrongValue(operation, name, 'a non-empty string', value);
}

export function requireChoice<const T extends string>(
  operation: string,
  name: string,
  value: unknown,
  choices: readonly T[],
): T {
  if (choices.includes(value as T)) return value as T;
  throw wrongValue(operation, name, `one of ${showChoices(choices)}`, value);
}

export function requireFunction(operation: string, name: string, value: unknown): void {
  if (typeof value !== 'function') throw wrongValue(operation, name, 'a function', value);
}

/** Accepts an array whose length is within inclusive bounds. It does not look at the items. */
export function requireArray<T>(
  operation: string,
  name: string,
  value: T,
  minLength: number = 0,
  maxLength: number = Infinity,
): T & readonly unknown[] {
  if (!Array.isArray(value)) throw wrongValue(operation, name, 'an array', value);
  if (value.length >= minLength && value.length <= maxLength) return value;
  const bound = value.length < minLength ? `least ${minLength}` : `most ${maxLength}`;
  throw refusal(operation, name, `must be an array of at ${bound}, but is one of ${value.length}.`);
}

/** Accepts any object but an array. `wanted` can give its form, as `{ x, y }`. */
export function requireObject<T>(
  operation: string,
  name: string,
  value: T,
  wanted: string = 'an object',
): T & Record<string, unknown> {
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return value as T & Record<string, unknown>;
  throw wrongValue(operation, name, wanted, value);
}

/** Accepts an object with no keys but `allowed`, so that no misspelt option is ignored. Name a nested one. */
export function requireOptions<T>(
  operation: string,
  options: T,
  allowed: readonly (keyof T & string)[],
  name?: string,
): T {
  if (typeof options !== 'object' || options === null)
    throw wrongValue(operation, name ?? 'its argument', 'an object', options);
  for (const key in options) {
    if (allowed.includes(key)) continue;
    const problem = `no option ${show(key)}. The options are ${showChoices(allowed)}.`;
    throw name
      ? refusal(operation, name, `has ${problem}`)
      : invalidArgument(operation, `there is ${problem}`);
  }
  return options;
}
