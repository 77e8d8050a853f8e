import type { Checkpoint } from '@orrery/runtime';
import type { SharedGame } from '../definitions.js';
import { disposeGame, isSameSetup, type Setup, type Started, startGame } from '../protocol/rules.js';

/** The first states that a client knows: of its own world, and of one with the room's seed and options. */
export class FreshWorlds {
  readonly #game: SharedGame;
  readonly #own: Started;
  #built: Pick<Started, 'setup' | 'initial'> | undefined;

  constructor(game: SharedGame, own: Started) {
    this.#game = game;
    this.#own = own;
  }

  /** The one that other peers are most likely to have. */
  get best(): Checkpoint {
    return (this.#built ?? this.#own).initial;
  }

  /** Builds a world for the purpose if it must. */
  of(setup: Setup): Checkpoint {
    if (isSameSetup(setup, this.#own.setup)) return this.#own.initial;
    if (!this.#built || !isSameSetup(setup, this.#built.setup)) {
      const started = startGame('LockstepClient', this.#game, setup);
      disposeGame(started);
      this.#built = { setup, initial: started.initial };
    }
    return this.#built.initial;
  }

  /** The cheap one first. */
  *candidates(setup: Setup): Generator<Checkpoint> {
    yield this.#own.initial;
    if (!isSameSetup(setup, this.#own.setup)) yield this.of(setup);
  }
}
