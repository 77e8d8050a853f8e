import type { EngineCore } from '../engine/core.js';

/** A call, made in a tick or a command, whose result may differ on another machine. */
export interface BannedCall {
  /** Such as `Math.sin`. */
  readonly name: string;
  /** The function that made it, with its file and line, as the JavaScript engine writes them. */
  readonly caller: string;
  /** The member of the stack that was ticking. Empty in a command, or without a stack. */
  readonly member: string;
  /** `caller`, and then those that led to it. */
  readonly stack: readonly string[];
}

const under = (owner: string, names: string): string[] => names.split(' ').map((name) => `${owner}.${name}`);

/** Paths from the global object. */
export const listBannedCalls = (): string[] => [
  ...under('Math', 'acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot'),
  ...under('Math', 'log log10 log1p log2 pow random sin sinh tan tanh'),
  ...['Date.now', 'Date', 'performance.now', 'process.hrtime.bigint', 'process.hrtime', 'process.uptime'],
  ...under('crypto', 'getRandomValues randomUUID'),
  ...under('Intl', 'Collator DateTimeFormat ListFormat NumberFormat PluralRules Segmenter'),
  ...under('String.prototype', 'localeCompare toLocaleLowerCase toLocaleUpperCase'),
  ...under('Date.prototype', 'toLocaleString toLocaleDateString toLocaleTimeString getTimezoneOffset'),
  'Number.prototype.toLocaleString',
];

const MESSAGE = 'a banned call';

type Holder = Record<string, unknown>;

/** `trap` was made by the function that the banned call reached, so its first frame is ours. */
function describeCall(name: string, member: string, trap: Error): BannedCall {
  // V8 begins with the message, and writes "at" before each frame.
  const frames = (trap.stack ?? '').split('\n').filter((line) => line !== '' && !line.endsWith(MESSAGE));
  const stack = frames.slice(1).map((frame) => frame.trim().replace(/^at /, ''));
  return { name, caller: stack[0] ?? 'unknown', member, stack };
}

/** Puts what `wrap` makes of a function in its place, if this platform has it. Returns what undoes that. */
function replace(path: string, wrap: (original: object) => object): () => void {
  const names = path.split('.');
  const key = names.pop()!;
  const owner = names.reduce<Holder | undefined>((at, name) => at?.[name] as Holder, globalThis);
  const original = owner?.[key];
  if (!owner || typeof original !== 'function') return () => {};
  const own = Reflect.getOwnPropertyDescriptor(owner, key);
  Reflect.defineProperty(owner, key, { value: wrap(original), configurable: true, writable: true });
  return () => void (own ? Reflect.defineProperty(owner, key, own) : Reflect.deleteProperty(owner, key));
}

/**
 * Runs `work`, and returns the first of these calls that any code made inside one of the core's ticks or commands.
 * The calls still go through. The globals are changed only until `work` returns, so it must not wait.
 */
export function watchCalls(
  core: EngineCore,
  paths: readonly string[],
  work: () => void,
): BannedCall | undefined {
  let found: BannedCall | undefined;
  const undo = paths.map((path) => {
    // A date that is made from a number reads no clock.
    const isFirst = (args: readonly unknown[]): boolean =>
      !found && core.isInside && !(path === 'Date' && args.length > 0);
    const traps: ProxyHandler<(() => unknown) & (new () => object)> = {
      apply(target, self, args) {
        if (isFirst(args)) found = describeCall(path, core.scope.caller.path, new Error(MESSAGE));
        return Reflect.apply(target, self, args);
      },
      construct(target, args, newTarget) {
        if (isFirst(args)) found = describeCall(path, core.scope.caller.path, new Error(MESSAGE));
        return Reflect.construct(target, args, newTarget);
      },
    };
    return replace(path, (original) => new Proxy(original, traps as ProxyHandler<object>));
  });
  try {
    work();
  } finally {
    for (const restore of undo.reverse()) restore();
  }
  return found;
}
