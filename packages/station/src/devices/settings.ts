import type { GasRegistry } from '@orrery/api';
import {
  OrreryError,
  requireArray,
  requireBoolean,
  requireChoice,
  requireInteger,
  requireNumber,
  requireObject,
  requireOptions,
  show,
  showChoices,
  wrongValue,
} from '@orrery/runtime/engine';

export type Setting = number | boolean | string | readonly string[];
export type Settings = Readonly<Record<string, Setting>>;
export type State = Record<string, number | boolean | string>;

/** So that a default of `[]` is still a list of strings. */
export type Widened<S> = { [Key in keyof S]: S[Key] extends readonly string[] ? readonly string[] : S[Key] };

/** A range of numbers, a list of choices, or `'gas'` for the names of registered gases. */
export type Accepted =
  | { readonly min?: number; readonly max?: number; readonly isWhole?: boolean; readonly unit?: string }
  | readonly string[]
  | 'gas';

interface Described {
  readonly settings: Settings;
  readonly accepts?: Readonly<Record<string, Accepted | undefined>> | undefined;
}

function requireText(
  operation: string,
  path: string,
  value: unknown,
  accepted?: Accepted,
  gases?: GasRegistry,
): string {
  if (Array.isArray(accepted)) return requireChoice(operation, path, value, accepted);
  if (typeof value !== 'string') throw wrongValue(operation, path, 'a string', value);
  if (accepted !== 'gas' || !gases || gases.get(value)) return value;
  const known = showChoices(Array.from(gases, ({ name }) => name));
  const problem = `names ${show(value)}, which is not a registered gas. Set it to one of ${known}.`;
  throw new OrreryError('unknown-gas', operation, problem, { path });
}

/** Checks some of a kind's settings, and copies them. Names of gases are checked if there is a registry. */
export function requireSettings(
  operation: string,
  kind: Described,
  given: object,
  gases?: GasRegistry,
): Settings {
  requireOptions(operation, given as Settings, Object.keys(kind.settings), 'settings');
  const check = (key: string, value: unknown): Setting => {
    const [path, usual, accepted] = [`settings.${key}`, kind.settings[key], kind.accepts?.[key]];
    if (typeof usual === 'boolean') return requireBoolean(operation, path, value);
    if (typeof usual === 'string') return requireText(operation, path, value, accepted, gases);
    if (typeof usual !== 'number') {
      const list = requireArray(operation, path, value, 0, 4096);
      return Object.freeze([
        ...new Set(list.map((each) => requireText(operation, path, each, accepted, gases))),
      ]);
    }
    const { min = 0, max = 1e9, isWhole } = Object(accepted);
    return (isWhole ? requireInteger : requireNumber)(operation, path, value, min, max);
  };
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([key, value]) => [key, check(key, value)]));
}

/** Checks that a state is flat, finite data, and copies it. */
export function requireState(operation: string, given: unknown): Readonly<State> {
  const entries = Object.entries(requireObject(operation, 'state', given)).map(([key, value]) => [
    key,
    typeof value === 'string' || typeof value === 'boolean'
      ? value
      : requireNumber(operation, `state.${key}`, value),
  ]);
  return Object.freeze(Object.fromEntries(entries));
}
