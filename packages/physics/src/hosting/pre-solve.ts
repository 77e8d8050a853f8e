import { Listeners, OrreryError, requireBoolean, requireFunction } from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import { PRE_SOLVE } from '../kernel-records.js';
import { parseScalar, present, spaceOf, type Vector } from '../space.js';
import { PLANAR } from '../state/codes.js';
import { numberIn, vecIn, writeRecord } from '../state/layout.js';
import { tidy } from '../world/event-rows.js';
import type { Extension, World } from '../world/world.js';

/** A contact that is about to act. A hook changes it by writing to it. */
export interface PreSolveContact {
  readonly colliderA: ColliderId;
  readonly colliderB: ColliderId;
  /** Where they are nearest. For two 2D colliders, `x` and `y` are as in 2D, and `z` is 0. */
  readonly point: Vector<'3d'>;
  /** From A towards B. */
  readonly normal: Vector<'3d'>;
  /** Metres between them: a contact is made a little before they touch. Negative where they overlap. */
  readonly gap: number;
  /** False lets them pass through each other here, without events. */
  isEnabled: boolean;
  /** Of the two materials, combined. Writing it sets both the static and the dynamic friction. */
  friction: number;
  restitution: number;
}

/** Shows the contacts of colliders that have `preSolve` to the host's hooks, from the middle of the kernel's work. */
export class PreSolveHooks implements Extension {
  readonly #world: World;
  readonly #hooks = new Listeners<(contact: PreSolveContact) => void>();
  #isAsking = false;

  constructor(world: World) {
    this.#world = world;
    world.kernel.hooks.preSolve = () => this.#hooks.isEmpty || this.#ask();
  }

  add(hook: (contact: PreSolveContact) => void): () => void {
    requireFunction('onPreSolve', 'the hook', hook);
    return this.#hooks.add(hook);
  }

  guard(operation: string): void {
    if (!this.#isAsking) return;
    const problem = 'an onPreSolve hook may read bodies, but not change or query the world. Use onContact.';
    throw new OrreryError('busy', operation, problem);
  }

  guardQuery(operation: string): void {
    this.guard(operation);
  }

  #ask(): boolean {
    const { kernel, colliders } = this.#world;
    const address = kernel.calls.preSolveAddress();
    const values = kernel.heap.f64.subarray(address >> 3);
    const [colliderA, colliderB] = [PRE_SOLVE.idA, PRE_SOLVE.idB].map(
      (field) => numberIn(values, field) as ColliderId,
    );
    const space = spaceOf(
      [colliderA, colliderB].every((id) => colliders.is(colliders.find(id)!.slot, PLANAR)),
    );
    const [point, normal] = [PRE_SOLVE.point, PRE_SOLVE.normal].map((field) => {
      const { x, y, z } = vecIn(values, field);
      return { z: 0, ...present(space, { x: tidy(x), y: tidy(y), z: tidy(z) }) };
    });
    const [gap, friction, restitution] = [
      PRE_SOLVE.gap,
      PRE_SOLVE.dynamicFriction,
      PRE_SOLVE.restitution,
    ].map((field) => tidy(numberIn(values, field)));
    const contact = {
      colliderA,
      colliderB,
      point,
      normal,
      gap,
      isEnabled: true,
      friction,
      restitution,
    } as PreSolveContact;
    this.#isAsking = true;
    try {
      this.#hooks.forEach((hook) => {
        hook(contact);
      });
    } finally {
      this.#isAsking = false;
    }
    const operation = 'onPreSolve';
    if (contact.friction !== friction) {
      const both = parseScalar(operation, 'friction', contact.friction, 0, 1000);
      writeRecord(kernel.heap, address, PRE_SOLVE, { staticFriction: both, dynamicFriction: both });
    }
    if (contact.restitution !== restitution)
      writeRecord(kernel.heap, address, PRE_SOLVE, {
        restitution: parseScalar(operation, 'restitution', contact.restitution, 0, 1),
      });
    return requireBoolean(operation, 'isEnabled', contact.isEnabled);
  }
}
