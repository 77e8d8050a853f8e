import type { AtmosChunk, AtmosWorld, CellRef, SolverContext } from '@orrery/api';
import { type Chunk, storageAccessOf } from '@orrery/atmos-core/internal';
import { invalidArgument, OrreryError, requireFunction, show } from '@orrery/runtime/engine';
import { DangerousChunk } from './chunk-view.js';
import { Loan } from './loan.js';

export interface DangerousAccess {
  /** The live storage of a chunk, or of the chunk that holds a cell. */
  getChunk(target: AtmosChunk | CellRef): DangerousChunk;
}

/**
 * Lends live views of gas storage to `use`, and returns its result. Pass a solver's context inside a tick, or the world
 * between ticks. The views never move while `use` runs, and are empty after it. In a world with `workers` they cannot
 * be emptied: one that you keep may then show any chunk, and writes through it are not found.
 *
 * To hold the views still, address space is reserved for every gas in every chunk. For the same reason `use` cannot
 * tick, restore, hash or checkpoint the world, change its configuration between ticks, or create or remove chunks.
 */
export function withDangerousAccess<T>(
  owner: AtmosWorld | SolverContext,
  use: (access: DangerousAccess) => T,
): T {
  const operation = 'withDangerousAccess';
  const storage = storageAccessOf(owner);
  if (!storage) {
    const problem = `${show(owner)} is neither a world nor a solver's context of the installed @orrery/api.`;
    throw invalidArgument(operation, problem);
  }
  requireFunction(operation, 'the callback', use);
  if (Symbol.toStringTag in use) {
    const problem = 'live views end when the callback returns, so it cannot be async or a generator.';
    throw invalidArgument(operation, problem);
  }
  storage.beforeRawWrite(operation);
  const { gas } = storage;
  const world = 'world' in owner ? owner.world : owner;
  const views = new Map<Chunk, DangerousChunk>();
  const loans: Loan[] = [];
  let isOpen = true;

  function requireOpen(name: string): void {
    if (!isOpen)
      throw new OrreryError('stale-handle', name, 'live views last only until their callback returns.');
  }

  function getChunk(target: AtmosChunk | CellRef): DangerousChunk {
    requireOpen('getChunk');
    // The supported API does the checking, so that bad handles give its errors.
    const cell = target && 'origin' in target ? target.getCell(0) : target;
    const simulation =
      target && 'origin' in target ? target.simulation : world.getSimulation(cell?.simulation);
    if (simulation?.world !== world) {
      throw new OrreryError('foreign-handle', 'getChunk', 'that is not a chunk or cell of this world.');
    }
    const chunk = gas.gridWithId(simulation.id)!.chunkOf(simulation.getCell(cell))!;
    if (!views.has(chunk)) {
      loans.push(new Loan(chunk));
      views.set(chunk, new DangerousChunk(loans.at(-1)!, requireOpen));
    }
    return views.get(chunk)!;
  }

  if (!gas.store.heap.isPinned) gas.reserveForEveryGas(operation);
  gas.store.heap.pin();
  let result: T;
  let problem: string | undefined;
  try {
    result = use({ getChunk });
  } finally {
    isOpen = false;
    problem = loans.map((loan) => loan.end()).find(Boolean);
    gas.store.heap.unpin();
  }
  if (problem) throw invalidArgument(operation, `${problem}. That write has been undone.`);
  return result;
}
