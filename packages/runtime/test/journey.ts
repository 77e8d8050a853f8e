import { defineMember, defineSystem, Stack } from '../src/index.js';
import { Tally } from './tally.js';

export const tally = defineMember('tally');

/** Like GPU fire: after each tick or restore, the next tick is refused until it has been awaited. */
export class SlowTally extends Tally {
  #state;

  constructor() {
    const state = { isReady: false, failure: undefined };
    super({
      prepareTick() {
        if (!state.isReady) throw new Error('not ready');
      },
      onTick() {
        state.isReady = false;
      },
    });
    this.#state = state;
  }

  async whenReady() {
    await Promise.resolve();
    if (this.#state.failure) throw this.#state.failure;
    this.#state.isReady = true;
  }

  failWith(failure) {
    this.#state.failure = failure;
  }
}

/** A stack in which every command leaves its trace in all later states. */
export function createJourney({ engine = new Tally(), version = 1, onTick = () => {} } = {}) {
  const mixer = defineSystem({
    key: 'mixer',
    version,
    state: { mix: 0 },
    tick(state, context) {
      state.mix = (state.mix * 31 + context.get(tally).values[1]) % 1009;
      onTick(state, context);
    },
  });
  return new Stack({ members: [tally.use(engine), mixer] });
}

export async function advance(simulation, count) {
  for (let i = 0; i < count; i++) {
    await simulation.whenReady?.();
    simulation.tick();
  }
}
