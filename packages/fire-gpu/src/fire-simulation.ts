import {
  type CellAddress,
  defaultMaterials,
  type FireCell,
  type FireChange,
  FireField,
  type FireGrid,
  type FireListener,
  type FireParameters,
  type FireSimulator,
  type FireStep,
  type FireTuning,
  firePresets,
  type Int3,
  type MaterialSchema,
  type Wind,
} from '@orrery/fire-core';
import {
  buildColumns,
  profilesOf,
  requireCell,
  requireFireField,
  resolveTuning,
  unpackCell,
} from '@orrery/fire-core/internal';
import {
  Engine,
  invalidArgument,
  requireChoice,
  requireFunction,
  requireInteger,
  requireNumber,
  requireOptions,
  wrongValue,
} from '@orrery/runtime/engine';
import type { FireMemory, FireVisuals } from './device/resources.js';
import { FireRules } from './fire-rules.js';
import { type FireProbe, findObstacles, requireNoFailure } from './requirements.js';
import { FireState } from './state/fire-state.js';
import { requireWind } from './state/settings.js';

export interface FireSimulationOptions {
  /** It stays the host's: disposing the simulation does not destroy it. */
  readonly device: GPUDevice;
  /** The starting cells, which are copied. Give this or `size`. */
  readonly field?: FireField | undefined;
  /** Starts from open air. */
  readonly size?: Int3 | undefined;
  /** Default 0. */
  readonly seed?: number | undefined;
  /** Default: the preset `default`. */
  readonly parameters?: FireTuning | undefined;
  /** Default: calm. */
  readonly wind?: Wind | undefined;
  /** The names that a change's `material` may use. Default: `defaultMaterials`. */
  readonly materials?: MaterialSchema | undefined;
  /** Ticks a second, for stacks and clocks. The rules count in ticks. Default 4. */
  readonly tickRate?: number | undefined;
  /** `full` visits every cell in every tick, with the same result. Default `frontier`. */
  readonly dispatch?: 'frontier' | 'full' | undefined;
  /** A report from `probeFire`. If it has failed, the constructor throws. */
  readonly probe?: FireProbe | undefined;
  /** Gets whatever a listener throws. Default: `console.error`. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

/** Diagnostics, which are no part of the state. */
export interface FireStats {
  /** The cells that the last tick's rules could have changed. */
  readonly frontierCells: number;
  readonly listenerFailures: number;
  readonly memory: FireMemory;
}

function createRules(options: FireSimulationOptions): FireRules {
  const operation = 'FireSimulation';
  requireOptions(operation, options, [
    'device',
    'field',
    'size',
    'seed',
    'parameters',
    'wind',
    'materials',
    'tickRate',
    'dispatch',
    'probe',
    'onError',
  ]);
  const { device, materials = defaultMaterials, dispatch = 'frontier', onError } = options;
  if (!options.field === !options.size) {
    throw invalidArgument(operation, 'give either a field or a size.');
  }
  requireChoice(operation, 'dispatch', dispatch, ['frontier', 'full']);
  if (onError !== undefined) requireFunction(operation, 'onError', onError);
  profilesOf(operation, materials);
  const field = options.field ?? FireField.create(options.size!);
  const grid = requireFireField(operation, field);
  if (options.probe !== undefined && !Array.isArray(options.probe?.reasons))
    throw wrongValue(operation, 'probe', 'the report that `await probeFire(…)` gives', options.probe);
  requireNoFailure(operation, options.probe?.reasons ?? []);
  requireNoFailure(operation, findObstacles(device, grid));
  const tickRate = requireNumber(operation, 'tickRate', options.tickRate ?? 4, 0.001);
  const state = new FireState(grid, field, requireInteger(operation, 'seed', options.seed ?? 0), {
    wind: requireWind(operation, options.wind ?? { x: 0, y: 0 }),
    parameters: resolveTuning(operation, options.parameters ?? 'default', firePresets.default),
  });
  return new FireRules({ device, state, tickRate, dispatch, materials, onError });
}

/** Fire on a WebGPU device. Await `whenReady()` before each `tick()`; everything else is synchronous. */
export class FireSimulation extends Engine implements FireSimulator {
  readonly #rules: FireRules;

  constructor(options: FireSimulationOptions) {
    const rules = createRules(options);
    super(rules.core);
    this.#rules = rules;
  }

  get grid(): FireGrid {
    return this.#rules.state.grid;
  }

  get seed(): number {
    return this.#rules.state.seed;
  }

  get parameters(): FireParameters {
    return this.#rules.state.queuedSettings.parameters;
  }

  get wind(): Wind {
    return this.#rules.state.queuedSettings.wind;
  }

  get lastStep(): FireStep {
    return this.#rules.lastStep;
  }

  get burningCount(): number {
    return this.#rules.state.mirror.burningCount;
  }

  get burntCount(): number {
    return this.#rules.state.mirror.burntCount;
  }

  get isIdle(): boolean {
    const { mirror, lastDeltas, hasQueuedEdits } = this.#rules.state;
    return this.tickCount > 0 && mirror.restlessCount + lastDeltas.count === 0 && !hasQueuedEdits;
  }

  /** For frame loops that do not await: false while the GPU is still at work. After a failure, `tick()` says why. */
  get isReady(): boolean {
    return this.#rules.isReady;
  }

  /** The textures for renderers. They are the same objects until the device is replaced. */
  get visuals(): FireVisuals {
    this.#rules.core.requireAlive('visuals');
    return this.#rules.stepper.visuals;
  }

  get stats(): FireStats {
    const { frontierCount, listenerFailures, stepper } = this.#rules;
    return { frontierCells: frontierCount, listenerFailures, memory: stepper.memory };
  }

  /** Resolves when the next tick can run. It rejects with `device-lost` or `gpu-error` if it never will. */
  whenReady(): Promise<void> {
    return this.#rules.whenReady();
  }

  getCell(cell: CellAddress): FireCell {
    this.#rules.core.requireAlive('getCell');
    return unpackCell(this.#rules.state.mirror.field, requireCell('getCell', 'cell', this.grid, cell));
  }

  captureField(): FireField {
    this.#rules.core.requireAlive('captureField');
    return { size: this.grid.size, ...buildColumns((name) => this.#rules.state.mirror.field[name].slice()) };
  }

  registerChange(change: FireChange): void {
    this.registerChanges([change]);
  }

  registerChanges(changes: readonly FireChange[]): void {
    this.#rules.core.run('registerChanges', changes);
  }

  setWind(wind: Wind): void {
    this.#rules.core.run('setWind', wind);
  }

  setParameters(tuning: FireTuning): void {
    this.#rules.core.run('setParameters', tuning);
  }

  onStep(listener: FireListener): () => void {
    requireFunction('onStep', 'the listener', listener);
    return this.#rules.stepListeners.add(listener);
  }

  /** Moves to another device, such as after losing one, and goes on from the present state. */
  replaceDevice(device: GPUDevice): void {
    this.#rules.core.requireIdle('replaceDevice');
    this.#rules.replaceDevice(device);
  }
}
