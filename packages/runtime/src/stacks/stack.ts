import {
  invalidArgument,
  requireFunction,
  requireInteger,
  requireNumber,
  requireOptions,
} from '../checks/arguments.js';
import { Engine } from '../engine/engine.js';
import type { Simulation } from '../simulation.js';
import type {
  CommandDefinition,
  EffectDefinition,
  Member,
  MemberKey,
  StackAccess,
  StackEntry,
  SystemDefinition,
} from './definitions.js';
import { resolveMembers } from './definitions.js';
import type { EffectListener } from './effects.js';
import { commonRate } from './rates.js';
import { StackRules } from './stack-rules.js';

export interface StackOptions {
  /** Engines and systems, in the order in which they tick. The stack owns them from now on. */
  readonly members: readonly StackEntry[];
  readonly commands?: readonly CommandDefinition[] | undefined;
  /** Ticks a second. Default: the lowest rate that every member's divides, or 60 if none has one. */
  readonly tickRate?: number | undefined;
  /**
   * How far back a restore may go without effects being reported again. Default: ten seconds' worth.
   *
   * A restore to before that counts as loading a game.
   */
  readonly effectMemoryTicks?: number | undefined;
  /**
   * How far a rollback may move an effect for it still to be the same one. Default: 0.2 seconds' worth, or 2.
   *
   * It must have the same payload. A cancellation waits this long, in case the effect turns up again.
   */
  readonly effectToleranceTicks?: number | undefined;
  /** Stamped into checkpoints, so that another game's are refused. `Game.start` sets it. */
  readonly game?: { readonly id: string; readonly version: number } | undefined;
  /** For a stack with no game: the version that its saves carry for `migrate`. Default 0. */
  readonly version?: number | undefined;
  /** Patches a save of an earlier version, as a game's `migrate` does. */
  readonly migrate?: ((stack: StackAccess, savedVersion: number) => void) | undefined;
}

function createRules(options: StackOptions): StackRules {
  requireOptions('Stack', options, [
    'members',
    'commands',
    'tickRate',
    'effectMemoryTicks',
    'effectToleranceTicks',
    'game',
    'version',
    'migrate',
  ]);
  const { commands = [], game, migrate } = options;
  const members = resolveMembers('Stack', options.members);
  const version = requireInteger('Stack', 'version', options.version ?? 0, 0);
  if (game && version > 0)
    throw invalidArgument('Stack', "a game's stack has the game's version. Leave out version.");
  if (migrate !== undefined) requireFunction('Stack', 'migrate', migrate);
  if (migrate && !game && version === 0)
    throw invalidArgument(
      'Stack',
      'migrate runs only for saves of an earlier version. Give the stack a version of 1 or more.',
    );
  const rates = members.flatMap(
    (member) => ('simulation' in member ? member.simulation?.info?.tickRate : member.tickRate) ?? [],
  );
  const tickRate = requireNumber(
    'Stack',
    'tickRate',
    options.tickRate ?? (rates.length ? commonRate(rates) : 60),
    0.001,
  );
  const memory = requireInteger(
    'Stack',
    'effectMemoryTicks',
    options.effectMemoryTicks ?? Math.ceil(tickRate * 10),
    0,
  );
  const effectToleranceTicks = requireInteger(
    'Stack',
    'effectToleranceTicks',
    options.effectToleranceTicks ?? Math.max(2, Math.ceil(tickRate / 5)),
    0,
  );
  const rules = new StackRules({
    tickRate,
    effectMemoryTicks: memory,
    effectToleranceTicks,
    game,
    version,
    migrate,
  });
  for (const command of commands) rules.addCommand(command);
  rules.addMembers(members);
  return rules;
}

/**
 * Engines and a game's own systems, run in order as one simulation.
 *
 * A member with a slower tick rate ticks at the end of each of its intervals.
 *
 * Your own implementation of `Simulation` can be a member. The stack saves the members nested in it, and calls its
 * `dispose` if it has one. Change it only through `stack.apply({ member, type, args })`, systems and commands,
 * since the stack cannot see other changes.
 */
export class Stack extends Engine implements StackAccess {
  /** Exists if a member has it. Await it before each tick. */
  declare readonly whenReady?: () => Promise<void>;
  readonly #rules: StackRules;

  constructor(options: StackOptions) {
    const rules = createRules(options);
    super(rules.core);
    this.#rules = rules;
    const waiting = rules.engines.filter(({ simulation }) => simulation.whenReady);
    if (waiting.length === 0) return;
    this.whenReady = async () => {
      await Promise.all(waiting.map(({ simulation }) => simulation.whenReady?.()));
    };
  }

  /** The members that are engines, in order. */
  get engines(): readonly Member[] {
    return [...this.#rules.engines];
  }

  get<T extends Simulation>(member: MemberKey<T>): T {
    return this.#rules.get(member);
  }

  stateOf<State extends object>(system: SystemDefinition<State>): State {
    return this.#rules.stateOf(system);
  }

  emit<Payload>(effect: EffectDefinition<Payload>, payload: Payload): void {
    this.#rules.emit(effect, payload);
  }

  /** Returns the function that unsubscribes. */
  onEffect<Payload>(effect: EffectDefinition<Payload>, listener: EffectListener<Payload>): () => void {
    requireFunction('onEffect', 'listener.play', listener?.play);
    return this.#rules.effects.subscribe(effect.key, listener);
  }
}
