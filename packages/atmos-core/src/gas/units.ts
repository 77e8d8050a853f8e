import { GAS_CONSTANT } from './model.js';

/** The molar gas constant, in J/(mol·K). */
export const gasConstant: number = GAS_CONSTANT;

/** Amounts are whole numbers of quanta. */
export const quantaPerMole: number = 2 ** 24;

/** Energies are whole numbers of quanta. */
export const quantaPerJoule: number = 2 ** 12;
