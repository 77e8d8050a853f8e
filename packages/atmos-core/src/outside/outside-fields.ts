// An outside voxel is an open one that is put back to a fixed atmosphere before each substep and after each tick.
import type { Block } from '@orrery/runtime';
import { compareText, requireField } from '@orrery/runtime/engine';
import { Parcel } from '../gas/parcel.js';
import type { GasSpec } from '../gas/rules.js';
import { builtInField } from '../storage/built-in-fields.js';
import type { Chunk } from '../storage/chunk.js';
import type { FieldSpec } from '../storage/field.js';
import type { Store } from '../storage/store.js';

/** Above 0 exactly where a voxel is outside. */
const ENERGY = /* @__PURE__ */ builtInField('outside/energy', 'quanta');

const amountOf = (gas: string): FieldSpec => builtInField(`outside/amount:${gas}`, 'quanta');

const amountSpecs = /* @__PURE__ */ new WeakMap<readonly GasSpec[], FieldSpec[]>();

function amountsOf(gases: readonly GasSpec[]): readonly FieldSpec[] {
  if (!amountSpecs.has(gases))
    amountSpecs.set(
      gases,
      gases.map(({ name }) => amountOf(name)),
    );
  return amountSpecs.get(gases)!;
}

/** By voxel index: above 0 where a voxel is outside. */
export function outsideOf({ fields }: Chunk): ArrayLike<number> | undefined {
  return fields.find(ENERGY)?.values;
}

/** Sets the atmosphere that a voxel is put back to. Without one, it becomes an ordinary voxel. */
export function setOutside(chunk: Chunk, slot: number, atmosphere?: Parcel): void {
  const { fields, layout, store } = chunk;
  if (!atmosphere && !outsideOf(chunk)?.[layout.indexOf(slot)]) return;
  const index = layout.indexOf(slot);
  fields.open(ENERGY).fill(atmosphere?.energy ?? 0, index, index + 1);
  for (const [id, spec] of amountsOf(store.rules.gases).entries()) {
    const quanta = atmosphere?.amounts[id] ?? 0;
    (quanta > 0 ? fields.open(spec) : fields.find(spec))?.fill(quanta, index, index + 1);
  }
  chunk.markCellsChanged();
}

/** Puts the outside voxels of some chunks back, and books what they had gained. */
export function holdOutside(store: Store, chunks: readonly Chunk[]): void {
  if (!store.hasBuiltInFields) return;
  const { gases } = store.rules;
  const [now, fixed] = [new Parcel(gases), new Parcel(gases)];
  for (const chunk of chunks) {
    const energy = outsideOf(chunk);
    if (!energy) continue;
    const amounts = amountsOf(gases).map((spec) => chunk.fields.find(spec)?.values);
    const { slots } = chunk.layout;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index]!;
      if (energy[index] === 0 || !chunk.holdsGasAt(slot)) continue;
      fixed.energy = energy[index]!;
      let isSame = chunk.read(slot, now).energy === fixed.energy;
      for (let id = 0; id < amounts.length; id++) {
        fixed.amounts[id] = amounts[id]?.[index] ?? 0;
        isSame &&= fixed.amounts[id] === now.amounts[id];
      }
      if (isSame) continue;
      store.ledger.bookLoss('outside', now, fixed);
      chunk.write(slot, fixed);
    }
  }
}

/** A checkpoint's blocks, with the outside's gases under today's names. Two that get one name are merged. */
export function renameOutsideGases(blocks: readonly Block[], nameOf: (saved: string) => string): Block[] {
  const marker = `/field/${amountOf('').key}`;
  const byKey = new Map<string, Block>();
  for (const block of blocks) {
    const end = block.key.indexOf(marker) + marker.length;
    const key = end < marker.length ? block.key : block.key.slice(0, end) + nameOf(block.key.slice(end));
    let renamed = key === block.key ? block : { ...block, key };
    const other = byKey.get(key);
    if (other) {
      const earlier = requireField(other, 'values', Float64Array);
      const values = requireField(block, 'values', Float64Array, earlier.length);
      renamed = { ...renamed, fields: { values: values.map((quanta, at) => quanta + earlier[at]!) } };
    }
    byKey.set(key, renamed);
  }
  return [...byKey.values()].sort((a, b) => compareText(a.key, b.key));
}
