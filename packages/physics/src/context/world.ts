import { Int3 } from '@orrery/maths';
import type { SimulationInfo } from '@orrery/runtime';
import { BlockCache, EngineCore, type EngineRules, Listeners, OrreryError } from '@orrery/runtime/engine';
import { feedInputs } from '../bodies/inputs.js';
import { lifeCommands } from '../bodies/life-commands.js';
import { motionCommands } from '../bodies/motion-commands.js';
import { ColliderStore } from '../bodies/store.js';
import { CharacterStore } from '../characters/store.js';
import { Coroutines } from '../coroutines/coroutines.js';
import { Diagnostics } from '../diagnostics/diagnostics.js';
import type { GridOwner, GridStore } from '../grids/store.js';
import { Grounding } from '../grounding/grounding.js';
import { Agents } from '../hosts/agents.js';
import { Interpolation } from '../hosts/interpolation.js';
import { jointCommands } from '../joints/commands.js';
import { JointStore } from '../joints/store.js';
import { ragdollCommands } from '../ragdolls/commands.js';
import { RagdollStore } from '../ragdolls/store.js';
import type { Space } from '../space.js';
import { createKernel, type Kernel } from '../state/kernel.js';
import { Checkpoints } from './checkpoints.js';
import { contextCommands } from './context-commands.js';
import { Events } from './events.js';
import { migrateState } from './migrate.js';
import { type Configuration, writeSettings } from './settings.js';

export type Commands = Readonly<Record<string, (args: never) => unknown>>;
export type Phase = 'simulate' | 'lateSimulate' | 'visualize' | 'lateVisualize';

/** The moment at which the tick rate last changed. */
export interface Epoch {
  readonly frameCount: number;
  readonly seconds: number;
}

/** Everything behind a `PhysicsContext`. */
export class World {
  readonly kernel: Kernel = createKernel();
  readonly grids: GridStore;
  readonly colliders: ColliderStore;
  readonly joints: JointStore;
  readonly ragdolls: RagdollStore;
  readonly grounding: Grounding;
  readonly characters: CharacterStore;
  readonly coroutines: Coroutines;
  readonly diagnostics: Diagnostics = new Diagnostics(this);
  readonly interpolation: Interpolation;
  readonly agents: Agents;
  readonly events: Events;
  readonly checkpoints: Checkpoints;
  readonly core: EngineCore;
  readonly hooks: Readonly<Record<Phase, Listeners<() => void>>> = {
    simulate: new Listeners(),
    lateSimulate: new Listeners(),
    visualize: new Listeners(),
    lateVisualize: new Listeners(),
  };
  epoch: Epoch = { frameCount: 0, seconds: 0 };
  /** True from the start of `simulate` to the end of `lateSimulate`. */
  isStepOpen: boolean = false;
  #configuration!: Configuration;
  #info!: SimulationInfo;
  #isPresenting = false;

  constructor(configuration: Configuration, grids: GridStore, ownsGrids: boolean) {
    const cache = new BlockCache();
    this.configuration = configuration;
    this.grids = grids;
    this.colliders = new ColliderStore(this.kernel, cache, grids);
    this.joints = new JointStore(this.colliders, cache);
    this.ragdolls = new RagdollStore(cache);
    this.grounding = new Grounding(this, cache);
    this.characters = new CharacterStore(this, cache);
    this.coroutines = new Coroutines(this, cache);
    this.interpolation = new Interpolation(this.colliders);
    this.agents = new Agents(this);
    this.events = new Events(this);
    this.checkpoints = new Checkpoints(this, cache);
    this.core = new EngineCore(this.#rules(ownsGrids));
    grids.owner = this.#gridOwner();
  }

  get configuration(): Configuration {
    return this.#configuration;
  }

  set configuration(configuration: Configuration) {
    if (configuration === this.#configuration) return;
    this.#configuration = configuration;
    this.#info = Object.freeze({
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

  openStep(): void {
    this.isStepOpen = true;
    this.diagnostics.beginTick();
    this.coroutines.step();
    this.#callHooks('simulate');
  }

  /** Runs a presentation phase, during which nothing may change the state. */
  present(phase: Phase, publish?: () => void): void {
    this.core.requireIdle(phase);
    this.requireNotPresenting(phase);
    this.#isPresenting = true;
    try {
      publish?.();
      this.#callHooks(phase);
    } finally {
      this.#isPresenting = false;
    }
  }

  requireNotPresenting(operation: string): void {
    if (!this.#isPresenting) return;
    throw new OrreryError(
      'busy',
      operation,
      'visualize hooks must not change the simulation. Do this before the next tick.',
    );
  }

  #callHooks(phase: Phase): void {
    this.hooks[phase].forEach(call);
  }

  #rules(ownsGrids: boolean): EngineRules {
    const world = this;
    const commands = {
      ...lifeCommands(this),
      ...motionCommands(this),
      ...jointCommands(this),
      ...ragdollCommands(this),
      ...this.grounding.commands,
      ...this.characters.commands,
      ...this.coroutines.commands,
      ...contextCommands(this),
      ...this.grids.commands,
    };
    const guarded = Object.entries(commands).map(([type, command]) => [
      type,
      (args: never) => {
        this.requireNotPresenting(type);
        this.colliders.geometries.trim();
        const result = command(args);
        this.diagnostics.recordCommand(type, args, result);
        return result;
      },
    ]);
    return {
      get info() {
        return world.#info;
      },
      tickRateIsState: true,
      commands: Object.fromEntries(guarded),
      prepareTick: () => {
        this.requireNotPresenting('tick');
        // Only here, outside every tick, is the sample recorded.
        if (!this.core.isInside && !this.core.isReplaying) this.agents.sampleAll();
      },
      step: () => {
        if (!this.isStepOpen) this.openStep();
        feedInputs(this);
        this.grounding.beforeStep();
        this.characters.beforeStep();
        this.events.stepAndDispatch();
        this.#callHooks('lateSimulate');
        this.isStepOpen = false;
      },
      migrateState,
      capture: () => this.checkpoints.capture(),
      planRestore: (checkpoint) => this.checkpoints.planRestore(checkpoint),
      dispose: () => {
        this.grids.owner = undefined;
        if (ownsGrids) this.grids.dispose();
        this.kernel.dispose();
      },
    };
  }

  #gridOwner(): GridOwner {
    const { colliders, kernel } = this;
    const usersOf = (id: number): number[] =>
      [...colliders.gridUsers].filter((slot) => colliders.geometryAt(slot).gridId === id);
    return {
      frameCount: () => this.frameCount,
      run: (type, args) => this.core.run(type, args),
      isInUse: (id) => usersOf(id).length > 0,
      cellsChanged(grid, first, last) {
        for (let z = first.z; z <= last.z; z++) {
          const [start, end] = [first, last].map((cell) => Int3.toIndex({ ...cell, z }, grid.size));
          colliders.geometries.mirrorCells(grid, start!, end! + 1);
        }
        const half = {
          x: (last.x - first.x + 1) / 2,
          y: (last.y - first.y + 1) / 2,
          z: (last.z - first.z + 1) / 2,
        };
        const { x, y, z } = Int3.add(first, half);
        for (const slot of usersOf(grid.id)) kernel.calls.disturbCells(slot, x, y, z, half.x, half.y, half.z);
      },
    };
  }
}

function call(hook: () => void): void {
  hook();
}
