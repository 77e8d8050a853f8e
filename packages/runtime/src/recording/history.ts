import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { diffCheckpoints } from '../checkpoints/diff.js';
import { invalidArgument, requireInteger } from '../checks/arguments.js';
import type { EngineCore } from '../engine/core.js';
import { coreOf } from '../engine/engine.js';
import { OrreryError, show } from '../errors.js';
import type { Command, Simulation } from '../simulation.js';
import { CheckpointBudget, type Holder } from './checkpoint-budget.js';
import { comparePositions, endOf, type Recording, type ReplayPosition, type Waypoint } from './recording.js';

export interface HistoryOptions {
  /**
   * Ticks between state hashes, which show where a replay leaves the recorded run. Default: none.
   *
   * The final hash is always kept.
   */
  readonly hashInterval?: number | undefined;
  /**
   * Ticks between checkpoints, from which a replay can start. Default: none, or 2.5 seconds' worth in a timeline.
   *
   * Each has its hash. With this option, the final state is kept too.
   */
  readonly checkpointInterval?: number | undefined;
  /**
   * The most that those checkpoints may hold. Beyond it they are thinned out evenly. Default 256 MiB.
   *
   * A shared block counts once. The first and final states, commands and hashes are outside the cap, and a
   * checkpoint that is dropped leaves its hash. In a timeline the cap covers all branches.
   */
  readonly maxCheckpointBytes?: number | undefined;
  /**
   * Compares the state before each tick and command with the state after the last, and throws if something
   * changed it in between, such as a write through a reference kept from a callback. It costs a checkpoint each time.
   */
  readonly audit?: boolean | undefined;
}

export const historyOptionNames = [
  'hashInterval',
  'checkpointInterval',
  'maxCheckpointBytes',
  'audit',
] as const;

/** A recording that can still grow. */
export interface History extends Recording {
  commands: Recording['commands'][number][];
  waypoints: (Omit<Waypoint, 'checkpoint'> & Holder)[];
  endTickCount: number;
}

/** The core of an outermost simulation that is not ticking, recording or replaying. */
export function requireFreeEngine(operation: string, simulation: Simulation): EngineCore {
  const core = coreOf(simulation);
  if (!core) {
    const problem = `${show(simulation)} is not an Orrery engine or stack. Make your own simulation a member of a Stack.`;
    throw invalidArgument(operation, problem);
  }
  core.requireOutermost(operation);
  core.requireSetUp(operation);
  return core;
}

/** A recording that nothing else will change, and that ends with `endHash` if that is known. */
export function freeze({ start, commands, waypoints, endTickCount }: History, endHash?: bigint): Recording {
  return {
    start,
    commands: [...commands],
    waypoints: waypoints.map(({ checkpoint, ...rest }) => (checkpoint ? { ...rest, checkpoint } : rest)),
    endTickCount,
    ...(endHash === undefined ? {} : { endHash }),
  };
}

/** Writes what happens to a simulation into a history, for recorders and timelines. */
export class HistoryWriter {
  readonly budget: CheckpointBudget;
  readonly #core: EngineCore;
  readonly #hashInterval: number;
  readonly #checkpointInterval: number;
  readonly #isAuditing: boolean;
  #audited: Checkpoint | undefined;

  constructor(operation: string, core: EngineCore, start: Checkpoint, options: HistoryOptions) {
    const read = (name: Exclude<keyof HistoryOptions, 'audit'>, min: number, otherwise: number): number =>
      options[name] === undefined ? otherwise : requireInteger(operation, name, options[name], min);
    this.#core = core;
    this.#hashInterval = read('hashInterval', 1, Infinity);
    this.#checkpointInterval = read('checkpointInterval', 1, Infinity);
    this.#isAuditing = Boolean(options.audit);
    const limit = read('maxCheckpointBytes', 0, 256 * 2 ** 20);
    this.budget = new CheckpointBudget(start, limit, this.#checkpointInterval);
  }

  /** A history that begins as a copy of a recording. */
  open({ start, commands, waypoints, endTickCount }: Recording): History {
    return {
      start,
      commands: [...commands],
      waypoints: waypoints.map((each) => ({ ...each })),
      endTickCount,
    };
  }

  /** Takes the present state as the one that the next audit expects. */
  trustPresent(): void {
    if (this.#isAuditing) this.#audited = this.#core.captureCheckpoint();
  }

  audit(operation: string): void {
    if (!this.#audited || this.#core.scope.fault) return;
    const [change] = diffCheckpoints(this.#audited, this.#core.captureCheckpoint(), { limit: 1 });
    if (!change) return;
    throw new OrreryError(
      'unrecorded-write',
      operation,
      `${`${change.member} ${change.field}`.trim()} went from ${show(change.left)} to ${show(change.right)} outside any tick or command, so a replay would miss it. Make the change inside a system or a command.`,
    );
  }

  /** Adds a command, or without one a tick. */
  write(history: History, command: Command | undefined): void {
    const { scope, tickCount } = this.#core;
    if (scope.fault) return;
    history.endTickCount = tickCount;
    if (command) history.commands.push({ tickCount, command });
    else if (tickCount % this.#checkpointInterval === 0) this.mark(history, true);
    else if (tickCount % this.#hashInterval === 0) this.mark(history, false);
    this.trustPresent();
  }

  /** Makes sure of a waypoint at the end of a history, where the simulation must be. */
  mark(history: History, withCheckpoint: boolean): History['waypoints'][number] {
    const end: ReplayPosition = endOf(history);
    let last = history.waypoints.at(-1);
    if (!last || comparePositions(last, end) < 0) {
      last = { ...end, hash: this.#core.computeStateHash() };
      history.waypoints.push(last);
    }
    if (withCheckpoint && !last.checkpoint) {
      last.checkpoint = this.#core.captureCheckpoint();
      this.budget.admit(last);
    }
    return last;
  }
}
