import { refuse } from '@orrery/toolkit';
import type { Branches, KeptBranch, Place } from './branches.js';

/** How to take the project back to before one action. */
interface Step {
  readonly action: string;
  /** Further edits of this group belong to the same action. */
  readonly group?: string | undefined;
  readonly place: Place;
  /** A branch to remove. */
  readonly added?: string | undefined;
  /** A branch to put back as it was. */
  readonly replaced?: KeptBranch | undefined;
  /** Whether the branch of `place` ended there. That is cheaper to note than the whole branch. */
  readonly endedThere?: boolean | undefined;
}

/** A step may hold a branch's checkpoints, which no timeline's cap counts. */
const MAX_KEPT_BRANCHES = 32;
const MAX_STEPS = 1000;

/** Takes back edits and changes to the branches, latest first, and makes them again. */
export class UndoStack {
  readonly #branches: Branches;
  readonly #steps: Record<'undo' | 'redo', Step[]> = { undo: [], redo: [] };

  constructor(branches: Branches) {
    this.#branches = branches;
  }

  /** The actions that `undo` and `redo` would work on. */
  get next(): Record<'undo' | 'redo', string | undefined> {
    return { undo: this.#steps.undo.at(-1)?.action, redo: this.#steps.redo.at(-1)?.action };
  }

  push(step: Step): void {
    const { undo, redo } = this.#steps;
    const last = undo.at(-1);
    const isSameAction =
      step.group !== undefined && step.group === last?.group && step.added === undefined && redo.length === 0;
    redo.length = 0;
    if (isSameAction) return;
    undo.push(step);
    while (undo.length > MAX_STEPS || (step.replaced && this.#keptCount > MAX_KEPT_BRANCHES)) undo.shift();
  }

  /** Returns the action. */
  async go(direction: 'undo' | 'redo'): Promise<string> {
    const step = this.#steps[direction].at(-1) ?? refuse(`there is nothing to ${direction}`, 'not-found');
    const opposite = this.#oppositeOf(step);
    await this.revert(step);
    this.#steps[direction].pop();
    this.#steps[direction === 'undo' ? 'redo' : 'undo'].push(opposite);
    return step.action;
  }

  async revert({ place, added, replaced, endedThere }: Step): Promise<void> {
    if (replaced) await this.#branches.load(replaced);
    await this.#branches.goTo(place);
    if (endedThere) this.#branches.dropFuture();
    if (added !== undefined) this.#branches.delete(added);
  }

  get #keptCount(): number {
    return this.#steps.undo.filter(({ replaced }) => replaced).length;
  }

  #oppositeOf({ action, place, added, replaced }: Step): Step {
    const branches = this.#branches;
    const name = added ?? replaced?.name ?? place.branch;
    if (branches.names.includes(name))
      return { action, place: branches.place, replaced: branches.keep(name) };
    // The branch is coming back, so the opposite deletes it, from somewhere else.
    return { action, place: branches.place, added: name };
  }
}
