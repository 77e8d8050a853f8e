import type { SimulationInfo } from '../checkpoints/checkpoint.js';
import type { Command } from '../simulation.js';
import type { WorldLock } from './lock.js';

/** A recorder, as the engines see it. */
export interface Journal {
  /** Before each tick or command that arrives from outside. */
  before(operation: string): void;
  /** After one that succeeded. A tick passes no command. */
  after(command?: Command): void;
}

/** A game command or a migrating load in progress, which must leave nothing behind if it throws. */
interface Transaction {
  /** The engines whose earlier state `undo` already covers. */
  readonly saved: Set<object>;
  /** Run last to first. */
  readonly undo: (() => void)[];
  /** Host callbacks, run once everything is back. */
  readonly afterUndo: (() => void)[];
}

/** The simulation for whose tick a call is made. Its path and tick count tell this tick of it from any other. */
interface Caller {
  readonly path: string;
  readonly tickCount: number;
  readonly info: SimulationInfo;
}

/** An engine that has lent the host storage to write to, and so cannot see each write as it happens. */
export interface Lender {
  /** Takes what the storage holds now as known, if it is to be watched from here on. */
  acceptWrites(isWatching: boolean): void;
  /** Reverts what the host has written since, and returns functions that write it again through commands. */
  revertWrites(): (() => void)[];
  /** A game command is starting, and may write without saying so. */
  beforeGameCommand(): void;
}

/** What the outermost simulation and everything inside it share. */
export interface Scope {
  /** Ticks and commands in progress. What arrives while it is 0 comes from outside. */
  depth: number;
  /** The innermost member whose tick is running, or between ticks the outermost simulation. */
  caller: Caller;
  replayDepth: number;
  isLoadingSave: boolean;
  journal: Journal | undefined;
  lock: WorldLock | undefined;
  transaction: Transaction | undefined;
  readonly lenders: Set<Lender>;
  fault: { readonly cause: unknown } | undefined;
  /** To call once the outermost tick or command has succeeded, or has been undone. */
  readonly whenIdle: Set<() => void>;
}

export function createScope(outermost: Caller): Scope {
  return {
    depth: 0,
    caller: outermost,
    replayDepth: 0,
    isLoadingSave: false,
    journal: undefined,
    lock: undefined,
    transaction: undefined,
    lenders: new Set(),
    fault: undefined,
    whenIdle: new Set(),
  };
}

/** Runs `change` and undoes what it did if it throws. */
export function transact<T>(scope: Scope, change: () => T): T {
  const transaction: Transaction = { saved: new Set(), undo: [], afterUndo: [] };
  scope.transaction = transaction;
  try {
    return change();
  } catch (error) {
    scope.transaction = undefined;
    for (const undo of transaction.undo.reverse()) undo();
    for (const callback of transaction.afterUndo) callback();
    throw error;
  } finally {
    scope.transaction = undefined;
  }
}

export function transactCommand<T>(scope: Scope, command: () => T): T {
  return transact(scope, () => {
    for (const lender of scope.lenders) lender.beforeGameCommand();
    return command();
  });
}

function isRecording(scope: Scope): boolean {
  return scope.journal !== undefined && scope.replayDepth === 0;
}

/** Call when a recording begins or has jumped, and after game code has run. */
export function acceptLentWrites(scope: Scope): void {
  for (const lender of scope.lenders) lender.acceptWrites(isRecording(scope));
}

/** While recording, turns what the host has written to lent storage into commands. Throws if one is refused. */
export function recordLentWrites(scope: Scope): void {
  if (!isRecording(scope) || scope.fault) return;
  const refusals: unknown[] = [];
  for (const write of [...scope.lenders].flatMap((lender) => lender.revertWrites())) {
    try {
      write();
    } catch (error) {
      refusals.push(error);
    }
  }
  if (refusals.length > 0) throw refusals[0];
}

/** Ends a successful tick or command that came from outside. */
export function finishOutermost(scope: Scope, command?: Command): void {
  scope.journal?.after(command);
  runWhenIdle(scope);
}

export function runWhenIdle(scope: Scope): void {
  if (scope.whenIdle.size === 0) return;
  const openLock = scope.lock?.isOpen ? scope.lock : undefined;
  if (openLock) openLock.isOpen = false;
  for (const callback of scope.whenIdle) {
    scope.whenIdle.delete(callback);
    callback();
  }
  if (openLock) openLock.isOpen = true;
}
