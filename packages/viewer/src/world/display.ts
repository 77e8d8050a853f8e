import type { Int3 } from '@orrery/maths';
import { type Axis, boundsOf, type Plane, type VoxelBox, type VoxelChunk } from '@orrery/sim-drawer/core';
import { type Grid, isInBox } from '@orrery/toolkit/view';
import { batch, type Signal, signal } from '@preact/signals';
import type { Grids } from './grids.js';

export interface ChunkFocus {
  readonly gridKey: string;
  readonly position: Int3;
  readonly box: VoxelBox;
}

const fillsVolume = ({ view, isFlat }: Grid): boolean => !view.isSparse && !isFlat;

/** How the world is shown. Nothing here changes it. */
export class Display {
  /** By the kind of grid. One that is not here is shown. */
  readonly shownKinds: Signal<Readonly<Record<string, boolean>>> = signal({});
  readonly hasOutlines: Signal<boolean> = signal(true);
  /** The highest coordinate that is drawn in 3D, on the axes that are cut. */
  readonly cut: Signal<Partial<Int3>> = signal({});
  /** The voxels around the objects that were last framed, over which a cut may range too. */
  readonly objectBounds: Signal<VoxelBox | undefined> = signal();
  readonly plane: Signal<Plane> = signal({ axis: 'z', position: 0 });
  readonly focus: Signal<ChunkFocus | undefined> = signal();
  readonly isolatesFocus: Signal<boolean> = signal(false);
  /** The grid that the slice shows. */
  readonly slicedKey: Signal<string | undefined> = signal();
  /** Rises to ask the view to frame its subject again. */
  readonly fitCount: Signal<number> = signal(0);

  readonly #grids: Grids;

  constructor(grids: Grids) {
    this.#grids = grids;
  }

  get slicedGrid(): Grid | undefined {
    return this.#grids.withKey(this.slicedKey.value) ?? this.#grids.all.value[0];
  }

  isShown(kind: string): boolean {
    return this.shownKinds.value[kind] !== false;
  }

  /** The part of a grid that is drawn in 3D, or undefined for all of it. */
  cutOf({ key, bounds }: Grid): VoxelBox | undefined {
    const focus = this.focus.value;
    const cut = this.cut.value;
    const isolated = this.isolatesFocus.value && focus?.gridKey === key ? focus.box : undefined;
    const box = isolated ?? (Object.keys(cut).length > 0 ? bounds : undefined);
    if (!box) return undefined;
    const limit = (axis: keyof Int3): number => Math.min(box.max[axis], cut[axis] ?? Infinity);
    return { min: box.min, max: { x: limit('x'), y: limit('y'), z: limit('z') } };
  }

  /** Slices a grid along an axis: at the same position if that is still one, and otherwise through the middle. */
  setSlice({ key, bounds }: Grid, axis: Axis): void {
    const old = this.plane.value;
    const box = this.focus.value?.gridKey === key ? this.focus.value.box : bounds;
    const [min, max] = [box?.min[axis] ?? 0, box?.max[axis] ?? 0];
    const isKept = old.axis === axis && old.position >= min && old.position <= max;
    batch(() => {
      this.slicedKey.value = key;
      this.plane.value = { axis, position: isKept ? old.position : Math.floor((min + max) / 2) };
    });
  }

  /** Turns the slice to a grid of this kind, such as the one that a tool works on, unless it shows one. */
  sliceKind(kind: string | undefined): void {
    const grid = this.#grids.all.value.find((each) => each.kind === kind);
    if (!grid || this.slicedGrid?.kind === kind) return;
    this.plane.value = { axis: 'z', position: grid.view.firstPlane?.(grid) ?? this.plane.value.position };
    this.setSlice(grid, 'z');
  }

  moveSlice(steps: number): void {
    const { axis, position } = this.plane.value;
    const bounds = this.slicedGrid?.bounds;
    if (bounds && isInBox(bounds, { ...bounds.min, [axis]: position + steps }))
      this.plane.value = { axis, position: position + steps };
  }

  /** Frames a chunk, and moves the slice into it if it lies elsewhere. */
  focusChunk(grid: Grid, chunk: VoxelChunk): void {
    const box = boundsOf([chunk])!;
    batch(() => {
      this.focus.value = { gridKey: grid.key, position: chunk.position, box };
      this.setSlice(grid, this.plane.value.axis);
      // Within a volume, the other chunks would hide it.
      this.isolatesFocus.value = fillsVolume(grid);
      this.cut.value = Object.fromEntries(
        Object.entries(this.cut.value).filter(([on, limit]) => limit >= box.min[on as keyof Int3]),
      );
      this.fit();
    });
  }

  clearFocus(): void {
    batch(() => {
      this.focus.value = undefined;
      this.fit();
    });
  }

  fit(): void {
    this.fitCount.value++;
  }

  /** Chooses a first look at a new project. */
  reset(): void {
    const [grid] = this.#grids.all.value;
    const middle = Math.floor(((grid?.bounds?.min.z ?? 0) + (grid?.bounds?.max.z ?? 0)) / 2);
    const level = grid?.view.firstPlane?.(grid) ?? middle;
    batch(() => {
      this.shownKinds.value = {};
      this.hasOutlines.value = true;
      this.focus.value = this.slicedKey.value = undefined;
      this.plane.value = { axis: 'z', position: level };
      // Uncut, a volume shows only its outside.
      this.cut.value = grid && fillsVolume(grid) ? { z: middle } : {};
      this.fit();
    });
  }
}
