import type { Block, Checkpoint } from '../checkpoints/checkpoint.js';
import { BlockSum, combineHashes } from '../checkpoints/hash.js';
import type { Renames } from '../checkpoints/renames.js';
import { requireCheckpointFor } from '../checkpoints/validate.js';
import { FixedStepClock } from '../clock.js';
import { cloneData, type Data } from '../data/plain-data.js';
import { OrreryError, show, showChoices } from '../errors.js';
import type { Command, SimulationInfo } from '../simulation.js';
import { createScope, finishOutermost, type Scope, transact } from './scope.js';

export interface EngineState {
  /** Must share nothing mutable with the engine. */
  readonly header: Data;
  readonly blocks: readonly Block[];
}

/** A restore that has been checked. Every plan of a stack commits before any is told that it is done. */
export interface RestorePlan {
  /** Must not throw, so it runs no host code. */
  commit(): void;
  /** Host callbacks go here. */
  done?(): void;
}

/** What an engine supplies. `EngineCore` adds everything that the contract says about all engines. */
export interface EngineRules {
  readonly info: SimulationInfo;
  /** Set if a restore may change `info.tickRate`. */
  readonly tickRateIsState?: boolean;
  /** Every mutator, by command type. Each checks its untrusted argument before it changes anything. */
  readonly commands: Readonly<Record<string, (args: never) => unknown>>;
  /** Takes the commands that `commands` lacks, which are otherwise refused. */
  forward?(command: Command): void;
  /** Set if commands may throw after changing members of this scope; the core then undoes those changes. */
  readonly undoesCommands?: boolean;
  /** May refuse a tick without faulting the world. Changes no state, and may run twice for one tick. */
  prepareTick?(): void;
  /** `tickCount` rises after it returns. */
  step(): void;
  capture(): EngineState;
  /** Checks the checkpoint, and changes nothing. An undo takes back a failed command, so it keeps what is transient. */
  planRestore(checkpoint: Checkpoint, isUndo: boolean): RestorePlan;
  /**
   * Turns a checkpoint of an earlier `stateVersion` into today's layout, and changes nothing. It runs before
   * `upgrade` and `planRestore`, so every way of restoring opens old data. The core sets the new version.
   */
  migrateState?(checkpoint: Checkpoint): Checkpoint;
  /** Fits a save from an earlier release or patch to this engine, for `planRestore` to check. Changes nothing. */
  upgrade?(checkpoint: Checkpoint, renames: Renames): Checkpoint;
  dispose?(): void;
}

/** The part of the `Simulation` contract that is the same for every engine. */
export class EngineCore {
  tickCount: number = 0;
  isTicking: boolean = false;
  isDisposed: boolean = false;
  scope: Scope = createScope();
  /** Its name as seen from the outermost stack, or empty if it is outermost. */
  path: string = '';
  readonly members: Map<string, EngineCore> = new Map();
  readonly #rules: EngineRules;
  readonly #blockSum = new BlockSum();
  #clock: FixedStepClock | undefined;

  constructor(rules: EngineRules) {
    this.#rules = rules;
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

  /** Whether a tick or a command is running, here or elsewhere in the same stack. */
  get isInside(): boolean {
    return this.scope.depth > 0;
  }

  /**
   * The interval of the stack member whose tick is running, and so the time that a call made now stands for. In
   * nested stacks it is the innermost member's. Undefined between ticks, and in a command from outside.
   */
  get callerDeltaSeconds(): number | undefined {
    return this.scope.caller && 1 / this.scope.caller.info.tickRate;
  }

  /** While this is false, a hot mutator may skip `run` and the argument object that it needs. */
  get isObserved(): boolean {
    const { scope } = this;
    return scope.depth === 0 ? scope.journal !== undefined : scope.transaction?.saved.has(this) === false;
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

  requireSound(operation: string): void {
    if (!this.scope.fault) return;
    const problem = 'an earlier tick threw part-way, so the state is incomplete. Restore a checkpoint.';
    throw new OrreryError('faulted', operation, problem, this.scope.fault);
  }

  /** Call before handing out writable storage. Outside ticks and commands, a recording refuses it. */
  beforeRawWrite(operation: string): void {
    this.requireAlive(operation);
    if (!this.isInside && this.scope.journal) {
      const problem =
        'a replay would miss this write. While recording, make it inside a system or a command.';
      throw new OrreryError('unrecorded-write', operation, problem);
    }
    this.#joinTransaction();
  }

  /** Runs one of the engine's commands, and returns its result. Public mutators call this. */
  run<Result = void>(type: string, args?: unknown): Result {
    this.requireAlive(type);
    const execute = this.#handlerOf(type);
    const { scope } = this;
    const isOutermost = scope.depth === 0;
    if (isOutermost) this.requireSound(type);
    const command = isOutermost && scope.journal ? this.#describe(type, args) : undefined;
    if (command) scope.journal!.before(type);
    this.#joinTransaction();
    let result: unknown;
    scope.depth++;
    try {
      result =
        isOutermost && this.#rules.undoesCommands ? transact(scope, () => execute(args)) : execute(args);
    } finally {
      scope.depth--;
    }
    if (isOutermost) finishOutermost(scope, command);
    return result as Result;
  }

  apply(command: Command): void {
    if (typeof command?.type !== 'string' || typeof (command.member ?? '') !== 'string') {
      throw new OrreryError(
        'invalid-argument',
        'apply',
        `${show(command)} is not a command: { type, member?, args? }.`,
      );
    }
    let target: EngineCore = this;
    for (const name of command.member ? command.member.split(':') : [])
      target = target.memberNamed('apply', name);
    target.run(command.type, command.args);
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
    this.requireSound('tick');
    scope.journal?.before('tick');
    this.prepareTick();
    try {
      this.step();
    } catch (cause) {
      scope.fault = { cause };
      throw cause;
    }
    finishOutermost(scope);
  }

  /** Runs the ticks that a frame of this length makes due, and returns how many. */
  update(deltaSeconds: number): number {
    this.requireOutermost('update');
    this.requireIdle('update');
    const due = this.clock.advance(deltaSeconds);
    for (let i = 0; i < due; i++) this.tick();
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
    const { header, blocks } = this.#rules.capture();
    const members = [...this.members].map(([name, member]) => [name, member.computeStateHash()] as const);
    return combineHashes(
      { info: this.info, tickCount: this.tickCount, header },
      this.#blockSum.of(blocks),
      members,
    );
  }

  captureCheckpoint(): Checkpoint {
    // Half a tick must never be saved over a good state.
    this.requireSound('captureCheckpoint');
    return this.#capture();
  }

  restoreCheckpoint(checkpoint: Checkpoint): void {
    this.requireOutermost('restoreCheckpoint');
    this.requireIdle('restoreCheckpoint');
    if (this.scope.journal) {
      const problem = 'a recording cannot jump in time. Stop the recorder first.';
      throw new OrreryError('recording', 'restoreCheckpoint', problem);
    }
    const plan = this.planRestore(checkpoint);
    plan.commit();
    this.scope.fault = undefined;
    this.#clock?.reset();
    plan.done?.();
  }

  /** For stacks. */
  planRestore(saved: Checkpoint, isUndo: boolean = false): RestorePlan {
    this.requireAlive('restoreCheckpoint');
    const checkpoint = this.#migrateState(saved);
    requireCheckpointFor(this.info, checkpoint, !this.#rules.tickRateIsState);
    const plan = this.#rules.planRestore(checkpoint, isUndo);
    return {
      commit: () => {
        this.tickCount = checkpoint.tickCount;
        plan.commit();
      },
      done: () => plan.done?.(),
    };
  }

  upgrade(saved: Checkpoint, renames: Renames): Checkpoint {
    this.requireAlive('restoreSave');
    const checkpoint = this.#migrateState(saved);
    return this.#rules.upgrade?.(checkpoint, renames) ?? checkpoint;
  }

  /** For stacks: makes this engine, and everything in it, part of another's scope. */
  join(scope: Scope, path: string): void {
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

  #migrateState(saved: Checkpoint): Checkpoint {
    const { info } = this;
    const version = saved?.info?.stateVersion;
    if (!this.#rules.migrateState || !(version >= 1 && version < info.stateVersion)) return saved;
    requireCheckpointFor({ ...info, stateVersion: version }, saved, false);
    const migrated = this.#rules.migrateState(saved);
    return { ...migrated, info: { ...migrated.info, stateVersion: info.stateVersion } };
  }

  #handlerOf(type: string): (args: unknown) => unknown {
    const { commands } = this.#rules;
    if (Object.hasOwn(commands, type)) return commands[type] as (args: unknown) => unknown;
    if (this.#rules.forward) return (args) => this.#rules.forward!({ type, args });
    const problem = `this ${this.info.kind} has no command ${show(type)}. It has ${showChoices(this.commandTypes)}.`;
    throw new OrreryError('unknown-command', 'apply', problem);
  }

  #describe(type: string, args: unknown): Command {
    return cloneData(type, 'command', { type, member: this.path || undefined, args });
  }

  #capture(): Checkpoint {
    this.#requireBetweenTicks('captureCheckpoint');
    const { header, blocks } = this.#rules.capture();
    const members: Checkpoint['members'][number][] = [];
    for (const [name, member] of this.members) members.push({ name, checkpoint: member.captureCheckpoint() });
    return { info: { ...this.info }, tickCount: this.tickCount, header, blocks, members };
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
