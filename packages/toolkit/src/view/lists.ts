/** The old list if the new one has the same items, so that a signal which holds it does not change. */
export function keepIfSame<T>(old: readonly T[], items: readonly T[]): readonly T[] {
  return old.length === items.length && items.every((item, at) => item === old[at]) ? old : items;
}
