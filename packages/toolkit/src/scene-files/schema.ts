import * as z from 'zod/mini';
import type { AnyOperation, Shape } from '../operations/operation.js';
import type { World } from '../operations/world.js';
import type { Tools } from '../plugins/plugin.js';
import { name, whole } from '../shapes.js';

export const FORMAT_VERSION = 1;
const MAX_MEMBERS = 256;
const MAX_OPERATIONS = 100_000;

type Entry = Readonly<Record<string, unknown>>;

/** A scene file's outline. Each entry of its lists is then checked against its own kind or operation. */
export interface Outline {
  readonly $schema?: string | undefined;
  readonly version?: number | undefined;
  readonly name?: string | undefined;
  readonly description?: string | undefined;
  readonly ticks?: number | undefined;
  readonly seed?: number | undefined;
  readonly members: readonly Entry[];
  readonly setup?: readonly Entry[] | undefined;
  readonly schedule?: readonly Entry[] | undefined;
}

export interface Timing {
  /** It runs once this many of the stack's ticks are complete. */
  readonly tick: number;
  readonly every?: number | undefined;
  /** The last tick at which it may repeat. */
  readonly until?: number | undefined;
  /** Skips the edit when it is refused, where that would otherwise fault the world. */
  readonly optional?: boolean | undefined;
}

const described = <T extends z.ZodMiniType>(schema: T, text: string): T => schema.check(z.describe(text));

export const labelShape = (): Shape<{ label?: string }> => ({
  label: described(z.optional(name()), 'Lets later operations name what this one creates.'),
});

export const timingShape = (): Shape<Timing> => ({
  tick: described(whole(0), "It runs once this many of the stack's ticks are complete."),
  every: described(z.optional(whole(1)), 'Ticks between repeats.'),
  until: described(z.optional(whole(0)), 'The last tick at which it may repeat.'),
  optional: described(z.optional(z.boolean()), 'Skips it when it is refused, as once its body has gone.'),
});

export function outlineOf(
  member: z.ZodMiniType<Entry>,
  step: z.ZodMiniType<Entry>,
  timedStep: z.ZodMiniType<Entry>,
): z.ZodMiniType<Outline> {
  const steps = (item: z.ZodMiniType<Entry>) => z.optional(z.array(item).check(z.maxLength(MAX_OPERATIONS)));
  return z.strictObject({
    $schema: z.optional(z.string()),
    version: described(z.optional(whole(1, FORMAT_VERSION)), 'Of this format. Default 1.'),
    name: described(z.optional(name()), "Default: the file's."),
    description: z.optional(z.string()),
    ticks: described(z.optional(whole(0)), 'How long a run lasts. Default 600.'),
    seed: z.optional(z.int()),
    members: described(z.array(member).check(z.maxLength(MAX_MEMBERS)), 'In the order in which they tick.'),
    setup: described(steps(step), 'Operations that build the world.'),
    schedule: described(steps(timedStep), 'Operations that happen as it runs.'),
  });
}

/** One schema for a table whose entries are told apart by the field `key`. */
function unionOf(
  key: string,
  table: Readonly<Record<string, Pick<AnyOperation<World>, 'description' | 'input' | 'passesOn'>>>,
  shared: z.core.$ZodShape,
): z.ZodMiniType<Entry> {
  const choices = Object.entries(table).map(([choice, { description, input, passesOn }]) =>
    described(
      (passesOn ? z.looseObject : z.strictObject)({ [key]: z.literal(choice), ...shared, ...input() }),
      description,
    ),
  );
  return z.discriminatedUnion(key, choices as never);
}

/** The JSON Schema of scene files. */
export function createSceneSchema({ edits, memberKinds }: Tools): object {
  const schema = outlineOf(
    unionOf('kind', memberKinds, {}),
    unionOf('op', edits, labelShape()),
    unionOf('op', edits, { ...timingShape(), ...labelShape() }),
  );
  return { title: 'Orrery scene', ...z.toJSONSchema(schema, { target: 'draft-7' }) };
}
