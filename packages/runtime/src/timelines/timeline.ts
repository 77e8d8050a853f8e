import { hashCheckpoint } from '../checkpoints/hash.js';
import { invalidArgument, requireName, requireOptions } from '../checks/arguments.js';
import type { EngineCore } from '../engine/core.js';
import { acceptLentWrites, recordLentWrites } from '../engine/scope.js';
import { OrreryError, show, showChoices } from '../errors.js';
import {
  freeze,
  type History,
  type HistoryOptions,
  HistoryWriter,
  historyOptionNames,
  requireFreeEngine,
} from '../recording/history.js';
import { Player, runWhenReady, type Steps } from '../recording/player.js';
import {
  comparePositions,
  endOf,
  keyframeFor,
  type Recording,
  type ReplayPosition,
  type ReplayTarget,
  requireRecording,
  requireTarget,
} from '../recording/recording.js';
import { findRuleChange, otherRules } from '../recording/rules.js';
import type { Command, Simulation } from '../simulation.js';

export interface TimelineOptions extends HistoryOptions {
  /** The history to begin with. The simulation goes to its start. Default: the present, with no past. */
  readonly recording?: Recording | undefined;
}

/** One line of history, as it was when asked for. */
export interface TimelineBranch {
  readonly name: string;
  /** The branch that it left, and where. The first has none. */
  readonly fork: { readonly branch: string; readonly position: ReplayPosition } | undefined;
  readonly head: ReplayPosition;
}

/** Each holds its whole past, sharing the entries, so that removing one never harms another. */
interface Line extends Omit<TimelineBranch, 'head'> {
  history: History;
}

const CHECKPOINT_SECONDS = 2.5;

const describe = ({ name, fork, history }: Line): TimelineBranch => ({ name, fork, head: endOf(history) });

/** Records a simulation as it is used, and takes it to any moment of that history or of its branches. */
export class Timeline {
  readonly #simulation: Simulation;
  readonly #core: EngineCore;
  readonly #writer: HistoryWriter;
  readonly #lines = new Map<string, Line>();
  /** Set if the recording was made under other rules, so that it can only be looked at. */
  readonly #ruleChange: string | undefined;
  #line: Line;
  /** Undefined at the head. */
  #past: ReplayPosition | undefined;
  #isDisposed = false;

  constructor(simulation: Simulation, options: TimelineOptions = {}) {
    const operation = 'Timeline';
    const core = requireFreeEngine(operation, simulation);
    const { recording } = requireOptions(operation, options, [...historyOptionNames, 'recording']);
    const present = core.captureCheckpoint();
    if (recording) requireRecording(operation, recording);
    const past = recording ?? { start: present, commands: [], waypoints: [], endTickCount: core.tickCount };
    const { checkpointInterval = Math.ceil(CHECKPOINT_SECONDS * core.info.tickRate) } = options;
    this.#simulation = simulation;
    this.#core = core;
    this.#writer = new HistoryWriter(operation, core, past.start, { ...options, checkpointInterval });
    this.#ruleChange = findRuleChange(past.start, present);
    if (recording) core.restoreCheckpoint(recording.start);

    const history = this.#open(past);
    // Under other rules a dropped checkpoint could never be computed again.
    if (!this.#ruleChange) for (const waypoint of history.waypoints) this.#writer.budget.admit(waypoint);
    this.#line = { name: 'main', fork: undefined, history };
    this.#lines.set(this.#line.name, this.#line);
    this.#arrive(this.#line, this.start);
    core.scope.journal = { before: (next) => this.#admit(next), after: (command) => this.#write(command) };
    acceptLentWrites(core.scope);
  }

  get start(): ReplayPosition {
    return { tickCount: this.#line.history.start.tickCount, sequence: 0 };
  }

  /** The end of the present branch. */
  get head(): ReplayPosition {
    return endOf(this.#line.history);
  }

  /** Where the simulation is. */
  get position(): ReplayPosition {
    return { ...(this.#past ?? this.head) };
  }

  /** While this is false, ticks and commands are refused. */
  get isAtHead(): boolean {
    return this.#past === undefined;
  }

  get branch(): TimelineBranch {
    return describe(this.#line);
  }

  /** In order of creation. The first is named `main`. */
  get branches(): TimelineBranch[] {
    return Array.from(this.#lines.values(), describe);
  }

  /** The moments of the present branch, after its start, that a seek reaches without running anything. */
  get checkpoints(): ReplayPosition[] {
    const kept = this.#line.history.waypoints.filter(({ checkpoint }) => checkpoint);
    return kept.map(({ tickCount, sequence }) => ({ tickCount, sequence }));
  }

  /** What the checkpoints of all branches hold beyond the starting state. */
  get checkpointBytes(): number {
    return this.#writer.budget.bytes;
  }

  /**
   * Takes the simulation to a moment of the present branch. If that fails, it stays where it was.
   *
   * It runs from the nearest checkpoint, or from the present if that is nearer, and also recovers from a fault. A
   * seek beyond a stack's effect memory reports effects again, with `isReplaying` set.
   */
  async seek(position: ReplayTarget): Promise<void> {
    await runWhenReady(this.#simulation, this.#travel('seek', this.#line, position));
  }

  /** Takes the simulation to a moment of another branch, by default its head. */
  async selectBranch(name: string, position?: ReplayTarget): Promise<void> {
    const line = this.#lineNamed('selectBranch', name);
    await runWhenReady(this.#simulation, this.#travel('selectBranch', line, position));
  }

  /** Goes on from the present moment, and forgets what came after it on this branch. */
  continueFromHere(): void {
    this.#requireWritable('continueFromHere');
    const old = this.#line.history;
    this.#line.history = this.#historyToHere();
    this.#past = undefined;
    this.#releaseUnused(old);
  }

  /** Goes on from the present moment on a new branch. The old branch keeps its future. */
  createBranch(name: string = this.#unusedName()): TimelineBranch {
    const operation = 'createBranch';
    this.#requireWritable(operation);
    if (this.#lines.has(requireName(operation, 'the name', name)))
      throw new OrreryError(
        'duplicate',
        operation,
        `there is a branch ${show(name)} already. Choose another name.`,
      );
    this.#markHead(true);
    const fork = Object.freeze({ branch: this.#line.name, position: Object.freeze(this.position) });
    this.#line = { name, fork, history: this.#historyToHere() };
    this.#lines.set(name, this.#line);
    this.#past = undefined;
    return this.branch;
  }

  /**
   * Adds a branch from a recording with this timeline's start, as `toRecording` gives, and goes to that start.
   * It replaces a branch of the same name.
   */
  async loadBranch(name: string, recording: Recording, fork?: TimelineBranch['fork']): Promise<void> {
    const operation = 'loadBranch';
    this.#requireFree(operation);
    if (this.#ruleChange) throw otherRules(operation, this.#ruleChange);
    requireName(operation, 'the name', name);
    requireRecording(operation, recording);
    const { start } = this.#line.history;
    if (hashCheckpoint(recording.start) !== hashCheckpoint(start))
      throw invalidArgument(operation, 'the recording starts from another state than this timeline.');
    const line = { name, fork, history: this.#open({ ...recording, start }) };
    await runWhenReady(this.#simulation, this.#travel(operation, line, this.start));
    const old = this.#lines.get(name);
    this.#lines.set(name, line);
    if (old) this.#releaseUnused(old.history);
    for (const waypoint of line.history.waypoints) this.#writer.budget.admit(waypoint);
  }

  /** Forgets a branch other than the present one. Those that left it keep their past. */
  deleteBranch(name: string): void {
    const operation = 'deleteBranch';
    this.#requireFree(operation);
    const line = this.#lineNamed(operation, name);
    if (line === this.#line)
      throw invalidArgument(operation, `${show(name)} is selected. Select another first.`);
    this.#lines.delete(name);
    this.#releaseUnused(line.history);
  }

  /** A branch, by default the present one, from the start to its head as one linear recording. */
  toRecording(branch: string = this.#line.name): Recording {
    const operation = 'toRecording';
    const line = this.#lineNamed(operation, branch);
    if (!this.#isDisposed && !this.#core.isDisposed) {
      this.#requireFree(operation);
      if (line === this.#line) this.#markHead(true);
    }
    return freeze(line.history, this.#headHashOf(line.history));
  }

  /** Stops recording, and leaves the simulation where it is. `toRecording` still works. */
  dispose(): void {
    if (this.#isDisposed) return;
    if (!this.#core.isDisposed) {
      this.#requireFree('dispose');
      this.#markHead(false);
    }
    this.#isDisposed = true;
    this.#core.scope.journal = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  *#travel(operation: string, line: Line, target: ReplayTarget | undefined): Steps {
    this.#requireFree(operation);
    const { history } = line;
    const to = requireTarget(operation, history, operation === 'seek' ? target! : (target ?? endOf(history)));
    this.#markHead(true);
    // What the host wrote in the past belongs to no branch.
    if (this.#past) for (const lender of this.#core.scope.lenders) lender.revertWrites();
    const keyframe = keyframeFor(history, to);
    const here = this.position;
    const canRunOn =
      line === this.#line &&
      !this.#core.scope.fault &&
      comparePositions(keyframe, here) <= 0 &&
      comparePositions(here, to) <= 0;
    if (this.#ruleChange && comparePositions(keyframe, to) !== 0)
      throw otherRules(operation, this.#ruleChange);
    yield* Player.run(operation, this.#core, function* (player) {
      if (!canRunOn) player.restore(keyframe.checkpoint);
      yield* player.advance(history, canRunOn ? here : keyframe, to);
    });
    this.#arrive(line, to);
  }

  #open(recording: Recording): History {
    const history = this.#writer.open(recording);
    if (recording.endHash !== undefined && this.#headHashOf(history) === undefined)
      history.waypoints.push({ ...endOf(recording), hash: recording.endHash });
    return history;
  }

  #arrive(line: Line, position: ReplayPosition): void {
    this.#line = line;
    this.#past = comparePositions(position, this.head) === 0 ? undefined : position;
    this.#writer.trustPresent();
  }

  #admit(operation: string): void {
    if (this.#ruleChange) throw otherRules(operation, this.#ruleChange);
    if (this.#past) {
      const problem = `the timeline is in the past, at tick ${this.#past.tickCount} of ${this.head.tickCount}. Seek to its head, or call continueFromHere or createBranch.`;
      throw new OrreryError('in-past', operation, problem);
    }
    this.#writer.audit(operation);
  }

  #write(command: Command | undefined): void {
    this.#writer.write(this.#line.history, command);
  }

  /** Notes the head's state while the simulation is still there. */
  #markHead(withCheckpoint: boolean): void {
    if (this.#past || this.#ruleChange || this.#core.scope.fault) return;
    recordLentWrites(this.#core.scope);
    this.#writer.mark(this.#line.history, withCheckpoint);
  }

  #headHashOf(history: History): bigint | undefined {
    const last = history.waypoints.at(-1);
    return last && comparePositions(last, endOf(history)) === 0 ? last.hash : undefined;
  }

  #historyToHere(): History {
    const { start, commands, waypoints } = this.#line.history;
    const here = this.position;
    return {
      start,
      commands: commands.slice(0, here.sequence),
      waypoints: waypoints.filter((waypoint) => comparePositions(waypoint, here) <= 0),
      endTickCount: here.tickCount,
    };
  }

  #releaseUnused({ waypoints }: History): void {
    const used = new Set([...this.#lines.values()].flatMap(({ history }) => history.waypoints));
    for (const waypoint of waypoints) if (!used.has(waypoint)) this.#writer.budget.release(waypoint);
  }

  #unusedName(): string {
    let number = this.#lines.size + 1;
    while (this.#lines.has(`branch ${number}`)) number++;
    return `branch ${number}`;
  }

  #lineNamed(operation: string, name: string): Line {
    const line = this.#lines.get(name);
    if (line) return line;
    const problem = `there is no branch ${show(name)}. The branches are ${showChoices(this.#lines.keys())}.`;
    throw new OrreryError('unknown-branch', operation, problem);
  }

  #requireFree(operation: string): void {
    if (this.#isDisposed)
      throw new OrreryError('disposed', operation, 'this timeline has been disposed. Create a new one.');
    this.#core.requireIdle(operation);
    if (this.#core.isReplaying)
      throw new OrreryError('busy', operation, 'a seek is running. Await it first.');
  }

  #requireWritable(operation: string): void {
    this.#requireFree(operation);
    this.#core.requireNotFaulted(operation);
    if (this.#ruleChange) throw otherRules(operation, this.#ruleChange);
  }
}
