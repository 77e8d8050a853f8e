import {
  badCheckpoint,
  cloneData,
  frozenCopy,
  type Id,
  incompatibleCheckpoint,
  invalidArgument,
  isRecord,
  OrreryError,
  requireFunction,
  requireInteger,
  requireName,
  requireNumber,
  requireOptions,
  type SavedBlocks,
  show,
  showChoices,
  wrongValue,
} from '@orrery/runtime/engine';
import { fingerprintOf } from '../state/roster.js';
import { SavedMap } from '../state/saved-map.js';
import type { Commands, Extension, World } from '../world/world.js';

/** When a coroutine is next to run: in the next frame, after some frames or simulated seconds, or never. */
export type Wait = 'next' | 'done' | { readonly frames: number } | { readonly seconds: number };

export interface Script<State, Physics> {
  /** Its name in checkpoints and commands. */
  readonly key: string;
  /** `state` is plain data that it may change, and must hold all that it remembers, such as which stage is next. */
  step(state: State, physics: Physics): Wait;
}

export function parseScript<State, Physics>(script: Script<State, Physics>): Script<State, Physics> {
  requireOptions('defineCoroutine', script, ['key', 'step']);
  requireName('defineCoroutine', 'key', script.key);
  requireFunction('defineCoroutine', 'step', script.step);
  return Object.freeze({ ...script });
}

export type CoroutineId = Id<'CoroutineId'>;

/** It runs in the first frame that has reached both `frame` and `seconds`. */
interface Run {
  readonly key: string;
  readonly state: object;
  readonly frame: number;
  readonly seconds: number;
}

/** The record under this id is no run: its `frame` is the last id issued, so that none is issued twice. */
const COUNTER = 0 as CoroutineId;
/**
 * An id is a serial number times this, plus a fingerprint of what was started, so that it names no other coroutine
 * on another branch of history. In saves of state version 1 it is the serial number alone.
 */
const SERIAL = 2 ** 22;
/** Seconds. Sums of tick lengths round, and must not make a wait one frame longer. */
const SLACK = 1e-9;

/** The running coroutines, which step in the order in which they were started. */
export class Coroutines implements Extension {
  readonly #world: World;
  readonly #runs: SavedMap<CoroutineId, Run>;
  readonly #scripts = new Map<string, (state: object) => Wait>();

  constructor(world: World) {
    this.#world = world;
    this.#runs = new SavedMap(world.cache, 'coroutines');
  }

  get ids(): CoroutineId[] {
    return this.#runs.ids.slice(1);
  }

  stateOf(id: CoroutineId): object | undefined {
    return id === COUNTER ? undefined : this.#runs.get(this.#resolve(id))?.state;
  }

  register<Physics>(script: Script<object, Physics>, physics: Physics): void {
    const operation = 'registerCoroutine';
    this.#world.core.requireSetUp(operation);
    const { key, step } = parseScript(script);
    if (this.#scripts.has(key))
      throw new OrreryError('duplicate', operation, `the key ${show(key)} is taken.`);
    this.#scripts.set(key, (state) => step(state, physics));
  }

  openStep(): void {
    const { ids } = this.#runs;
    for (let at = 1; at < ids.length; at++) {
      const id = ids[at]!;
      const run = this.#runs.get(id);
      if (!run || run.frame > this.#world.frameCount || run.seconds > this.#world.totalSeconds + SLACK)
        continue;
      const operation = `coroutine ${run.key}`;
      const state = cloneData(operation, 'state', run.state);
      const wait = this.#scripts.get(run.key)!(state);
      // It may have stopped itself.
      if (wait === 'done' || !this.#runs.get(id)) this.#runs.delete(id);
      else
        this.#runs.set(id, {
          key: run.key,
          state: frozenCopy(operation, 'state', state),
          ...this.#due(operation, wait),
        });
    }
  }

  planRestore(blocks: SavedBlocks): () => void {
    let lastId = 0;
    return this.#runs.planRestore(blocks, ({ key, state, frame, seconds }, id) => {
      if (id === COUNTER) lastId = frame;
      else if (id > lastId) throw badCheckpoint(`its coroutine ${id} was never started`);
      else if (!this.#scripts.has(key))
        throw incompatibleCheckpoint(`it is running the coroutine ${show(key)}. Register that first.`);
      return {
        key,
        state: this.#parseState('coroutine', state),
        frame: requireInteger('coroutine', 'frame', frame, 0),
        seconds: requireNumber('coroutine', 'seconds', seconds, 0),
      };
    });
  }

  get commands(): Commands {
    return {
      startCoroutine: (args: { readonly key: string; readonly state: object }) => {
        const operation = 'startCoroutine';
        const { key } = requireOptions(operation, args, ['key', 'state']);
        if (!this.#scripts.has(key)) {
          const problem = `${show(key)} is not registered. The coroutines are ${showChoices(this.#scripts.keys())}.`;
          throw new OrreryError('unknown-coroutine', operation, problem);
        }
        const state = this.#parseState(operation, args.state);
        const last = this.#runs.get(COUNTER)?.frame ?? 0;
        const serial = (last < SERIAL ? last : Math.floor(last / SERIAL)) + 1;
        const { frameCount } = this.#world;
        const fingerprint =
          (2 * fingerprintOf([key, state, frameCount]) + (frameCount === 0 ? 0 : 1)) % SERIAL;
        const id = (serial * SERIAL + fingerprint) as CoroutineId;
        this.#runs.set(COUNTER, { key: '', state: {}, frame: id, seconds: 0 });
        this.#runs.set(id, { key, state, ...this.#due(operation, 'next') });
        return id;
      },
      stopCoroutine: (args: { readonly id: CoroutineId }) => {
        const { id } = requireOptions('stopCoroutine', args, ['id']);
        const isRunning =
          this.stateOf(requireInteger('stopCoroutine', 'id', id, 1) as CoroutineId) !== undefined;
        this.#runs.delete(this.#resolve(id));
        return isRunning;
      },
    };
  }

  /** An id from before the first tick is even, and also stands for its serial number in such a save. */
  #resolve(id: CoroutineId): CoroutineId {
    return id < SERIAL || id % 2 === 1 || this.#runs.get(id) ? id : (Math.floor(id / SERIAL) as CoroutineId);
  }

  #parseState(operation: string, state: unknown): object {
    if (isRecord(state)) return frozenCopy(operation, 'state', state);
    throw wrongValue(operation, 'state', 'a plain object', state);
  }

  #due(operation: string, wait: Exclude<Wait, 'done'>): Pick<Run, 'frame' | 'seconds'> {
    const { frameCount, totalSeconds } = this.#world;
    if (wait === 'next') return { frame: frameCount + 1, seconds: 0 };
    if (isRecord(wait) && 'frames' in wait && 'seconds' in wait)
      throw invalidArgument(operation, 'step must return { frames } or { seconds }, but returned both.');
    if (isRecord(wait) && 'frames' in wait)
      return { frame: frameCount + requireInteger(operation, 'frames', wait.frames, 1, 2 ** 40), seconds: 0 };
    if (isRecord(wait) && 'seconds' in wait)
      return {
        frame: frameCount + 1,
        seconds: totalSeconds + requireNumber(operation, 'seconds', wait.seconds, 0),
      };
    throw invalidArgument(
      operation,
      `step must return 'next', 'done', { frames } or { seconds }, but returned ${show(wait)}.`,
    );
  }
}
