import { isOrreryError } from '@orrery/runtime';
import { isRecord, OrreryError, show, showChoices } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';

/** A schema for every key of `Args`, so that the types and the checks cannot drift apart. */
export type Shape<Args> = { readonly [Key in keyof Required<Args>]: z.ZodMiniType<Args[Key]> };

/** Something that a script or a person can ask for, as plain data. */
export interface Operation<Args, Result, Target> {
  readonly description: string;
  /** A function, so that importing builds no schema. */
  input(): Shape<Args>;
  /** Set if other keys go on to an engine, which refuses those that it does not know. */
  readonly passesOn?: boolean;
  run(args: Args, target: Target): Result;
}

/** Implements an interface whose methods give each operation's arguments and result. */
export type OperationTable<Signatures, Target> = {
  readonly [Name in keyof Signatures]: Signatures[Name] extends (args: infer Args) => infer Result
    ? Operation<unknown extends Args ? Record<never, never> : Args, Result, Target>
    : never;
};

export type AnyOperation<Target> = Omit<Operation<never, unknown, Target>, 'input'> & {
  input(): Readonly<Record<string, z.ZodMiniType>>;
};

/** Whoever runs the operation puts its name, or its place in a file, in front. */
export function refuse(problem: string, code: string = 'invalid-argument'): never {
  throw new OrreryError(code, 'operation', `${problem}.`);
}

/** Gives one of Orrery's errors the name that the user knows, in place of the function's that threw it. */
export function relabel(label: string, error: unknown, code?: string): unknown {
  if (!isOrreryError(error)) return error;
  return new OrreryError(
    code ?? error.code,
    label,
    error.message.replace(/^(\w+|(solvers|MaterialSchema|FireFixture)\.\w+): /, ''),
    { cause: error },
  );
}

export function labelled<T>(label: string, work: () => T, code?: string): T {
  try {
    return work();
  } catch (error) {
    throw relabel(label, error, code);
  }
}

function formatPath(start: string, steps: readonly PropertyKey[]): string {
  const parts = steps.map((step) =>
    typeof step === 'string' && /^[\w$]+$/.test(step) ? `.${step}` : `[${show(step)}]`,
  );
  return `${start}${parts.join('')}`.replace(/^\./, '');
}

function isLarge(value: unknown): boolean {
  const found = [value];
  for (const each of found) {
    if (!Array.isArray(each) && !isRecord(each)) continue;
    for (const item of Array.isArray(each) ? each : Object.values(each))
      if (found.push(item) > 10_000) return true;
  }
  return false;
}

/** Refuses with the path of the first wrong field, which starts at `path`. */
export function parse<T>(schema: z.ZodMiniType<T>, value: unknown, path: string = ''): T {
  // Zod describes every mistake, which for millions of them would fill the memory.
  const context = { error: english().localeError, reportInput: true, abortEarly: isLarge(value) };
  const result = z.safeParse(schema, value, context);
  if (result.success) return result.data;
  // A misspelt key also leaves the right one missing, and is the better clue.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  if (issue.code === 'unrecognized_keys') {
    const known = issue.path.length === 0 && schema instanceof z.ZodMiniObject && Object.keys(schema.shape);
    const remedy = known ? `. The fields are ${showChoices(known)}` : '';
    refuse(`${formatPath(path, [...issue.path, issue.keys[0]!])} is not a known field${remedy}`);
  }
  const field = formatPath(path, issue.path) || 'the value';
  if (issue.input === undefined) refuse(`${field} is missing`);
  const problem = issue.message.replace(/^[A-Z][\w ]+: |, received \w+$/g, '');
  return refuse(`${field}: ${problem}, but got ${show(issue.input)}`);
}

const schemas = /* @__PURE__ */ new WeakMap<object, z.ZodMiniObject>();

export function schemaOf(operation: AnyOperation<never>): z.ZodMiniObject {
  let schema = schemas.get(operation);
  if (!schema) {
    schema = (operation.passesOn ? z.looseObject : z.strictObject)(operation.input());
    schemas.set(operation, schema);
  }
  return schema;
}

/** The entry of a table that a user has named. `field` is where the name stood. */
export function choose<T>(table: Readonly<Record<string, T>>, name: unknown, field: string): T {
  if (typeof name === 'string' && Object.hasOwn(table, name)) return table[name]!;
  const problem = name === undefined ? 'is missing' : `cannot be ${show(name)}`;
  return refuse(`${field} ${problem}. The choices are ${showChoices(Object.keys(table))}`);
}
