import { OrreryError, show, showChoices } from '@orrery/runtime/engine';
import * as z from 'zod/mini';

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

/**
 * Every operation, as a method from its arguments to its result. A plug-in adds its own with
 * `declare module '@orrery/toolkit'`, so that `Workbench.run` knows their types.
 */
// biome-ignore lint/suspicious/noEmptyInterface: others add to it
export interface Operations {}

/** Throws one of Orrery's errors. Whoever runs the operation adds its name, or its place in a file. */
export function refuse(problem: string, code: string = 'invalid-argument'): never {
  throw new OrreryError(code, 'operation', `${problem}.`);
}

/** Refuses one field of a request or a file. The problem goes on from its path: `must be …`. */
export function refuseField(path: string, problem: string, code: string = 'invalid-argument'): never {
  throw new OrreryError(code, 'operation', `${problem}.`, { path });
}

const schemas = /* @__PURE__ */ new WeakMap<object, z.ZodMiniObject>();

export function schemaOf(operation: Pick<AnyOperation<never>, 'input' | 'passesOn'>): z.ZodMiniObject {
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
  return refuseField(field, `${problem}. The choices are ${showChoices(Object.keys(table))}`);
}

export const byName = <T extends { readonly name: string }>(list: readonly T[]): Record<string, T> =>
  Object.fromEntries(list.map((each) => [each.name, each]));
