import type { Tool } from '@orrery/toolkit/view';
import type { Point, Rect } from './state.js';

/** The rest of a drag. */
export interface Stroke {
  move(cell: Point): void;
  /** Called whenever the world has ticked. */
  pour?(): void;
}

export interface SandTool extends Tool {
  /** Without it, dragging pans. */
  begin?(cell: Point): Stroke | undefined;
  /** Of the circle round the pointer, in cells. */
  radius?(): number;
  /** Rectangles of cells to outline while it is chosen. */
  outlines?(): readonly Rect[];
}
