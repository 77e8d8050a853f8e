// A chunk is two blocks, because its classification changes far less often than its gas.
import type { Block, Data } from '@orrery/runtime';
import { type BlockContents, badCheckpoint, requireField } from '@orrery/runtime/engine';
import { amountField, checkQuanta } from '../gas/gas-blocks.js';
import type { GasSpec } from '../gas/rules.js';
import { checkSavedBarriers } from './chunk-barriers.js';
import type { ChunkMemory } from './chunk-memory.js';
import type { Layout } from './layout.js';
import { VOID } from './records.js';

export const VELOCITY_FIELDS: readonly string[] = ['velocityX', 'velocityY', 'velocityZ'];
export const WIND_FIELDS: readonly string[] = ['windX', 'windY', 'windZ'];

/** The fields of blocks whose values need no scan, because they were captured here or have been scanned. */
const validFields = /* @__PURE__ */ new WeakSet<object>();

/** Where a block's fields meet before they are copied into one buffer, since making a buffer is the dear part. */
let gathered = /* @__PURE__ */ new Uint8Array(0);

export function markValid(contents: BlockContents): BlockContents {
  validFields.add(contents.fields);
  return contents;
}

export function packClassification({ store, layout, cells }: ChunkMemory): Int32Array {
  const { i32 } = store.heap;
  const packed = new Int32Array(layout.voxelCount);
  for (let index = 0; index < packed.length; index++)
    packed[index] = i32[(cells >> 2) + layout.slots[index]!]!;
  return packed;
}

export function readCellsBlock(chunk: ChunkMemory, header: Data): BlockContents {
  return markValid({
    header,
    fields: { classification: packClassification(chunk), ...chunk.barriers.save() },
  });
}

/** The names of a registry's fields. A name that is built afresh costs a search each time it becomes a key. */
const amountFields = /* @__PURE__ */ new WeakMap<readonly GasSpec[], string[]>();

/** Doubles come first, which keeps them aligned in a shared buffer. */
function gasFieldsOf(chunk: ChunkMemory): [name: string, pointer: number, isSingle: boolean][] {
  const { gases } = chunk.store.rules;
  if (!amountFields.has(gases))
    amountFields.set(
      gases,
      gases.map(({ name }) => amountField(name)),
    );
  const names = amountFields.get(gases)!;
  const fields: [string, number, boolean][] = [['energy', chunk.energy, false]];
  for (const id of chunk.gasIds) fields.push([names[id]!, chunk.amounts[id]!, false]);
  fields.push(['divergence', chunk.divergence, true]);
  for (let axis = 0; axis < chunk.layout.strides.length; axis++) {
    fields.push([VELOCITY_FIELDS[axis]!, 4 * chunk.velocityIndex(axis, 0), true]);
    fields.push([WIND_FIELDS[axis]!, 4 * chunk.windIndex(axis, 0), true]);
  }
  return fields;
}

/** Fields of zeros are left out, so that what happens to be allocated never shows in a hash. */
export function readGasBlock(chunk: ChunkMemory): BlockContents | undefined {
  const sources = gasFieldsOf(chunk);
  const { voxelCount } = chunk.layout;
  if (gathered.length < 8 * sources.length * voxelCount)
    gathered = new Uint8Array(8 * sources.length * voxelCount);
  const found: [name: string, start: number, isSingle: boolean][] = [];
  let end = 0;
  for (const [name, pointer, isSingle] of sources) {
    const values = isSingle ? chunk.grid.packSingles(pointer) : chunk.grid.pack(pointer);
    if (!values) continue;
    gathered.set(chunk.store.heap.u8.subarray(values.byteOffset, values.byteOffset + values.byteLength), end);
    found.push([name, end, isSingle]);
    end += values.byteLength;
  }
  if (end === 0) return undefined;
  const { buffer } = gathered.slice(0, end);
  const fields: Record<string, Float32Array | Float64Array> = {};
  for (const [name, start, isSingle] of found)
    fields[name] = new (isSingle ? Float32Array : Float64Array)(buffer, start, voxelCount);
  return markValid({ fields });
}

/** Whether a block's values are known to be valid for chunks of this layout. */
export function isKnownValid(block: Block, layout: Layout): boolean {
  const { key, fields } = block;
  // Only a barrier along z could tell two layouts of one size apart.
  if (layout.isFlat && 'barriers' in fields) checkSavedBarriers(block, layout);
  if (!validFields.has(fields) || 'classification' in fields !== key.endsWith('/cells')) return false;
  return Object.entries(fields).every(
    ([name, values]) => name === 'barriers' || values?.length === layout.voxelCount,
  );
}

export function checkCellsBlock(block: Block, layout: Layout): void {
  checkSavedBarriers(block, layout);
  if (requireField(block, 'classification', Int32Array, layout.voxelCount).some((value) => value < VOID))
    throw badCheckpoint(`${block.key} has an unknown classification`);
}

export function checkGasBlock(block: Block, { voxelCount, strides }: Layout): void {
  const limits = new Map([['divergence', 3]]);
  for (const axis of strides.keys())
    limits.set(VELOCITY_FIELDS[axis]!, 0.5).set(WIND_FIELDS[axis]!, Number.MAX_VALUE);
  checkQuanta(block, voxelCount, limits);
}

export function loadCellsBlock(chunk: ChunkMemory, block: Block): void {
  const { store, layout, cells } = chunk;
  let hasChanged = chunk.barriers.load(block);
  const { i32 } = store.heap;
  const values = block.fields.classification as Int32Array;
  for (let index = 0; index < values.length; index++) {
    const at = (cells >> 2) + layout.slots[index]!;
    hasChanged ||= i32[at] !== values[index];
    i32[at] = values[index]!;
  }
  if (hasChanged) chunk.wallRevision = store.nextRevision();
}

export function loadGasBlock(chunk: ChunkMemory, block: Block | undefined, gasIds: readonly number[]): void {
  if (!gasIds.every((id) => chunk.amounts[id])) chunk.ensureGases(gasIds, 'restoreCheckpoint');
  for (const [name, pointer, isSingle] of gasFieldsOf(chunk)) {
    chunk.grid.unpack(pointer, isSingle, block?.fields[name] as ArrayLike<number> | undefined);
  }
}
