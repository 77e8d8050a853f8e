// What the game knows of its own world, before fire comes into it.
import type { CellSource, Footprint, Int3, ResourceAmounts } from '@orrery/fire-host';

export interface Thing {
  readonly id: number;
  readonly name: string;
  readonly spec: 'cottage' | 'granary' | 'wheat';
  readonly footprint: Footprint;
}

export const at = (x: number, y: number, z: number = 1): Int3 => ({ x, y, z });
export const area = (x: number, y: number, width: number, height: number, depth: number = 1): Footprint => ({
  origin: at(x, y),
  size: { x: width, y: height, z: depth },
});

export const size: Int3 = { x: 32, y: 9, z: 5 };

export const madeOf: Readonly<Record<Thing['spec'], ResourceAmounts>> = {
  cottage: { plank: 20, glass: 2 },
  granary: { plank: 30 },
  wheat: { grain: 12 },
};

export const things: readonly Thing[] = [
  { id: 1, name: 'bakery', spec: 'cottage', footprint: area(2, 3, 3, 2, 2) },
  { id: 2, name: 'granary', spec: 'granary', footprint: area(11, 1, 3, 2, 2) },
  { id: 3, name: 'wheat field', spec: 'wheat', footprint: area(9, 6, 8, 2) },
  { id: 4, name: 'mill', spec: 'cottage', footprint: area(26, 3, 3, 3, 3) },
];

export const tanneryYard: Footprint = area(0, 6, 3, 2);
const pond: Footprint = area(0, 8, 5, 1);

const KINDS = {
  cottage: { kind: 'building', material: 'building' },
  granary: { kind: 'building', material: 'storage' },
  wheat: { kind: 'resource', material: 'crop' },
} as const;

export const sources: readonly CellSource[] = [
  { kind: 'terrain', footprint: { origin: at(0, 0, 0), size: { ...size, z: 1 } } },
  { kind: 'resource', footprint: area(0, 0, size.x, 8), fuel: 4, flammability: 2 },
  { kind: 'water', footprint: pond },
  ...things.map(({ id, name, spec, footprint }) => ({
    ...KINDS[spec],
    key: name,
    footprint,
    resources: madeOf[spec],
    targetId: id,
  })),
];
