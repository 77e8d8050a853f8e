import { builtInStages, type GasWorld } from '@orrery/atmos-core/internal';
import {
  badCheckpoint,
  callIsolated,
  incompatibleCheckpoint,
  Listeners,
  OrreryError,
  requireBoolean,
  show,
  showChoices,
} from '@orrery/runtime/engine';
import { type Dependent, injectDependencies } from './dependencies.js';
import type { Services } from './services.js';

/** For profilers. It may read the world but not change it. */
export interface StageListener {
  start?(name: string): void;
  end?(name: string): void;
}

/** A host's solver, as the pipeline needs it. */
export interface CustomStage {
  readonly solver: Dependent & { onRestored?(): void };
  /** The stage that it was placed after. */
  readonly after: string | undefined;
  /** The key of its selection of neighbours. */
  readonly neighbors: string | undefined;
  run(): void;
}

interface Host {
  readonly gas: GasWorld;
  readonly services: Services;
  readOnly(read: () => void): void;
}

interface Stage {
  readonly name: string;
  readonly isEnabled: boolean;
  /** Undefined for a built-in stage. */
  readonly custom: CustomStage | undefined;
}

export type SavedStage = { name: string; isEnabled: boolean; isBuiltIn: boolean; neighbors: string | null };

export function defaultStages(): Stage[] {
  return Object.keys(builtInStages).map((name) => ({ name, isEnabled: true, custom: undefined }));
}

function save({ name, isEnabled, custom }: Stage): SavedStage {
  return { name, isEnabled, isBuiltIn: !custom, neighbors: custom?.neighbors ?? null };
}

/** The stages of a world, in order. */
export class Stages {
  readonly listeners: Listeners<StageListener> = new Listeners();
  readonly #host: Host;
  /** Replaced, never changed, so a tick runs the list that it started with. */
  #list: readonly Stage[] = defaultStages();
  /** The list that the present tick started with, as built-in stages ask about it. */
  readonly #running = {
    list: this.#list,
    isEnabled(name: string): boolean {
      for (const stage of this.list) if (stage.name === name) return stage.isEnabled && !stage.custom;
      return false;
    },
  };
  #saved: { list: readonly Stage[]; stages: readonly SavedStage[] } | undefined;
  #injected: { list: readonly Stage[]; servicesVersion: number } | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get list(): readonly Stage[] {
    return this.#list;
  }

  indexOf(operation: string, name: string): number {
    const index = this.#list.findIndex((stage) => stage.name === name);
    if (index >= 0) return index;
    const problem = `there is no stage ${show(name)}. The stages are ${showChoices(this.#list.map((stage) => stage.name))}.`;
    throw new OrreryError('unknown-solver', operation, problem);
  }

  /** The index after a stage and after those already placed behind it, so that they run in order of registration. */
  placeAfter(operation: string, name: string): number {
    const anchors: (string | undefined)[] = [name];
    let index = this.indexOf(operation, name) + 1;
    for (; anchors.includes(this.#list[index]?.custom?.after); index++) anchors.push(this.#list[index]!.name);
    return index;
  }

  /** What was at rest under the old stages may not be under the new, so everything wakes. */
  replace(list: readonly Stage[]): void {
    this.#list = list;
    this.#host.gas.wakeAll();
  }

  setEnabled(name: string, isEnabled: boolean): void {
    const index = this.indexOf('setEnabled', name);
    requireBoolean('setEnabled', 'isEnabled', isEnabled);
    const stage = this.#list[index]!;
    if (stage.isEnabled !== isEnabled) this.replace(this.#list.with(index, { ...stage, isEnabled }));
  }

  resolveDependencies(): void {
    const { services } = this.#host;
    if (this.#injected?.list === this.#list && this.#injected.servicesVersion === services.version) return;
    const enabled = this.#list.flatMap(({ name, isEnabled, custom }) =>
      isEnabled && custom ? { name, solver: custom.solver } : [],
    );
    injectDependencies(enabled, services, this.#solvers());
    this.#injected = { list: this.#list, servicesVersion: services.version };
  }

  run(): void {
    const { gas } = this.#host;
    this.#running.list = this.#list;
    if (this.#running.isEnabled('gas-reactions')) gas.chemistry.spreadFlames(gas);
    for (const { name, isEnabled, custom } of this.#list) {
      if (!isEnabled) continue;
      this.#notify('start', name);
      if (custom) custom.run();
      else builtInStages[name]!(gas, this.#running);
      this.#notify('end', name);
    }
  }

  save(): readonly SavedStage[] {
    if (this.#saved?.list !== this.#list) this.#saved = { list: this.#list, stages: this.#list.map(save) };
    return this.#saved.stages;
  }

  /** Built-in stages can be recreated. A host's cannot, so the checkpoint must name exactly those registered. */
  planRestore(saved: unknown): () => void {
    if (saved === this.save()) return () => {};
    if (!Array.isArray(saved)) throw badCheckpoint('it has no solver pipeline');
    const list = saved.map((entry: SavedStage): Stage => {
      const { name, isEnabled, isBuiltIn, neighbors } = entry ?? {};
      if (typeof name !== 'string' || typeof isEnabled !== 'boolean')
        throw badCheckpoint(`its stage ${show(name)} is malformed`);
      if (isBuiltIn && Object.hasOwn(builtInStages, name)) return { name, isEnabled, custom: undefined };
      const own = this.#list.find((stage) => stage.custom && stage.name === name);
      if (!own)
        throw incompatibleCheckpoint(`the checkpoint needs the solver ${show(name)}. Register it first.`);
      if (save(own).neighbors === neighbors) return { ...own, isEnabled };
      throw incompatibleCheckpoint(
        `the checkpoint's solver ${show(name)} selects the neighbours ${show(neighbors)}, but this one ${show(save(own).neighbors)}.`,
      );
    });
    if (new Set(list.map(({ name }) => name)).size < list.length)
      throw badCheckpoint('it lists a stage twice');
    const extra = this.#list.find(({ custom }) => custom && !list.some((stage) => stage.custom === custom));
    if (extra)
      throw incompatibleCheckpoint(
        `the checkpoint lacks the solver ${show(extra.name)}. Unregister it first.`,
      );
    return () => {
      this.#list = list;
    };
  }

  notifyRestored(): void {
    for (const solver of this.#solvers())
      callIsolated(() => this.#host.readOnly(() => solver.onRestored?.()));
  }

  #solvers(): Set<CustomStage['solver']> {
    return new Set(this.#list.flatMap(({ custom }) => custom?.solver ?? []));
  }

  #notify(event: keyof StageListener, name: string): void {
    if (this.listeners.isEmpty) return;
    this.#host.readOnly(() => this.listeners.notify((listener) => void listener[event]?.(name)));
  }
}
