import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { findOptionChange, optionsOf } from '../checkpoints/options.js';
import { badCheckpoint, incompatibleCheckpoint } from '../checkpoints/validate.js';
import { cloneData, type Data, frozenCopy, isRecord, normalizeData, Ownership } from '../data/plain-data.js';
import { EngineCore } from '../engine/core.js';
import { isOrreryError } from '../errors.js';
import type { SystemContext, SystemDefinition } from './definitions.js';
import { isSameData } from './same-data.js';

/** A system in one stack: a small engine whose whole state is its header. */
export class SystemMember {
  readonly core: EngineCore;
  /** Its state before any tick. */
  readonly initial: Checkpoint;
  readonly #operation: string;
  readonly #ownership = new Ownership();
  #state: object;
  /** The state in the last checkpoint, which the next shares unless it has changed. */
  #saved: Data = null;
  #isLent = false;
  /** The states that it has captured itself, which a rollback need not check. */
  readonly #captured = new WeakSet<object>();
  /** Runs the system's own `check`, by default on the present state. */
  readonly check: (state?: object) => void;
  readonly definition: SystemDefinition;

  constructor(system: SystemDefinition, tickRate: number, context: SystemContext) {
    const operation = `system ${system.key}`;
    this.#operation = operation;
    this.definition = system;
    this.#state = cloneData(operation, 'state', system.state);
    this.check = (state = this.#state) => system.check?.(state, context);
    const options = cloneData(operation, 'options', system.options ?? {}) as Record<string, Data>;
    const declared = Object.keys(options).length > 0 ? { options } : {};
    this.core = new EngineCore({
      info: { kind: operation, stateVersion: system.version, rulesVersion: system.version, tickRate },
      commands: {},
      step: () => system.tick(this.getState(), context),
      capture: () => {
        if (!isSameData(this.#saved, this.#state))
          this.#saved = cloneData(operation, 'state', this.#state) as Data;
        if (system.check) this.#captured.add(this.#saved as object);
        return { header: { state: this.#saved, ...declared }, blocks: [] };
      },
      planRestore: (checkpoint) => {
        const { header } = checkpoint;
        if (!isRecord(header) || !isRecord(header.state)) throw badCheckpoint(`${operation} has no state`);
        // A checkpoint from before the system declared its options cannot say what they were.
        const change = optionsOf(checkpoint) && findOptionChange(checkpoint, this.initial);
        if (change)
          throw incompatibleCheckpoint(`${change}. Use the same options, or load it with restoreSave.`);
        const state = cloneData('restoreCheckpoint', `the state of ${operation}`, header.state);
        if (!this.#captured.has(header.state)) this.#checkSaved(state);
        return {
          commit: () => {
            this.#state = state;
          },
        };
      },
      upgrade: (checkpoint) => this.#upgrade(system, checkpoint),
    });
    this.initial = this.core.captureCheckpoint();
  }

  getState(): object {
    if (!this.core.isInside) return frozenCopy(this.#operation, 'state', this.#state);
    this.core.beforeRawWrite('stateOf');
    this.#isLent = true;
    return this.#state;
  }

  /** After game code has run: makes the state a tree of its own, and throws if it is not plain, finite data. */
  checkState(): void {
    if (this.#isLent) this.#state = normalizeData(this.#operation, 'state', this.#state, this.#ownership);
    this.#isLent = false;
  }

  #checkSaved(state: object): void {
    try {
      this.check(state);
    } catch (cause) {
      if (isOrreryError(cause)) throw cause;
      const reason = cause instanceof Error ? cause.message : String(cause);
      throw Object.assign(badCheckpoint(`${this.#operation} refused its state (${reason})`), { cause });
    }
  }

  #upgrade(system: SystemDefinition, checkpoint: Checkpoint): Checkpoint {
    const { info, header } = checkpoint;
    if (!info?.kind?.startsWith('system ') || !isRecord(header) || !isRecord(header.state)) return checkpoint;
    const version = info.stateVersion;
    if (version === system.version)
      return { ...checkpoint, info: this.core.info, header: { state: header.state as Data } };
    if (version > system.version || !system.migrate) {
      const remedy = version > system.version ? 'Update the game' : 'Give the system a migrate function';
      throw incompatibleCheckpoint(
        `the save has version ${version} of ${this.#operation}, which is now version ${system.version}. ${remedy}.`,
      );
    }
    const state = system.migrate(cloneData(this.#operation, 'state', header.state), version) as Data;
    if (!isRecord(state))
      throw incompatibleCheckpoint(`migrate of ${this.#operation} must return the new state.`);
    return { ...checkpoint, info: this.core.info, header: { state } };
  }
}
