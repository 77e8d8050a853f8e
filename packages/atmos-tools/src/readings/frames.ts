import type { AtmosWorld, ChunkSnapshot } from '@orrery/api';
import type { Member } from '@orrery/runtime';
import type { GasChunk } from '@orrery/sim-drawer';
import type { EngineKind, FrameReader, FrameRequest, GridFrame } from '@orrery/toolkit';
import { flag } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { numberRooms } from '../rooms/room-colors.js';
import { type LinkSetSummary, summarizeLinkSet } from './readings.js';

export interface GasFrame extends GridFrame<GasChunk> {
  readonly kind: 'gas';
  readonly simulation: number;
  readonly isFlat: boolean;
  /** Metres. */
  readonly voxelSide: number;
}

export interface LinkSetFrame extends LinkSetSummary {
  readonly member: string;
}

/** Single precision is plenty for a colour, and halves what crosses to the page. */
function trim(snapshot: ChunkSnapshot, { temperature, wind, gas }: FrameRequest): GasChunk {
  const { position, origin, size, isAwake, classification, moles } = snapshot;
  return {
    position,
    origin,
    size,
    isAwake,
    classification,
    pressure: new Float32Array(snapshot.pressure),
    temperature: temperature ? new Float32Array(snapshot.temperature) : undefined,
    wind: wind ? new Float32Array(snapshot.wind) : undefined,
    moles:
      gas !== undefined && Object.hasOwn(moles, gas) ? { [gas]: new Float32Array(moles[gas]!) } : undefined,
  };
}

const readGrids: FrameReader<AtmosWorld> = ({ name, simulation: world }, request, revisions): GasFrame[] => {
  const { since } = request;
  return world.simulations.map((simulation) => {
    const { chunks, config } = simulation;
    // Any wall may change every room's number.
    const walls =
      request.rooms &&
      [chunks.length, chunks.reduce((latest, each) => Math.max(latest, each.wallRevision), 0)].join();
    const changed = chunks.filter(
      (chunk) => revisions.of(chunk, chunk.revision, chunk.isAwake, config.voxelVolume, walls) > since,
    );
    const trimmed = changed.map((chunk) => trim(simulation.getChunkSnapshot(chunk), request));
    return {
      kind: 'gas',
      member: name,
      simulation: simulation.id,
      isFlat: simulation.isFlat,
      voxelSide: Math.cbrt(config.voxelVolume),
      positions:
        revisions.of(simulation, chunks) > since ? chunks.map(({ position }) => position) : undefined,
      chunks: request.rooms && trimmed.length > 0 ? trimmed.map(numberRooms(simulation)) : trimmed,
    };
  });
};

function readLinkSets({ name, simulation }: Member<AtmosWorld>): LinkSetFrame[] {
  return simulation.linkSets.map((set) => ({ member: name, ...summarizeLinkSet(set) }));
}

export const gasFrames: EngineKind<AtmosWorld>['frames'] = {
  input: () => ({ temperature: flag(), wind: flag(), rooms: flag(), gas: z.optional(z.string()) }),
  lists: { grids: readGrids, linkSets: readLinkSets },
};
