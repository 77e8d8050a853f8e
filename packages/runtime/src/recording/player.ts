import { formatHash } from '@orrery/maths';
import type { Checkpoint } from '../checkpoints/checkpoint.js';
import type { EngineCore } from '../engine/core.js';
import { acceptLentWrites, type Journal } from '../engine/scope.js';
import { OrreryError } from '../errors.js';
import type { Simulation } from '../simulation.js';
import { comparePositions, countEarly, endOf, type Recording, type ReplayPosition } from './recording.js';
import { findRuleChange, otherRules } from './rules.js';

/** Work that pauses before each tick, so that one piece of code serves simulations with and without `whenReady`. */
export type Steps<Result = void> = Generator<void, Result, void>;

export function runNow<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const next = steps.next();
    if (next.done) return next.value;
  }
}

export async function runWhenReady<Result>(simulation: Simulation, steps: Steps<Result>): Promise<Result> {
  if (!simulation.whenReady) return runNow(steps);
  let next = steps.next();
  while (!next.done) {
    next = await simulation.whenReady().then(
      () => steps.next(),
      (error) => steps.throw(error),
    );
  }
  return next.value;
}

/** Has a simulation to itself while recorded history runs again. */
export class Player {
  /** The state before it began, unless the world had faulted. */
  readonly before: Checkpoint | undefined;
  readonly #operation: string;
  readonly #core: EngineCore;
  #isOwnCall = false;
  // As the journal, it also makes the core refuse restores and raw writes while a tick is awaited.
  readonly #guard: Journal = {
    before: (operation) => {
      if (!this.#isOwnCall)
        throw new OrreryError('busy', operation, 'a replay is running. Call this after it has finished.');
      this.#isOwnCall = false;
    },
    after() {},
  };

  private constructor(operation: string, core: EngineCore) {
    this.#operation = operation;
    this.#core = core;
    this.before = core.scope.fault ? undefined : core.captureCheckpoint();
  }

  /** Runs `work` with `isReplaying` set, and puts the simulation back if that throws. */
  static *run<Result>(
    operation: string,
    core: EngineCore,
    work: (player: Player) => Steps<Result>,
  ): Steps<Result> {
    const { scope } = core;
    const { journal } = scope;
    const player = new Player(operation, core);
    scope.journal = player.#guard;
    scope.replayDepth++;
    try {
      return yield* work(player);
    } catch (cause) {
      player.putBack(cause);
      throw cause;
    } finally {
      scope.replayDepth--;
      scope.journal = journal;
      acceptLentWrites(scope);
    }
  }

  putBack(cause?: unknown): void {
    if (this.#core.isDisposed) return;
    if (this.before) this.restore(this.before);
    else this.#core.scope.fault = { cause };
  }

  restore(checkpoint: Checkpoint): void {
    const { scope } = this.#core;
    scope.journal = undefined;
    try {
      this.#core.restoreCheckpoint(checkpoint);
    } finally {
      scope.journal = this.#guard;
    }
  }

  /** Restores a state in order to run on from it, which needs the rules that it was made under. */
  resumeFrom(checkpoint: Checkpoint): void {
    const requireSameRules = (own: Checkpoint | undefined): void => {
      const change = own && findRuleChange(checkpoint, own);
      if (change) throw otherRules(this.#operation, change);
    };
    requireSameRules(this.before);
    this.restore(checkpoint);
    if (!this.before) requireSameRules(this.#core.captureCheckpoint());
  }

  /** Runs on from `from`, where the simulation is, and checks each recorded hash on the way. */
  *advance(recording: Recording, from: ReplayPosition, to: ReplayPosition): Steps {
    const { commands, waypoints, endHash } = recording;
    const at = { tickCount: from.tickCount, sequence: from.sequence };
    let nextWaypoint = countEarly(waypoints, (waypoint) => comparePositions(waypoint, from) <= 0);
    let lastMatch = from.tickCount;
    while (comparePositions(at, to) < 0) {
      const entry = commands[at.sequence];
      const command = entry?.tickCount === at.tickCount ? entry.command : undefined;
      if (!command) yield;
      this.#isOwnCall = true;
      if (command) this.#core.apply(command);
      else this.#core.tick();
      at[command ? 'sequence' : 'tickCount']++;
      const waypoint = waypoints[nextWaypoint];
      if (!waypoint || comparePositions(waypoint, at) > 0) continue;
      this.#requireHash(waypoint.hash, lastMatch);
      lastMatch = at.tickCount;
      nextWaypoint++;
    }
    if (endHash !== undefined && comparePositions(to, endOf(recording)) === 0)
      this.#requireHash(endHash, lastMatch);
  }

  #requireHash(recorded: bigint, lastMatch: number): void {
    const hash = this.#core.computeStateHash();
    if (hash === recorded) return;
    throw new OrreryError(
      'replay-diverged',
      this.#operation,
      `at tick ${this.#core.tickCount} the hash is ${formatHash(hash)}, not the recorded ${formatHash(recorded)}; the last known match was at tick ${lastMatch}. Check that the code is the same and keeps all its state in the world.`,
    );
  }
}
