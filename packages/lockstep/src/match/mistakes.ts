import { isOrreryError } from '@orrery/runtime';
import { Listeners, show } from '@orrery/runtime/engine';
import { announce } from '../events.js';
import type { Entry } from './frames.js';

/** A player can cause errors at will, so the console gets no more different ones than this from one match. */
const MAX_LOGGED = 100;

/** A command that threw, and so changed nothing. */
export interface Failure {
  readonly entry: Entry;
  readonly key: string;
  readonly error: unknown;
  /** The game has turned a player's input or action down on purpose. Only that player need hear of it. */
  readonly isRefusal: boolean;
}

/** An exception from the game's own code. The match has gone on without what threw. */
export interface GameError {
  /** The command's key, or `authenticate`. */
  readonly key: string;
  /** Undefined if it was no player's. */
  readonly player: number | undefined;
  readonly error: unknown;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether the language or an engine threw this, and not a game that means to refuse something. */
export function isBug(error: unknown): boolean {
  return (
    isOrreryError(error) ||
    [TypeError, RangeError, ReferenceError, SyntaxError].some((type) => error instanceof type)
  );
}

/** Passes exceptions to their listeners or, with none, to the console. */
export class ErrorReporter {
  readonly listeners: Listeners<(error: GameError) => void> = new Listeners();
  readonly #logged = new Set<string>();
  readonly #reported = new WeakSet<object>();

  reportIfBug({ entry, key, error, isRefusal }: Failure): void {
    if (!isRefusal) this.report({ key, player: entry[0] < 0 ? undefined : entry[0], error }, entry);
  }

  /** A held input fails again in each tick, so whatever has the same `source` is reported once. */
  report(report: GameError, source: object = report): void {
    if (this.#reported.has(source)) return;
    this.#reported.add(source);
    if (!this.listeners.isEmpty) return void announce(this.listeners, report);
    const { key, player, error } = report;
    const identity = `${key} ${reasonOf(error).slice(0, 200)}`;
    if (this.#logged.has(identity) || this.#logged.size >= MAX_LOGGED) return;
    this.#logged.add(identity);
    const whose = player === undefined ? '' : ` of player ${player}`;
    console.error(`Orrery: ${show(key)}${whose} threw, and has changed nothing.`, error);
  }
}
