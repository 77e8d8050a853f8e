import { effect } from '@preact/signals';
import type { ViewSession } from './session.js';

/** Assigning a size clears a canvas and costs time, even if it is the same. */
export function resizeCanvas(canvas: HTMLCanvasElement, width: number, height: number): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** The factor by which a turn of the wheel zooms. */
export const zoomOfWheel = ({ deltaY, deltaMode }: WheelEvent): number =>
  Math.exp((-deltaY * (deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32)) / 500);

/** A canvas that fills its parent, and is drawn only in frames in which something has changed. */
export class Surface {
  readonly canvas: HTMLCanvasElement;
  /** Aborts on disposal. */
  readonly signal: AbortSignal;
  /** CSS pixels. */
  width = 1;
  height = 1;
  readonly #ending = new AbortController();
  readonly #session: ViewSession;
  readonly #draw: () => void;
  #request: number | undefined;
  #stopTracking: (() => void) | undefined;

  constructor(canvas: HTMLCanvasElement, session: ViewSession, draw: () => void, onResize?: () => void) {
    this.canvas = canvas;
    this.signal = this.#ending.signal;
    this.#session = session;
    this.#draw = draw;
    const measure = (): void => {
      this.width = Math.max(1, canvas.clientWidth);
      this.height = Math.max(1, canvas.clientHeight);
    };
    const observer = new ResizeObserver(() => {
      measure();
      onResize?.();
      this.invalidate();
    });
    measure();
    observer.observe(canvas);
    this.signal.addEventListener('abort', () => observer.disconnect());
  }

  /** Runs `work` now, and again whenever a signal that it read changes, until disposal. */
  watch(work: () => void): void {
    this.signal.addEventListener('abort', effect(work));
  }

  /** Runs `work` now. The next change of a signal that it read calls `onStale`, and asks for a frame. */
  track(work: () => void, onStale?: () => void): void {
    let hasRun = false;
    this.#stopTracking?.();
    this.#stopTracking = effect(() => {
      if (hasRun) {
        onStale?.();
        return this.invalidate();
      }
      hasRun = true;
      work();
    });
  }

  /** Clears the canvas, and gives a context whose unit is a CSS pixel. */
  clear(): CanvasRenderingContext2D {
    const { canvas, width, height } = this;
    resizeCanvas(canvas, Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio));
    const context = canvas.getContext('2d')!;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    return context;
  }

  invalidate(): void {
    if (this.#request !== undefined || this.signal.aborted) return;
    this.#session.activity.begin();
    this.#request = requestAnimationFrame(() => {
      this.#request = undefined;
      try {
        this.#draw();
      } finally {
        this.#session.activity.end();
      }
    });
  }

  dispose(): void {
    this.#ending.abort();
    this.#stopTracking?.();
    if (this.#request === undefined) return;
    cancelAnimationFrame(this.#request);
    this.#session.activity.end();
  }
}
