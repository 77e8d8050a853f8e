import { HEAT_PER_DEGREE } from '../cells/bits.js';
import type { SandMaterial, SandMaterialKind } from '../materials/material.js';

/** The share of a difference that crosses a face in a step, out of 1,024, at a conductivity of 1. */
const MAX_CONDUCTANCE = 128;
/** The share of its heat that a cell loses in a step, out of 1,024. In fluids it stands for convection. */
const LOSS: Readonly<Record<SandMaterialKind, number>> = {
  empty: 12,
  gas: 12,
  liquid: 12,
  powder: 2,
  solid: 2,
};

export const heatOf = (degrees: number, ambient: number): number =>
  Math.max(-32_000, Math.min(32_000, Math.round((degrees - ambient) * HEAT_PER_DEGREE))) + 0;

export const degreesOf = (heat: number, ambient: number): number => ambient + heat / HEAT_PER_DEGREE;

/** As `RULES_THERMAL` describes it. */
export function thermalWordOf({ kind, conductivity, temperature }: SandMaterial, ambient: number): number {
  const source = temperature === undefined ? 0 : heatOf(temperature, ambient);
  return Math.round(conductivity * MAX_CONDUCTANCE) | (LOSS[kind] << 8) | (source << 16);
}
