import { requireNumber } from '@orrery/runtime/engine';
import { CHUNK_BYTES, CHUNK_SIZE, HEAT_BYTES } from '../cells/bits.js';
import type { SandReactionEvent } from '../materials/reaction.js';
import type { Chunk } from '../storage/chunk.js';
import type { Grid } from '../storage/grid.js';
import * as at from './records.js';
import { Runs } from './runs.js';

/** Something has fallen into a liquid. */
export interface SandSplash {
  /** The liquid's cell that was hit. */
  readonly x: number;
  readonly y: number;
  /** Cells/s, roughly. */
  readonly speed: number;
  /** Cells across: 1, or a body's width, in which case `x` is its middle. */
  readonly width: number;
}

export const requireWind = (operation: string, wind: unknown): number =>
  requireNumber(operation, 'wind', wind, -1, 1);

/** 0 or 1. It follows the golden ratio, so each comes up in about half of any evenly spaced ticks. */
const beatOf = (seed: number, tick: number): number => (seed + Math.imul(tick, 0x9e3779b9)) >>> 31;

/** Cells move at this rate whatever the tick rate, so a tick may have no step, or several. */
const STEPS_PER_SECOND = 60;

/** The steps that cells have taken when this many ticks are done. */
export const stepsBy = (tickCount: number, tickRate: number): number =>
  Math.ceil((tickCount * STEPS_PER_SECOND) / tickRate);

/** What a step reports to, where anyone listens. */
export interface Reports {
  readonly reactions: SandReactionEvent[] | undefined;
  readonly splashes: SandSplash[] | undefined;
}

/** Runs the kernel over the chunks of one step, and takes in what it reports. */
export class Stepper {
  readonly #grid: Grid;
  readonly #batch: number;
  readonly #columns: Runs;
  readonly #rows: Runs;
  #chunks: readonly Chunk[] = [];
  readonly #noHeat: number;
  #stepsRun = 0;
  #capacity = 0;
  #tasks = 0;
  /** Room for each task's events, and then its heat. One allocation each, so that growing leaves no gap in the heap. */
  readonly #events: number[] = [];

  constructor(grid: Grid) {
    const { heap, pool } = grid.machine;
    this.#grid = grid;
    this.#columns = new Runs(heap, 'columns');
    this.#rows = new Runs(heap, 'rows');
    this.#batch = heap.allocate(at.BATCH_SCRATCH + pool.size * at.SCRATCH_BYTES);
    this.#noHeat = heap.allocate(HEAT_BYTES);
  }

  /** Steps these chunks, and reorders the list. `wind` is from -1 to 1. */
  step(chunks: Chunk[], step: number, wind: number, { reactions, splashes }: Reports): void {
    this.#chunks = chunks;
    if (chunks.length === 0) return;
    const grid = this.#grid;
    for (const chunk of chunks) this.#loadAround(chunk);
    this.#reserve(chunks.length);
    const { i32 } = grid.machine.heap;
    const seed = grid.config.seedAt(step);
    const batch = this.#batch;
    i32[(batch + at.BATCH_RULES) >> 2] = grid.machine.rules;
    i32[(batch + at.BATCH_SEED) >> 2] = seed;
    i32[(batch + at.BATCH_BEAT) >> 2] = beatOf(grid.config.seedWord, step);
    i32[(batch + at.BATCH_NO_HEAT) >> 2] = this.#noHeat;
    i32[(batch + at.BATCH_WIND) >> 2] = Math.trunc(wind * 256);
    for (let i = 0; i < chunks.length; i++) this.#writeTask(chunks[i]!, i);
    const { pool } = grid.machine;
    this.#columns.list(chunks);
    this.#rows.list(chunks);
    try {
      this.#columns.runAll(pool, at.PHASE_CLEAR, batch);
      // Which half goes first is random, so that seams favour neither side.
      this.#columns.runHalves(pool, at.PHASE_DROP, batch, (seed & 1) !== 0);
      this.#rows.runHalves(pool, at.PHASE_SWEEP, batch, (seed & 2) !== 0);
      if (reactions) this.#readReactions(reactions);
      if (splashes) this.#readSplashes(splashes);
      if (this.#chooseConductors()) {
        this.#columns.runAll(pool, at.PHASE_HEAT, batch);
        this.#takeHeat();
      }
    } catch (error) {
      // A dead worker has not said what it wrote, and the restore that clears the fault must not miss it.
      for (const chunk of chunks.flatMap(({ around }) => around)) if (chunk) grid.markChanged(chunk);
      throw error;
    }
    this.#takeResults();
  }

  /** What the dirty rows of a chunk of the last step held, as `TASK_FOUND` says. */
  foundIn({ task }: Chunk): number {
    return this.#grid.machine.heap.i32[(task + at.TASK_FOUND) >> 2]!;
  }

  /** Adds them in reading order. */
  #readReactions(reactions: SandReactionEvent[]): void {
    const { config, machine } = this.#grid;
    const { i32 } = machine.heap;
    const events: SandReactionEvent[] = [];
    for (const chunk of this.#chunks) {
      const { task } = chunk;
      const first = i32[(task + at.TASK_EVENTS) >> 2]! >> 2;
      for (const word of i32.subarray(first, first + i32[(task + at.TASK_EVENT_COUNT) >> 2]!)) {
        const x = chunk.x * CHUNK_SIZE + (word & 63);
        const y = chunk.y * CHUNK_SIZE + ((word >> 6) & 63);
        const side = (word >> 12) & 7;
        const partnerX = x + Number(side === 0) - Number(side === 2);
        const partnerY = y + Number(side === 1) - Number(side === 3);
        events.push({ name: config.catalog.reactions[word >> 16]!.event!, x, y, partnerX, partnerY });
      }
    }
    for (const event of events.sort((a, b) => a.y - b.y || a.x - b.x)) reactions.push(event);
  }

  /** A chunk reports only its first few. */
  #readSplashes(splashes: SandSplash[]): void {
    const { i32 } = this.#grid.machine.heap;
    for (const chunk of this.#chunks) {
      const { task } = chunk;
      const first = (task + at.TASK_SPLASHES) >> 2;
      for (const word of i32.subarray(first, first + i32[(task + at.TASK_SPLASH_COUNT) >> 2]!)) {
        splashes.push({
          x: chunk.x * CHUNK_SIZE + (word & 0xff),
          y: chunk.y * CHUNK_SIZE + ((word >> 8) & 0xff),
          speed: Math.min(4, 1 + (word >> 18)) * STEPS_PER_SECOND,
          width: 1,
        });
      }
    }
  }

  /** Marks the tasks that have heat or a source of it in their neighbourhood. Returns whether there are any. */
  #chooseConductors(): boolean {
    const { heap } = this.#grid.machine;
    const now = ++this.#stepsRun;
    for (const chunk of this.#chunks) {
      // Land as it was generated gives off no heat, so that exploring leaves nothing to save.
      const isChanged = chunk.slot || heap.i32[(chunk.task + at.TASK_WRITTEN) >> 2];
      if (isChanged && this.foundIn(chunk) & at.SUMMARY_SOURCE) chunk.sourceSeenAt = now;
    }
    const isWarm = (chunk?: Chunk): boolean =>
      chunk !== undefined && (chunk.heat !== 0 || chunk.sourceSeenAt === now);
    let hasAny = false;
    for (const [index, { task, around }] of this.#chunks.entries()) {
      if (!around.some(isWarm)) continue;
      hasAny = true;
      this.#reserveEvents(index + 1);
      heap.i32[(task + at.TASK_EVENTS) >> 2] = this.#events[index]!;
      heap.i32[(task + at.TASK_HEAT_RESULT) >> 2] = 1;
    }
    return hasAny;
  }

  #takeHeat(): void {
    const grid = this.#grid;
    const { heap } = grid.machine;
    for (const [index, chunk] of this.#chunks.entries()) {
      const result = heap.i32[(chunk.task + at.TASK_HEAT_RESULT) >> 2]!;
      if (!(result & at.HEAT_CHANGED)) continue;
      if (result & at.HEAT_REMAINS) {
        grid.ensureHeat(chunk);
        heap.u8.copyWithin(chunk.heat, this.#events[index]!, this.#events[index]! + HEAT_BYTES);
      } else {
        grid.freeHeat(chunk);
      }
      grid.markChanged(chunk);
    }
  }

  #loadAround(chunk: Chunk): void {
    const grid = this.#grid;
    const isStale = chunk.aroundEpoch !== grid.epoch;
    for (let i = 0; i < 9; i++) {
      const known = chunk.around[i];
      if (isStale || known?.pointer === 0) {
        chunk.around[i] = grid.load(chunk.x + (i % 3) - 1, chunk.y + Math.floor(i / 3) - 1);
      } else if (known) {
        known.usedAt = grid.clock;
      }
    }
    chunk.aroundEpoch = grid.epoch;
  }

  #reserve(count: number): void {
    const { config, machine } = this.#grid;
    const { heap } = machine;
    if (count > this.#capacity) {
      const capacity = Math.ceil(1.5 * count);
      this.#tasks = heap.reallocate(this.#tasks, capacity * at.TASK_BYTES, 'tick');
      this.#columns.reserve(capacity);
      this.#rows.reserve(capacity);
      this.#capacity = capacity;
    }
    if (config.table.hasEvents) this.#reserveEvents(count);
  }

  #reserveEvents(count: number): void {
    while (this.#events.length < count)
      this.#events.push(this.#grid.machine.heap.allocate(CHUNK_BYTES, 'tick'));
  }

  #writeTask(chunk: Chunk, index: number): void {
    const grid = this.#grid;
    const { i32 } = grid.machine.heap;
    const task = this.#tasks + index * at.TASK_BYTES;
    for (let i = (task + at.TASK_WRITTEN) >> 2; i < (task + at.TASK_SPLASHES) >> 2; i++) i32[i] = 0;
    for (let i = 0; i < 9; i++) {
      i32[((task + at.TASK_CELLS) >> 2) + i] = chunk.around[i]?.pointer ?? grid.wall;
      i32[((task + at.TASK_HEAT) >> 2) + i] = chunk.around[i]?.heat || this.#noHeat;
    }
    i32[(task + at.TASK_HEAT_RESULT) >> 2] = 0;
    i32[(task + at.TASK_X) >> 2] = chunk.x * CHUNK_SIZE;
    i32[(task + at.TASK_Y) >> 2] = chunk.y * CHUNK_SIZE;
    i32[(task + at.TASK_ROWS) >> 2] = chunk.upperRows;
    i32[((task + at.TASK_ROWS) >> 2) + 1] = chunk.lowerRows;
    i32[(task + at.TASK_EVENTS) >> 2] = this.#events[index] ?? 0;
    chunk.task = task;
    chunk.upperRows = 0;
    chunk.lowerRows = 0;
    chunk.waitingSince = grid.tickCount + 1;
    // Clearing the moved bits is a change too, though not one that shows.
    chunk.slot?.markChanged();
  }

  #takeResults(): void {
    const grid = this.#grid;
    const { i32 } = grid.machine.heap;
    const chunks = this.#chunks;
    for (const { task, around } of chunks) {
      const written = i32[(task + at.TASK_WRITTEN) >> 2]!;
      const wake = (task + at.TASK_WAKE) >> 2;
      for (let i = 0; i < 9; i++) {
        const neighbor = around[i];
        if (!neighbor) continue;
        if ((written >> i) & 1) grid.markChanged(neighbor);
        grid.wake(neighbor, i32[wake + 2 * i]!, i32[wake + 2 * i + 1]!);
      }
    }
    for (const chunk of chunks) if (!chunk.isAwake && chunk.slot) this.#dropIfBlank(chunk);
  }

  /** What has only passed through open air leaves nothing to save. */
  #dropIfBlank(chunk: Chunk): void {
    const grid = this.#grid;
    if (chunk.background || chunk.heat || grid.cellsOf(chunk).some((cell) => cell !== 0)) return;
    const { cells, background } = grid.generator.generate(grid.config, chunk.x, chunk.y);
    if (!background && !cells?.some((cell) => cell !== 0)) grid.markUnchanged(chunk);
  }
}
