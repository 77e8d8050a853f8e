import type { Simulation } from '@orrery/runtime';
import {
  coreOf,
  type EngineCore,
  invalidArgument,
  OrreryError,
  type PoseSource,
  requireFunction,
  requireNumber,
  requireOptions,
  show,
  wrongValue,
} from '@orrery/runtime/engine';
import type { Track, TrackOptions } from './track.js';
import { Tracker } from './tracker.js';

/** Something that runs a world on a clock of its own, as a `LockstepClient` does. */
export interface ViewedClient<World extends Simulation = Simulation> {
  readonly simulation: World;
  readonly alpha: number;
}

/** A physics context, a sand world, a group of entities, or what `poseSource(options)` of one has returned. */
export type Trackable<Id extends number = number> = PoseSource<Id> | { poseSource(): PoseSource<Id> };

export interface WorldViewOptions {
  /**
   * The time in which the error of a misprediction fades to 37%. 0 shows corrections at once. By default it follows
   * the length of rollbacks, so that a corrected object moves less than three times as fast as it really does.
   */
  readonly smoothingSeconds?: number | undefined;
}

// An object of speed v that turns round is wrong by 2·v·L after a rollback of L seconds. Fading that over
// 1.25·L adds at most 1.6·v to its speed.
const SMOOTHING_PER_ROLLBACK = 1.25;
const LEAST_SMOOTHING_SECONDS = 0.05;
const MOST_SMOOTHING_SECONDS = 1;
/** How long a deep rollback keeps the smoothing slow. */
const SMOOTHING_MEMORY_SECONDS = 4;
/** How long the picture waits for a client that has fallen behind it, before it jumps back. */
const MOST_WAIT_SECONDS = 0.5;

/**
 * Tells a renderer what to show of a world in each frame. It never changes the world.
 *
 * - Every `onAppear` gets one `onDisappear`, at the latest when the track or the view is disposed. An object that
 *   a rollback removes and makes again stays.
 * - Poses are interpolated between the last two ticks. After a timeline's seek, or a `tick()` of your own, they
 *   are the latest.
 * - Teleports stay instant: a body's `setPosition`, `setPose` or `activate`, and a sand body's `set`.
 */
export class WorldView<World extends Simulation = Simulation> {
  readonly simulation: World;
  readonly #core: EngineCore;
  readonly #client: ViewedClient | undefined;
  readonly #fixedSmoothing: number | undefined;
  readonly #subscriptions: (() => void)[];
  readonly #frame = { alpha: 0.5, isExact: false, kept: 0.5 };
  #trackers: Tracker<number, unknown>[] = [];
  #shownTick = -1;
  /** The earliest tick that has been restored since the last frame. */
  #restoredTick: number | undefined;
  /** Set from a restore until the world is back at the tick of the last frame. */
  #hasJumped = false;
  #smoothingSeconds = LEAST_SMOOTHING_SECONDS;
  #waitedSeconds = 0;
  #isUpdating = false;
  #isDisposed = false;

  /** `world` is a stack, an engine that is in no stack, or a client. For a timeline, pass the world that it records. */
  constructor(world: World | ViewedClient<World>, options: WorldViewOptions = {}) {
    const operation = 'WorldView';
    const { smoothingSeconds } = requireOptions(operation, options, ['smoothingSeconds']);
    if (smoothingSeconds !== undefined) requireNumber(operation, 'smoothingSeconds', smoothingSeconds, 0);
    this.#client = coreOf(world as World) ? undefined : (world as ViewedClient);
    this.simulation = (this.#client?.simulation ?? world) as World;
    const core = coreOf(this.simulation);
    if (!core) throw wrongValue(operation, 'the world', 'a stack, an engine or a client', world);
    if (core.path !== '')
      throw invalidArgument(
        operation,
        `${show(core.path)} belongs to a stack. View the stack, and track this.`,
      );
    this.#core = core;
    this.#fixedSmoothing = smoothingSeconds;
    this.#subscriptions = [
      core.onRestored(() => this.#afterRestore()),
      core.tickListeners.add(() => this.#afterTick()),
    ];
  }

  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Follows the objects of a source. Those that exist already appear in the next `update`. */
  track<Id extends number, Value = undefined>(
    source: Trackable<Id>,
    options: TrackOptions<Id, Value> = {},
  ): Track<Id, Value> {
    const operation = 'track';
    this.#requireAlive(operation);
    const listeners = ['filter', 'onAppear', 'onDisappear', 'onUpdate'] as const;
    requireOptions(operation, options, [...listeners, 'teleportDistance']);
    for (const name of listeners)
      if (options[name] !== undefined) requireFunction(operation, name, options[name]);
    if (options.teleportDistance !== undefined)
      requireNumber(operation, 'teleportDistance', options.teleportDistance, 0);
    const poses = (source as { poseSource?(): PoseSource<Id> })?.poseSource?.() ?? (source as PoseSource<Id>);
    if (typeof poses?.read !== 'function')
      throw wrongValue(
        operation,
        'the source',
        'a physics context, a sand world, a group or a poseSource()',
        source,
      );
    if (poses.core.scope !== this.#core.scope)
      throw new OrreryError(
        'foreign-handle',
        operation,
        'the source is not part of the world that this view shows.',
      );
    const tracker = new Tracker(this.#core, poses, options);
    this.#trackers = [...this.#trackers.filter(({ isDisposed }) => !isDisposed), tracker];
    return tracker;
  }

  /**
   * Call it once a frame, after the world's or the client's own `update`. In each track it reports what has gone,
   * then what has appeared, and then calls `onUpdate`. What a listener throws goes to the console.
   *
   * `alpha` blends from the previous tick to the latest. By default it is the clock's, or 1 after a seek or a `tick()`
   * of your own. While a seek is running, or a client is in the middle of a rollback, the last picture stays.
   */
  update(deltaSeconds: number, alpha?: number): void {
    const core = this.#core;
    this.#requireAlive('update');
    core.requireIdle('update');
    if (this.#isUpdating)
      throw new OrreryError('busy', 'update', 'a listener cannot update the view that called it.');
    if (!(deltaSeconds >= 0)) requireNumber('update', 'deltaSeconds', deltaSeconds, 0);
    if (alpha !== undefined) requireNumber('update', 'alpha', alpha, 0, 1);
    const isBehind = this.#client !== undefined && core.tickCount < this.#shownTick;
    this.#waitedSeconds = isBehind ? this.#waitedSeconds + deltaSeconds : 0;
    if (core.isReplaying || (isBehind && this.#waitedSeconds < MOST_WAIT_SECONDS)) return;

    const frame = this.#frame;
    const smoothing = this.#fixedSmoothing ?? this.#smoothingSeconds;
    frame.isExact = alpha === undefined && !this.#client && !core.isPaced;
    frame.alpha = alpha ?? (this.#client ?? core.clock).alpha;
    frame.kept = smoothing > 0 ? Math.exp(-deltaSeconds / smoothing) : 0;
    const remembered = this.#smoothingSeconds * Math.exp(-deltaSeconds / SMOOTHING_MEMORY_SECONDS);
    this.#smoothingSeconds = Math.max(LEAST_SMOOTHING_SECONDS, remembered);
    const hasJumped = this.#hasJumped;
    this.#hasJumped = false;
    this.#restoredTick = undefined;
    this.#shownTick = core.tickCount;

    const trackers = this.#trackers;
    this.#isUpdating = true;
    try {
      for (let i = 0; i < trackers.length; i++) {
        if (hasJumped) trackers[i]!.dropCorrections();
        trackers[i]!.show(frame);
      }
    } finally {
      this.#isUpdating = false;
    }
  }

  /** Disposes its tracks, and stops listening to the world. */
  dispose(): void {
    this.#isDisposed = true;
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    for (const tracker of this.#trackers) tracker.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #afterRestore(): void {
    const { tickCount } = this.#core;
    this.#restoredTick = Math.min(tickCount, this.#restoredTick ?? tickCount);
    this.#hasJumped = true;
    for (const tracker of this.#trackers) tracker.read('restore');
  }

  #afterTick(): void {
    const core = this.#core;
    const trackers = this.#trackers;
    for (let i = 0; i < trackers.length; i++) trackers[i]!.afterTick();
    // A seek may pass the same tick on another branch, which is no misprediction.
    if (!this.#hasJumped || core.tickCount !== this.#shownTick || core.isReplaying) return;
    this.#hasJumped = false;
    const restoredTick = this.#restoredTick!;
    const wanted = (SMOOTHING_PER_ROLLBACK * (core.tickCount - restoredTick)) / core.info.tickRate;
    this.#smoothingSeconds = Math.min(MOST_SMOOTHING_SECONDS, Math.max(this.#smoothingSeconds, wanted));
    for (const tracker of trackers) tracker.correct(restoredTick);
  }

  #requireAlive(operation: string): void {
    if (this.#isDisposed)
      throw new OrreryError('disposed', operation, 'this view has been disposed. Create a new one.');
  }
}
