import type { Int3 } from '@orrery/maths';
import type { Block } from '@orrery/runtime';
import { badCheckpoint } from '@orrery/runtime/engine';
import type { GasSpec } from '../gas/rules.js';
import { Chunk } from '../storage/chunk.js';
import { readFieldBlock } from '../storage/fields.js';
import type { Grid } from '../storage/grid.js';
import { type Layout, MAX_COORDINATE } from '../storage/layout.js';
import { mirrorSeams } from '../storage/seams.js';
import { checkCellsBlock, checkGasBlock, loadCellsBlock, loadGasBlock } from './chunk-blocks.js';

interface SavedChunk {
  readonly position: Int3;
  readonly cells: Block;
  gas: Block | undefined;
  gasIds: readonly number[];
  readonly fields: (ReturnType<typeof readFieldBlock> & { block: Block })[];
}

const CHUNK_KEY = /^((0|-?[1-9]\d*),(0|-?[1-9]\d*),(0|-?[1-9]\d*))\/(?:(cells)|(gas)|field\/(.+))$/s;

/** One simulation's chunks in a checkpoint, checked and ready to load. */
export class SavedGrid {
  readonly layout: Layout;
  readonly #chunks = new Map<string, SavedChunk>();

  /** `blocks` are in order of key, which puts each chunk's `cells` first. */
  constructor(layout: Layout, prefix: string, blocks: readonly Block[], gases: readonly GasSpec[]) {
    this.layout = layout;
    for (const block of blocks) {
      const [, place = '', x, y, z, isCells, isGas, field = ''] =
        CHUNK_KEY.exec(block.key.slice(prefix.length)) ?? [];
      if (isCells) {
        const position = { x: Number(x), y: Number(y), z: Number(z) };
        if (!isChunkPosition(layout, position)) throw badCheckpoint(`${block.key} lies outside the grid`);
        checkCellsBlock(block, layout);
        this.#chunks.set(place, { position, cells: block, gas: undefined, gasIds: [], fields: [] });
        continue;
      }
      const chunk = this.#chunks.get(place);
      if (!chunk) throw badCheckpoint(`${block.key} belongs to no chunk`);
      if (isGas) Object.assign(chunk, { gas: block, gasIds: checkGasBlock(block, layout, gases) });
      else chunk.fields.push({ ...readFieldBlock(block, field, layout.voxelCount), block });
    }
  }

  has({ x, y, z }: Int3): boolean {
    return this.#chunks.has(`${x},${y},${z}`);
  }

  /** The most memory that `load` could take. */
  bytesToLoadInto(grid: Grid | undefined, gases: readonly GasSpec[]): number {
    let bytes = 0;
    for (const { position, gasIds } of this.#chunks.values()) {
      const chunk = grid?.chunkAt(position.x, position.y, position.z);
      if (!chunk) bytes += Chunk.bytesFor(this.layout);
      for (const id of gasIds) {
        const isHeld = chunk?.gasIds.some((own) => chunk.store.rules.gases[own]!.name === gases[id]!.name);
        if (!isHeld) bytes += Chunk.bytesPerGas(this.layout, gases.length);
      }
    }
    return bytes;
  }

  /** Copies only the blocks that differ from what the grid holds. */
  load(grid: Grid): void {
    for (const chunk of grid.chunks) if (!this.has(chunk.position)) grid.dropChunk(chunk);
    const loaded: Chunk[] = [];
    for (const { position, cells, gas, gasIds, fields } of this.#chunks.values()) {
      const chunk = grid.chunkAt(position.x, position.y, position.z) ?? grid.addChunk(position);
      chunk.fields.restore(fields);
      const [holdsCells, holdsGas] = [chunk.cellsSlot.holds(cells), chunk.gasSlot.holds(gas)];
      if (!holdsCells) loadCellsBlock(chunk, cells);
      if (!holdsGas) loadGasBlock(chunk, gas, gasIds);
      if (!holdsCells || !holdsGas) loaded.push(chunk);
    }
    // A neighbour shows the wind through the seam too, so its snapshots are out of date as well.
    for (const chunk of loaded) {
      mirrorSeams(chunk);
      for (const shown of [chunk, ...chunk.neighbors]) if (shown) shown.revision = grid.store.nextRevision();
    }
  }
}

export function isChunkPosition({ size, isFlat }: Layout, { x, y, z }: Int3): boolean {
  const fits = (place: number, length: number): boolean => (Math.abs(place) + 1) * length <= MAX_COORDINATE;
  return fits(x, size.x) && fits(y, size.y) && (isFlat ? z === 0 : fits(z, size.z));
}
