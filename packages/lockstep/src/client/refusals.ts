import type { Data } from '@orrery/runtime';
import { Listeners } from '@orrery/runtime/engine';
import { announce } from '../events.js';
import type { Entry } from '../match/frames.js';
import { ErrorReporter, type Failure, reasonOf } from '../match/mistakes.js';
import type { Rules } from '../protocol/rules.js';

/** An input or action of this player that has changed nothing. */
export interface Refusal {
  readonly key: string;
  readonly args: Data | undefined;
  readonly reason: string;
}

/** Decides who on a client hears of a command that has failed. */
export class Refusals {
  readonly listeners: Listeners<(refusal: Refusal) => void> = new Listeners();
  readonly errors: ErrorReporter = new ErrorReporter();
  readonly #rules: Rules;
  #toldSequence = 0;

  constructor(rules: Rules) {
    this.#rules = rules;
  }

  /** For a command of anyone's in a confirmed tick. */
  noteFailure(failure: Failure, isOwn: boolean): void {
    const { entry, error } = failure;
    this.errors.reportIfBug(failure);
    // A held input is refused in every tick, and ticks run again after a desync.
    if (!isOwn || entry[1] <= this.#toldSequence) return;
    this.#toldSequence = entry[1];
    this.refuse(entry, error);
  }

  /** For one of this player's. */
  refuse(entry: Entry | undefined, error: unknown): void {
    if (!entry) return;
    const [key] = this.#rules.commands[entry[2]]!;
    if (this.listeners.isEmpty) this.errors.report({ key, player: entry[0], error }, entry);
    else announce(this.listeners, { key, args: entry[3], reason: reasonOf(error) });
  }
}
