// A chunk is two blocks, because its classification changes far less often than its gas.
import type { Block } from '@orrery/runtime';
import { type BlockContents, badCheckpoint, isRecord, requireField } from '@orrery/runtime/engine';
import { amountField, checkQuanta } from '../gas/containers.js';
import { readIdentity } from '../gas/identity.js';
import type { GasSpec } from '../gas/rules.js';
import type { Chunk, SleepState } from '../storage/chunk.js';
import type { Layout } from '../storage/layout.js';
import { VOID } from '../storage/records.js';

export const FLOW_FIELDS: readonly string[] = ['flowX', 'flowY', 'flowZ'];
const sleepStates: readonly unknown[] = ['awake', 'asleep', 'lightlyAsleep'] satisfies SleepState[];

/** The fields of blocks whose values need no scan, because they were captured here or have been scanned. */
const validFields = /* @__PURE__ */ new WeakSet<object>();

/** Where a block's fields meet before they are copied into one buffer, since making a buffer is the dear part. */
let gathered = /* @__PURE__ */ new Float64Array(0);

export function markValid(contents: BlockContents): BlockContents {
  validFields.add(contents.fields);
  return contents;
}

export function packClassification({ store, layout, cells }: Chunk): Int32Array {
  const { i32 } = store.heap;
  const packed = new Int32Array(layout.voxelCount);
  for (let index = 0; index < packed.length; index++)
    packed[index] = i32[(cells >> 2) + layout.slots[index]!]!;
  return packed;
}

export function readCellsBlock(chunk: Chunk): BlockContents {
  return markValid({
    header: { sleep: chunk.sleepState, identity: chunk.identity },
    fields: { classification: packClassification(chunk) },
  });
}

/** The names of a registry's fields. A name that is built afresh costs a search each time it becomes a key. */
const amountFields = /* @__PURE__ */ new WeakMap<readonly GasSpec[], string[]>();

function gasFieldsOf(chunk: Chunk): [name: string, pointer: number][] {
  const { strides, arrayBytes } = chunk.layout;
  const { gases } = chunk.store.rules;
  if (!amountFields.has(gases))
    amountFields.set(
      gases,
      gases.map(({ name }) => amountField(name)),
    );
  const names = amountFields.get(gases)!;
  const fields: [string, number][] = [['energy', chunk.energy]];
  for (let axis = 0; axis < strides.length; axis++)
    fields.push([FLOW_FIELDS[axis]!, chunk.flow + axis * arrayBytes]);
  for (const id of chunk.gasIds) fields.push([names[id]!, chunk.amounts[id]!]);
  return fields;
}

/** Fields of zeros are left out, so that what happens to be allocated never shows in a hash. */
export function readGasBlock(chunk: Chunk): BlockContents | undefined {
  const sources = gasFieldsOf(chunk);
  const { voxelCount } = chunk.layout;
  if (gathered.length < sources.length * voxelCount) gathered = new Float64Array(sources.length * voxelCount);
  const names: string[] = [];
  for (const [name, pointer] of sources) {
    const values = chunk.grid.pack(pointer);
    if (values) gathered.set(values, (names.push(name) - 1) * voxelCount);
  }
  if (names.length === 0) return undefined;
  const { buffer } = gathered.slice(0, names.length * voxelCount);
  const fields: Record<string, Float64Array> = {};
  for (const [index, name] of names.entries())
    fields[name] = new Float64Array(buffer, 8 * index * voxelCount, voxelCount);
  return markValid({ fields });
}

/** Whether a block's values are known to be valid for chunks of this layout. */
export function isKnownValid({ key, fields }: Block, { voxelCount }: Layout): boolean {
  if (!validFields.has(fields) || 'classification' in fields !== key.endsWith('/cells')) return false;
  return Object.values(fields).every((values) => values?.length === voxelCount);
}

export function sleepStateIn({ key, header }: Block): SleepState {
  if (isRecord(header) && sleepStates.includes(header.sleep)) return header.sleep as SleepState;
  throw badCheckpoint(`${key} has no sleep state`);
}

export function checkCellsBlock(block: Block, { voxelCount }: Layout): void {
  if (requireField(block, 'classification', Int32Array, voxelCount).some((value) => value < VOID))
    throw badCheckpoint(`${block.key} has an unknown classification`);
}

export function checkGasBlock(block: Block, { voxelCount, strides }: Layout): void {
  checkQuanta(block, voxelCount, FLOW_FIELDS.slice(0, strides.length));
}

export function loadCellsBlock(chunk: Chunk, block: Block): void {
  const { store, layout, cells } = chunk;
  const { i32 } = store.heap;
  const values = block.fields.classification as Int32Array;
  for (let index = 0; index < values.length; index++)
    i32[(cells >> 2) + layout.slots[index]!] = values[index]!;
  chunk.identity = readIdentity(block.key, block.header);
  chunk.setSleepState(sleepStateIn(block));
  chunk.cellsSlot.adopt(block);
}

export function loadGasBlock(chunk: Chunk, block: Block | undefined, gasIds: readonly number[]): void {
  if (!gasIds.every((id) => chunk.amounts[id])) chunk.ensureGases(gasIds, 'restoreCheckpoint');
  for (const [name, pointer] of gasFieldsOf(chunk)) {
    chunk.grid.unpack(pointer, block?.fields[name] as Float64Array | undefined);
  }
  chunk.gasSlot.adopt(block);
}
