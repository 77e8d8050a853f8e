import type { GasWorld } from './gas-world.js';

/** How `api-dangerous` reaches the storage behind a facade, without `api` offering any way to it. */
export interface Backstage {
  readonly gas: GasWorld;
  /** Throws unless the facade may be written through now. */
  beforeRawWrite(operation: string): void;
}

const backstages = /* @__PURE__ */ new WeakMap<object, Backstage>();

export function setBackstage(facade: object, backstage: Backstage): void {
  backstages.set(facade, backstage);
}

export function backstageOf(facade: object): Backstage | undefined {
  return backstages.get(facade);
}
