import type { Vec3 } from '@orrery/maths';
import { requireOptions } from '@orrery/runtime/engine';
import type { Track, Trackable, TrackOptions, ViewItem, WorldView } from '@orrery/view';
import {
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
} from 'three';

export interface TrackedInstancesOptions<Id extends number>
  extends Pick<TrackOptions<Id>, 'filter' | 'teleportDistance'> {
  readonly geometry: BufferGeometry;
  readonly material: Material | Material[];
  /** Asked when an instance appears. It multiplies the material's colour. */
  color?(id: Id): ColorRepresentation;
  /** Asked when an instance appears. Default: 1 on every axis. */
  scale?(id: Id): Readonly<Vec3>;
}

interface Look {
  readonly color: Color | undefined;
  readonly scale: Readonly<Vec3>;
}

const UNSCALED: Vec3 = { x: 1, y: 1, z: 1 };
const FIRST_CAPACITY = 16;

/** `Matrix4.compose` for each pose. The bottom row of each matrix never changes. */
function writeMatrices(
  poses: Readonly<Float64Array>,
  scales: Float32Array,
  count: number,
  out: Float32Array,
): void {
  for (let index = 0, from = 0, to = 0; index < count; index++, from += 7, to += 16) {
    const x = poses[from + 3]!;
    const y = poses[from + 4]!;
    const z = poses[from + 5]!;
    const w = poses[from + 6]!;
    const wide = 2 * scales[3 * index]!;
    const high = 2 * scales[3 * index + 1]!;
    const deep = 2 * scales[3 * index + 2]!;
    out[to] = (0.5 - y * y - z * z) * wide;
    out[to + 1] = (x * y + w * z) * wide;
    out[to + 2] = (x * z - w * y) * wide;
    out[to + 4] = (x * y - w * z) * high;
    out[to + 5] = (0.5 - x * x - z * z) * high;
    out[to + 6] = (y * z + w * x) * high;
    out[to + 8] = (x * z + w * y) * deep;
    out[to + 9] = (y * z - w * x) * deep;
    out[to + 10] = (0.5 - x * x - y * y) * deep;
    out[to + 12] = poses[from]!;
    out[to + 13] = poses[from + 1]!;
    out[to + 14] = poses[from + 2]!;
  }
}

/**
 * Draws every body or entity of a source in one call, and grows as they come. The view's `update` keeps it up to date.
 * It is never culled, since its bounds would have to be worked out again in each frame.
 */
export class TrackedInstances<Id extends number = number> extends InstancedMesh {
  readonly #track: Track<Id, Look>;
  readonly #hasColors: boolean;
  #scales = new Float32Array(0);
  #hasNewLooks = false;

  constructor(view: WorldView, source: Trackable<Id>, options: TrackedInstancesOptions<Id>) {
    requireOptions('TrackedInstances', options, [
      'geometry',
      'material',
      'color',
      'scale',
      'filter',
      'teleportDistance',
    ]);
    const { geometry, material, color, scale, ...tracking } = options;
    super(geometry, material, 0);
    this.frustumCulled = false;
    this.#hasColors = color !== undefined;
    this.#reserve(FIRST_CAPACITY);
    this.#track = view.track(source, {
      ...tracking,
      onAppear: ({ id }): Look => {
        this.#hasNewLooks = true;
        const { x, y, z } = scale?.(id) ?? UNSCALED;
        return { color: color && new Color(color(id)), scale: { x, y, z } };
      },
      onDisappear: () => {
        this.#hasNewLooks = true;
      },
      onUpdate: () => this.#write(),
    });
  }

  /** What each instance shows. A raycaster's `instanceId` is an index into it. */
  get items(): readonly ViewItem<Id>[] {
    return this.#track.items;
  }

  /** Changes the colour of the instance that shows this id, if the mesh was given a `color`. */
  setColor(id: Id, color: ColorRepresentation): void {
    this.#track.get(id)?.value.color?.set(color);
    this.#hasNewLooks = true;
  }

  /** Stops following the view. The geometry and the material are the caller's. */
  override dispose(): void {
    super.dispose();
    this.#track.dispose();
    this.count = 0;
  }

  #write(): void {
    const { items, poses } = this.#track;
    if (this.#hasNewLooks) this.#writeLooks();
    this.count = items.length;
    writeMatrices(poses, this.#scales, items.length, this.instanceMatrix.array as Float32Array);
    this.instanceMatrix.needsUpdate = true;
    // A raycast works them out again.
    this.boundingSphere = this.boundingBox = null;
  }

  /** When an item goes, the last takes its place, so any instance may have changed. */
  #writeLooks(): void {
    const { items } = this.#track;
    if (items.length > this.instanceMatrix.count) this.#reserve(Math.ceil(1.5 * items.length));
    for (const { index, value } of items) {
      this.#scales[3 * index] = value.scale.x;
      this.#scales[3 * index + 1] = value.scale.y;
      this.#scales[3 * index + 2] = value.scale.z;
      if (value.color) this.setColorAt(index, value.color);
    }
    if (this.instanceColor) this.instanceColor.needsUpdate = true;
    this.#hasNewLooks = false;
  }

  #reserve(capacity: number): void {
    // This frees the GPU's copies of the attributes that are being replaced.
    super.dispose();
    const matrices = new Float32Array(16 * capacity);
    for (let at = 15; at < matrices.length; at += 16) matrices[at] = 1;
    this.instanceMatrix = new InstancedBufferAttribute(matrices, 16).setUsage(DynamicDrawUsage);
    if (this.#hasColors) this.instanceColor = new InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    this.#scales = new Float32Array(3 * capacity);
  }
}
