import type { Accepted } from '../devices/settings.js';

export const ATMOSPHERE = 101_325;
/** Pa. What pumps fill a pipe to at most, unless told otherwise: under half of what bursts it. */
export const PIPE_LIMIT = 4.5e6;

export const pascals: Accepted = { unit: 'Pa' };
export const kelvins: Accepted = { max: 1e5, unit: 'K' };
export const watts: Accepted = { unit: 'W' };
export const molesASecond: Accepted = { unit: 'mol/s' };
export const cubicMetresASecond: Accepted = { unit: 'm³/s' };
export const seconds: Accepted = { unit: 's' };
export const share: Accepted = { max: 1 };
