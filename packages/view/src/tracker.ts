import { callIsolated, type EngineCore, POSE_WIDTH, type PoseSource } from '@orrery/runtime/engine';
import { withRoom } from './arrays.js';
import { Corrections, type Fading } from './corrections.js';
import { type Cause, type Moment, PoseHistory } from './history.js';
import type { ViewItem } from './item.js';
import { ItemList } from './item-list.js';
import type { Track, TrackOptions } from './track.js';

/** What all the tracks of a view share in a frame. */
export interface Frame extends Fading {
  /** How far time has gone into the world's next tick. */
  readonly alpha: number;
  /** Set if the latest poses are to be shown as they are. */
  readonly isExact: boolean;
}

/** A track, and the calls by which its view drives it. */
export class Tracker<Id extends number, Value> implements Track<Id, Value> {
  isDisposed: boolean = false;
  readonly #world: EngineCore;
  readonly #source: PoseSource<Id>;
  readonly #history: PoseHistory;
  readonly #corrections = new Corrections();
  readonly #list: ItemList<Id, Value>;
  readonly #notify: () => void;
  /** What the last frame showed. */
  readonly #shown: Moment = { tickCount: -1, weight: 1 };
  #rightPoses: Float64Array = new Float64Array(0);
  #revision: number | undefined;
  /** The source's own tick count, which in a stack may rise more slowly, and the world's when it last did. */
  #sourceTick = 0;
  #steppedAt = 0;

  constructor(world: EngineCore, source: PoseSource<Id>, options: TrackOptions<Id, Value>) {
    this.#world = world;
    this.#source = source;
    this.#history = new PoseHistory(source, options.teleportDistance ?? Infinity, (record) => {
      // A teleport in a tick that runs again is judged by `correct`.
      if (world.tickCount >= this.#shown.tickCount) this.#corrections.clear(record);
    });
    this.#list = new ItemList(this.#history, options, (record) => this.#corrections.clear(record));
    this.#notify = () => options.onUpdate?.(this);
    this.read('restore');
  }

  get items(): readonly ViewItem<Id, Value>[] {
    return this.#list.items;
  }

  get poses(): Float64Array {
    return this.#list.poses;
  }

  get(id: Id): ViewItem<Id, Value> | undefined {
    return this.#list.byId.get(id);
  }

  dispose(): void {
    this.isDisposed = true;
    this.#list.removeAll();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  afterTick(): void {
    if (this.#source.core.tickCount === this.#sourceTick) this.#readEdits();
    else this.read('tick');
  }

  read(cause: Cause): void {
    if (this.isDisposed) return;
    this.#history.read(cause, this.#world.tickCount);
    this.#revision = this.#source.revision;
    if (cause === 'edit') return;
    this.#sourceTick = this.#source.core.tickCount;
    this.#steppedAt = this.#world.tickCount;
  }

  /** Call it when a rollback has come back to the tick of the last frame. */
  correct(restoredTick: number): void {
    const history = this.#history;
    const { items, records, poses } = this.#list;
    this.#rightPoses = withRoom(this.#rightPoses, POSE_WIDTH * items.length);
    history.blend(records, items.length, this.#shown, this.#rightPoses);
    for (let index = 0; index < items.length; index++) {
      if (!this.#list.isPresent(index)) continue;
      const record = records[index]!;
      this.#corrections.measure(record, poses, this.#rightPoses, index);
      if (history.teleportTicks[record]! > restoredTick)
        this.#corrections.dropIfTeleport(record, history.teleportSquares);
    }
  }

  dropCorrections(): void {
    this.#corrections.clearAll();
  }

  show(frame: Frame): void {
    const history = this.#history;
    const list = this.#list;
    this.#readEdits();
    if (history.records.hasNewMembers) list.removeGone();
    if (this.isDisposed) return;
    const oldCount = list.items.length;
    if (history.records.hasNewMembers) list.addNew();
    history.records.hasNewMembers = false;

    const { tickCount, info } = this.#world;
    const stepsATick = this.#source.core.info.tickRate / info.tickRate;
    this.#shown.tickCount = tickCount;
    this.#shown.weight = frame.isExact
      ? 1
      : Math.min(1, (tickCount - this.#steppedAt + frame.alpha) * stepsATick);
    history.blend(list.records, list.items.length, this.#shown, list.poses);
    this.#corrections.apply(list.records, list.items.length, frame, list.poses);

    if (list.items.length > oldCount) list.announceFrom(oldCount);
    if (!this.isDisposed) callIsolated(this.#notify);
  }

  #readEdits(): void {
    if (this.#revision === undefined || this.#revision !== this.#source.revision) this.read('edit');
  }
}
