import { type Slice, voxelOfPixel } from '@orrery/sim-drawer/core';
import { type PointerPick, rectangleOf, Surface, zoomOfWheel } from '@orrery/toolkit/view';
import { type Signal, signal } from '@preact/signals';
import { describeError } from '../session/messages.js';
import type { Session } from '../session/session.js';
import { bindPointer } from '../tools/pointer.js';
import { chunkHolding } from '../world/grids.js';
import { listLinkMarks, listMarks } from '../world/marks.js';
import { CrossSections } from './cross-sections.js';
import { drawCellOutlines, drawLinks, drawMarks } from './overlays.js';
import { SlicePicture } from './slice-picture.js';

// Pixels.
const MARGIN = 28;
const MAX_ZOOM = 160;
const MIN_ZOOM = 1 / 64;

/** The slice view: one plane of one grid, with zoom and pan. */
export class SliceCanvas {
  /** Why nothing can be drawn, if so. */
  readonly problem: Signal<string | undefined> = signal();
  readonly #session: Session;
  readonly #surface: Surface;
  readonly #picture = new SlicePicture();
  readonly #crossSections: CrossSections;
  #place = { left: 0, top: 0, zoom: 1 };
  /** Until the user zooms or pans, the plane is kept in frame. */
  #isFitted = true;
  #subject = '';

  constructor(canvas: HTMLCanvasElement, session: Session) {
    const { display } = session;
    this.#session = session;
    this.#crossSections = new CrossSections(session);
    this.#surface = new Surface(canvas, session, () => this.#surface.track(() => this.#draw()));
    const { signal } = this.#surface;
    bindPointer(canvas, session, (event) => this.#pick(event), signal);
    canvas.addEventListener('wheel', (event) => this.#zoom(event), { signal, passive: false });
    canvas.addEventListener('pointerdown', (event) => this.#pan(event), { signal });
    this.#surface.watch(() => {
      void display.fitCount.value;
      this.#isFitted = true;
      this.#surface.invalidate();
    });
  }

  dispose(): void {
    this.#surface.dispose();
    this.#crossSections.dispose();
  }

  #pick({ clientX, clientY }: MouseEvent): PointerPick {
    const { slice } = this.#picture;
    const grid = this.#session.display.slicedGrid;
    const { left, top, zoom } = this.#place;
    const target = this.#session.tool?.target;
    if (!slice || !grid || (target && target !== grid.kind)) return {};
    const { x, y } = this.#surface.canvas.getBoundingClientRect();
    const voxel = voxelOfPixel(
      slice,
      Math.floor((clientX - x - left) / zoom),
      Math.floor((clientY - y - top) / zoom),
    );
    return chunkHolding(grid, voxel) ? { cell: { grid, voxel }, sliceAxis: slice.axis } : {};
  }

  #move(place: { left: number; top: number; zoom: number }): void {
    this.#place = place;
    this.#isFitted = false;
    this.#surface.invalidate();
  }

  #zoom(event: WheelEvent): void {
    event.preventDefault();
    const { left, top, zoom } = this.#place;
    const factor = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoom * zoomOfWheel(event))) / zoom;
    const { offsetX: x, offsetY: y } = event;
    this.#move({ left: x + (left - x) * factor, top: y + (top - y) * factor, zoom: zoom * factor });
  }

  #pan(down: PointerEvent): void {
    if (down.button === 0 && this.#session.tool?.press) return;
    const { canvas } = this.#surface;
    const start = this.#place;
    const drag = new AbortController();
    const move = ({ clientX, clientY }: PointerEvent): void =>
      this.#move({
        ...this.#place,
        left: start.left + clientX - down.clientX,
        top: start.top + clientY - down.clientY,
      });
    // The middle button would otherwise start the browser's own scrolling.
    if (down.button === 1) down.preventDefault();
    canvas.setPointerCapture(down.pointerId);
    canvas.addEventListener('pointermove', move, drag);
    for (const type of ['pointerup', 'pointercancel'])
      canvas.addEventListener(type, () => drag.abort(), drag);
  }

  #fit(slice: Slice, gridKey: string): void {
    const { width, height } = this.#surface;
    const focus = this.#session.display.focus.value;
    const [x, y, columns, rows] =
      focus?.gridKey === gridKey ? rectangleOf(slice, focus.box) : [0, 0, slice.width, slice.height];
    const exact = Math.max(
      MIN_ZOOM,
      Math.min((width - 2 * MARGIN) / columns, (height - 2 * MARGIN) / rows, MAX_ZOOM / 2),
    );
    // Whole pixels keep the cells even.
    const zoom = exact >= 4 ? Math.floor(exact) : exact;
    this.#place = {
      zoom,
      left: Math.round(width / 2 - (x + columns / 2) * zoom),
      top: Math.round(height / 2 - (y + rows / 2) * zoom),
    };
  }

  #draw(): void {
    const session = this.#session;
    const { display } = session;
    const { canvas, width, height } = this.#surface;
    const grid = display.slicedGrid;
    if (!grid || canvas.clientWidth === 0) return;
    const context = this.#surface.clear();
    let slice: Slice;
    try {
      slice = this.#picture.update(grid, grid.view.painter(), display.plane.value);
    } catch (error) {
      this.problem.value = describeError(error as Error);
      return;
    }
    this.problem.value = slice.width === 0 ? 'This grid has no chunks yet.' : undefined;
    if (slice.width === 0) return;
    const subject = `${grid.key} ${slice.axis}`;
    this.#isFitted ||= subject !== this.#subject;
    this.#subject = subject;
    if (this.#isFitted) this.#fit(slice, grid.key);
    const sheet = { ...this.#place, context, slice, width, height };
    context.imageSmoothingEnabled = sheet.zoom < 1;
    context.drawImage(
      this.#picture.texture,
      sheet.left,
      sheet.top,
      slice.width * sheet.zoom,
      slice.height * sheet.zoom,
    );
    if (display.hasOutlines.value) drawCellOutlines(sheet);
    grid.view.drawOnSlice?.(sheet, grid);
    this.#crossSections.draw(sheet, grid);
    drawLinks(sheet, grid.key, listLinkMarks(session));
    drawMarks(sheet, grid.key, listMarks(session));
  }
}
