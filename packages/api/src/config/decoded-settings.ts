import { Hasher, type NumericArray } from '@orrery/maths';
import { arrayKindOf, frozenCopy, OrreryError, show } from '@orrery/runtime/engine';
import type { GasRegistry } from './gas-registry.js';
import type { SolverSettings, SolverSettingsEntry } from './solver-settings.js';

/** Hashes whatever can be reached from a value. It gives undefined if none of that can change. */
function fingerprintOf(root: unknown): bigint | undefined {
  const hasher = new Hasher();
  // The loop also visits what it adds.
  const objects = new Set<object>([Object.freeze([root])]);
  let canChange = false;
  for (const object of objects) {
    if (arrayKindOf(object)) {
      hasher.array(object as NumericArray);
      canChange = true;
      continue;
    }
    const isCollection = object instanceof Map || object instanceof Set;
    canChange ||= isCollection || !Object.isFrozen(object);
    for (const item of (isCollection ? [...object.entries()] : Object.entries(object)).flat()) {
      if (typeof item === 'object' && item !== null) objects.add(item);
      else if (typeof item === 'number') hasher.number(item);
      else hasher.string(typeof item === 'function' ? item.name : String(item));
    }
    hasher.string('end');
  }
  return canChange ? hasher.digest() : undefined;
}

interface Decoded {
  readonly settings: SolverSettings<never, unknown>;
  readonly key: string;
  readonly value: unknown;
  readonly fingerprint: bigint | undefined;
}

/** What one configuration's settings have been decoded to. A codec may return anything, so that cannot be frozen. */
export class DecodedSettings {
  #entries: Decoded[] = [];

  get<Applied>(
    settings: SolverSettings<never, Applied>,
    entry: SolverSettingsEntry,
    gases: GasRegistry,
  ): Applied {
    const { key } = entry;
    const known = this.#entries.find((each) => each.settings === settings && each.key === key);
    if (known) return known.value as Applied;
    const value = settings.decode(frozenCopy('getSettings', key, entry.data), gases);
    this.#entries.push({ settings, key, value, fingerprint: fingerprintOf(value) });
    return value;
  }

  /** Throws if one has been changed in place. It is decoded afresh on its next use. */
  requireUnchanged(operation: string): void {
    const changed = this.#entries.find(
      ({ value, fingerprint }) => fingerprint !== undefined && fingerprint !== fingerprintOf(value),
    );
    if (!changed) return;
    this.#entries = [];
    const problem = `the settings ${show(changed.key)} have been changed in place, which no checkpoint would hold. Change them with setConfig, and keep caches in solver data.`;
    throw new OrreryError('read-only', operation, problem);
  }
}
