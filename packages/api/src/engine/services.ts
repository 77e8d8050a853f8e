import { type EngineCore, OrreryError, requireName, show, wrongValue } from '@orrery/runtime/engine';

/** A typed token. Only this very object finds the service; the name is for messages. */
export interface ServiceToken<T> {
  readonly name: string;
  /** Carries the type only. */
  readonly service?: T;
}

/** A token from `defineService`, or a class. */
export type ServiceKey<T> = (abstract new (...args: never[]) => T) | ServiceToken<T>;

export function defineService<T extends object>(name: string): ServiceToken<T> {
  return Object.freeze({ name: requireName('defineService', 'the name', name) });
}

/** Host objects that solvers look up. They are outside checkpoints and replays, and the world never disposes them. */
export class Services {
  /** @internal Rises with every change. */
  version = 0;
  readonly #core: EngineCore;
  readonly #services = new Map<unknown, unknown>();

  /** @internal */
  constructor(core: EngineCore) {
    this.#core = core;
  }

  /** Refused during a tick, a recording or a replay. */
  register<T extends object>(key: ServiceKey<T>, service: NoInfer<T>): void {
    const operation = 'services.register';
    this.#core.requireSetUp(operation);
    if (typeof key?.name !== 'string') throw wrongValue(operation, 'the key', 'a token or a class', key);
    if (Object(service) !== service) throw wrongValue(operation, 'the service', 'an object', service);
    if (this.#services.has(key)) {
      throw new OrreryError(
        'duplicate',
        operation,
        `${show(key.name)} is registered already. Unregister it first.`,
      );
    }
    this.#services.set(key, service);
    this.version++;
  }

  /** Returns whether it was registered. Refused during a tick, a recording or a replay. */
  unregister(key: ServiceKey<unknown>): boolean {
    this.#core.requireSetUp('services.unregister');
    this.version++;
    return this.#services.delete(key);
  }

  get<T>(key: ServiceKey<T>): T | undefined {
    return this.#services.get(key) as T | undefined;
  }

  /** Like `get`, but throws if it is missing. */
  require<T>(key: ServiceKey<T>): T {
    const service = this.get(key);
    if (service) return service;
    throw new OrreryError(
      'unknown-service',
      'services.require',
      `${show(key?.name)} is not registered. Register it first.`,
    );
  }
}
