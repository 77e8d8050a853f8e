import type { WorkbenchResult } from '@orrery/workbench';
import type { Fact } from './controls.js';
import { formatClassification, formatNumber, formatPressure, formatVector } from './format.js';

type Voxel = NonNullable<WorkbenchResult<'sampleVoxels'>['voxels'][number]>;
type FireCell = NonNullable<WorkbenchResult<'sampleFire'>['cells'][number]>;
type Body = WorkbenchResult<'getBody'>;

// Each list starts with what the read-out under the pointer shows; the inspector shows all.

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

export function describeFireCell(cell: FireCell): Fact[] {
  return [
    ['Material', cell.burning ? `${cell.materialClass}, burning` : cell.materialClass],
    ['Fuel', `${cell.fuel} of 15`],
    ['Heat', `${cell.heat} of 15`],
    ['Water', `${cell.water} of 3`],
    ['Smoke', `${cell.smoke} of 7`],
    ['Steam', `${cell.steam} of 7`],
    ['Ash', `${cell.ash} of 7`],
    ['Flammability', `${cell.flammability} of 3`],
    ['Target id', String(cell.targetId)],
  ];
}

export function describeBody(body: Body): Fact[] {
  const {
    shape,
    motionType,
    isSleeping,
    isTrigger,
    position,
    rotation,
    mass,
    linearVelocity,
    angularVelocity,
  } = body;
  const role = motionType
    ? `${motionType}${isSleeping ? ', asleep' : ''}`
    : isTrigger
      ? 'trigger'
      : 'scenery';
  const facts: Fact[] = [
    ['Shape', shape],
    ['Role', role],
    ['Position', `${formatVector(position)} m`],
  ];
  if (typeof rotation === 'number') facts.push(['Angle', `${((rotation * 180) / Math.PI).toFixed(1)}°`]);
  if (!linearVelocity || angularVelocity === undefined || motionType === 'static') return facts;
  const spin =
    typeof angularVelocity === 'number' ? angularVelocity.toFixed(2) : formatVector(angularVelocity);
  return [
    ...facts,
    ['Velocity', `${formatVector(linearVelocity)} m/s`],
    ['Spin', `${spin} rad/s`],
    ['Mass', `${formatNumber(mass!)} kg`],
  ];
}
