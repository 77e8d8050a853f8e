import { badCheckpoint } from '../checkpoints/validate.js';
import { cloneData, type Data, frozenCopy, isRecord, normalizeData, Ownership } from '../data/plain-data.js';
import { EngineCore } from '../engine/core.js';
import type { SystemContext, SystemDefinition } from './definitions.js';

/** A system in one stack: a small engine whose whole state is its header. */
export class SystemMember {
  readonly core: EngineCore;
  readonly #operation: string;
  readonly #ownership = new Ownership();
  #state: object;
  #isLent = false;

  constructor(system: SystemDefinition, tickRate: number, context: SystemContext) {
    const operation = `system ${system.key}`;
    this.#operation = operation;
    this.#state = cloneData(operation, 'state', system.state);
    this.core = new EngineCore({
      info: { kind: operation, stateVersion: system.version, rulesVersion: system.version, tickRate },
      commands: {},
      step: () => system.tick(this.getState(), context),
      capture: () => ({ header: { state: cloneData(operation, 'state', this.#state) as Data }, blocks: [] }),
      planRestore: ({ header }) => {
        if (!isRecord(header) || !isRecord(header.state)) throw badCheckpoint(`${operation} has no state`);
        const state = cloneData('restoreCheckpoint', `the state of ${operation}`, header.state);
        return {
          commit: () => {
            this.#state = state;
          },
        };
      },
    });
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
}
