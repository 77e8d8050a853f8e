import type { FireField, FireSimulator } from '@orrery/fire-core';
import { Int3 } from '@orrery/maths';
import type { FireChunk } from '@orrery/sim-drawer';
import { type FrameReader, type GridFrame, isSameArray, type Revisions, remembered } from '@orrery/toolkit';

export interface FireFrame extends GridFrame<FireChunk> {
  readonly kind: 'fire';
}

/** A fire has no chunks of its own, so it is cut into these. */
const CHUNK_SIZE: Int3 = { x: 32, y: 32, z: 32 };
const COLUMNS = ['cells', 'transport', 'materials'] as const;

interface Seen {
  readonly firstRevision: number;
  /** Undefined after a restore. Cells change only in ticks and restores. */
  tickCount: number | undefined;
  chunks: { readonly chunk: FireChunk; readonly revision: number }[];
}

const seen = /* @__PURE__ */ new WeakMap<FireSimulator, Seen>();

function cut(field: FireField, position: Int3): FireChunk {
  const origin = Int3.mul(position, CHUNK_SIZE);
  const size = Int3.min(CHUNK_SIZE, Int3.sub(field.size, origin));
  const count = size.x * size.y * size.z;
  const cells = new Uint16Array(count);
  const transport = new Uint16Array(count);
  const materials = new Uint32Array(count);
  for (let z = 0, to = 0; z < size.z; z++) {
    for (let y = 0; y < size.y; y++) {
      const first = Int3.toIndex({ x: origin.x, y: origin.y + y, z: origin.z + z }, field.size);
      for (let from = first; from < first + size.x; from++, to++) {
        cells[to] = field.cells[from]!;
        transport[to] = field.transport[from]!;
        materials[to] = field.materials[from]!;
      }
    }
  }
  return { position, origin, size, cells, transport, materials };
}

function refresh(fire: FireSimulator, last: Seen, revisions: Revisions): void {
  const field = fire.captureField();
  const counts = Int3.floorDiv(Int3.add(field.size, Int3.sub(CHUNK_SIZE, Int3.create(1, 1, 1))), CHUNK_SIZE);
  last.tickCount = fire.tickCount;
  last.chunks = Array.from({ length: counts.x * counts.y * counts.z }, (_, index) => {
    const chunk = cut(field, Int3.fromIndex(index, counts));
    const old = last.chunks[index];
    const isSame = old && COLUMNS.every((column) => isSameArray(old.chunk[column], chunk[column]));
    return isSame ? old : { chunk, revision: revisions.next() };
  });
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
