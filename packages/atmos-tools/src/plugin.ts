import { AtmosWorld } from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import type { EngineKind, Plugin } from '@orrery/toolkit';
import { type ChunkEdits, chunkEdits } from './edits/chunks.js';
import { type GasConfigEdits, gasConfigEdits } from './edits/config.js';
import { type ContainerEdits, containerEdits } from './edits/containers.js';
import { type LinkEdits, linkEdits } from './edits/links.js';
import { type VoxelEdits, voxelEdits } from './edits/voxels.js';
import { createGasLevel } from './levels/gas-level.js';
import { atmosKind } from './member.js';
import { type GasFrame, gasFrames, type LinkSetFrame } from './readings/frames.js';
import { gasGrid } from './readings/grid.js';
import { observeGas } from './readings/observe.js';
import { gasProbes } from './readings/probes.js';
import { type GasReading, type GasSelection, gasReading, gasSelection } from './readings/readings.js';
import { timeStages } from './readings/timings.js';
import { reportGas } from './report/report.js';
import { type RoomReading, roomReading } from './rooms/list-rooms.js';
import { docking } from './scenes/docking.js';
import { gasFire } from './scenes/gas-fire.js';
import { stationBreach } from './scenes/station-breach.js';
import { type SurroundingEdits, surroundingEdits } from './solids/surroundings.js';
import type { GasTarget } from './targets.js';

export interface AtmosOperations
  extends ChunkEdits,
    VoxelEdits,
    GasConfigEdits,
    LinkEdits,
    ContainerEdits,
    SurroundingEdits,
    RoomReading,
    GasSelection,
    GasReading {}

declare module '@orrery/toolkit' {
  interface Operations extends AtmosOperations {}
  interface SceneOptions {
    /** Of gas chunks. The gas behaves the same for any. A flat scene is one voxel deep, whatever `z` is. */
    readonly chunkSize?: Int3 | undefined;
    /** Walls to remove before the first tick. */
    readonly breaches?: readonly Int3[] | undefined;
    readonly openDoors?: boolean | undefined;
  }
  interface Probe extends GasTarget {
    /** Narrows `moles` to one gas. */
    readonly gas?: string | undefined;
  }
  interface GridRequest extends GasTarget {
    /** For the field `moles` and the colouring `gas`. */
    readonly gas?: string | undefined;
  }
  interface FrameRequest {
    /** Whether chunks of gas carry their temperature. They always carry classification and pressure. */
    readonly temperature?: boolean | undefined;
    readonly wind?: boolean | undefined;
    /** Whether their classification numbers the rooms: 1 for any that is open to space, and from 2 for the rest. */
    readonly rooms?: boolean | undefined;
    /** The gas whose moles they carry. */
    readonly gas?: string | undefined;
  }
  interface GridFrames {
    gas: GasFrame;
  }
  interface Frame {
    /** Every portal and dock. */
    readonly linkSets: readonly LinkSetFrame[];
  }
}

const atmos: EngineKind<AtmosWorld> = {
  createEmpty: ({ info }) => new AtmosWorld({ tickRate: info.tickRate }),
  watch: timeStages,
  observe: observeGas,
  probes: gasProbes,
  grid: gasGrid,
  frames: gasFrames,
  report: reportGas,
};

export const atmosPlugin: Plugin = {
  name: 'atmos',
  engines: { atmos },
  memberKinds: { atmos: atmosKind },
  edits: {
    ...chunkEdits,
    ...voxelEdits,
    ...gasConfigEdits,
    ...linkEdits,
    ...containerEdits,
    ...surroundingEdits,
  },
  readings: { ...gasReading, ...roomReading },
  controls: gasSelection,
  scenes: [stationBreach, docking, gasFire],
  sceneOptions: {
    breaches: { type: 'cells', flag: '--breach <x,y[,z]>', description: 'remove that wall; may be repeated' },
    openDoors: { type: 'switch', flag: '--open-doors', description: 'start with every door open' },
    chunkSize: {
      type: 'size',
      flag: '--chunk <WxHxD>',
      description: 'the size of gas chunks (default: 16x16x1)',
    },
  },
  levels: { gas: { createScene: createGasLevel } },
};
