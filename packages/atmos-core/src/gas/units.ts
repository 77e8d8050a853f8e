/** The molar gas constant, in J/(mol·K). */
export const gasConstant: number = 8.31446261815324;

/** Amounts are whole numbers of quanta. */
export const quantaPerMole: number = 2 ** 24;

/** Energies are whole numbers of quanta. */
export const quantaPerJoule: number = 2 ** 12;
