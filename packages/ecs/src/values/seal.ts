import { OrreryError } from '@orrery/runtime/engine';

const mutators: ReadonlyMap<unknown, readonly string[]> = /* @__PURE__ */ (() =>
  new Map<unknown, readonly string[]>([
    [Object.prototype, []],
    [null, []],
    [Array.prototype, []],
    [Map.prototype, ['set', 'delete', 'clear']],
    [Set.prototype, ['add', 'delete', 'clear']],
  ]))();

function childrenOf(value: object): unknown[] {
  const entries = value instanceof Map || value instanceof Set ? [...value.entries()].flat() : [];
  return [...entries, ...Object.values(value)];
}

/** Adds to `parts` the objects that `value` does not share with `twin`. False if one could change though frozen. */
function findOwnParts(value: unknown, twin: unknown, parts: Set<object>): boolean {
  if (value === twin || Object(value) !== value || parts.has(value as object)) return true;
  if (!mutators.has(Object.getPrototypeOf(value)) || Object(twin) !== twin) return false;
  const part = value as object;
  if (Object.values(Object.getOwnPropertyDescriptors(part)).some((property) => property.get)) return false;
  if (!Object.isExtensible(part) && (part instanceof Map || part instanceof Set)) return false;
  parts.add(part);
  const twins = childrenOf(twin as object);
  return childrenOf(part).every((child, i) => findOwnParts(child, twins[i], parts));
}

/**
 * Makes a decoded value refuse changes, if it is built of plain objects, arrays, maps and sets, and returns whether
 * it is. `twin` is a second decoding of the same data: what both hold is the game's own, and is left alone.
 */
export function seal(name: string, value: unknown, twin: unknown): boolean {
  const parts = new Set<object>();
  if (!findOwnParts(value, twin, parts)) return false;
  for (const part of parts) {
    for (const method of mutators.get(Object.getPrototypeOf(part))!) {
      const refuse = (): never => {
        const problem = `a value of ${name} cannot be changed in place. Make a changed copy, and set the field to it.`;
        throw new OrreryError('read-only', method, problem);
      };
      Object.defineProperty(part, method, { value: refuse });
    }
    Object.freeze(part);
  }
  return true;
}
