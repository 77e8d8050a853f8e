import { Int3 } from '@orrery/maths';
import type { Block } from '@orrery/runtime';
import { badCheckpoint, requireChoice } from '@orrery/runtime/engine';
import { gasIdsIn } from '../gas/gas-blocks.js';
import { type Identity, isSameObject, readIdentity } from '../gas/identity.js';
import type { GasSpec } from '../gas/rules.js';
import { checkBuiltInField } from '../storage/built-in-fields.js';
import { Chunk, type SleepState } from '../storage/chunk.js';
import { ChunkBarriers } from '../storage/chunk-barriers.js';
import {
  checkCellsBlock,
  checkGasBlock,
  isKnownValid,
  loadCellsBlock,
  loadGasBlock,
  markValid,
  VELOCITY_FIELDS,
} from '../storage/chunk-blocks.js';
import { readFieldBlock, type SavedField } from '../storage/field.js';
import type { Grid } from '../storage/grid.js';
import { isChunkPosition, type Layout } from '../storage/layout.js';
import { SOLID } from '../storage/records.js';
import { mirrorSeams } from '../storage/seams.js';

interface SavedChunk {
  readonly position: Int3;
  readonly identity: Identity;
  readonly sleep: SleepState;
  readonly cells: Block;
  gas: Block | undefined;
  gasIds: readonly number[];
  readonly fields: SavedField[];
}

const CHUNK_KEY = /^((0|-?[1-9]\d*),(0|-?[1-9]\d*),(0|-?[1-9]\d*))\/(?:(cells)|(gas)|field\/(.+))$/s;

const sleepStates: readonly SleepState[] = ['awake', 'asleep'];

/** One simulation's chunks in a checkpoint, checked and ready to load. */
export class SavedGrid {
  readonly layout: Layout;
  /** The names of the gases that its chunks hold. */
  readonly gases: Set<string> = new Set();
  readonly #chunks = new Map<string, SavedChunk>();
  readonly #covered: readonly Chunk[] | undefined;

  /**
   * `blocks` are in order of key, which puts each chunk's `cells` first. `mayFlowAsleep` is for a checkpoint whose
   * chunks will all be woken before gas flows again. With `covered`, the blocks are the world's own, which need no
   * checking, and only those of the chunks that differ: these live ones, and any that the grid lacks.
   */
  constructor(
    layout: Layout,
    prefix: string,
    blocks: readonly Block[],
    gases: readonly GasSpec[],
    mayFlowAsleep: boolean,
    covered?: readonly Chunk[],
  ) {
    this.#covered = covered;
    this.layout = layout;
    const scanned: Block[] = [];
    const scan = (block: Block, check: typeof checkGasBlock): void => {
      if (covered || isKnownValid(block, layout)) return;
      check(block, layout);
      scanned.push(block);
    };
    for (const block of blocks) {
      const [, place = '', x, y, z, isCells, isGas, field = ''] =
        CHUNK_KEY.exec(block.key.slice(prefix.length)) ?? [];
      if (isCells) {
        const position = { x: Number(x), y: Number(y), z: Number(z) };
        if (!isChunkPosition(layout, position)) throw badCheckpoint(`${block.key} lies outside the grid`);
        scan(block, checkCellsBlock);
        const identity = readIdentity(block.key, block.header);
        const sleep = requireChoice(
          'restoreCheckpoint',
          `${block.key}.sleep`,
          Object(block.header).sleep,
          sleepStates,
        );
        this.#chunks.set(place, {
          position,
          identity,
          sleep,
          cells: block,
          gas: undefined,
          gasIds: [],
          fields: [],
        });
        continue;
      }
      const chunk = this.#chunks.get(place);
      if (!chunk) throw badCheckpoint(`${block.key} belongs to no chunk`);
      if (!isGas) {
        chunk.fields.push(checkBuiltInField(readFieldBlock(block, field, layout.voxelCount)));
        continue;
      }
      scan(block, checkGasBlock);
      chunk.gas = block;
      chunk.gasIds = gasIdsIn(block, gases);
      for (const id of chunk.gasIds) this.gases.add(gases[id]!.name);
    }
    if (scanned.length > 0) for (const chunk of this.#chunks.values()) this.#checkFlows(chunk, mayFlowAsleep);
    for (const block of scanned) markValid(block);
  }

  get chunkCount(): number {
    return this.#chunks.size;
  }

  chunkAt({ x, y, z }: Int3): SavedChunk | undefined {
    return this.#chunks.get(`${x},${y},${z}`);
  }

  /** The most memory that `load` could take, if `newCount` gases come into play and make `gasCount` in all. */
  bytesToLoadInto(grid: Grid | undefined, newCount: number, gasCount: number): number {
    const chunks = [...this.#chunks.values()];
    // A barrier on a seam takes arrays in the chunk beyond it too.
    const walled = chunks.filter(({ cells }) => 'barriers' in cells.fields).length;
    let bytes = walled * (1 + this.layout.strides.length) * ChunkBarriers.bytesFor(this.layout);
    for (const { position, identity } of chunks) {
      const chunk = grid?.chunkAt(position.x, position.y, position.z);
      const isKept = chunk && isSameObject(chunk.identity, identity);
      bytes += isKept ? chunk.bytesToFit(newCount, gasCount) : Chunk.bytesFor(this.layout, gasCount);
    }
    return bytes;
  }

  /** Drops the chunks that the checkpoint lacks, and says whether there were any. Call it before `load`. */
  dropOthers(grid: Grid): boolean {
    const others = (this.#covered ?? grid.chunks).filter((chunk) => {
      const saved = this.chunkAt(chunk.position);
      return !saved || !isSameObject(chunk.identity, saved.identity);
    });
    for (const chunk of others) grid.dropChunk(chunk);
    return others.length > 0;
  }

  /** Copies only the blocks that differ from what the grid holds. */
  load(grid: Grid): void {
    const loaded: Chunk[] = [];
    for (const { position, identity, sleep, cells, gas, gasIds, fields } of this.#chunks.values()) {
      const chunk = grid.chunkAt(position.x, position.y, position.z) ?? grid.addChunk(position, identity);
      chunk.fields.restore(fields);
      const [holdsCells, holdsGas] = [chunk.cellsSlot.holds(cells), chunk.gasSlot.holds(gas)];
      if (!holdsCells) {
        loadCellsBlock(chunk, cells);
        chunk.identity = identity;
        chunk.setSleepState(sleep);
        chunk.cellsSlot.adopt(cells);
        grid.store.watchers.wallsChanged(chunk);
      }
      if (!holdsGas) {
        loadGasBlock(chunk, gas, gasIds);
        chunk.gasSlot.adopt(gas);
        grid.store.watchers.chunkChanged(chunk);
      }
      if (!holdsCells || !holdsGas) loaded.push(chunk);
    }
    for (const chunk of loaded) {
      mirrorSeams(chunk);
      chunk.revision = grid.store.nextRevision();
    }
  }

  /** A flow into a wall, or one that only the awake side of a seam acts on, would make or lose gas. */
  #checkFlows(chunk: SavedChunk, mayFlowAsleep: boolean): void {
    const { layout } = this;
    const kindAt = ({ cells }: SavedChunk, slot: number) =>
      cells.fields.classification![layout.indexOf(slot)];
    for (const axis of layout.strides.keys()) {
      const side = layout.sides[2 * axis + 1]!;
      const neighbor = this.chunkAt(Int3.add(chunk.position, side.step));
      const flows = chunk.gas?.fields[VELOCITY_FIELDS[axis]!] ?? [];
      for (let index = 0; index < flows.length; index++) {
        if (flows[index] === 0) continue;
        const slot = layout.slots[index]!;
        const [other, step] = layout.isAlong(slot, side) ? [neighbor, side.toNeighbor] : [chunk, side.toHalo];
        const isOpen = other && kindAt(chunk, slot) !== SOLID && kindAt(other, slot + step) !== SOLID;
        if (isOpen && (mayFlowAsleep || (chunk.sleep === 'awake' && other.sleep === 'awake'))) continue;
        throw badCheckpoint(
          `${chunk.gas!.key}.${VELOCITY_FIELDS[axis]}[${index}] flows through a wall or a sleeping chunk`,
        );
      }
    }
  }
}
