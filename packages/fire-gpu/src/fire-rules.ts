import type { FireChange, FireListener, FireStep, FireTuning, MaterialSchema, Wind } from '@orrery/fire-core';
import { compileChanges, resolveTuning } from '@orrery/fire-core/internal';
import type { Checkpoint, SimulationInfo } from '@orrery/runtime';
import {
  EngineCore,
  type EngineRules,
  type EngineState,
  type ErrorHandler,
  Listeners,
  OrreryError,
  type RestorePlan,
} from '@orrery/runtime/engine';
import { type Dispatch, Stepper, type StepRequest } from './device/stepper.js';
import { findObstacles, requireNoFailure } from './requirements.js';
import type { FireState } from './state/fire-state.js';
import { isSameSettings, requireWind, reuseParameters } from './state/settings.js';

// A step that resets every driver that it runs on must end in an error.
const MAX_RECOVERIES = 3;

interface RulesOptions {
  readonly device: GPUDevice;
  readonly state: FireState;
  readonly tickRate: number;
  readonly dispatch: Dispatch;
  readonly materials: MaterialSchema;
  readonly onError: ErrorHandler | undefined;
}

/** Keeps the state and the GPU in step: there is always one step running or finished, which starts from the state. */
export class FireRules implements EngineRules {
  readonly info: SimulationInfo;
  readonly commands: EngineRules['commands'] = {
    registerChanges: (changes: readonly FireChange[]) =>
      this.state.enqueue(
        compileChanges('registerChanges', changes, this.state.grid, this.#options.materials),
      ),
    setWind: (wind: Wind) => {
      this.state.queuedSettings = { ...this.state.queuedSettings, wind: requireWind('setWind', wind) };
    },
    setParameters: (tuning: FireTuning) => {
      const { settings, queuedSettings } = this.state;
      const wanted = resolveTuning('setParameters', tuning, queuedSettings.parameters);
      this.state.queuedSettings = {
        ...queuedSettings,
        parameters: reuseParameters(settings.parameters, wanted),
      };
    },
  };
  readonly onError: ErrorHandler = (error) => {
    this.listenerFailures++;
    // What this throws goes to the console.
    if (!this.#options.onError) throw error;
    this.#options.onError(error);
  };
  readonly core: EngineCore = new EngineCore(this);
  readonly state: FireState;
  readonly stepListeners: Listeners<FireListener> = new Listeners();
  stepper: Stepper;
  frontierCount: number = 0;
  listenerFailures: number = 0;
  readonly #options: RulesOptions;
  /** The published tick, which runs ahead of `tickCount` while listeners are called. */
  #tick = 0;
  /** The move to a provider's next device, while it is under way. */
  #recovery: Promise<void> | undefined;
  /** Moves begun since the last tick or call of `whenReady`. */
  #recoveryCount = 0;

  constructor(options: RulesOptions) {
    this.info = Object.freeze({ kind: 'fire', stateVersion: 1, rulesVersion: 2, tickRate: options.tickRate });
    this.#options = options;
    this.state = options.state;
    this.stepper = new Stepper(options.device, this.state.grid, options.dispatch);
    this.#submitAll();
  }

  get lastStep(): FireStep {
    return { tick: this.#tick, deltas: this.state.lastDeltas };
  }

  get isReady(): boolean {
    if (this.stepper.result) return true;
    return this.stepper.hasFailed && !this.#recover();
  }

  replaceDevice(device: GPUDevice): void {
    requireNoFailure('replaceDevice', findObstacles(device, this.state.grid));
    this.stepper.destroy();
    this.stepper = new Stepper(device, this.state.grid, this.#options.dispatch);
    this.#submitAll();
  }

  async whenReady(): Promise<void> {
    // Each call may try again, since the GPU may be back.
    if (!this.#recovery) this.#recoveryCount = 0;
    // A restore or a new device may replace the step that is being awaited.
    for (;;) {
      this.core.requireAlive('whenReady');
      const recovery = this.#recover();
      if (!recovery) this.stepper.requireWorking('whenReady');
      if (!recovery && this.stepper.result) return;
      await (recovery ?? this.stepper.settled);
    }
  }

  prepareTick(): void {
    if (!this.#recover()) this.stepper.requireWorking('tick');
    if (this.stepper.result) return;
    const problem =
      'the GPU has not finished the step. Await whenReady() before each tick, or check isReady.';
    throw new OrreryError('not-ready', 'tick', problem);
  }

  step(): void {
    const { records, frontierCount } = this.stepper.result!;
    const edited = this.state.advance(records);
    this.#tick++;
    this.#recoveryCount = 0;
    this.frontierCount = frontierCount;
    // Listeners can only queue, so the GPU may start while they run.
    if (edited.length <= this.stepper.editCapacity) this.#submit({ edited });
    else this.#submitBlocks(this.state.mirror.blocksOf(this.state.lastDeltas.cellIndices));
    const step = this.lastStep;
    this.stepListeners.notify((listener) => listener(step), this.onError);
  }

  capture(): EngineState {
    return this.state.capture();
  }

  planRestore(checkpoint: Checkpoint): RestorePlan {
    const restore = this.state.planRestore(checkpoint);
    return {
      commit: () => {
        const { seed, settings: old } = this.state;
        const loaded = restore();
        const isSameTick = checkpoint.tickCount === this.#tick && seed === this.state.seed;
        const isSameWeather = isSameSettings(old, this.state.settings);
        this.#tick = checkpoint.tickCount;
        // Undoing a refused game command restores the present, and that must not cost a ready world its readiness.
        if (loaded.length > 0 || !isSameTick || !isSameWeather) this.#submitBlocks(loaded);
      },
    };
  }

  dispose(): void {
    this.stepper.destroy();
  }

  /** Starts or joins the move from a lost device to its provider's next. Undefined if there is none to make. */
  #recover(): Promise<void> | undefined {
    const lost = this.stepper;
    const request = lost.requestSuccessor;
    if (!request || this.core.isDisposed) return undefined;
    if (this.#recovery || this.#recoveryCount >= MAX_RECOVERIES) return this.#recovery;
    this.#recoveryCount++;
    this.#recovery = request()
      .then((device) => {
        if (this.stepper === lost && !this.core.isDisposed) this.replaceDevice(device);
      })
      .finally(() => {
        this.#recovery = undefined;
      });
    // A frame loop that polls `isReady` awaits nothing, and learns of a failure from `tick()`.
    this.#recovery.catch(() => {});
    return this.#recovery;
  }

  #submitAll(): void {
    this.#submit({ ranges: [[0, this.state.grid.cellCount]] });
  }

  #submitBlocks(blocks: readonly number[]): void {
    this.#submit({ ranges: blocks.map((block) => this.state.mirror.rangeOf(block)) });
  }

  #submit(since: StepRequest['since']): void {
    const { seed, settings, mirror } = this.state;
    const hasFirebreaks = mirror.resistantCount > 0;
    const looksAhead = this.core.isReplaying;
    this.stepper.submit({
      tick: this.#tick + 1,
      seed,
      settings,
      field: mirror.field,
      hasFirebreaks,
      since,
      looksAhead,
    });
  }
}
