import { effect } from '@preact/signals';
import type { Session } from './session.js';

/** A canvas that fills its parent, and is drawn only in frames in which something has changed. */
export class Surface {
  readonly canvas: HTMLCanvasElement;
  /** Aborts on disposal. */
  readonly signal: AbortSignal;
  /** CSS pixels. */
  width = 1;
  height = 1;
  readonly #ending = new AbortController();
  readonly #session: Session;
  readonly #draw: () => void;
  #request: number | undefined;

  constructor(canvas: HTMLCanvasElement, session: Session, draw: () => void, onResize: () => void) {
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
      onResize();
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
    if (this.#request === undefined) return;
    cancelAnimationFrame(this.#request);
    this.#session.activity.end();
  }
}
