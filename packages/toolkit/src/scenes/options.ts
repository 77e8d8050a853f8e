import * as z from 'zod/mini';

/** An option as every tool takes it: a flag on the command line, and a field in the workbench. */
export interface OptionDefinition {
  /** A `size` is `{ x, y, z }` with `z` 1 by default, and `cells` a list of them with `z` 0 by default. */
  readonly type: 'switch' | 'whole' | 'number' | 'text' | 'size' | 'cells';
  /** Such as `--chunk <WxHxD>`. */
  readonly flag: string;
  readonly description: string;
}

export type OptionTable = Readonly<Record<string, OptionDefinition>>;

const schemas: Readonly<Record<OptionDefinition['type'], () => z.ZodMiniType>> = {
  switch: () => z.boolean(),
  whole: () => z.int(),
  number: () => z.number(),
  text: () => z.string(),
  size: () => z.strictObject({ x: z.int(), y: z.int(), z: z.prefault(z.int(), 1) }),
  cells: () => z.array(z.strictObject({ x: z.int(), y: z.int(), z: z.prefault(z.int(), 0) })),
};

export const optionsShape = (options: OptionTable): object =>
  Object.fromEntries(Object.entries(options).map(([key, { type }]) => [key, z.optional(schemas[type]())]));

/** Those of `values` that have one of these keys, and are not undefined. */
export const pickOptions = <T extends object>(values: T, keys: readonly string[]): Partial<T> =>
  Object.fromEntries(
    Object.entries(values).filter(([key, value]) => keys.includes(key) && value !== undefined),
  ) as Partial<T>;
