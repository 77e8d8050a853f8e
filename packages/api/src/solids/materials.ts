/** What a solid voxel is made of. */
export interface SolidMaterial {
  /** J/(m³·K). For a wall that is thinner than its voxel, scale it down. */
  readonly heatCapacity: number;
  /** W/(m·K). */
  readonly conductivity: number;
  /** How well it radiates to space, from 0 to 1. Default 0.9. */
  readonly emissivity?: number | undefined;
}

/** Common materials, with their properties at room temperature. */
export const solidMaterials: Readonly<
  Record<'steel' | 'aluminium' | 'glass' | 'rock' | 'insulation', SolidMaterial>
> = {
  steel: { heatCapacity: 3.8e6, conductivity: 45, emissivity: 0.6 },
  aluminium: { heatCapacity: 2.4e6, conductivity: 205, emissivity: 0.1 },
  glass: { heatCapacity: 2.1e6, conductivity: 1, emissivity: 0.9 },
  rock: { heatCapacity: 2.2e6, conductivity: 2.5, emissivity: 0.9 },
  insulation: { heatCapacity: 4.5e4, conductivity: 0.04, emissivity: 0.9 },
};
