import { setTimeout as pause } from 'node:timers/promises';
import { WriteStream } from 'node:tty';
import type { Terminal } from '@orrery/toolkit';

export function describeTerminal(stream: NodeJS.WriteStream): Terminal {
  // This honours NO_COLOR and FORCE_COLOR. A terminal that admits to only 16 colours shows 256 in practice.
  const depth = stream.isTTY || process.env.FORCE_COLOR ? WriteStream.prototype.getColorDepth() : 1;
  return { columns: stream.columns || 200, rows: stream.rows || 200, colorDepth: depth === 4 ? 8 : depth };
}

const BAR_WIDTH = 32;
const FRAME_MILLISECONDS = 40;
/** Quick runs show no bar. */
const QUIET_MILLISECONDS = 500;
/** Watching plays at this multiple of simulated time. */
const WATCH_SPEED = 3;
const LOGGED_FRAMES = 4;

/** Shows a run's progress on stderr: redrawn in place on a terminal, and as a few frames in a log when watching. */
export class ProgressDisplay {
  readonly #ticks: number;
  readonly #tickRate: number;
  readonly #draw: ((terminal: Terminal) => string) | undefined;
  readonly #start = performance.now();
  #lastFrame = Number.NEGATIVE_INFINITY;
  #linesShown = 0;

  /** With `draw`, the run is watched: it shows the world, and on a terminal is slowed down to be followed. */
  constructor(ticks: number, tickRate: number, draw?: (terminal: Terminal) => string) {
    this.#ticks = ticks;
    this.#tickRate = tickRate;
    this.#draw = draw;
  }

  /** Returns a promise only when the run should wait. */
  show(tick: number): Promise<void> | undefined {
    if (!process.stderr.isTTY) {
      const isDue = tick % Math.ceil(this.#ticks / LOGGED_FRAMES) === 0 && tick < this.#ticks;
      if (this.#draw && isDue) console.error(`${this.#frame(tick)}\n`);
      return undefined;
    }
    const elapsed = performance.now() - this.#start;
    if (elapsed - this.#lastFrame >= FRAME_MILLISECONDS && (this.#draw || elapsed > QUIET_MILLISECONDS)) {
      this.#lastFrame = elapsed;
      const lines = this.#frame(tick).split('\n');
      process.stderr.write(`${this.#rewind()}${lines.join('\x1b[K\n')}\x1b[K\n`);
      this.#linesShown = lines.length;
    }
    const ahead = (1000 * tick) / this.#tickRate / WATCH_SPEED - elapsed;
    return this.#draw && ahead > 0 ? pause(ahead) : undefined;
  }

  /** Makes way for the result. */
  finish(): void {
    if (this.#linesShown > 0) process.stderr.write(`${this.#rewind()}\x1b[J`);
  }

  #rewind(): string {
    return this.#linesShown > 0 ? `\x1b[${this.#linesShown}F` : '';
  }

  #frame(tick: number): string {
    const terminal = describeTerminal(process.stderr);
    const done = Math.round((BAR_WIDTH * tick) / Math.max(this.#ticks, 1));
    const bar = `${'█'.repeat(done)}${'░'.repeat(BAR_WIDTH - done)} tick ${tick} of ${this.#ticks}`;
    // A line that wraps would throw the redrawing off.
    return [this.#draw?.(terminal), bar.slice(-terminal.columns + 1)].filter(Boolean).join('\n');
  }
}
