import { type FireParameters, firePresets, type Wind } from '@orrery/fire-core';
import { parameterNames, resolveTuning } from '@orrery/fire-core/internal';
import { badCheckpoint, isRecord, requireInteger, requireOptions } from '@orrery/runtime/engine';

/** What a step depends on besides the cells, the tick and the seed. It is never changed in place. */
export interface Settings {
  readonly wind: Wind;
  readonly parameters: FireParameters;
}

export function requireWind(operation: string, wind: Wind): Wind {
  const { x, y } = requireOptions(operation, wind, ['x', 'y']);
  return Object.freeze({
    x: requireInteger(operation, 'wind.x', x, -15, 15),
    y: requireInteger(operation, 'wind.y', y, -15, 15),
  });
}

/** `wanted`, or `present` if they are equal, so that comparing references finds real changes only. */
export function reuseParameters(present: FireParameters, wanted: FireParameters): FireParameters {
  return parameterNames.every((name) => present[name] === wanted[name]) ? present : wanted;
}

export function isSameSettings(a: Settings, b: Settings): boolean {
  return a.wind.x === b.wind.x && a.wind.y === b.wind.y && a.parameters === b.parameters;
}

/** Parameters that the checkpoint lacks take their defaults. */
export function readSettings(saved: unknown, present: Settings): Settings {
  if (!isRecord(saved) || !isRecord(saved.parameters)) throw badCheckpoint('the fire has no settings');
  const parameters = resolveTuning('restoreCheckpoint', saved.parameters, firePresets.default);
  return {
    wind: requireWind('restoreCheckpoint', saved.wind as Wind),
    parameters: reuseParameters(present.parameters, parameters),
  };
}
