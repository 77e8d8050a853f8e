import { frozenCopy, requireName, requireOptions } from '@orrery/runtime/engine';
import type { GasRegistry } from './gas-registry.js';

/** One solver's settings inside a configuration, as plain data. */
export interface SolverSettingsEntry {
  readonly key: string;
  /** The key of the definition that reads it. */
  readonly type: string;
  readonly data: unknown;
}

export interface SolverSettings<Value, Applied = Value> {
  readonly key: string;
  /** An entry for `solverSettings`: a detached copy. Give another `key` to use one definition several times. */
  entry(value: Value, key?: string): SolverSettingsEntry;
  decode(data: unknown, gases: GasRegistry): Applied;
}

/**
 * Defines a solver's tunables. They live in the configuration, so they are hashed, recorded and rewound with it.
 * Settings that are plain data need no codec. Changing settings in place makes the next tick, hash or checkpoint throw
 * `read-only`.
 */
export function defineSolverSettings<Value, Applied = Value, Encoded = Value>(options: {
  readonly key: string;
  /** Turns the settings into plain data that holds everything which affects results. */
  encode?(value: Value): Encoded;
  /** Builds what solvers read, once for each configuration. It may resolve gas names to ids. Never change the result. */
  decode?(data: Encoded, gases: GasRegistry): Applied;
}): SolverSettings<Value, Applied> {
  const { encode, decode } = requireOptions('defineSolverSettings', options, ['key', 'encode', 'decode']);
  const type = requireName('defineSolverSettings', 'key', options.key);
  return Object.freeze({
    key: type,
    entry: (value: Value, key = type) =>
      frozenCopy('entry', type, { key, type, data: encode ? encode(value) : value }),
    decode: (data: unknown, gases: GasRegistry) =>
      decode ? decode(data as Encoded, gases) : (data as Applied),
  });
}
