import type { Vec3 } from '@orrery/maths';
import type { Axis, VoxelBox } from '@orrery/sim-drawer/core';
import type { LucideIcon } from 'lucide-preact';
import type { ComponentType } from 'preact';
import type { Cell, Grid } from './grids.js';
import type { ObjectRef } from './layers.js';

/** What lies under the pointer. */
export interface PointerPick {
  readonly cell?: Cell | undefined;
  /** Set in a slice, where an edit stays one voxel thick on this axis. */
  readonly sliceAxis?: Axis | undefined;
  readonly object?: ObjectRef | undefined;
  /** Metres, with y up. */
  readonly point?: Vec3 | undefined;
  /** Away from the eye, in the same axes. */
  readonly direction?: Vec3 | undefined;
}

/** The rest of a drag. Its picks stay in the plane in which it began. */
export interface Drag {
  move?(pick: PointerPick): void;
  end?(pick: PointerPick): void;
}

export interface GridBox {
  readonly grid: Grid;
  readonly box: VoxelBox;
}

/** What a tool is about to touch. */
export type Cursor = GridBox | { readonly from: Vec3; readonly to: Vec3 };

export interface Tool {
  readonly id: string;
  readonly label: string;
  readonly icon: LucideIcon;
  /** One lower-case key. Tools of different views may share it. */
  readonly shortcut: string;
  /** One sentence on how to use it. */
  hint(): string;
  /** The ids of the views in which it works. Default: `'3d'` and `'slice'`. */
  readonly views?: readonly string[];
  /** Default: whenever the project has its `target`. */
  isAvailable?(): boolean;
  /** Its controls, shown above the view. */
  readonly Options?: ComponentType;

  // The 3D and slice views call the rest. A view with its own canvas handles its own pointer.

  /** A kind of grid, or `'objects'`. The pointer passes through everything else. Default: it hits anything. */
  readonly target?: string;
  /** Default: the voxel under the pointer. */
  cursorAt?(pick: PointerPick): Cursor | undefined;
  /** Give this or `press`. With this, dragging is left to the camera. */
  click?(pick: PointerPick): void;
  press?(pick: PointerPick): Drag | undefined;
  /** Forgets a half-made edit. */
  cancel?(): void;
}
