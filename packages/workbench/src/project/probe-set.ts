import type { Simulation } from '@orrery/runtime';
import { show, showChoices } from '@orrery/runtime/engine';
import { refuse } from '@orrery/toolkit';
import type { PinnedProbe } from './quantities.js';

const MAX_PROBES = 256;
/** For each probe on each branch. The earliest taken go first. */
const KEPT_READINGS = 100_000;

type Moment = { readonly simulation: Simulation; readonly branchName: string };
type Readings = Map<number, number | undefined>;

/** A project's probes, and what they have read at each tick of each branch that has been visited. */
export class ProbeSet {
  readonly #project: Moment;
  readonly #entries = new Map<string, { pinned: PinnedProbe; byBranch: Map<string, Readings> }>();

  constructor(project: Moment) {
    this.#project = project;
  }

  get all(): PinnedProbe[] {
    return Array.from(this.#entries.values(), ({ pinned }) => pinned);
  }

  add(pinned: PinnedProbe): void {
    const { probe } = pinned;
    if (this.#entries.has(probe.name)) refuse(`there is a probe ${show(probe.name)} already`, 'duplicate');
    if (this.#entries.size >= MAX_PROBES)
      refuse(`a project has at most ${MAX_PROBES} probes`, 'limit-exceeded');
    this.#entries.set(probe.name, { pinned, byBranch: new Map() });
  }

  remove(name: string): void {
    if (this.#entries.delete(name)) return;
    refuse(
      `there is no probe ${show(name)}. The probes are ${showChoices(this.#entries.keys())}`,
      'not-found',
    );
  }

  sample(): void {
    for (const { probe, read } of this.all) {
      const readings = this.readingsOf(probe.name);
      readings.set(this.#project.simulation.tickCount, read());
      if (readings.size < 1.25 * KEPT_READINGS) continue;
      for (const tick of readings.keys()) if (readings.size > KEPT_READINGS) readings.delete(tick);
    }
  }

  /** On the present branch, by tick. */
  readingsOf(name: string): Readings {
    const { byBranch } = this.#entries.get(name)!;
    const { branchName } = this.#project;
    if (!byBranch.has(branchName)) byBranch.set(branchName, new Map());
    return byBranch.get(branchName)!;
  }

  /** Gives the present branch the readings of `source` up to now, and no later ones. */
  inherit(source: string): void {
    const { branchName, simulation } = this.#project;
    for (const { byBranch } of this.#entries.values()) {
      const past = [...(byBranch.get(source) ?? [])].filter(([tick]) => tick <= simulation.tickCount);
      byBranch.set(branchName, new Map(past));
    }
  }

  /** Copies a branch's readings, and returns what puts them back. */
  keep(branch: string): () => void {
    const copies = Array.from(
      this.#entries.values(),
      ({ byBranch }) => [byBranch, new Map(byBranch.get(branch))] as const,
    );
    return () => {
      this.forget(branch);
      for (const [byBranch, readings] of copies) byBranch.set(branch, new Map(readings));
    };
  }

  forget(branch: string): void {
    for (const { byBranch } of this.#entries.values()) byBranch.delete(branch);
  }
}
