import { GAS_TRANSPORT, THERMAL_TRANSPORT } from '@orrery/atmos-core/internal';
import type { CellRef } from '../positions.js';

/** What may cross a link. The bits from `firstHostFlag` up to 2^30 mean whatever your solvers make of them. */
export const linkFlags: {
  /** Pressure flow, diffusion, and the heat that the gas carries. */
  readonly gas: number;
  /** Conduction. */
  readonly thermal: number;
  readonly all: number;
  readonly firstHostFlag: number;
} = {
  gas: GAS_TRANSPORT,
  thermal: THERMAL_TRANSPORT,
  all: GAS_TRANSPORT | THERMAL_TRANSPORT,
  firstHostFlag: 4,
};

/** A link has no direction: its endpoints are in canonical order, whichever way they were given. */
export interface AtmosLink {
  readonly first: CellRef;
  readonly second: CellRef;
  readonly flags: number;
}

export interface LinkOptions {
  /** For links that state none. Default `linkFlags.all`. */
  readonly flags?: number | undefined;
  /** From 0 to 1. Scales flow and diffusion, never conduction. Default 1. */
  readonly openFraction?: number | undefined;
}

export interface LinkRequest {
  readonly first: CellRef;
  readonly second: CellRef;
  readonly flags?: number | undefined;
}
