import type { Checkpoint } from '../checkpoints/checkpoint.js';
import { findOptionChange, optionsOf } from '../checkpoints/options.js';
import { badCheckpoint, incompatibleCheckpoint, reportingDamage } from '../checkpoints/validate.js';
import { invalidArgument } from '../checks/arguments.js';
import { cloneData, type Data, frozenCopy, isRecord, normalizeData, Ownership } from '../data/plain-data.js';
import { EngineCore } from '../engine/core.js';
import type { EngineState, RestorePlan } from '../engine/rules.js';
import { isOrreryError, showChoices } from '../errors.js';
import { refuseWrite } from '../tables/rows.js';
import { blocksOf, namesOf, readTables, splitState, TableSet } from '../tables/table-set.js';
import type { SystemContext, SystemDefinition } from './definitions.js';
import { isSameData } from './same-data.js';

function tableNamesIn({ header }: Checkpoint): string[] {
  const { tables = [] } = header as { tables?: unknown };
  if (Array.isArray(tables) && tables.every((name) => typeof name === 'string')) return tables;
  throw badCheckpoint("the names of a system's tables are malformed");
}

/** A system in one stack: a small engine whose plain state is its header, and whose tables are its blocks. */
export class SystemMember {
  readonly core: EngineCore;
  /** Its state before any tick. */
  readonly initial: Checkpoint;
  readonly definition: SystemDefinition;
  readonly #operation: string;
  readonly #context: SystemContext;
  readonly #ownership = new Ownership();
  readonly #tables: TableSet;
  /** What the header has beside the state. */
  readonly #declared: Record<string, Data> = {};
  /** The state without its tables. */
  #plain: object;
  /** The plain state in the last checkpoint, which the next shares unless it has changed. */
  #saved: Data = null;
  /** The whole state, while game code may be changing it. */
  #lent: Record<string, unknown> | undefined;

  constructor(system: SystemDefinition, tickRate: number, context: SystemContext) {
    const operation = `system ${system.key}`;
    this.#operation = operation;
    this.#context = context;
    this.definition = system;
    const { plain, tables } = splitState(system.state);
    this.#plain = cloneData(operation, 'state', plain);
    this.#tables = new TableSet(tables, (writing, path) => {
      if (!this.core.isInside) refuseWrite(writing, path);
      this.core.beforeRawWrite(writing);
    });
    const options = cloneData(operation, 'options', system.options ?? {}) as Record<string, Data>;
    if (Object.keys(options).length > 0) this.#declared.options = options;
    if (this.#hasTables) this.#declared.tables = this.#tables.names;
    this.core = new EngineCore({
      info: { kind: operation, stateVersion: system.version, rulesVersion: system.version, tickRate },
      commands: {},
      step: () => system.tick(this.getState(), context),
      capture: () => this.#capture(),
      planRestore: (checkpoint) => this.#planRestore(checkpoint),
      upgrade: (checkpoint) => this.#upgrade(checkpoint),
    });
    this.initial = this.core.captureCheckpoint();
  }

  /** Runs the system's own `check` on the present state. */
  check(): void {
    this.definition.check?.({ ...this.#plain, ...this.#tables.live }, this.#context);
  }

  getState(): object {
    if (!this.core.isInside) {
      const plain = frozenCopy(this.#operation, 'state', this.#presentPlain());
      return this.#hasTables ? Object.freeze({ ...plain, ...this.#tables.snapshot() }) : plain;
    }
    this.core.beforeRawWrite('stateOf');
    this.#lent ??= (this.#hasTables ? { ...this.#plain, ...this.#tables.live } : this.#plain) as Record<
      string,
      unknown
    >;
    return this.#lent;
  }

  /** After game code has run: makes the state a tree of its own, and throws if it is not plain, finite data. */
  checkState(): void {
    const state = this.#lent;
    if (!state) return;
    const replaced = this.#tables.names.find((name) => state[name] !== this.#tables.live[name]);
    if (replaced !== undefined) {
      const problem = `state.${replaced} is a table, and cannot be replaced. Use its clear and set.`;
      throw invalidArgument(this.#operation, problem);
    }
    this.#plain = normalizeData(this.#operation, 'state', this.#presentPlain(), this.#ownership);
    this.#lent = undefined;
  }

  get #hasTables(): boolean {
    return this.#tables.names.length > 0;
  }

  #presentPlain(): object {
    if (!this.#lent || !this.#hasTables) return this.#plain;
    return Object.fromEntries(
      Object.entries(this.#lent).filter(([name]) => !this.#tables.names.includes(name)),
    );
  }

  #capture(): EngineState {
    const plain = this.#presentPlain();
    if (!isSameData(this.#saved, plain)) this.#saved = cloneData(this.#operation, 'state', plain) as Data;
    return { header: { state: this.#saved, ...this.#declared }, blocks: this.#tables.capture() };
  }

  #planRestore(checkpoint: Checkpoint): RestorePlan {
    const operation = this.#operation;
    const { header } = checkpoint;
    if (!isRecord(header) || !isRecord(header.state)) throw badCheckpoint(`${operation} has no state`);
    const [names, ownNames] = [tableNamesIn(checkpoint), this.#tables.names];
    if (!isSameData(ownNames, names)) {
      throw incompatibleCheckpoint(
        `the checkpoint's ${operation} has the tables ${showChoices(names)}, but this one ${showChoices(ownNames)}. Raise its version, give it a migrate function, and use restoreSave.`,
      );
    }
    const tables = this.#tables.planRestore(checkpoint);
    const plain = cloneData('restoreCheckpoint', `the state of ${operation}`, header.state);
    if (!tables.isOwn) this.#checkSaved(checkpoint, plain);
    return {
      commit: () => {
        this.#plain = plain;
        this.#lent = undefined;
        tables.load();
      },
    };
  }

  #checkSaved(checkpoint: Checkpoint, plain: object): void {
    // A checkpoint from before the system declared its options cannot say what they were.
    const change = optionsOf(checkpoint) && findOptionChange(checkpoint, this.initial);
    if (change) throw incompatibleCheckpoint(`${change}. Use the same options, or load it with restoreSave.`);
    const { names } = this.#tables;
    if (names.some((name) => Object.hasOwn(plain, name)))
      throw badCheckpoint(`${this.#operation} has plain data in the place of a table`);
    try {
      this.definition.check?.({ ...plain, ...readTables(names, checkpoint.blocks) }, this.#context);
    } catch (cause) {
      if (isOrreryError(cause)) throw cause;
      const reason = cause instanceof Error ? cause.message : String(cause);
      throw Object.assign(badCheckpoint(`${this.#operation} refused its state (${reason})`), { cause });
    }
  }

  #upgrade(checkpoint: Checkpoint): Checkpoint {
    const { info, header } = checkpoint;
    if (!info?.kind?.startsWith('system ') || !isRecord(header) || !isRecord(header.state)) return checkpoint;
    const system = this.definition;
    const version = info.stateVersion;
    const names = tableNamesIn(checkpoint);
    if (version === system.version)
      return { ...checkpoint, info: this.core.info, header: { state: header.state as Data, tables: names } };
    if (version > system.version || !system.migrate) {
      const remedy = version > system.version ? 'Update the game' : 'Give the system a migrate function';
      throw incompatibleCheckpoint(
        `the save has version ${version} of ${this.#operation}, which is now version ${system.version}. ${remedy}.`,
      );
    }
    const saved = reportingDamage(() => ({
      ...cloneData(this.#operation, 'state', header.state as object),
      ...readTables(names, checkpoint.blocks),
    }));
    const state = system.migrate(saved, version);
    if (!isRecord(state))
      throw incompatibleCheckpoint(`migrate of ${this.#operation} must return the new state.`);
    const { plain, tables } = splitState(state);
    const migrated = { state: plain as Data, tables: namesOf(tables) };
    return { ...checkpoint, info: this.core.info, header: migrated, blocks: blocksOf(tables) };
  }
}
