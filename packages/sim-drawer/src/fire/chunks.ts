import { Int3 } from '@orrery/maths';
import { isSameArray } from '../arrays.js';
import type { FireChunk, FireWords } from './looks.js';

type Field = FireWords & { readonly size: Int3 };

const CHUNK_SIZE: Int3 = { x: 32, y: 32, z: 32 };
const COLUMNS = ['cells', 'transport', 'materials'] as const;

function cut(field: Field, position: Int3): FireChunk {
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

/** A fire has no chunks of its own, so this cuts its field into some. One that is as it was in `earlier` is reused. */
export function splitFireField(field: Field, earlier: readonly FireChunk[] = []): FireChunk[] {
  const counts = Int3.floorDiv(Int3.add(field.size, Int3.sub(CHUNK_SIZE, Int3.create(1, 1, 1))), CHUNK_SIZE);
  return Array.from({ length: counts.x * counts.y * counts.z }, (_, index) => {
    const chunk = cut(field, Int3.fromIndex(index, counts));
    const old = earlier[index];
    return old && COLUMNS.every((column) => isSameArray(old[column], chunk[column])) ? old : chunk;
  });
}
