import type { Recording, ReplayPosition, Timeline, TimelineBranch } from '@orrery/runtime';
import type { Label, Labels } from './labels.js';
import type { ProbeSet } from './probe-set.js';

/** All that a branch is, apart from its timeline. */
export interface KeptBranch extends Pick<TimelineBranch, 'name' | 'fork'> {
  readonly recording: Recording;
  readonly labels: readonly Label[];
  readonly restoreReadings?: () => void;
}

export interface Place {
  readonly branch: string;
  readonly position: ReplayPosition;
}

/** A timeline's branches, with the labels and the probes' readings that belong to each. */
export class Branches {
  readonly #timeline: Timeline;
  readonly #labels: Labels;
  readonly #probes: ProbeSet;

  constructor(timeline: Timeline, labels: Labels, probes: ProbeSet) {
    this.#timeline = timeline;
    this.#labels = labels;
    this.#probes = probes;
  }

  get place(): Place {
    return { branch: this.#timeline.branch.name, position: this.#timeline.position };
  }

  get names(): string[] {
    return this.#timeline.branches.map(({ name }) => name);
  }

  goTo({ branch, position }: Place): Promise<void> {
    return this.#timeline.selectBranch(branch, position);
  }

  /** Returns the new branch's name. */
  create(name?: string): string {
    const source = this.place.branch;
    this.#timeline.createBranch(name);
    this.#inherit(source);
    return this.place.branch;
  }

  dropFuture(): void {
    this.#timeline.continueFromHere();
    this.#inherit(this.place.branch);
  }

  delete(name: string): void {
    this.#timeline.deleteBranch(name);
    this.#probes.forget(name);
    this.#labels.set(name, []);
  }

  keep(name: string): KeptBranch {
    const recording = this.#timeline.toRecording(name);
    const { fork } = this.#timeline.branches.find((branch) => branch.name === name)!;
    return {
      name,
      fork,
      recording,
      labels: [...this.#labels.on(name)],
      restoreReadings: this.#probes.keep(name),
    };
  }

  /** Adds the branch, or replaces the one of its name, and goes to its start. */
  async load({ name, fork, recording, labels, restoreReadings }: KeptBranch): Promise<void> {
    await this.#timeline.loadBranch(name, recording, fork);
    this.#labels.set(name, labels);
    restoreReadings?.();
  }

  #inherit(source: string): void {
    this.#probes.inherit(source);
    this.#labels.inherit(source);
  }
}
