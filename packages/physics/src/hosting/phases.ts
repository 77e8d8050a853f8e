import { Listeners, OrreryError, requireFunction } from '@orrery/runtime/engine';
import type { Commands, Extension, World } from '../world/world.js';

type Phase = 'simulate' | 'lateSimulate' | 'visualize' | 'lateVisualize';

function call(hook: () => void): void {
  hook();
}

/** The four phases of a frame: the two halves of a tick, and two in which the host presents it. */
export class Phases implements Extension {
  readonly commands: Commands = { simulate: () => this.#simulate() };
  readonly #world: World;
  readonly #hooks: Readonly<Record<Phase, Listeners<() => void>>> = {
    simulate: new Listeners(),
    lateSimulate: new Listeners(),
    visualize: new Listeners(),
    lateVisualize: new Listeners(),
  };
  #isPresenting = false;

  constructor(world: World) {
    this.#world = world;
  }

  addHook(phase: Phase, hook: () => void): () => void {
    this.#world.core.requireAlive(phase);
    requireFunction(phase, 'the hook', hook);
    return this.#hooks[phase].add(hook);
  }

  /** Runs a presentation phase, during which nothing may change the state. */
  present(phase: Phase, publish?: () => void): void {
    this.#world.core.requireIdle(phase);
    this.guard(phase);
    this.#isPresenting = true;
    try {
      publish?.();
      this.#hooks[phase].forEach(call);
    } finally {
      this.#isPresenting = false;
    }
  }

  guard(operation: string): void {
    if (!this.#isPresenting) return;
    throw new OrreryError(
      'busy',
      operation,
      'visualize hooks must not change the simulation. Do this before the next tick.',
    );
  }

  openStep(): void {
    this.#hooks.simulate.forEach(call);
  }

  closeStep(): void {
    this.#hooks.lateSimulate.forEach(call);
  }

  #simulate(): void {
    const { core } = this.#world;
    this.#world.requireStepClosed('simulate');
    core.requireOutermost('simulate');
    core.requireNotFaulted('simulate');
    try {
      this.#world.openStep();
    } catch (cause) {
      // This is half of a tick, and fails as a tick does.
      core.scope.fault = { cause };
      throw cause;
    }
  }
}
