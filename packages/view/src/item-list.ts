import { callIsolated, POSE_WIDTH } from '@orrery/runtime/engine';
import { withRoom } from './arrays.js';
import type { PoseHistory } from './history.js';
import { Item } from './item.js';
import type { TrackOptions } from './track.js';

/** The objects that the host has been told of. It changes only between frames, whatever ticks and rollbacks do. */
export class ItemList<Id extends number, Value> {
  readonly items: Item<Id, Value>[] = [];
  readonly byId: Map<number, Item<Id, Value>> = new Map();
  /** By item. */
  records: Int32Array = new Int32Array(0);
  poses: Float64Array = new Float64Array(0);
  /** By record: the id and the identity of the last object that was let in or refused. */
  #judged: Float64Array = new Float64Array(0);
  readonly #history: PoseHistory;
  readonly #options: TrackOptions<Id, Value>;
  readonly #onRemove: (record: number) => void;

  constructor(history: PoseHistory, options: TrackOptions<Id, Value>, onRemove: (record: number) => void) {
    this.#history = history;
    this.#options = options;
    this.#onRemove = onRemove;
  }

  /** Whether an item's object is in the world now. */
  isPresent(index: number): boolean {
    const { id, identity } = this.items[index]!;
    return this.#history.records.holds(this.records[index]!, id, identity);
  }

  removeGone(): void {
    // A listener may dispose the track, which empties the list.
    for (let index = this.items.length - 1; index >= 0; index--)
      if (index < this.items.length && !this.isPresent(index)) this.#remove(index, true);
  }

  removeAll(): void {
    while (this.items.length > 0) this.#remove(this.items.length - 1, true);
  }

  /** Adds an item for each new object. They wait for their poses before `announceFrom` reports them. */
  addNew(): void {
    const { sample, records } = this.#history;
    this.#judged = withRoom(this.#judged, 2 * records.count);
    for (let row = 0; row < sample.count; row++) {
      const record = records.ofRow[row]!;
      if (
        this.#judged[2 * record] === sample.ids[row] &&
        this.#judged[2 * record + 1] === sample.identities[row]
      )
        continue;
      this.#judge(record, sample.ids[row] as Id, sample.identities[row]!);
    }
  }

  announceFrom(first: number): void {
    for (const item of this.items.slice(first)) {
      if (item.index < 0) continue;
      item.hasAppeared = callIsolated(() => {
        item.value = this.#options.onAppear?.(item) as Value;
      });
      if (item.index < 0) this.#report(item);
      else if (!item.hasAppeared) this.#remove(item.index, false);
    }
  }

  #judge(record: number, id: Id, identity: number): void {
    this.#judged[2 * record] = id;
    this.#judged[2 * record + 1] = identity;
    callIsolated(() => {
      if (this.#options.filter && !this.#options.filter(id)) return;
      const index = this.items.length;
      const item = new Item<Id, Value>(id, identity, this, index);
      this.items.push(item);
      this.byId.set(id, item);
      this.records = withRoom(this.records, index + 1);
      this.poses = withRoom(this.poses, POSE_WIDTH * (index + 1));
      this.records[index] = record;
    });
  }

  /** The last item takes its place. */
  #remove(index: number, mayReturn: boolean): void {
    const item = this.items[index]!;
    const record = this.records[index]!;
    item.leave();
    this.byId.delete(item.id);
    if (mayReturn) this.#judged[2 * record] = 0;
    this.#onRemove(record);
    const last = this.items.pop()!;
    if (last !== item) {
      this.records[index] = this.records[last.index]!;
      this.poses.copyWithin(POSE_WIDTH * index, POSE_WIDTH * last.index, POSE_WIDTH * (last.index + 1));
      this.items[index] = last;
      last.moveTo(index);
    }
    this.#report(item);
  }

  #report(item: Item<Id, Value>): void {
    if (item.hasAppeared) callIsolated(() => this.#options.onDisappear?.(item));
  }
}
