import type { ViewItem } from './item.js';

export interface TrackOptions<Id extends number = number, Value = unknown> {
  /** Asked once for each new object. One that it refuses is left out. */
  filter?(id: Id): boolean;
  /** Make its mesh or sprite here. What this returns becomes the item's `value`. If it throws, the object is left out. */
  onAppear?(item: ViewItem<Id>): Value;
  /** Called exactly once for each `onAppear`: at the latest, when the track is disposed. Its id may be another's by now. */
  onDisappear?(item: ViewItem<Id, NoInfer<Value>>): void;
  /** Called at the end of each `update`, when `items` and `poses` are ready to draw. */
  onUpdate?(track: Track<Id, NoInfer<Value>>): void;
  /**
   * A step that is longer than this in one tick is a teleport, and is not smoothed. Entities need it, since they
   * both move and teleport by `set`. Bodies report their own teleports. Default: no limit.
   */
  readonly teleportDistance?: number | undefined;
}

/** The objects of one source, as the last frame shows them. */
export interface Track<Id extends number = number, Value = unknown> extends Disposable {
  /** In no particular order. The array is reused. */
  readonly items: readonly ViewItem<Id, Value>[];
  /** Seven numbers for each item: position x, y, z and rotation x, y, z, w. Ask again in each frame, since it grows. */
  readonly poses: Readonly<Float64Array>;
  /** The item that had this id in the last frame. */
  get(id: Id): ViewItem<Id, Value> | undefined;
  /** Reports every item as gone, and ends the track. */
  dispose(): void;
}
