import type { GasWorld } from './gas-world.js';

/** How `api-dangerous` reaches the storage behind a facade, without `api` offering any way to it. */
interface StorageAccess {
  readonly gas: GasWorld;
  /** Throws unless the facade may be written through now. */
  beforeRawWrite(operation: string): void;
}

const grants = /* @__PURE__ */ new WeakMap<object, StorageAccess>();

export function grantStorageAccess(facade: object, access: StorageAccess): void {
  grants.set(facade, access);
}

export function storageAccessOf(facade: object): StorageAccess | undefined {
  return grants.get(facade);
}
