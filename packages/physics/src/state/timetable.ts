import {
  type BlockCache,
  badCheckpoint,
  requireInteger,
  requireNumber,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { SavedMap } from './saved-map.js';

/** One tick of a member of the stack, which is `ticks` of this engine's long. */
export interface Interval {
  readonly caller: string;
  readonly callerTick: number;
  readonly ticks: number;
}

/** Its `ticks` are those that are left. */
interface Span<Value> extends Interval {
  readonly value: Value;
}

/** Ticks. Sums of shares round, and must not leave a sliver for the next tick. */
export const SLIVER = 1e-9;

/**
 * What systems have asked of bodies for intervals that do not fit into one tick. One system's spans follow one
 * another, and those of different systems run side by side. So a steady request stays steady at any two rates.
 */
export class Timetable<Id extends number, Value> {
  readonly #spans: SavedMap<Id, readonly Span<Value>[]>;

  constructor(cache: BlockCache, key: string) {
    this.#spans = new SavedMap(cache, key);
  }

  get ids(): readonly Id[] {
    return this.#spans.ids;
  }

  /** `combine` gets what the same interval has already asked for. It may throw. */
  add(id: Id, interval: Interval, combine: (earlier: Value | undefined) => Value): void {
    const spans = this.#spans.get(id) ?? [];
    const same = spans.find(
      (span) => span.caller === interval.caller && span.callerTick === interval.callerTick,
    );
    const span = { ...interval, value: combine(same?.value) };
    this.#spans.set(id, [...spans.filter((other) => other !== same), span]);
  }

  cancel(id: Id): void {
    this.#spans.delete(id);
  }

  /** Lets one tick pass. `use` gets each span that falls in it, with how much of it does, and how much was left. */
  advance(id: Id, use: (value: Value, ticks: number, ticksLeft: number) => void): void {
    const spent = new Map<string, number>();
    const spans = this.#spans.get(id)!.flatMap((span) => {
      const before = spent.get(span.caller) ?? 0;
      const ticks = span.ticks < 1 - before + SLIVER ? span.ticks : 1 - before;
      if (ticks < SLIVER) return span.ticks < SLIVER ? [] : span;
      spent.set(span.caller, before + ticks);
      use(span.value, ticks, span.ticks);
      return ticks === span.ticks ? [] : { ...span, ticks: span.ticks - ticks };
    });
    if (spans.length > 0) this.#spans.set(id, spans);
    else this.#spans.delete(id);
  }

  /** Takes its block out of `blocks`. */
  planRestore(blocks: SavedBlocks, parse: (value: Value) => Value): () => void {
    return this.#spans.planRestore(blocks, (spans, id) => {
      if (!Array.isArray(spans) || !spans.every((span) => typeof span?.caller === 'string' && span.value))
        throw badCheckpoint(`what systems have asked of body ${id} is malformed`);
      return spans.map(({ caller, callerTick, ticks, value }) => ({
        caller,
        callerTick: requireInteger(caller, 'callerTick', callerTick, 0),
        ticks: requireNumber(caller, 'ticks', ticks, 0, 1e8),
        value: parse(value),
      }));
    });
  }
}
