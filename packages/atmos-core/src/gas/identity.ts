import { badCheckpoint, isRecord, show } from '@orrery/runtime/engine';

/**
 * When and as what an object was created. It is saved, and tells the object from another that got the same id or
 * place on another branch of history. It is undefined in saves of the first release.
 */
export type Identity = string | undefined;

export function identityOf(tickCount: number, ...createdAs: readonly number[]): Identity {
  return [tickCount, ...createdAs].join();
}

/** Whether a restore may keep a live object, and so its handles, for the saved one with the same id. */
export function isSameObject(live: Identity, saved: Identity): boolean {
  return live === saved || live === undefined || saved === undefined;
}

export function readIdentity(owner: string, saved: unknown): Identity {
  const identity = isRecord(saved) ? saved.identity : undefined;
  if (identity === undefined || typeof identity === 'string') return identity;
  throw badCheckpoint(`the identity of ${owner} is ${show(identity)}`);
}
