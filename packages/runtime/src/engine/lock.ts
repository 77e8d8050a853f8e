import { OrreryError } from '../errors.js';

/** Keeps a world for one driver, such as a multiplayer client. Everyone else may read it, and nothing more. */
export class WorldLock {
  /** True while the driver's own call runs, and false again for the listeners that it ends with. */
  isOpen: boolean = false;
  readonly #problem: string;
  #confirmations: (() => void)[] = [];

  /** `problem` is what anyone else who tries a change is told. */
  constructor(problem: string) {
    this.#problem = problem;
  }

  /** Lets `change` tick, restore or change the world. */
  run<Result>(change: () => Result): Result {
    const { isOpen } = this;
    this.isOpen = true;
    try {
      return change();
    } finally {
      this.isOpen = isOpen;
    }
  }

  requireOpen(operation: string): void {
    if (!this.isOpen) throw new OrreryError('locked', operation, this.#problem);
  }

  /** Keeps something that must happen only if the tick in progress is never rolled back. */
  whenConfirmed(callback: () => void): void {
    this.#confirmations.push(callback);
  }

  /** What has been kept since the last call. The driver calls these once it knows that they are final. */
  takeConfirmations(): readonly (() => void)[] {
    return this.#confirmations.splice(0);
  }
}
