import { Engine } from '../engine/engine.js';
import { OrreryError, show } from '../errors.js';
import { requireFunction, requireInteger, requireNumber, requireOptions } from '../require.js';
import type { Simulation } from '../simulation.js';
import type {
  CommandDefinition,
  EffectDefinition,
  Member,
  MemberKey,
  StackAccess,
  SystemDefinition,
} from './definitions.js';
import type { EffectListener } from './effects.js';
import { commonRate } from './rates.js';
import { StackRules } from './stack-rules.js';

export interface StackOptions {
  /** Engines and systems, in the order in which they tick. The stack owns them from now on. */
  readonly members: readonly (Member | SystemDefinition)[];
  readonly commands?: readonly CommandDefinition[] | undefined;
  /** Ticks a second. Default: the lowest rate that every member's divides, or 60 if none has one. */
  readonly tickRate?: number | undefined;
  /** How far back a restore may go without effects being reported again. Default: ten seconds' worth. */
  readonly effectMemoryTicks?: number | undefined;
  /** Stamped into checkpoints, so that another game's are refused. `Game.start` sets it. */
  readonly game?: { readonly id: string; readonly version: number } | undefined;
}

function createRules(options: StackOptions): StackRules {
  requireOptions('Stack', options, ['members', 'commands', 'tickRate', 'effectMemoryTicks', 'game']);
  const { members, commands = [] } = options;
  if (!Array.isArray(options.members) || !members.every((member) => typeof member === 'object' && member)) {
    const problem = `members must be an array of systems and { name, simulation }, but is ${show(members)}.`;
    throw new OrreryError('invalid-argument', 'Stack', problem);
  }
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
  const rules = new StackRules(tickRate, memory, options.game);
  for (const command of commands) rules.addCommand(command);
  rules.addMembers(members);
  return rules;
}

/** Engines and a game's own systems, run in order as one simulation. */
export class Stack extends Engine implements StackAccess {
  /** Exists if a member has it. Await it before each tick. */
  declare readonly whenReady?: () => Promise<void>;
  readonly #rules: StackRules;
  #isUpdating = false;
  /** Frame time that arrived while `updateAsync` was waiting. */
  #lateSeconds = 0;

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

  /** How far `update` has gone into the next tick, from 0 to 1. */
  get alpha(): number {
    return this.#rules.core.clock.alpha;
  }

  /** Runs the ticks that a frame of this length makes due, at most a quarter of a second's, and returns how many. */
  update(deltaSeconds: number): number {
    return this.#rules.core.update(deltaSeconds);
  }

  /**
   * Like `update`, but awaits `whenReady` before each tick. A frame loop need not await it: a call made while
   * another is waiting runs no tick, and its time counts towards the next.
   */
  async updateAsync(deltaSeconds: number): Promise<number> {
    const { core } = this.#rules;
    core.requireOutermost('updateAsync');
    core.requireIdle('updateAsync');
    this.#lateSeconds += requireNumber('updateAsync', 'deltaSeconds', deltaSeconds, 0, 1e6);
    if (this.#isUpdating) return 0;
    const due = core.clock.advance(this.#lateSeconds);
    this.#lateSeconds = 0;
    this.#isUpdating = true;
    try {
      for (let i = 0; i < due; i++) {
        if (this.whenReady) await this.whenReady();
        this.tick();
      }
    } finally {
      this.#isUpdating = false;
    }
    return due;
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
