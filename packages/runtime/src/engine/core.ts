import { BlockList } from '../checkpoints/block-list.js';
import { assembleCheckpoint } from '../checkpoints/captured.js';
import type { Checkpoint, SimulationInfo } from '../checkpoints/checkpoint.js';
import { fieldNamers } from '../checkpoints/diff.js';
import { combineHashes, hashCheckpoint, sumBlocks } from '../checkpoints/hash.js';
import type { Renames } from '../checkpoints/renames.js';
import { reportingDamage, requireCheckpointFor } from '../checkpoints/validate.js';
import { invalidArgument } from '../checks/arguments.js';
import { FixedStepClock } from '../clock.js';
import { cloneData } from '../data/plain-data.js';
import { OrreryError, show, showChoices } from '../errors.js';
import { Listeners } from '../listeners.js';
import type { Command, Simulation } from '../simulation.js';
import type { EngineRules, RestorePlan } from './rules.js';
import {
  acceptLentWrites,
  createScope,
  finishOutermost,
  recordLentWrites,
  runWhenIdle,
  type Scope,
  transact,
  transactCommand,
} from './scope.js';

const call = (listener: () => void): void => listener();

/** The part of the `Simulation` contract that is the same for every engine. */
export class EngineCore {
  tickCount: number = 0;
  isTicking: boolean = false;
  isDisposed: boolean = false;
  /** Whether its clock asked for the last tick. If not, the clock's `alpha` says nothing of what to draw. */
  isPaced: boolean = false;
  /** Called after each tick of the outermost simulation, also one that runs again. They only watch, and never throw. */
  readonly tickListeners: Listeners<() => void> = new Listeners();
  scope: Scope = createScope(this);
  /** Its name as seen from the outermost stack, or empty if it is outermost. */
  path: string = '';
  readonly members: Map<string, EngineCore> = new Map();
  readonly #rules: EngineRules;
  readonly #restoreListeners = new Listeners<() => void>();
  readonly #announceRestore = (): void =>
    void this.#restoreListeners.notify((listener) => listener(), this.#rules.onError);
  #clock: FixedStepClock | undefined;

  constructor(rules: EngineRules) {
    this.#rules = rules;
    if (rules.nameFields) fieldNamers.set(rules.info.kind, rules.nameFields);
  }

  get info(): SimulationInfo {
    return this.#rules.info;
  }

  get commandTypes(): string[] {
    return Object.keys(this.#rules.commands);
  }

  get isReplaying(): boolean {
    return this.scope.replayDepth > 0;
  }

  /** True while `restoreSave` runs, as opposed to a rollback or a seek. */
  get isLoadingSave(): boolean {
    return this.scope.isLoadingSave;
  }

  /** Whether a tick or a command is running, here or elsewhere in the same stack. */
  get isInside(): boolean {
    return this.scope.depth > 0;
  }

  /**
   * The interval of the stack member whose tick is running, and so the time that a call made now stands for. In
   * nested stacks it is the innermost member's. Between ticks, as for a player's held input, it is the outermost stack's.
   */
  get callerDeltaSeconds(): number {
    return 1 / this.scope.caller.info.tickRate;
  }

  /** While this is false, a hot mutator may skip `run` and the argument object that it needs. */
  get isObserved(): boolean {
    const { scope } = this;
    if (scope.depth > 0) return scope.transaction?.saved.has(this) === false;
    return scope.journal !== undefined || scope.lock !== undefined;
  }

  /** The clock behind `update`. */
  get clock(): FixedStepClock {
    const { tickRate } = this.info;
    if (this.#clock?.tickRate !== tickRate) this.#clock = new FixedStepClock({ tickRate });
    return this.#clock;
  }

  requireAlive(operation: string): void {
    if (!this.isDisposed) return;
    throw new OrreryError(
      'disposed',
      operation,
      `this ${this.info.kind} has been disposed. Create a new one.`,
    );
  }

  /** Guards a change that no command can express, such as registering code. */
  requireSetUp(operation: string): void {
    this.requireIdle(operation);
    this.scope.lock?.requireOpen(operation);
    if (this.scope.journal || this.isReplaying) {
      throw new OrreryError(
        'recording',
        operation,
        'this cannot be recorded or replayed. Do it before or after.',
      );
    }
  }

  requireIdle(operation: string): void {
    this.requireAlive(operation);
    if (!this.isInside) return;
    throw new OrreryError(
      'busy',
      operation,
      'a tick or command is running. Call this after it has returned.',
    );
  }

  requireOutermost(operation: string): void {
    if (this.path === '') return;
    throw new OrreryError(
      'in-stack',
      operation,
      `${show(this.path)} belongs to a stack. Call this on the stack.`,
    );
  }

  requireNotFaulted(operation: string): void {
    if (!this.scope.fault) return;
    const problem = 'an earlier tick threw part-way, so the state is incomplete. Restore a checkpoint.';
    throw new OrreryError('faulted', operation, problem, this.scope.fault);
  }

  /** Call before handing out writable storage. Outside ticks and commands, a recording refuses it. */
  beforeRawWrite(operation: string): void {
    this.requireAlive(operation);
    if (!this.isInside) this.scope.lock?.requireOpen(operation);
    if (!this.isInside && this.scope.journal) {
      const problem =
        'a replay would miss this write. While recording, make it inside a system or a command.';
      throw new OrreryError('unrecorded-write', operation, problem);
    }
    this.#joinTransaction();
  }

  /** Runs one of the engine's commands, and returns its result. Public mutators call this. */
  run<Result = void>(type: string, args?: unknown): Result {
    return this.#run(type, args, '') as Result;
  }

  /** `inner` names a member that only the engine itself knows. */
  #run(type: string, args: unknown, inner: string): unknown {
    this.requireAlive(type);
    const execute = this.#handlerOf(type, inner);
    const { scope } = this;
    const isOutermost = scope.depth === 0;
    if (isOutermost) scope.lock?.requireOpen(type);
    if (isOutermost) this.requireNotFaulted(type);
    const isGameCommand = isOutermost && this.#rules.undoesCommands;
    if (isGameCommand) recordLentWrites(scope);
    const command = isOutermost && scope.journal ? this.#describe(type, args, inner) : undefined;
    if (command) scope.journal!.before(type);
    this.#joinTransaction();
    let result: unknown;
    scope.depth++;
    try {
      result = isGameCommand ? transactCommand(scope, () => execute(args)) : execute(args);
    } catch (error) {
      scope.depth--;
      if (isOutermost) runWhenIdle(scope);
      throw error;
    }
    scope.depth--;
    if (isGameCommand) acceptLentWrites(scope);
    if (isOutermost) finishOutermost(scope, command);
    return result;
  }

  apply(command: Command): void {
    if (typeof command?.type !== 'string' || typeof (command.member ?? '') !== 'string') {
      throw invalidArgument('apply', `${show(command)} is not a command: { type, member?, args? }.`);
    }
    let target: EngineCore = this;
    const names = command.member ? command.member.split(':') : [];
    while (names.length > 0 && !target.#rules.forward) target = target.memberNamed('apply', names.shift()!);
    target.#run(command.type, command.args, names.join(':'));
  }

  memberNamed(operation: string, name: string): EngineCore {
    const member = this.members.get(name);
    if (member) return member;
    const problem = `there is no member ${show(name)}. The members are ${showChoices(this.members.keys())}.`;
    throw new OrreryError('unknown-member', operation, problem);
  }

  tick(): void {
    const { scope } = this;
    this.requireOutermost('tick');
    this.requireIdle('tick');
    scope.lock?.requireOpen('tick');
    this.requireNotFaulted('tick');
    recordLentWrites(scope);
    scope.journal?.before('tick');
    this.prepareTick();
    try {
      this.step();
    } catch (cause) {
      scope.fault = { cause };
      throw cause;
    }
    acceptLentWrites(scope);
    this.isPaced = false;
    this.tickListeners.forEach(call);
    finishOutermost(scope);
  }

  /** Runs the ticks that a frame of this length makes due, and returns how many. */
  update(deltaSeconds: number): number {
    this.requireOutermost('update');
    this.requireIdle('update');
    this.scope.lock?.requireOpen('update');
    const due = this.clock.advance(deltaSeconds);
    for (let i = 0; i < due; i++) this.tick();
    if (due > 0) this.isPaced = true;
    return due;
  }

  /** For stacks. */
  prepareTick(): void {
    this.requireAlive('tick');
    this.#rules.prepareTick?.();
  }

  /** For stacks. */
  step(): void {
    const { scope } = this;
    const { caller } = scope;
    scope.caller = this;
    scope.depth++;
    this.isTicking = true;
    try {
      this.#rules.step();
      this.tickCount++;
    } finally {
      this.isTicking = false;
      scope.depth--;
      scope.caller = caller;
    }
  }

  computeStateHash(): bigint {
    this.#requireBetweenTicks('computeStateHash');
    const { header, blocks, members: own = [] } = this.#rules.capture();
    const members = own.map(({ name, checkpoint }) => [name, hashCheckpoint(checkpoint)] as const);
    for (const [name, member] of this.members) members.push([name, member.computeStateHash()]);
    return combineHashes(
      { info: this.info, tickCount: this.tickCount, header },
      sumBlocks(BlockList.from(blocks)),
      members,
    );
  }

  captureCheckpoint(): Checkpoint {
    // Half a tick must never be saved over a good state.
    this.requireNotFaulted('captureCheckpoint');
    return this.#capture();
  }

  restoreCheckpoint(checkpoint: Checkpoint): void {
    this.#requireFreeToJump('restoreCheckpoint');
    this.#commit(this.planRestore(checkpoint));
    runWhenIdle(this.scope);
  }

  /** Restores a save from before a patch, and runs the game's migrations on it. Call it as `restoreSave`. */
  restoreSave(saved: Checkpoint, renames: Renames): void {
    const { scope } = this;
    this.#requireFreeToJump('restoreSave');
    const migrations: (() => void)[] = [];
    scope.isLoadingSave = true;
    try {
      const plan = this.planRestore(this.upgrade(saved, renames, migrations));
      if (migrations.length > 0) this.#commitAndMigrate(plan, migrations);
      else this.#commit(plan);
    } finally {
      scope.isLoadingSave = false;
      runWhenIdle(scope);
    }
  }

  /** Returns the function that unsubscribes. */
  onRestored(listener: () => void): () => void {
    this.requireAlive('onRestored');
    return this.#restoreListeners.subscribe('onRestored', listener);
  }

  /** For stacks. */
  planRestore(saved: Checkpoint, isUndo: boolean = false): RestorePlan {
    this.requireAlive('restoreCheckpoint');
    const checkpoint = this.#migrateState(saved);
    requireCheckpointFor(this.info, checkpoint, !this.#rules.tickRateIsState);
    const plan = reportingDamage(() => this.#rules.planRestore(checkpoint, isUndo));
    return {
      commit: () => {
        this.tickCount = checkpoint.tickCount;
        plan.commit();
      },
      done: () => {
        plan.done?.();
        this.scope.whenIdle.add(this.#announceRestore);
      },
    };
  }

  /** For stacks. */
  upgrade(saved: Checkpoint, renames: Renames, afterwards: (() => void)[]): Checkpoint {
    this.requireAlive('restoreSave');
    const checkpoint = this.#migrateState(saved);
    return this.#rules.upgrade?.(checkpoint, renames, afterwards) ?? checkpoint;
  }

  /** For stacks. */
  planLoad(newEngines: readonly Simulation[]): (() => void) | undefined {
    return this.#rules.planLoad?.(newEngines);
  }

  /** For stacks: makes this engine, and everything in it, part of another's scope. */
  join(scope: Scope, path: string): void {
    for (const lender of this.scope.lenders) scope.lenders.add(lender);
    this.scope = scope;
    this.path = path;
    for (const [name, member] of this.members) member.join(scope, `${path}:${name}`);
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.requireOutermost('dispose');
    this.requireIdle('dispose');
    this.release();
  }

  /** For stacks. */
  release(): void {
    this.isDisposed = true;
    for (const member of this.members.values()) member.release();
    this.#rules.dispose?.();
  }

  #requireFreeToJump(operation: string): void {
    this.requireOutermost(operation);
    this.requireIdle(operation);
    this.scope.lock?.requireOpen(operation);
    if (!this.scope.journal) return;
    throw new OrreryError(
      'recording',
      operation,
      'a recording cannot jump in time. Stop the recorder first.',
    );
  }

  #commit(plan: RestorePlan): void {
    plan.commit();
    this.scope.fault = undefined;
    this.#clock?.reset();
    plan.done?.();
  }

  /** One transaction, so that engines can also put back what no checkpoint holds. */
  #commitAndMigrate(plan: RestorePlan, migrations: readonly (() => void)[]): void {
    const { scope } = this;
    const { fault } = scope;
    const before = fault ? undefined : this.captureCheckpoint();
    transact(scope, () => {
      scope.transaction!.undo.push(() => {
        if (before) this.#commit(this.planRestore(before));
        scope.fault = fault;
      });
      this.#commit(plan);
      scope.depth++;
      try {
        for (const migrate of migrations) migrate();
      } finally {
        scope.depth--;
      }
    });
  }

  #migrateState(saved: Checkpoint): Checkpoint {
    const { info } = this;
    const version = saved?.info?.stateVersion;
    if (!this.#rules.migrateState || !(version >= 1 && version < info.stateVersion)) return saved;
    requireCheckpointFor({ ...info, stateVersion: version }, saved, false);
    const migrated = this.#rules.migrateState(saved);
    return { ...migrated, info: { ...migrated.info, stateVersion: info.stateVersion } };
  }

  #handlerOf(type: string, inner: string): (args: unknown) => unknown {
    const { commands } = this.#rules;
    if (inner) return (args) => this.#rules.forward!({ type, member: inner, args });
    if (Object.hasOwn(commands, type)) return commands[type] as (args: unknown) => unknown;
    if (this.#rules.forward) return (args) => this.#rules.forward!({ type, args });
    const problem = `this ${this.info.kind} has no command ${show(type)}. It has ${showChoices(this.commandTypes)}.`;
    throw new OrreryError('unknown-command', 'apply', problem);
  }

  #describe(type: string, args: unknown, inner: string): Command {
    const member = this.path && inner ? `${this.path}:${inner}` : this.path || inner;
    return cloneData(type, 'command', { type, member: member || undefined, args });
  }

  #capture(): Checkpoint {
    this.#requireBetweenTicks('captureCheckpoint');
    const { header, blocks, members: own = [] } = this.#rules.capture();
    const members = [...own];
    for (const [name, member] of this.members) members.push({ name, checkpoint: member.captureCheckpoint() });
    return assembleCheckpoint({ info: { ...this.info }, tickCount: this.tickCount, header, members }, blocks);
  }

  // Saving on first touch means that a command pays only for the engines that it changes.
  #joinTransaction(): void {
    const { transaction } = this.scope;
    if (!transaction || transaction.saved.has(this) || this.#rules.undoesCommands) return;
    const checkpoint = this.#capture();
    transaction.saved.add(this);
    transaction.undo.push(() => {
      const plan = this.planRestore(checkpoint, true);
      plan.commit();
      transaction.afterUndo.push(() => plan.done?.());
    });
  }

  #requireBetweenTicks(operation: string): void {
    this.requireAlive(operation);
    if (!this.isTicking) return;
    throw new OrreryError(
      'busy',
      operation,
      `this ${this.info.kind} is in mid-tick. Call this between ticks.`,
    );
  }
}
