// maths and fixed-point sit below this package, and mark their own errors with the same symbol.
const BRAND = /* @__PURE__ */ Symbol.for('orrery.error');

interface OrreryErrorOptions extends ErrorOptions {
  /** Where the bad value is, such as `members[2].width`. The problem then goes on from it: `must be …`. */
  readonly path?: string | undefined;
  /** The file that holds the mistake. The message then starts with it, in place of the operation. */
  readonly file?: string | undefined;
}

/** Its message is `operation: path problem`. Read those fields, and never take the message apart. */
export class OrreryError extends Error {
  override readonly name = 'OrreryError';
  /** Stable across releases, unlike the words. */
  readonly code: string;
  /** The call that was refused. */
  readonly operation: string;
  /** Where the bad value is in the call's arguments or in a file, if one value is at fault. */
  readonly path: string | undefined;
  /** The file that holds the mistake, if one does. */
  readonly file: string | undefined;
  /** What is wrong, and the remedy. */
  readonly problem: string;
  /** The message without the operation: the file and the path, if it has them, and the problem. */
  readonly detail: string;

  constructor(code: string, operation: string, problem: string, options?: OrreryErrorOptions) {
    const path = options?.path || undefined;
    const file = options?.file || undefined;
    const detail = `${file ? `${file}: ` : ''}${path ? `${path} ` : ''}${problem}`;
    super(file ? detail : `${operation}: ${detail}`, options);
    this.code = code;
    this.operation = operation;
    this.path = path;
    this.file = file;
    this.problem = problem;
    this.detail = detail;
    Object.defineProperty(this, BRAND, { value: true });
  }
}

/** True for the errors of every Orrery package. Unlike `instanceof`, it works when two versions are installed. */
export function isOrreryError(error: unknown): error is OrreryError {
  return typeof error === 'object' && error !== null && BRAND in error;
}

export interface Restatement {
  readonly code?: string | undefined;
  readonly operation?: string | undefined;
  /** The file that was being read. */
  readonly file?: string | undefined;
  /** The path of the value that was being read. It goes in front of the error's own. */
  readonly within?: string | undefined;
  /** Sentences to put after the problem. */
  readonly note?: string | undefined;
}

/** An Orrery error in the terms that the caller knows, with the original as its cause. Others pass unchanged. */
export function restate<T>(error: T, { code, operation, file, within, note }: Restatement): T | OrreryError {
  if (!isOrreryError(error)) return error;
  // A mistake in a file that another refers to keeps its own place in the problem.
  const isNested = error.file !== undefined && Boolean(within || (file && file !== error.file));
  const inner = isNested ? { path: undefined, file: undefined, problem: error.detail } : error;
  const problem = within && !inner.path ? `is refused: ${inner.problem}` : inner.problem;
  return new OrreryError(
    code ?? error.code,
    operation ?? error.operation,
    note ? `${problem} ${note}` : problem,
    { path: joinPaths(within ?? '', inner.path ?? ''), file: file ?? inner.file, cause: error },
  );
}

/** Runs `work`, and restates what it throws. */
export function restating<T>(restatement: Restatement, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw restate(error, restatement);
  }
}

function joinPaths(outer: string, inner: string): string {
  return outer && inner && !inner.startsWith('[') ? `${outer}.${inner}` : outer + inner;
}

/** Writes keys and indexes as code would: `gases[0].name`, `keys["a b"]`. */
export function formatPath(start: string, steps: readonly PropertyKey[]): string {
  const isPlain = (step: PropertyKey): step is string =>
    typeof step === 'string' && /^[\w$]{1,80}$/.test(step);
  return steps.map((step) => (isPlain(step) ? step : `[${show(step)}]`)).reduce(joinPaths, start);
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
