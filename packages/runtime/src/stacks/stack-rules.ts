import type { Checkpoint, SimulationInfo } from '../checkpoints/checkpoint.js';
import type { Renames } from '../checkpoints/renames.js';
import { badCheckpoint, incompatibleCheckpoint, requireCheckpointFor } from '../checkpoints/validate.js';
import { invalidArgument } from '../checks/arguments.js';
import { cloneData, frozenCopy, isRecord } from '../data/plain-data.js';
import { EngineCore } from '../engine/core.js';
import { coreOf } from '../engine/engine.js';
import type { EngineRules, EngineState, RestorePlan } from '../engine/rules.js';
import { OrreryError, show, showChoices } from '../errors.js';
import { gameOf, versionOf } from '../recording/rules.js';
import type { Simulation } from '../simulation.js';
import {
  type CommandDefinition,
  type EffectDefinition,
  type Member,
  type MemberKey,
  requireMemberName,
  type StackAccess,
  type SystemDefinition,
} from './definitions.js';
import { EffectLog } from './effects.js';
import { wrapForeign } from './foreign-member.js';
import { ticksBetween } from './rates.js';
import { SystemMember } from './system-member.js';
import { upgradeMembers } from './upgrade.js';

type GameIdentity = { readonly id: string; readonly version: number };

interface StackSettings {
  readonly tickRate: number;
  readonly effectMemoryTicks: number;
  readonly effectToleranceTicks: number;
  readonly game: GameIdentity | undefined;
  /** 0 in a game's stack. */
  readonly version: number;
  readonly migrate: ((stack: StackAccess, savedVersion: number) => void) | undefined;
}

function describeVersion(game: GameIdentity | undefined, version: number): string {
  if (game) return `game ${show(game.id)} version ${game.version}`;
  return version > 0 ? `version ${version} with no game` : 'no game';
}

/** A stack's workings: its members in order, its commands and its effects. */
export class StackRules implements EngineRules {
  readonly info: SimulationInfo;
  readonly undoesCommands = true;
  readonly commands: Record<string, (args: unknown) => void> = Object.create(null);
  readonly core: EngineCore = new EngineCore(this);
  readonly effects: EffectLog;
  readonly engines: Member[] = [];
  readonly #access = this.#createAccess();
  readonly #systems = new Map<string, SystemMember>();
  readonly #settings: StackSettings;
  #runningCommands = 0;
  readonly #reportEffects = (): void => this.effects.report(this.core.tickCount, this.core.scope.lock);

  constructor(settings: StackSettings) {
    const { tickRate, effectMemoryTicks, effectToleranceTicks } = settings;
    this.info = Object.freeze({ kind: 'stack', stateVersion: 1, rulesVersion: 1, tickRate });
    this.effects = new EffectLog(effectMemoryTicks, effectToleranceTicks);
    this.#settings = settings;
  }

  /** Takes all the members or, if one is refused, none. */
  addMembers(members: readonly (Member | SystemDefinition)[]): void {
    for (const member of members) {
      const name = requireMemberName('Stack', 'simulation' in member ? member.name : member.key);
      if (this.core.members.has(name)) {
        throw new OrreryError('duplicate', 'Stack', `two members are named ${show(name)}. Rename one.`);
      }
      const core = 'simulation' in member ? this.#admitEngine(member) : this.#admitSystem(member);
      ticksBetween(this.info.tickRate, name, core.info.tickRate);
      this.core.members.set(name, core);
    }
    for (const system of this.#systems.values()) system.check();
    for (const [name, core] of this.core.members) core.join(this.core.scope, name);
  }

  addCommand(command: CommandDefinition): void {
    if (command.key in this.commands) {
      throw new OrreryError('duplicate', 'Stack', `two commands are named ${show(command.key)}. Rename one.`);
    }
    this.commands[command.key] = (given) => {
      // A copy, so that state never shares an object with the caller or a recording.
      const { args } = cloneData(command.key, 'command', { args: given });
      this.#runGameCode(() => command.apply(command.parse ? command.parse(args) : args, this.#access));
    };
  }

  get<T extends Simulation>(key: MemberKey<T>): T {
    const member = this.engines.find(({ name }) => name === key?.name);
    if (!member)
      throw this.#unknown(
        'get',
        'engine',
        key?.name,
        this.engines.map(({ name }) => name),
      );
    // A user's own simulation cannot say when it changes, so being fetched counts as a change.
    if (this.core.isInside && !coreOf(member.simulation))
      this.core.members.get(member.name)!.beforeRawWrite('get');
    return member.simulation as T;
  }

  stateOf<State extends object>(system: SystemDefinition<State>): State {
    const member = this.#systems.get(system?.key);
    if (!member) throw this.#unknown('stateOf', 'system', system?.key, this.#systems.keys());
    return member.getState() as State;
  }

  emit<Payload>(effect: EffectDefinition<Payload>, payload: Payload): void {
    if (!this.core.isInside) {
      throw new OrreryError(
        'not-in-tick',
        'emit',
        `emit ${show(effect.key)} from a system, a command or an event.`,
      );
    }
    this.effects.emit(effect.key, frozenCopy('emit', effect.key, { tick: this.core.tickCount + 1, payload }));
    this.core.scope.transaction?.undo.push(() => this.effects.retract());
    this.core.scope.whenIdle.add(this.#reportEffects);
  }

  prepareTick(): void {
    for (const member of this.core.members.values()) if (this.#isDue(member)) member.prepareTick();
  }

  step(): void {
    for (const member of this.core.members.values()) {
      if (!this.#isDue(member)) continue;
      // Earlier members may have changed what this one checks.
      member.prepareTick();
      member.step();
      this.#checkSystems();
    }
    this.effects.countSinceTick = 0;
    this.core.scope.whenIdle.add(this.#reportEffects);
  }

  capture(): EngineState {
    return { header: { ...this.#stamp(), effects: this.effects.countSinceTick }, blocks: [] };
  }

  planRestore(checkpoint: Checkpoint): RestorePlan {
    const { header, members, tickCount } = checkpoint;
    if (!isRecord(header) || !Number.isSafeInteger(header.effects) || (header.effects as number) < 0)
      throw badCheckpoint('the stack has no header');
    const saved = describeVersion(gameOf(checkpoint), versionOf(checkpoint));
    const own = describeVersion(this.#settings.game, this.#settings.version);
    if (saved !== own)
      throw incompatibleCheckpoint(`the checkpoint is from ${saved}, but this stack runs ${own}.`);
    const names = members.map((member) => member.name);
    const ownNames = [...this.core.members.keys()];
    if (names.length !== ownNames.length || names.some((name, i) => name !== ownNames[i])) {
      throw incompatibleCheckpoint(
        `the checkpoint needs the members ${showChoices(names)}, in that order, but this stack has ${showChoices(ownNames)}.`,
      );
    }
    const plans = members.map(({ name, checkpoint }) => this.core.members.get(name)!.planRestore(checkpoint));
    return {
      commit: () => {
        for (const plan of plans) plan.commit();
        this.effects.restore(tickCount, header.effects as number);
      },
      done() {
        for (const plan of plans) plan.done?.();
      },
    };
  }

  upgrade(checkpoint: Checkpoint, renames: Renames, afterwards: (() => void)[]): Checkpoint {
    requireCheckpointFor(this.info, checkpoint, true);
    const { game, migrate } = this.#settings;
    const [savedVersion, version] = [versionOf(checkpoint), game?.version ?? this.#settings.version];
    // The restore says what is wrong with another game's, or a later version's.
    if (gameOf(checkpoint)?.id !== game?.id || savedVersion > version) return checkpoint;
    const newEngines: Simulation[] = [];
    const members = upgradeMembers(this.core, checkpoint, renames, afterwards, (name) => {
      const engine = this.engines.find((each) => each.name === name);
      if (!engine) return this.#systems.get(name)!.initial;
      newEngines.push(engine.simulation);
      return this.core.members.get(name)!.captureCheckpoint();
    });
    afterwards.push(...newEngines.flatMap((engine) => coreOf(engine)?.planLoad(newEngines) ?? []));
    for (const { definition } of newEngines.length > 0 ? this.#systems.values() : []) {
      const afterLoad = definition.planLoad?.(newEngines);
      if (afterLoad) afterwards.push(() => this.#runGameCode(afterLoad));
    }
    const patch = (): void => {
      const result: unknown = migrate?.(this.#access, savedVersion);
      if (result instanceof Promise)
        throw invalidArgument(
          'restoreSave',
          'migrate must not be async. Fetch what it needs before the load.',
        );
    };
    if (migrate && savedVersion < version) afterwards.push(() => this.#runGameCode(patch));
    return { ...checkpoint, header: { ...(checkpoint.header as object), ...this.#stamp() }, members };
  }

  /** What checkpoints say of the code that made them. */
  #stamp(): { game: GameIdentity | null; version?: number } {
    const { game, version } = this.#settings;
    return { game: game ? { id: game.id, version: game.version } : null, ...(version > 0 && { version }) };
  }

  #runGameCode(change: () => void): void {
    // Checking may replace objects, so it waits for any system or command that could still hold them.
    const isEnclosed = this.core.isTicking || this.#runningCommands > 0;
    this.#runningCommands++;
    try {
      change();
    } finally {
      this.#runningCommands--;
    }
    if (!isEnclosed) this.#checkSystems();
  }

  #isDue(member: EngineCore): boolean {
    return (
      (this.core.tickCount + 1) % ticksBetween(this.info.tickRate, member.path, member.info.tickRate) === 0
    );
  }

  #checkSystems(): void {
    for (const system of this.#systems.values()) system.checkState();
  }

  #admitEngine({ name, simulation }: Member): EngineCore {
    if (typeof simulation?.tick !== 'function' || !simulation.info) {
      throw invalidArgument(
        'Stack',
        `member ${show(name)} is ${show(simulation)}, not a Simulation.${'world' in Object(simulation) ? ' Pass its world.' : ''}`,
      );
    }
    const core = coreOf(simulation) ?? wrapForeign(simulation);
    if (core.path !== '' || this.engines.some((other) => other.simulation === simulation)) {
      throw new OrreryError(
        'in-stack',
        'Stack',
        `member ${show(name)} is in a stack already. Create another.`,
      );
    }
    core.requireSetUp('Stack');
    core.requireNotFaulted('Stack');
    this.engines.push(Object.freeze({ name, simulation }));
    return core;
  }

  #admitSystem(system: SystemDefinition): EngineCore {
    const tickRate = system.tickRate ?? this.info.tickRate;
    const context = Object.assign(this.#createAccess(), { deltaSeconds: 1 / tickRate });
    const member = new SystemMember(system, tickRate, context);
    this.#systems.set(system.key, member);
    return member.core;
  }

  // Closures rather than methods, so that game code can destructure them.
  #createAccess(): StackAccess {
    const { core } = this;
    return {
      get tickCount() {
        return core.tickCount;
      },
      get isReplaying() {
        return core.isReplaying;
      },
      get: (key) => this.get(key),
      stateOf: (system) => this.stateOf(system),
      apply: (command) => core.apply(command),
      emit: (effect, payload) => this.emit(effect, payload),
    };
  }

  #unknown(operation: string, kind: string, name: unknown, names: Iterable<string>): OrreryError {
    const problem = `this stack has no ${kind} ${show(name)}. It has ${showChoices(names)}.`;
    return new OrreryError('unknown-member', operation, problem);
  }
}
