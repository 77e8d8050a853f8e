import { OrreryError, show, showChoices } from '@orrery/runtime/engine';
import type { Gas } from './options.js';

/** A gas's name, or its id in the present registry. Prefer names: ids depend on the registry's order. */
export type GasKey = string | number;

/** A configuration's gases, in order of id. It never changes. */
export class GasRegistry implements Iterable<Gas> {
  readonly #gases: readonly Gas[];
  readonly #byKey: ReadonlyMap<GasKey, Gas>;

  /** @internal */
  constructor(gases: readonly Gas[]) {
    this.#gases = gases.map((gas) => Object.freeze(gas));
    this.#byKey = new Map(
      this.#gases.flatMap((gas): [GasKey, Gas][] => [
        [gas.name, gas],
        [gas.id, gas],
      ]),
    );
    Object.freeze(this);
  }

  get count(): number {
    return this.#gases.length;
  }

  get(gas: GasKey): Gas | undefined {
    return this.#byKey.get(gas);
  }

  [Symbol.iterator](): Iterator<Gas> {
    return this.#gases[Symbol.iterator]();
  }
}

export function requireGas(operation: string, gases: GasRegistry, key: GasKey): Gas {
  const gas = gases.get(key);
  if (gas) return gas;
  const known = showChoices(Array.from(gases, ({ name }) => name));
  const problem = `there is no gas ${show(key)}. The registry has ${known}; add others to the configuration first.`;
  throw new OrreryError('unknown-gas', operation, problem);
}
