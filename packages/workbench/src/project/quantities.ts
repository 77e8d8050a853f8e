import type { GasSample, VoxelPosition } from '@orrery/api';
import type { FireCell } from '@orrery/fire-core';
import { isOrreryError } from '@orrery/runtime';
import {
  atmosOf,
  bodyOf,
  fireOf,
  type GasTarget,
  gasTarget,
  type Point,
  type Reference,
  refuse,
  type Shape,
  shapes,
  simulationOf,
  type World,
} from '@orrery/scenes/internal';
import * as z from 'zod/mini';

export type Quantity =
  | 'pressure'
  | 'temperature'
  | 'moles'
  | 'windSpeed'
  | 'totalMoles'
  | 'heat'
  | 'fuel'
  | 'smoke'
  | 'burning'
  | 'x'
  | 'y'
  | 'z'
  | 'speed';

/** One number to watch. */
export interface Probe extends GasTarget {
  readonly name: string;
  readonly quantity: Quantity;
  /** For a quantity of a voxel or a fire cell. */
  readonly position?: VoxelPosition | undefined;
  /** Narrows `moles` to one gas. */
  readonly gas?: string | undefined;
  /** For `x`, `y`, `z` and `speed`. */
  readonly body?: Reference | undefined;
}

interface Meter {
  readonly unit: string;
  read(world: World, probe: Probe): number;
}

const lengthOf = ({ x, y, z = 0 }: Point): number => Math.sqrt(x * x + y * y + z * z);
const need = <Key extends 'position' | 'body'>(probe: Probe, key: Key): NonNullable<Probe[Key]> =>
  probe[key] ?? refuse(`a probe of ${probe.quantity} needs a ${key}`);

function sampleOf(world: World, probe: Probe): GasSample {
  const simulation = simulationOf(world, probe);
  return simulation.sample(simulation.getCell(need(probe, 'position')))!;
}

const ofFireCell = (key: keyof FireCell & Quantity): Meter => ({
  unit: 'level',
  read: (world, probe) => Number(fireOf(world, probe).getCell(shapes.toInt3(need(probe, 'position')))[key]),
});
const bodyIn = (world: World, probe: Probe) =>
  bodyOf(world, { member: probe.member, body: need(probe, 'body') });
const ofPosition = (axis: keyof Point): Meter => ({
  unit: 'm',
  read: (world, probe) => bodyIn(world, probe).position[axis] ?? refuse('a 2D body has no z'),
});

const meters: Readonly<Record<Quantity, Meter>> = {
  pressure: { unit: 'Pa', read: (world, probe) => sampleOf(world, probe).pressure },
  temperature: { unit: 'K', read: (world, probe) => sampleOf(world, probe).temperature },
  moles: {
    unit: 'mol',
    read(world, probe) {
      const { totalMoles } = sampleOf(world, probe);
      return probe.gas === undefined
        ? totalMoles
        : simulationOf(world, probe).sampleMoles(probe.position!, probe.gas)!;
    },
  },
  windSpeed: { unit: 'm/s', read: (world, probe) => lengthOf(sampleOf(world, probe).wind) },
  totalMoles: {
    unit: 'mol',
    read: (world, probe) =>
      (probe.simulation === undefined ? atmosOf : simulationOf)(world, probe).getTotals().moles,
  },
  heat: /* @__PURE__ */ ofFireCell('heat'),
  fuel: /* @__PURE__ */ ofFireCell('fuel'),
  smoke: /* @__PURE__ */ ofFireCell('smoke'),
  burning: { unit: 'cells', read: (world, probe) => fireOf(world, probe).burningCount },
  x: /* @__PURE__ */ ofPosition('x'),
  y: /* @__PURE__ */ ofPosition('y'),
  z: /* @__PURE__ */ ofPosition('z'),
  speed: { unit: 'm/s', read: (world, probe) => lengthOf(bodyIn(world, probe).linearVelocity) },
};

export const probeShape = (): Shape<Probe> => ({
  name: shapes.name(),
  quantity: z.enum(Object.keys(meters) as Quantity[]),
  ...gasTarget(),
  position: z.optional(shapes.voxel()),
  gas: z.optional(shapes.name()),
  body: z.optional(shapes.reference()),
});

export const unitOf = ({ quantity }: Probe): string => meters[quantity].unit;

/** Checks that a probe reads something now, and ties it to the simulation that is selected now. */
export function pinProbe(world: World, probe: Probe): Probe {
  meters[probe.quantity].read(world, probe);
  const isOfVoxel = ['pressure', 'temperature', 'moles', 'windSpeed'].includes(probe.quantity);
  return isOfVoxel ? { ...probe, simulation: simulationOf(world, probe).id } : probe;
}

/** Undefined while what it watches does not exist. */
export function readProbe(world: World, probe: Probe): number | undefined {
  try {
    return meters[probe.quantity].read(world, probe);
  } catch (error) {
    if (isOrreryError(error)) return undefined;
    throw error;
  }
}
