import type { Command, Member, Simulation, Stack, Timeline } from '@orrery/runtime';
import { coreOf } from '@orrery/runtime/engine';
import { refuse, type World } from '@orrery/toolkit';
import { kindOf, type Tools } from '@orrery/toolkit/host';
import { Branches } from './branches.js';
import { FiledEdits } from './filed-edits.js';
import { type Label, Labels } from './labels.js';
import type { Origin } from './origin.js';
import { ProbeSet } from './probe-set.js';
import type { OwnWorld } from './rebuild.js';
import { UndoStack } from './undo.js';

export interface ProjectParts {
  readonly name: string;
  readonly description?: string | undefined;
  /** How long a run of its scene lasts. */
  readonly ticks?: number | undefined;
  readonly simulation: Simulation;
  /** A host's world is neither disposed nor rebuilt. */
  readonly isHosted?: boolean;
  readonly origin?: Origin | undefined;
  readonly timeline?: Timeline | undefined;
  /** From a save. */
  readonly labels?: readonly Label[] | undefined;
}

export interface EditOptions {
  /** In the past, goes on from there on a new branch, instead of being refused. */
  readonly startsBranch?: boolean | undefined;
  /** Edits in a row with the same group, such as the dabs of a stroke, are undone together. */
  readonly undoGroup?: string | undefined;
}

/** The weight of the latest measurement in an average. */
const SMOOTHING = 0.1;

function enginesOf(simulation: Simulation, path: string = ''): Member[] {
  if (simulation.info.kind !== 'stack') return [{ name: path || simulation.info.kind, simulation }];
  return (simulation as Stack).engines.flatMap((member) =>
    enginesOf(member.simulation, path ? `${path}:${member.name}` : member.name),
  );
}

/** One world, with its history and what is being watched in it. */
export class Project implements World {
  readonly parts: ProjectParts;
  readonly simulation: Simulation;
  readonly engines: readonly Member[];
  readonly names: Labels;
  readonly probes: ProbeSet = new ProbeSet(this);
  readonly filed: FiledEdits = new FiledEdits();
  selected: World['selected'];
  /** A running average. */
  tickMilliseconds: number | undefined;
  readonly #stops: (() => void)[];
  #branches: Branches | undefined;
  #undoStack: UndoStack | undefined;

  constructor(parts: ProjectParts, tools: Tools) {
    this.parts = parts;
    this.simulation = parts.simulation;
    this.engines = enginesOf(parts.simulation);
    this.names = new Labels(parts.simulation, parts.timeline, parts.labels);
    this.#stops = this.engines.flatMap(
      ({ simulation }) => kindOf(tools, simulation.info).watch?.(simulation) ?? [],
    );
  }

  get labels(): Record<string, number> {
    return this.names.present;
  }

  get timeline(): Timeline {
    return (
      this.parts.timeline ?? refuse("the host's world keeps no history here. Pass keepsHistory", 'no-history')
    );
  }

  get branches(): Branches {
    this.#branches ??= new Branches(this.timeline, this.names, this.probes);
    return this.#branches;
  }

  get undoStack(): UndoStack {
    this.#undoStack ??= new UndoStack(this.branches);
    return this.#undoStack;
  }

  get branchName(): string {
    return this.parts.timeline?.branch.name ?? 'main';
  }

  /** Why the last tick threw part-way, if it did. */
  get fault(): string | undefined {
    const fault = coreOf(this.simulation)?.scope.fault;
    return fault && String((fault.cause as Error)?.message ?? fault.cause);
  }

  apply(command: Command): void {
    // A lone engine is listed under its kind.
    const isForWhole =
      this.engines[0]?.simulation === this.simulation && command.member === this.engines[0].name;
    this.simulation.apply(isForWhole ? { ...command, member: undefined } : command);
  }

  /** Gives the remedy in the workbench's own terms. */
  requireNotFaulted(): void {
    if (this.fault === undefined || !this.parts.timeline) return;
    refuse('an earlier tick failed part-way, as status tells. Use returnToHead or seekTick', 'faulted');
  }

  requireAtHead(): void {
    this.requireNotFaulted();
    const { timeline } = this.parts;
    if (!timeline || timeline.isAtHead) return;
    const place = `tick ${timeline.position.tickCount} of ${timeline.head.tickCount}`;
    refuse(
      `the timeline is in the past, at ${place}. Use returnToHead, createBranch or continueBranch`,
      'in-past',
    );
  }

  /** Runs an edit, which may be several commands. One that is refused part-way, or does nothing, leaves no trace. */
  async edit<Result>(action: string, work: () => Result, options: EditOptions): Promise<Result> {
    this.requireNotFaulted();
    const { timeline } = this.parts;
    if (!timeline) return work();
    const { place } = this.branches;
    const added = options.startsBranch && !timeline.isAtHead ? this.branches.create() : undefined;
    this.requireAtHead();
    const step = { action, group: options.undoGroup, place, added, endedThere: added === undefined };
    const hasWritten = (): boolean => timeline.head.sequence !== place.position.sequence;
    try {
      const result = work();
      if (hasWritten()) this.undoStack.push(step);
      else if (added !== undefined) await this.undoStack.revert(step);
      return result;
    } catch (error) {
      if (hasWritten() || added !== undefined) await this.undoStack.revert(step);
      throw error;
    }
  }

  async tick(): Promise<void> {
    const start = performance.now();
    await this.simulation.whenReady?.();
    this.simulation.tick();
    const latest = performance.now() - start;
    const average = this.tickMilliseconds ?? latest;
    this.tickMilliseconds = average + SMOOTHING * (latest - average);
    this.probes.sample();
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.parts.timeline?.dispose();
    if (!this.parts.isHosted) (this.simulation as OwnWorld).dispose();
  }
}
