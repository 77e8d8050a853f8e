import { OrreryError, show } from '@orrery/runtime/engine';
import type { ServiceKey, Services } from './services.js';

/** What a solver needs and offers. */
export interface Dependent {
  /** The result of `declareDependencies`. */
  readonly dependencies?: object;
  /** Tokens by which other solvers may depend on this one, besides its class. */
  readonly provides?: readonly ServiceKey<unknown>[];
}

export interface OptionalDependency<T> {
  readonly optional: ServiceKey<T>;
}

type Declaration = ServiceKey<unknown> | OptionalDependency<unknown>;
type Resolved<D> =
  D extends OptionalDependency<infer T>
    ? T | undefined
    : D extends abstract new (
          ...args: never[]
        ) => infer T
      ? T
      : D extends ServiceKey<infer T>
        ? T
        : never;

// A registered symbol, so that a mod built on another installed copy of this package is understood.
const DECLARATIONS = /* @__PURE__ */ Symbol.for('orrery.solver-dependencies');

/** Marks a dependency that may be absent. Check it every tick. */
export function optional<T>(key: ServiceKey<T>): OptionalDependency<T> {
  return { optional: key };
}

/**
 * Makes a solver's `dependencies`. The world fills them in before a tick, and again after solvers or services change.
 * Until the first tick they are undefined.
 *
 * A dependency is a token or a class. It resolves to the service registered under it, or else to the one other solver
 * that is an instance of the class or lists the token in `provides`. Disabled solvers count, and one instance under two
 * names counts once. A missing or ambiguous dependency makes `tick` throw before anything has changed.
 */
export function declareDependencies<Declarations extends Record<string, Declaration>>(
  declarations: Declarations,
): { readonly [Name in keyof Declarations]: Resolved<Declarations[Name]> } {
  return Object.defineProperty({}, DECLARATIONS, { value: { ...declarations } }) as never;
}

function resolve(
  name: string,
  solver: Dependent,
  declaration: Declaration,
  services: Services,
  all: Set<Dependent>,
): unknown {
  const isOptional = typeof declaration === 'object' && 'optional' in declaration;
  const key = isOptional ? declaration.optional : declaration;
  const service = services.get(key);
  if (service) return service;
  const matches = [...all].filter(
    (other) =>
      other !== solver &&
      (other.provides?.includes(key) || (typeof key === 'function' && other instanceof key)),
  );
  const need = `solver ${show(name)} depends on ${show(key?.name)}`;
  if (matches.length > 1) {
    const problem = `${need}, and ${matches.length} solvers match. Register one of them as that service.`;
    throw new OrreryError('ambiguous', 'resolveDependencies', problem);
  }
  if (matches[0] || isOptional) return matches[0];
  throw new OrreryError(
    'missing-dependency',
    'resolveDependencies',
    `${need}. Register it as a service or a solver.`,
  );
}

/** Fills in the dependencies of some solvers: of all of them or, if one cannot be resolved, of none. */
export function injectDependencies(
  targets: readonly { readonly name: string; readonly solver: Dependent }[],
  services: Services,
  all: Set<Dependent>,
): void {
  const injections = targets.map(({ name, solver }) => {
    const declarations = (solver.dependencies as Record<symbol, Record<string, Declaration>> | undefined)?.[
      DECLARATIONS
    ];
    const entries = Object.entries(declarations ?? {});
    return {
      solver,
      values: entries.map(([field, need]) => [field, resolve(name, solver, need, services, all)]),
    };
  });
  for (const { solver, values } of injections)
    Object.assign(solver.dependencies ?? {}, Object.fromEntries(values));
}
