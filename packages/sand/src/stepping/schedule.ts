import { compareText, OrreryError, requireInteger, requireName } from '@orrery/runtime/engine';
import {
  chunksOf,
  contains,
  forEachPoint,
  intersect,
  requireRect,
  type SandPoint,
  type SandRect,
} from '../cells/rect.js';
import type { Chunk } from '../storage/chunk.js';
import { keyOf } from '../storage/chunk-keys.js';
import type { Grid } from '../storage/grid.js';
import { MAX_STEPPED_CHUNKS, MAX_WORKING_CHUNKS } from '../storage/limits.js';

/** A place that matters to someone, such as a player's surroundings. */
export interface SandRequest extends SandRect {
  /** A later request with this key replaces it. */
  readonly key: string;
}

const MAX_REQUESTS = 1024;

export function checkRequest(operation: string, request: SandRequest): SandRequest {
  return { ...requireRect(operation, request), key: requireName(operation, 'key', request.key) };
}

export const requireBudget = (operation: string, chunks: unknown): number | null =>
  chunks === null ? null : requireInteger(operation, 'maxChunksPerTick', chunks, 0);

const byPriority = (a: Chunk, b: Chunk): number =>
  Number(b.isRequested) - Number(a.isRequested) || a.waitingSince - b.waitingSince || b.y - a.y || a.x - b.x;

/** Keeps the first chunks that fit in memory with their neighbours, and returns how many those are in all. */
function trimToMemory(chunks: Chunk[]): number {
  const working = new Set<number>();
  let count = 0;
  for (; count < chunks.length && working.size + 9 <= MAX_WORKING_CHUNKS; count++) {
    const { x, y } = chunks[count]!;
    forEachPoint({ x: x - 1, y: y - 1, width: 3, height: 3 }, (column, row) =>
      working.add(keyOf(column, row)),
    );
  }
  chunks.length = count;
  return working.size;
}

/** Decides which awake chunks a tick steps. */
export class Schedule {
  /** In order of key. */
  requests: readonly SandRequest[] = [];
  /** Null for as many as memory holds. */
  maxChunksPerTick: number | null = null;
  /** At least as many as the chunks last chosen and their neighbours. */
  workingChunks: number = 0;
  readonly #grid: Grid;
  readonly #chosen: Chunk[] = [];

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  /** Wakes the chunks that this key did not cover before, so that generated cells settle as they come into play. */
  request(request: SandRequest): void {
    const grid = this.#grid;
    const old = this.requests.find(({ key }) => key === request.key);
    if (!old && this.requests.length >= MAX_REQUESTS) {
      const problem = `there are already ${MAX_REQUESTS} requests. Reuse a key, or call releaseChunks.`;
      throw new OrreryError('limit-exceeded', 'requestChunks', problem);
    }
    const covered = old && chunksOf(old);
    const added: SandPoint[] = [];
    forEachPoint(chunksOf(intersect(request, grid.config.extent)), (x, y) => {
      if (!covered || !contains(covered, x, y)) added.push({ x, y });
    });
    const sleeping = added.filter(({ x, y }) => !grid.find(x, y)?.isAwake).length;
    if (sleeping > 0 && grid.awake.length + sleeping > MAX_STEPPED_CHUNKS) {
      const problem = `it would wake ${sleeping} chunks beside ${grid.awake.length} that are awake, and memory holds a tick of ${MAX_STEPPED_CHUNKS}. Request less, or tick until more have settled.`;
      throw new OrreryError('limit-exceeded', 'requestChunks', problem);
    }
    for (const { x, y } of added) grid.wake(grid.record(x, y)!, -1, -1);
    this.release(request.key);
    this.requests = [...this.requests, request].sort((a, b) => compareText(a.key, b.key));
  }

  release(key: string): void {
    this.requests = this.requests.filter((request) => request.key !== key);
  }

  /** The list is reused by the next call. */
  choose(): Chunk[] {
    const { awake } = this.#grid;
    const chosen = this.#chosen;
    chosen.length = awake.length;
    for (let i = 0; i < awake.length; i++) chosen[i] = awake[i]!;
    const budget = Math.min(this.maxChunksPerTick ?? Infinity, MAX_STEPPED_CHUNKS);
    if (chosen.length > budget || 9 * chosen.length > MAX_WORKING_CHUNKS) {
      const areas = this.requests.map(chunksOf);
      for (const chunk of chosen) chunk.isRequested = areas.some((area) => contains(area, chunk.x, chunk.y));
      chosen.sort(byPriority).length = Math.min(chosen.length, budget);
    }
    this.workingChunks = 9 * chosen.length;
    if (this.workingChunks > MAX_WORKING_CHUNKS) this.workingChunks = trimToMemory(chosen);
    return chosen;
  }

  /** After a step: takes the chunks that have fallen asleep off the list. */
  dropSleepers(): void {
    const grid = this.#grid;
    let count = 0;
    for (const chunk of grid.awake) {
      chunk.isListed = chunk.isAwake;
      if (chunk.isListed) grid.awake[count++] = chunk;
      else grid.forgetIfIdle(chunk);
    }
    grid.awake.length = count;
    grid.onWake();
  }
}
