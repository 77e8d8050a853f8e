import type { Int3 } from '@orrery/maths';
import type { Color, Slice, VoxelBox, VoxelChunk, VoxelMesh, VoxelPainter } from '@orrery/sim-drawer/core';
import type { ComponentType } from 'preact';
import type { Object3D } from 'three';
import type { GridFrame } from '../plugins/frames.js';
import type { Fact } from './controls.js';
import type { Subject } from './layers.js';

type ChunkOf<Changes extends GridFrame> = Changes['chunks'][number];

/** The page's copy of a grid. Unchanged chunks are the same objects as before. */
export type Grid<Changes extends GridFrame = GridFrame> = Omit<Changes, 'positions'> & {
  /** The same from frame to frame. */
  readonly key: string;
  readonly label: string;
  /** The arguments by which an operation names it. */
  readonly target: { readonly member: string };
  readonly view: GridView;
  readonly isFlat: boolean;
  readonly voxelSide: number;
  /** Voxels along x by which it is drawn aside, so that the grids of one member stand in a row. */
  readonly shift: number;
  /** The first and last x that were not space when its chunks last came or went. */
  readonly span: readonly [number, number];
  readonly bounds: VoxelBox | undefined;
};

export interface Cell {
  readonly grid: Grid;
  readonly voxel: Int3;
}

/** A cell, and where its values are. */
export interface StoredCell<Changes extends GridFrame = GridFrame> extends Cell {
  readonly chunk: ChunkOf<Changes>;
  readonly index: number;
}

/** A line between two cells, which both views draw. */
export interface LinkMark {
  readonly ends: readonly [Cell, Cell];
  readonly color: Color;
}

/** Where a slice lies on the canvas, in CSS pixels. */
export interface Sheet {
  readonly context: CanvasRenderingContext2D;
  readonly slice: Slice;
  readonly left: number;
  readonly top: number;
  /** Of one cell. */
  readonly zoom: number;
  readonly width: number;
  readonly height: number;
}

/** What one grid has in 3D besides its voxels. Its unit is a voxel, and its axes are the grid's. */
export interface GridOverlay<Changes extends GridFrame = GridFrame> {
  readonly object: Object3D;
  /** `shown` is the part that is not cut away. A chunk has no mesh until a frame has had time for it. */
  update(grid: Grid<Changes>, shown: VoxelBox, meshOf: (chunk: VoxelChunk) => VoxelMesh | undefined): void;
  dispose(): void;
}

/** How the 3D view and the slice show one kind of the `grids` in a frame. */
export interface GridView<Changes extends GridFrame = GridFrame> extends Subject {
  /** The `kind` of its frames. */
  readonly kind: string;
  /** Default `'Cell'`. */
  readonly cellName?: string;
  /** Set if most cells are hidden, as over a landscape. Any other volume opens cut to half its height. */
  readonly isSparse?: boolean;
  /** Give the same painter until the look changes, because each new one colours every chunk again. */
  painter(): VoxelPainter<ChunkOf<Changes>>;
  /** For the inspector, or briefly for the read-out. It is called in a component, so it may use `useReading`. */
  describeCell?(cell: StoredCell<Changes>, isBrief: boolean): readonly (Fact | false)[] | undefined;
  /** A word for the project tree. */
  describeChunk?(chunk: ChunkOf<Changes>): string | undefined;
  /** For a member with several grids: the further arguments by which an operation names this one. */
  targetOf?(frame: Changes): object;
  /** Whether a cell is space, which is not drawn but can be built in. */
  isSpace?(chunk: ChunkOf<Changes>, index: number): boolean;
  /** The z that the slice starts at. Default: the middle one. */
  firstPlane?(grid: Grid<Changes>): number;
  listLinks?(): readonly LinkMark[];
  createOverlay?(): GridOverlay<Changes>;
  drawOnSlice?(sheet: Sheet, grid: Grid<Changes>): void;
  /** Further sections of the Inspector panel. */
  readonly GridInspector?: ComponentType<{ readonly grid: Grid<Changes> }>;
  readonly ChunkInspector?: ComponentType<{ readonly grid: Grid<Changes>; readonly chunk: ChunkOf<Changes> }>;
  readonly CellInspector?: ComponentType<Cell>;
}

/** What a plug-in draws over another's grids of some `kind`, as a station does over gas. */
export type GridAddition = Pick<GridView, 'kind' | 'createOverlay' | 'drawOnSlice' | 'describeCell'>;
