import type { FireSimulator } from '@orrery/fire-core';
import { type FireChunk, splitFireField } from '@orrery/sim-drawer';
import { type FrameReader, type GridFrame, type Revisions, remembered } from '@orrery/toolkit';

export interface FireFrame extends GridFrame<FireChunk> {
  readonly kind: 'fire';
}

interface Seen {
  readonly firstRevision: number;
  /** Undefined after a restore. Cells change only in ticks and restores. */
  tickCount: number | undefined;
  chunks: { readonly chunk: FireChunk; readonly revision: number }[];
}

const seen = /* @__PURE__ */ new WeakMap<FireSimulator, Seen>();

function refresh(fire: FireSimulator, last: Seen, revisions: Revisions): void {
  const earlier = last.chunks;
  last.tickCount = fire.tickCount;
  last.chunks = splitFireField(
    fire.captureField(),
    earlier.map(({ chunk }) => chunk),
  ).map((chunk, at) => (earlier[at]?.chunk === chunk ? earlier[at] : { chunk, revision: revisions.next() }));
}

export const readFire: FrameReader<FireSimulator> = (
  { name, simulation: fire },
  { since },
  revisions,
): FireFrame => {
  const last = remembered(seen, fire, () => {
    const fresh: Seen = { firstRevision: revisions.next(), tickCount: undefined, chunks: [] };
    fire.onRestored(() => {
      fresh.tickCount = undefined;
    });
    return fresh;
  });
  if (last.tickCount !== fire.tickCount) refresh(fire, last, revisions);
  return {
    kind: 'fire',
    member: name,
    isFlat: false,
    positions: last.firstRevision > since ? last.chunks.map(({ chunk }) => chunk.position) : undefined,
    chunks: last.chunks
      .filter(({ revision }) => revision > since)
      .map(({ chunk }) => ({
        ...chunk,
        cells: chunk.cells.slice(),
        transport: chunk.transport.slice(),
        materials: chunk.materials.slice(),
      })),
  };
};
