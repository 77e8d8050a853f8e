import type { AtmosWorld, GasSample } from '@orrery/api';
import { Vec3 } from '@orrery/maths';
import { type EngineKind, type Meter, needs, type Probe, type World } from '@orrery/toolkit';
import { name } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { gasTarget, simulationOf } from '../targets.js';

function sampleOf(world: World, probe: Probe): GasSample {
  const simulation = simulationOf(world, probe);
  return simulation.sample(simulation.getCell(needs(probe, 'position')))!;
}

function ofVoxel(
  unit: string,
  read: (sample: GasSample, probe: Probe, world: World) => number,
): Meter<AtmosWorld> {
  return {
    unit,
    read: (_, probe, world) => read(sampleOf(world, probe), probe, world),
    pin: (probe, world) => ({ ...probe, simulation: simulationOf(world, probe).id }),
  };
}

export const gasProbes: EngineKind<AtmosWorld>['probes'] = {
  input: () => ({ ...gasTarget(), gas: z.optional(name()) }),
  quantities: {
    pressure: /* @__PURE__ */ ofVoxel('Pa', ({ pressure }) => pressure),
    temperature: /* @__PURE__ */ ofVoxel('K', ({ temperature }) => temperature),
    moles: /* @__PURE__ */ ofVoxel('mol', ({ totalMoles }, probe, world) =>
      probe.gas === undefined
        ? totalMoles
        : simulationOf(world, probe).sampleMoles(probe.position!, probe.gas)!,
    ),
    windSpeed: /* @__PURE__ */ ofVoxel('m/s', ({ wind }) => Vec3.length(wind)),
    totalMoles: {
      unit: 'mol',
      read: (atmos, probe, world) =>
        (probe.simulation === undefined ? atmos : simulationOf(world, probe)).getTotals().moles,
    },
  },
};
