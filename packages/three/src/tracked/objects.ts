import { requireFunction, requireOptions, wrongValue } from '@orrery/runtime/engine';
import type { Track, Trackable, TrackOptions, ViewItem, WorldView } from '@orrery/view';
import { Group, type Object3D } from 'three';

export interface TrackedObjectsOptions<Id extends number, Shown extends Object3D>
  extends Pick<TrackOptions<Id>, 'filter' | 'teleportDistance'> {
  /** Makes the object for a body or an entity that has appeared. Its position and rotation are then set in each frame. */
  create(item: ViewItem<Id>): Shown;
  /** Called once it has been taken out of the group. Dispose of a geometry or material that only it used. */
  release?(object: Shown, item: ViewItem<Id>): void;
}

function placeAll({ items, poses }: Track<number, Object3D>): void {
  for (let index = 0; index < items.length; index++) {
    const object = items[index]!.value;
    object.position.fromArray(poses, 7 * index);
    object.quaternion.fromArray(poses, 7 * index + 3);
  }
}

/** A group that holds one object for each body or entity of a source. The view's `update` keeps it up to date. */
export class TrackedObjects<Id extends number = number, Shown extends Object3D = Object3D> extends Group {
  readonly #track: Track<Id, Shown>;

  constructor(view: WorldView, source: Trackable<Id>, options: TrackedObjectsOptions<Id, Shown>) {
    super();
    const operation = 'TrackedObjects';
    requireOptions(operation, options, ['create', 'release', 'filter', 'teleportDistance']);
    const { create, release, ...tracking } = options;
    requireFunction(operation, 'create', create);
    this.#track = view.track<Id, Shown>(source, {
      ...tracking,
      onAppear: (item) => {
        const object = create(item);
        if (!object?.isObject3D) throw wrongValue(operation, 'what create returns', 'an Object3D', object);
        this.add(object);
        return object;
      },
      onDisappear: (item) => {
        item.value.removeFromParent();
        release?.(item.value, item);
      },
      onUpdate: placeAll,
    });
  }

  /** What it shows. Each item's `value` is its object. */
  get items(): readonly ViewItem<Id, Shown>[] {
    return this.#track.items;
  }

  /** The object that shows this id. */
  get(id: Id): Shown | undefined {
    return this.#track.get(id)?.value;
  }

  /** The id that an object shows, or that any of its ancestors does, as for a raycaster's hit. */
  idOf(object: Object3D): Id | undefined {
    const item = this.#track.items.find(({ value }) => value === object);
    return item?.id ?? (object.parent && object !== this ? this.idOf(object.parent) : undefined);
  }

  /** Releases every object, and stops following the view. */
  override dispose(): void {
    super.dispose();
    this.#track.dispose();
  }
}
