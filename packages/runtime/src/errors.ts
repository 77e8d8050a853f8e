const BRAND = /* @__PURE__ */ Symbol.for('orrery.error');

/** Its message names the operation, the offending value and the remedy. */
export class OrreryError extends Error {
  override readonly name = 'OrreryError';
  /** Stable across releases, unlike the message. */
  readonly code: string;

  constructor(code: string, operation: string, problem: string, options?: ErrorOptions) {
    super(`${operation}: ${problem}`, options);
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }
}

/** Unlike `instanceof`, this also works when two versions of Orrery are installed. */
export function isOrreryError(error: unknown): error is OrreryError {
  return typeof error === 'object' && error !== null && BRAND in error;
}

/** A short description of any value, for messages. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return 'an array';
  if (typeof value !== 'object' || value === null) return String(value);
  const name: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  return name && name !== 'Object' ? `an instance of ${name}` : 'an object';
}

/** The valid names, for a message about an unknown one. */
export function showChoices(names: Iterable<string>): string {
  return [...names].map(show).join(', ') || 'none';
}
