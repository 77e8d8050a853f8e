import type { SimulationInfo } from '@orrery/runtime';
import {
  type BlockCache,
  EngineCore,
  type EngineRules,
  OrreryError,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { Interpolation } from '../bodies/interpolation.js';
import { type ColliderId, ColliderStore } from '../bodies/store.js';
import type { Outline } from '../diagnostics/draw.js';
import { EventLog } from '../diagnostics/log.js';
import type { GridStore } from '../grids/store.js';
import { JointStore } from '../joints/store.js';
import { RagdollStore } from '../ragdolls/store.js';
import type { Space } from '../space.js';
import { createKernel, type Kernel } from '../state/kernel.js';
import { Events } from './events.js';
import { type Configuration, writeSettings } from './settings.js';

export type Commands = Readonly<Record<string, (args: never) => unknown>>;

/** The moment at which the tick rate last changed. */
export interface Epoch {
  readonly frameCount: number;
  readonly seconds: number;
}

/** Something built on the core, such as characters or agents. The core calls its extensions in order, and knows none. */
export interface Extension {
  readonly commands?: Commands;
  /** May refuse a command, a tick or a restore. */
  guard?(operation: string): void;
  guardQuery?(operation: string): void;
  /** Whether it moves this kinematic body as if that had weight. */
  walks?(id: ColliderId): boolean;
  /** What it adds to the drawing of the body in `slot`, along that body's axes. */
  outlinesOf?(slot: number): Outline[];
  /** Before a tick, and if the tick was asked for from outside, outside it. */
  prepareTick?(): void;
  /** The clock has advanced. */
  openStep?(): void;
  beforeSolver?(): void;
  /** Bodies have moved, and their events are still to come. */
  afterSolver?(): void;
  closeStep?(): void;
  /** A collider is about to be deactivated or change its role, or has been stopped short of its target. */
  interrupted?(slot: number): void;
  deactivated?(slot: number): void;
  /** Its id is still alive. */
  destroyed?(slot: number): void;
  /** Takes its blocks out of `blocks`, checks them, and returns the function that loads them after the core's. */
  planRestore?(blocks: SavedBlocks): () => void;
  /** Once every member of the stack has been restored. Host code may run here. */
  restored?(): void;
}

/** The core's state: colliders, joints, ragdolls, grids and the clock. */
export class World {
  readonly kernel: Kernel;
  readonly cache: BlockCache;
  readonly log: EventLog = new EventLog(() => this.frameCount);
  readonly events: Events;
  readonly grids: GridStore;
  readonly colliders: ColliderStore;
  readonly joints: JointStore;
  readonly ragdolls: RagdollStore;
  readonly interpolation: Interpolation;
  readonly extensions: Extension[] = [];
  readonly commands: Record<string, (args: never) => unknown> = {};
  readonly core: EngineCore;
  info!: SimulationInfo;
  epoch: Epoch = { frameCount: 0, seconds: 0 };
  /** True from when the clock advances until the tick ends. */
  isStepOpen: boolean = false;
  #configuration!: Configuration;
  #queryGuard: Extension | undefined;

  constructor(
    configuration: Configuration,
    grids: GridStore,
    workers: number,
    rulesOf: (world: World) => EngineRules,
  ) {
    this.kernel = createKernel(workers);
    this.configuration = configuration;
    this.grids = grids;
    this.cache = grids.cache;
    this.events = new Events(this.kernel, this.log, this.cache);
    this.ragdolls = new RagdollStore(this.cache);
    this.colliders = new ColliderStore(this.kernel, this.cache, grids);
    this.joints = new JointStore(this.colliders, this.cache);
    this.interpolation = new Interpolation(this.colliders);
    this.core = new EngineCore(rulesOf(this));
  }

  get configuration(): Configuration {
    return this.#configuration;
  }

  set configuration(configuration: Configuration) {
    if (configuration === this.#configuration) return;
    this.#configuration = configuration;
    this.info = Object.freeze({
      kind: 'physics',
      stateVersion: 2,
      rulesVersion: 2,
      tickRate: configuration.tickRate,
    });
    writeSettings(this.kernel, configuration);
  }

  get frameCount(): number {
    return this.core.tickCount + (this.isStepOpen ? 1 : 0);
  }

  get totalSeconds(): number {
    return this.epoch.seconds + (this.frameCount - this.epoch.frameCount) / this.#configuration.tickRate;
  }

  /** False for the dimension that the mode pauses. */
  runs({ isPlanar }: Space): boolean {
    return this.#configuration.settings.mode !== (isPlanar ? '3d' : '2d');
  }

  extend(extension: Extension): void {
    this.extensions.push(extension);
    if (extension.guardQuery) this.#queryGuard = extension;
    for (const [type, command] of Object.entries(extension.commands ?? {})) {
      this.commands[type] = (args) => {
        this.guard(type);
        this.colliders.geometries.trim();
        const result = command(args);
        this.log.recordCommand(type, args, result);
        return result;
      };
    }
  }

  guard(operation: string): void {
    for (const extension of this.extensions) extension.guard?.(operation);
  }

  guardQuery(operation: string): void {
    this.core.requireAlive(operation);
    this.#queryGuard?.guardQuery?.(operation);
  }

  walks(id: ColliderId): boolean {
    return this.extensions.some((extension) => extension.walks?.(id));
  }

  /** Tells the extensions of a moment of the tick, or of what has happened to the collider in `slot`. */
  announce(
    moment: Exclude<
      keyof Extension,
      'commands' | 'guard' | 'guardQuery' | 'walks' | 'outlinesOf' | 'planRestore'
    >,
    slot: number = -1,
  ): void {
    for (const extension of this.extensions) extension[moment]?.(slot);
  }

  requireStepClosed(operation: string): void {
    if (!this.isStepOpen) return;
    throw new OrreryError(
      'busy',
      operation,
      'a step is open. Call lateSimulate, or let the tick return, first.',
    );
  }

  openStep(): void {
    this.isStepOpen = true;
    this.log.beginTick();
    this.announce('openStep');
  }
}
