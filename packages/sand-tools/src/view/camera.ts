import type { Point, Rect } from './state.js';

interface Size {
  readonly width: number;
  readonly height: number;
}

// Pixels.
const MARGIN = 16;
const OPTIONS_HEIGHT = 72;
const MAX_ZOOM = 48;
/** Zooming out stops at this many cells in view, or at a fitted world if that has more. */
const MAX_CELLS = 1_000_000;
/** Cells. No more is ever asked for along a side. */
const MAX_SIDE = 2040;

/** Which cells lie where on a canvas. */
export class Camera {
  /** The place in the middle of the canvas. */
  center: Point = { x: 0, y: 0 };
  /** CSS pixels a cell. */
  zoom: number = 1;
  #fittedZoom = Infinity;
  readonly #canvas: Size;

  constructor(canvas: Size) {
    this.#canvas = canvas;
  }

  /** An endless world fills the canvas, and so needs no margin. */
  fit({ x, y, width, height }: Rect, isBounded: boolean): void {
    const margin = isBounded ? 2 * MARGIN : 0;
    const exact = Math.min(
      (this.#canvas.width - margin) / width,
      (this.#canvas.height - margin) / height,
      24,
    );
    // Whole pixels keep the cells even, and are worth a tenth of the size.
    const even = (isBounded ? Math.floor : Math.round)(exact * devicePixelRatio) / devicePixelRatio;
    this.zoom = this.#fittedZoom = Math.max(1 / 4, Math.abs(even - exact) < exact / 10 ? even : exact);
    // Room to spare goes above, where the tool's options float.
    const spare = Math.max(0, this.#canvas.height - margin - height * this.zoom);
    const drop = Math.min(spare, OPTIONS_HEIGHT) / 2;
    this.center = { x: x + width / 2, y: y + height / 2 - drop / this.zoom };
  }

  /** Keeps the place under `pixel` where it is. */
  zoomAt(pixel: Point, factor: number): void {
    const before = this.toWorld(pixel);
    const least = Math.min(
      this.#fittedZoom,
      Math.sqrt((this.#canvas.width * this.#canvas.height) / MAX_CELLS),
    );
    this.zoom = Math.min(MAX_ZOOM, Math.max(least, this.zoom * factor));
    this.hold(before, pixel);
  }

  /** Pans so that a place lies under a pixel. */
  hold(place: Point, pixel: Point): void {
    const now = this.toWorld(pixel);
    this.center = { x: this.center.x + place.x - now.x, y: this.center.y + place.y - now.y };
  }

  toWorld({ x, y }: Point): Point {
    return {
      x: this.center.x + (x - this.#canvas.width / 2) / this.zoom,
      y: this.center.y + (y - this.#canvas.height / 2) / this.zoom,
    };
  }

  toCell(pixel: Point): Point {
    const { x, y } = this.toWorld(pixel);
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  /** The cells in view, if any. */
  cover(bounds: Rect | undefined): Rect | undefined {
    const span = (axis: 'x' | 'y', side: 'width' | 'height'): [start: number, length: number] => {
      const length = Math.min(MAX_SIDE, Math.ceil(this.#canvas[side] / this.zoom) + 1);
      const start = Math.floor(this.center[axis] - (length - 1) / 2);
      if (!bounds) return [start, length];
      const first = Math.max(start, bounds[axis]);
      return [first, Math.min(start + length, bounds[axis] + bounds[side]) - first];
    };
    const [[x, width], [y, height]] = [span('x', 'width'), span('y', 'height')];
    return width > 0 && height > 0 ? { x, y, width, height } : undefined;
  }
}
