import type { FireDelta, FireDeltas, FireSimulator } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import { formatHash, Hasher } from '@orrery/maths';
import {
  type CommandDefinition,
  defineCommand,
  defineMember,
  defineSystem,
  type MemberKey,
  type StackAccess,
  type SystemContext,
  type SystemDefinition,
  Table,
} from '@orrery/runtime';
import {
  badCheckpoint,
  callIsolated,
  hashData,
  invalidArgument,
  isRecord,
  requireSchema,
  wrongValue,
} from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { callbackShape, keyShape } from './shapes.js';

export interface FireServiceOptions {
  /** Its name in the stack and in saves, and the prefix of its commands. Each service has a default. */
  readonly key?: string | undefined;
  /** The name of the fire in the stack. Default `fire`. */
  readonly member?: string | undefined;
  /** Default: the stack's. It must not be lower than the fire's. */
  readonly tickRate?: number | undefined;
  /** Gets whatever one of the game's callbacks throws. Default: `console.error`. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

export interface FireServiceState {
  /** The last tick of the fire that the service has dealt with. */
  fireTick: number;
  /** Calls of the game's callbacks that threw. The service went on without them. */
  callbackFailures: number;
}

/** A system. Put it in a stack's `members`, after the fire, and its `commands` in the stack's `commands`. */
export interface FireService<State extends FireServiceState = FireServiceState>
  extends SystemDefinition<State> {
  readonly commands: readonly CommandDefinition[];
}

/** What a service works with, in a tick or a command. */
export interface Session<State> {
  readonly stack: StackAccess;
  readonly fire: FireSimulator;
  readonly state: State;
  /** Calls the game. If that throws, the failure is counted and the result is undefined. */
  attempt<Result>(callback: () => Result): Result | undefined;
}

/** Checks a service's options: those of all services, and its own. */
export function requireServiceOptions<Own extends z.core.$ZodShape>(
  operation: string,
  options: unknown,
  own: Own,
): FireServiceOptions & z.output<z.ZodMiniObject<Own>> {
  const shape = z.strictObject({
    key: z.optional(keyShape()),
    member: z.optional(keyShape()),
    tickRate: z.optional(z.number().check(z.positive())),
    onError: z.optional(callbackShape()),
    ...own,
  });
  return requireSchema(operation, 'options', options, shape) as never;
}

function requireStack(operation: string, stack: StackAccess): StackAccess {
  if (typeof stack?.stateOf === 'function') return stack;
  throw wrongValue(operation, 'the first argument', "the stack or a system's context", stack);
}

/** What a service is, besides its commands. */
interface ServiceParts<State> {
  readonly defaultKey: string;
  readonly state: Omit<State, keyof FireServiceState>;
  /** Its options that change results, after defaults. Callbacks are the game's code, which its version stands for. */
  readonly options?: object;
  /**
   * The shapes of the parts of the state that are not plain counters, given the shape of a cell's index.
   * A table is checked as an object of its records.
   */
  stateShapes?(cellIndex: z.ZodMiniType<number>): { readonly [Name in keyof State]?: z.ZodMiniType };
  /** Refuses a state that has the right shapes and still does not hold together. */
  check?(state: State, key: string): void;
  /** The tables for a state of version 1, which had plain objects in their place. */
  tablesOf?(saved: never): Partial<State>;
  onStep?(session: Session<State>): void;
}

/** Stands for an option that is too large to put in each checkpoint. */
export function digestOf(data: unknown): string {
  return formatHash(hashData(new Hasher(), data).digest());
}

/** The fire's tick, in ticks of the default rate, in which doses and chances are given. */
export function quarterSecondsOf(fire: FireSimulator): number {
  return 4 / fire.info.tickRate;
}

export function ticksIn(fire: FireSimulator, seconds: number): number {
  return Math.max(1, Math.round(seconds * fire.info.tickRate));
}

function isTable(value: unknown): value is Table<unknown> {
  return typeof (value as Table<unknown> | undefined)?.update === 'function';
}

/** The shape of counters that start like this. An empty object is a tally by name. */
function shapeLike(start: unknown): z.ZodMiniType {
  if (isTable(start)) return z.unknown();
  if (!isRecord(start)) return typeof start === 'boolean' ? z.boolean() : z.number();
  const fields = Object.entries(start).map(([name, value]) => [name, shapeLike(value)]);
  return fields.length > 0 ? z.object(Object.fromEntries(fields)) : z.record(z.string(), z.number());
}

function withPlainTables(state: object): object {
  const plain = (value: unknown): unknown => (isTable(value) ? Object.fromEntries(value) : value);
  return Object.fromEntries(Object.entries(state).map(([name, value]) => [name, plain(value)]));
}

/** For migrations: the table for an object whose keys are numbers. */
export function numberedTable<Value>(records: Readonly<Record<number, Value>> | undefined): Table<Value> {
  return new Table(Object.entries(records ?? {}).map(([key, record]) => [Number(key), record]));
}

/** Assembles a service from its reaction to each tick of the fire and its commands. */
export class ServiceBuilder<State extends FireServiceState> {
  readonly system: SystemDefinition<State>;
  readonly #fire: MemberKey<FireSimulator>;
  readonly #options: FireServiceOptions;
  readonly #commands: CommandDefinition[] = [];

  constructor(options: FireServiceOptions, parts: ServiceParts<State>) {
    const { key = parts.defaultKey, member = 'fire', tickRate } = options;
    const start = { ...parts.state, fireTick: 0, callbackFailures: 0 } as State;
    this.#options = options;
    this.#fire = defineMember(member);
    this.system = defineSystem<State>({
      key,
      version: 2,
      tickRate,
      options: { member, ...parts.options },
      state: start,
      migrate(saved) {
        try {
          return { ...start, ...saved, ...parts.tablesOf?.(saved as never) };
        } catch (cause) {
          throw Object.assign(badCheckpoint(`the state of ${key} is malformed`), { cause });
        }
      },
      check: (state, context) => {
        const fire = this.#requireFire(context);
        const own = parts.stateShapes?.(wholeNumber(0, fire.grid.cellCount - 1));
        const shape = z.extend(shapeLike(start) as z.ZodMiniObject, { ...own });
        requireSchema(key, 'state', withPlainTables(state), shape);
        parts.check?.(state, key);
      },
      tick: (state, context) => {
        const { tick } = this.fireIn(context).lastStep;
        if (tick === state.fireTick) return;
        state.fireTick = tick;
        parts.onStep?.(this.#open(context));
      },
    });
  }

  fireIn(stack: StackAccess): FireSimulator {
    return requireStack(this.system.key, stack).get(this.#fire);
  }

  stateIn(stack: StackAccess): State {
    return requireStack(this.system.key, stack).stateOf(this.system);
  }

  /** Defines a command, and returns the function that applies it. `apply` must refuse before it changes anything. */
  command<Args>(
    name: string,
    shape: z.ZodMiniType<Args>,
    apply: (session: Session<State>, args: Args) => void,
  ): (stack: StackAccess, args: unknown) => void {
    const type = `${this.system.key}.${name}`;
    const command = defineCommand<Args>({
      key: type,
      parse: (args) => requireSchema(type, 'args', args, shape),
      apply: (args, stack) => apply(this.#open(stack), args),
    });
    this.#commands.push(command);
    return (stack, args) => {
      requireStack(type, stack);
      // Checked here too, so that a game's own vector class arrives as plain data.
      stack.apply(command.create(requireSchema(type, 'args', args, shape)));
    };
  }

  build<Service extends FireService<State>>(methods: Omit<Service, keyof FireService>): Service {
    return Object.freeze({
      ...this.system,
      commands: Object.freeze([...this.#commands]),
      ...methods,
    }) as Service;
  }

  #requireFire(context: SystemContext): FireSimulator {
    const fire = this.fireIn(context);
    if (context.deltaSeconds * fire.info.tickRate <= 1 + 1e-9) return fire;
    const problem = `it ticks less often than the fire, and would miss deltas. Give it a tickRate of ${fire.info.tickRate}, or none.`;
    throw invalidArgument(this.system.key, problem);
  }

  #open(stack: StackAccess): Session<State> {
    const state = stack.stateOf(this.system);
    const attempt = <Result>(callback: () => Result): Result | undefined => {
      let result: Result | undefined;
      const call = (): void => {
        result = callback();
      };
      if (!callIsolated(call, this.#options.onError)) state.callbackFailures++;
      return result;
    };
    return { stack, fire: this.fireIn(stack), state, attempt };
  }
}

/** Unpacks only the deltas at the positions that `isWanted` picks from the columns. */
export function* deltasWhere(
  deltas: FireDeltas,
  isWanted: (position: number) => boolean,
): Generator<FireDelta> {
  for (let position = 0; position < deltas.count; position++)
    if (isWanted(position)) yield deltas.get(position);
}

export function addTo(tally: Record<string, number>, key: string, amount: number): void {
  tally[key] = (Object.hasOwn(tally, key) ? tally[key]! : 0) + amount;
}
