import type { AtmosChunk, AtmosSimulation, AtmosWorld, ChunkSnapshot } from '@orrery/api';
import type { Member } from '@orrery/runtime';
import type { GasChunk } from '@orrery/sim-drawer';
import type { FrameRequest, GasFrame, LinkSetFrame } from './frame.js';
import { nextRevision, remembered } from './revisions.js';

interface Seen {
  /** Whatever must differ for the thing to look different. */
  signs: readonly unknown[];
  revision: number;
}

const seen = /* @__PURE__ */ new WeakMap<AtmosSimulation | AtmosChunk, Seen>();

function revisionOf(thing: AtmosSimulation | AtmosChunk, ...signs: unknown[]): number {
  const last = remembered(seen, thing, () => ({ signs: [], revision: 0 }));
  if (signs.some((sign, at) => sign !== last.signs[at]))
    Object.assign(last, { signs, revision: nextRevision() });
  return last.revision;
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

export function readGas({ name, simulation: world }: Member<AtmosWorld>, request: FrameRequest): GasFrame[] {
  const { since = 0 } = request;
  return world.simulations.map((simulation) => {
    const { chunks, config } = simulation;
    const changed = chunks.filter(
      (chunk) => revisionOf(chunk, chunk.revision, chunk.isAwake, config.voxelVolume) > since,
    );
    return {
      kind: 'gas',
      member: name,
      simulation: simulation.id,
      isFlat: simulation.isFlat,
      voxelSide: Math.cbrt(config.voxelVolume),
      positions: revisionOf(simulation, chunks) > since ? chunks.map(({ position }) => position) : undefined,
      chunks: changed.map((chunk) => trim(simulation.getChunkSnapshot(chunk), request)),
    };
  });
}

export function readLinkSets({ name, simulation }: Member<AtmosWorld>): LinkSetFrame[] {
  return simulation.linkSets.map(({ id, status, openFraction, links }) => ({
    member: name,
    id,
    status,
    openFraction,
    links,
  }));
}
