import { type Cell, type Fact, formatNumber, type OperationResult, useReading } from '@orrery/toolkit/view';

type Voxel = NonNullable<OperationResult<'sampleVoxels'>['voxels'][number]>;

export const formatPressure = (pascals: number): string =>
  pascals >= 1000 ? `${formatNumber(pascals / 1000)} kPa` : `${formatNumber(pascals, 3)} Pa`;

function formatClassification(classification: string | number): string {
  if (typeof classification === 'number') return `room ${classification}`;
  return classification === 'solid' ? 'wall' : classification === 'void' ? 'space' : classification;
}

/** It starts with what the read-out shows. */
export function describeVoxel({ classification, pressure, temperature, totalMoles, wind }: Voxel): Fact[] {
  const kind: Fact = ['Kind', formatClassification(classification)];
  if (classification === 'solid' || classification === 'void') return [kind];
  return [
    kind,
    ['Pressure', formatPressure(pressure)],
    ['Temperature', totalMoles > 0 ? `${temperature.toFixed(1)} K` : 'vacuum'],
    ['Wind', `${formatNumber(Math.hypot(wind.x, wind.y, wind.z), 3)} m/s`],
    ['Gas', `${formatNumber(totalMoles)} mol`],
  ];
}

export const useVoxel = ({ grid, voxel }: Cell): Voxel | undefined =>
  useReading({ op: 'sampleVoxels', ...grid.target, positions: [voxel] })?.voxels[0] ?? undefined;
