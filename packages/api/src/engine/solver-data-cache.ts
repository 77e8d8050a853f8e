import { invalidArgument, OrreryError, show } from '@orrery/runtime/engine';

type Key = { readonly name: string };

/** One simulation's shared values. */
export class SolverDataCache {
  readonly #values = new Map<Key, unknown>();
  readonly #underWay: Key[] = [];

  get<T>(key: Key, create: () => T): T {
    if (this.#values.has(key)) return this.#values.get(key) as T;
    const operation = 'getSolverData';
    if (this.#underWay.includes(key)) {
      const cycle = [...this.#underWay.slice(this.#underWay.indexOf(key)), key].map(({ name }) => show(name));
      throw new OrreryError('cycle', operation, `${cycle.join(' needs ')}. Break the cycle.`);
    }
    this.#underWay.push(key);
    try {
      const value = create();
      if (value === undefined || value === null) {
        throw invalidArgument(operation, `${show(key.name)} was created as ${value}. Return a value.`);
      }
      this.#values.set(key, value);
      return value;
    } finally {
      this.#underWay.pop();
    }
  }
}
