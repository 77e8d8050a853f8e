import type { AtmosWorld } from '@orrery/api';
import { Station } from '@orrery/station';
import {
  type EngineKind,
  type EngineSpec,
  engineSpec,
  type MemberKind,
  type Plugin,
  refuse,
} from '@orrery/toolkit';
import { member } from '@orrery/toolkit/shapes';
import { type StationEdits, stationEdits } from './edits.js';
import {
  observeStation,
  type StationFrame,
  type StationReadings,
  stationFrames,
  stationProbes,
  stationReadings,
} from './readings.js';
import { lifeSupport } from './scenes/life-support.js';
import { smokeShaft } from './scenes/smoke-shaft.js';

export interface StationOperations extends StationEdits, StationReadings {}

declare module '@orrery/toolkit' {
  interface Operations extends StationOperations {}
  interface Probe {
    /** Of the pipe that `pipePressure` and `pipeTemperature` read. Default `'main'`. */
    readonly layer?: string | undefined;
  }
  interface Frame {
    readonly stations: readonly StationFrame[];
  }
}

const stationKind: MemberKind<EngineSpec & { readonly atmos?: string | undefined }> = {
  description: 'Pipes and devices, in the first simulation of an earlier gas member.',
  input: () => ({ ...engineSpec(), atmos: member() }),
  plan: ({ name = 'station', tickRate, atmos }) => ({
    options: [],
    build(_, { members }) {
      const gas = members
        .filter((each) => 'simulation' in each)
        .find((each) => each.simulation.info.kind === 'atmos' && each.name === (atmos ?? each.name));
      if (!gas) refuse('a station needs its atmos member, earlier in the list', 'unknown-member');
      members.push({ name, simulation: new Station(gas.simulation as AtmosWorld, { tickRate }) });
    },
  }),
};

const station: EngineKind<Station> = {
  observe: observeStation,
  probes: stationProbes,
  frames: stationFrames,
};

export const stationPlugin: Plugin = {
  name: 'station',
  engines: { station },
  memberKinds: { station: stationKind },
  edits: stationEdits,
  readings: stationReadings,
  scenes: [lifeSupport, smokeShaft],
};
