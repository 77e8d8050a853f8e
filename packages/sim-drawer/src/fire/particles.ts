import { cellLayout, readBits, transportLayout } from '@orrery/fire-core/internal';
import { Int3 } from '@orrery/maths';
import { type FireChunk, isAflame, MAX_HEAT } from './looks.js';

/** Each list has four numbers for a cell: its centre's global x, y and z, and a strength above 0 and up to 1. */
export interface FireParticles {
  readonly flames: Float32Array;
  readonly smoke: Float32Array;
  readonly steam: Float32Array;
}

const MAX_HAZE = 7;

/** The flames, smoke and steam of a chunk, for drawing as soft fields. */
export function listFireParticles(chunk: FireChunk): FireParticles {
  const flames: number[] = [];
  const smoke: number[] = [];
  const steam: number[] = [];
  const add = (list: number[], index: number, strength: number): void => {
    if (strength === 0) return;
    const { x, y, z } = Int3.add(chunk.origin, Int3.fromIndex(index, chunk.size));
    list.push(x + 0.5, y + 0.5, z + 0.5, strength);
  };
  for (let index = 0; index < chunk.cells.length; index++) {
    if (isAflame(chunk, index))
      add(flames, index, 0.5 + (0.5 * readBits(chunk.cells[index]!, cellLayout.heat)) / MAX_HEAT);
    const transport = chunk.transport[index]!;
    if (transport === 0) continue;
    add(smoke, index, readBits(transport, transportLayout.smoke) / MAX_HAZE);
    add(steam, index, readBits(transport, transportLayout.steam) / MAX_HAZE);
  }
  return {
    flames: Float32Array.from(flames),
    smoke: Float32Array.from(smoke),
    steam: Float32Array.from(steam),
  };
}
