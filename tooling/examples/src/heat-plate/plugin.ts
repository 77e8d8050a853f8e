import {
  type EngineKind,
  type EngineSpec,
  engineSpec,
  findMember,
  type GridFrame,
  type MemberKind,
  type MemberTarget,
  needs,
  type OperationTable,
  type Plugin,
  type Scene,
  type World,
} from '@orrery/toolkit';
import { amount, member, whole } from '@orrery/toolkit/shapes';
import { type HeatPatch, HeatPlate, type PlateSize } from './plate.js';

const ORIGIN = { x: 0, y: 0, z: 0 };

export type PlateChunk = GridFrame['chunks'][number] & { readonly kelvins: Float32Array };

interface PlateEdits {
  heatPlate(args: MemberTarget & HeatPatch): void;
}

// This gives `workbench.run({ op: 'heatPlate', … })` its types.
declare module '@orrery/toolkit' {
  interface Operations extends PlateEdits {}
}

const edits: OperationTable<PlateEdits, World> = {
  heatPlate: {
    description: 'Sets the temperature of a rectangle of a plate, in K.',
    input: () => ({
      member: member(),
      x: whole(0),
      y: whole(0),
      width: whole(1),
      height: whole(1),
      temperature: amount(),
    }),
    run: ({ member, ...patch }, world) =>
      findMember<HeatPlate>(world, 'heat-plate', member).simulation.setTemperature(patch),
  },
};

const memberKind: MemberKind<Pick<EngineSpec, 'name'> & PlateSize> = {
  description: 'A metal plate that conducts heat.',
  input: () => ({ name: engineSpec().name, width: whole(1), height: whole(1) }),
  plan: ({ name = 'plate', ...size }) => ({
    options: [],
    build: (_, { members }) => void members.push({ name, simulation: new HeatPlate(size) }),
  }),
};

const engine: EngineKind<HeatPlate> = {
  createEmpty: ({ header }) => new HeatPlate(header as PlateSize),
  observe: (plate) => ({ hottest: plate.readTemperatures().reduce((a, b) => Math.max(a, b)) }),
  probes: {
    quantities: {
      plateTemperature: {
        unit: 'K',
        read: (plate, probe) => plate.getTemperature(needs(probe, 'position').x, needs(probe, 'position').y),
      },
    },
  },
  frames: {
    lists: {
      // The whole plate is one chunk, which is sent whenever the state's hash has changed.
      grids({ name, simulation: plate }, { since }, revisions): GridFrame<PlateChunk> {
        const frame = { kind: 'heat-plate', member: name, positions: [ORIGIN] };
        if (revisions.of(plate, plate.computeStateHash()) <= since) return { ...frame, chunks: [] };
        const size = { x: plate.width, y: plate.height, z: 1 };
        const kelvins = new Float32Array(plate.readTemperatures());
        return { ...frame, chunks: [{ position: ORIGIN, origin: ORIGIN, size, kelvins }] };
      },
    },
  },
};

const hotPlate: Scene = {
  name: 'hot-plate',
  description: 'A hot square warms the plate around it.',
  ticks: 400,
  options: [],
  createMembers() {
    const plate = new HeatPlate({ width: 48, height: 32 });
    plate.setTemperature({ x: 8, y: 12, width: 8, height: 8, temperature: 900 });
    return [{ name: 'plate', simulation: plate }];
  },
};

export const heatPlugin: Plugin = {
  name: 'heat-plate',
  engines: { 'heat-plate': engine },
  memberKinds: { 'heat-plate': memberKind },
  edits,
  scenes: [hotPlate],
};
