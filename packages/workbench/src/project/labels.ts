import type { Simulation, Timeline } from '@orrery/runtime';
import { coreOf, isRecord } from '@orrery/runtime/engine';
import { addLabel } from '@orrery/toolkit';

/** It holds once `sequence` commands have been applied. */
export type Label = { readonly name: string; readonly id: number; readonly sequence: number };

/** Those that a scene file has given so far. */
function scheduledIn(simulation: Simulation): Record<string, number> {
  const core = coreOf(simulation);
  const schedule = core?.scope.fault ? undefined : core?.members.get('schedule')?.captureCheckpoint().header;
  const labels = isRecord(schedule) && isRecord(schedule.state) && schedule.state.labels;
  return isRecord(labels) ? { ...(labels as Record<string, number>) } : {};
}

/** Those in a save's metadata. */
export function savedLabels(metadata: unknown): Label[] {
  const saved = isRecord(metadata) && Array.isArray(metadata.orreryLabels) ? metadata.orreryLabels : [];
  return saved.filter(
    (each) => typeof each?.name === 'string' && [each.id, each.sequence].every(Number.isSafeInteger),
  );
}

/** Names for ids. They rewind and branch with the world, because ids are issued again to other things. */
export class Labels {
  readonly #simulation: Simulation;
  readonly #timeline: Timeline | undefined;
  readonly #byBranch = new Map<string, Label[]>();
  #cached: { readonly moment: string; readonly labels: Record<string, number> } | undefined;

  constructor(simulation: Simulation, timeline: Timeline | undefined, saved: readonly Label[] = []) {
    this.#simulation = simulation;
    this.#timeline = timeline;
    this.#byBranch.set(this.#branch, [...saved]);
  }

  /** Those that hold where the world is. */
  get present(): Record<string, number> {
    const place = this.#timeline?.isAtHead === false ? this.#sequence : 'head';
    const isFaulted = Boolean(coreOf(this.#simulation)?.scope.fault);
    const moment = `${this.#simulation.tickCount} ${place} ${isFaulted} ${this.#branch}`;
    if (this.#cached?.moment !== moment) {
      this.#cached = { moment, labels: scheduledIn(this.#simulation) };
      for (const label of this.soFar()) addLabel(this.#cached, label.name, label);
    }
    return this.#cached.labels;
  }

  /** Names the id in the result of the edit that has just run, if it has one. */
  add(name: string, result: unknown): void {
    if (!isRecord(result) || typeof result.id !== 'number') return;
    if (!this.#byBranch.has(this.#branch)) this.#byBranch.set(this.#branch, []);
    this.#byBranch.get(this.#branch)!.push({ name, id: result.id, sequence: this.#sequence });
    if (this.#cached) addLabel({ labels: this.present }, name, result);
  }

  /** Those that operations have given on a branch, up to its head. */
  on(branch: string = this.#branch): readonly Label[] {
    return this.#byBranch.get(branch) ?? [];
  }

  soFar(branch: string = this.#branch): Label[] {
    const now = this.#sequence;
    return this.on(branch).filter(({ sequence }) => sequence <= now);
  }

  /** Gives the present branch the labels of `source` up to now, and no later ones. */
  inherit(source: string): void {
    this.set(this.#branch, this.soFar(source));
  }

  set(branch: string, labels: readonly Label[]): void {
    this.#byBranch.set(branch, [...labels]);
    this.#cached = undefined;
  }

  get #branch(): string {
    return this.#timeline?.branch.name ?? 'main';
  }

  get #sequence(): number {
    return this.#timeline?.position.sequence ?? 0;
  }
}
