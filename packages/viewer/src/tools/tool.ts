import type { Vec3 } from '@orrery/maths';
import type { Axis, Int3, VoxelBox } from '@orrery/sim-drawer';
import type { LucideIcon } from 'lucide-preact';
import type { ComponentType } from 'preact';
import type { Grid } from '../world/world-model.js';

export interface Cell {
  readonly grid: Grid;
  readonly voxel: Int3;
}

/** What lies under the pointer. */
export interface Pick {
  readonly cell?: Cell | undefined;
  /** Set in a slice, where an edit stays one voxel thick on this axis. */
  readonly sliceAxis?: Axis | undefined;
  readonly body?: { readonly member: string; readonly id: number } | undefined;
  /** Metres, in the axes of physics. */
  readonly point?: Vec3 | undefined;
  /** Away from the eye, in the same axes. */
  readonly direction?: Vec3 | undefined;
}

/** The rest of a drag. Its picks stay in the plane in which it began. */
export interface Drag {
  move?(pick: Pick): void;
  end?(pick: Pick): void;
}

/** What a tool is about to touch. */
export type Cursor =
  { readonly grid: Grid; readonly box: VoxelBox } | { readonly from: Vec3; readonly to: Vec3 };

export interface Tool {
  readonly id: string;
  readonly label: string;
  readonly icon: LucideIcon;
  /** One lower-case key. Tools of different views may share it. */
  readonly shortcut: string;
  /** One sentence on how to use it. It may read signals. */
  hint(): string;
  /** The ids of the views in which it works. */
  readonly views: readonly string[];
  /** It may read signals. */
  isAvailable(): boolean;
  /** Its controls, shown above the view. */
  readonly Options?: ComponentType;

  // The 3D and slice views call the rest. A view with its own canvas handles its own pointer.

  /** The pointer passes through everything else. Default: it hits anything. */
  readonly target?: Grid['kind'] | 'bodies';
  /** Default: the voxel under the pointer. */
  cursorAt?(pick: Pick): Cursor | undefined;
  /** Give this or `press`. With this, dragging is left to the camera. */
  click?(pick: Pick): void;
  press?(pick: Pick): Drag | undefined;
  /** Forgets a half-made edit. */
  cancel?(): void;
}
