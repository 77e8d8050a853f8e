// One count serves every world, so a revision from an earlier project is older than all of a later one.
let latest = 0;

export const currentRevision = (): number => latest;
export const nextRevision = (): number => ++latest;

export function isSameArray(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** What was last seen of `owner`. It lives as long as that does. */
export function remembered<Owner extends object, T>(
  memory: WeakMap<Owner, T>,
  owner: Owner,
  create: () => T,
): T {
  if (!memory.has(owner)) memory.set(owner, create());
  return memory.get(owner)!;
}
