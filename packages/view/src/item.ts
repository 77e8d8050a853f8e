import { type Quat, type Vec3, wrapAngle } from '@orrery/maths';
import { POSE_WIDTH } from '@orrery/runtime/engine';

/** One object, from when it appears until it disappears. It then keeps its last pose. */
export interface ViewItem<Id extends number = number, Value = unknown> {
  readonly id: Id;
  /** Tells it from any other object that has its id after a rewind. */
  readonly identity: number;
  /** What `onAppear` returned, such as its mesh. */
  readonly value: Value;
  /** Its place in its track's `items` and `poses`, which changes as others go. -1 once it has gone. */
  readonly index: number;
  /** Where to draw it. This and `rotation` are live views, whose members are accessors: copy them, never spread them. */
  readonly position: Readonly<Vec3>;
  readonly rotation: Readonly<Quat>;
  /** Radians about z, from -π to π, for 2D renderers. */
  readonly angle: number;
}

interface Place {
  holder: { readonly poses: Float64Array };
  at: number;
}

class LiveVector {
  protected readonly place: Place;
  readonly #start: number;

  constructor(place: Place, start: number) {
    this.place = place;
    this.#start = start;
  }

  get x(): number {
    return this.place.holder.poses[this.place.at + this.#start]!;
  }

  get y(): number {
    return this.place.holder.poses[this.place.at + this.#start + 1]!;
  }

  get z(): number {
    return this.place.holder.poses[this.place.at + this.#start + 2]!;
  }
}

class LiveRotation extends LiveVector {
  get w(): number {
    return this.place.holder.poses[this.place.at + 6]!;
  }
}

export class Item<Id extends number, Value> implements ViewItem<Id, Value> {
  readonly id: Id;
  readonly identity: number;
  readonly position: Readonly<Vec3>;
  readonly rotation: Readonly<Quat>;
  value!: Value;
  index: number = -1;
  /** Whether the host has been told of it, and so must hear when it goes. */
  hasAppeared: boolean = false;
  readonly #place: Place;

  constructor(id: Id, identity: number, holder: Place['holder'], index: number) {
    this.id = id;
    this.identity = identity;
    this.#place = { holder, at: 0 };
    this.position = new LiveVector(this.#place, 0);
    this.rotation = new LiveRotation(this.#place, 3);
    this.moveTo(index);
  }

  get angle(): number {
    return wrapAngle(2 * Math.atan2(this.rotation.z, this.rotation.w));
  }

  moveTo(index: number): void {
    this.index = index;
    this.#place.at = POSE_WIDTH * index;
  }

  leave(): void {
    const place = this.#place;
    place.holder = { poses: place.holder.poses.slice(place.at, place.at + POSE_WIDTH) };
    place.at = 0;
    this.index = -1;
  }
}
