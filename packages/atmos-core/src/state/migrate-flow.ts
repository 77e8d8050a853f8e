// State version 1 kept each face's flow in quanta a substep, and had other rules of rest.
import { Int3 } from '@orrery/maths';
import type { Block } from '@orrery/runtime';
import { isRecord, requireField } from '@orrery/runtime/engine';
import { AMOUNT_PREFIX } from '../gas/gas-blocks.js';
import { MAX_OUTFLOW } from '../gas/model.js';
import { VELOCITY_FIELDS, WIND_FIELDS } from '../storage/chunk-blocks.js';
import { type GridShape, isChunkSize, showPosition } from '../storage/layout.js';
import { wakeBlock } from './upgrade.js';

const FLOW_FIELDS = ['flowX', 'flowY', 'flowZ'];
const GAS_KEY = /^(.*\/)(-?\d+),(-?\d+),(-?\d+)\/gas$/;

function amountIn(block: Block | undefined, index: number): number {
  let amount = 0;
  for (const [name, values] of Object.entries(block?.fields ?? {}))
    if (name.startsWith(AMOUNT_PREFIX)) amount += Number(values[index]);
  return amount;
}

function migrateGasBlock(
  block: Block,
  size: Int3,
  substeps: number,
  byKey: ReadonlyMap<string, Block>,
): Block {
  const [, prefix, ...place] = GAS_KEY.exec(block.key)!;
  const origin = Int3.mul(Int3.create(...place.map(Number)), size);
  const locate = (voxel: Int3): [Block | undefined, number] => [
    byKey.get(`${prefix}${showPosition(Int3.floorDiv(voxel, size))}/gas`),
    Int3.toIndex(Int3.floorMod(voxel, size), size),
  ];
  const count = size.x * size.y * size.z;
  const fields = { ...block.fields };
  for (const [axis, name] of FLOW_FIELDS.entries()) {
    if (!(name in fields)) continue;
    requireField(block, name, Float64Array, count);
    delete fields[name];
    const step = Int3.create(Number(axis === 0), Number(axis === 1), Number(axis === 2));
    const flowAt = (voxel: Int3): number => {
      const [owner, index] = locate(voxel);
      return Number(owner?.fields[name]?.[index] ?? 0);
    };
    const [velocities, winds] = [new Float32Array(count), new Float32Array(count)];
    for (let index = 0; index < count; index++) {
      const voxel = Int3.add(origin, Int3.fromIndex(index, size));
      const [flow, amount] = [flowAt(voxel), amountIn(block, index)];
      const upwind = flow < 0 ? amountIn(...locate(Int3.add(voxel, step))) : amount;
      velocities[index] = Math.max(-MAX_OUTFLOW, Math.min(MAX_OUTFLOW, flow / Math.max(upwind, 1))) + 0;
      // The wind that the old rules showed.
      if (amount > 0) winds[index] = (substeps * (flow + flowAt(Int3.sub(voxel, step)))) / amount + 0;
    }
    if (velocities.some(Boolean)) fields[VELOCITY_FIELDS[axis]!] = velocities;
    if (winds.some(Boolean)) fields[WIND_FIELDS[axis]!] = winds;
  }
  return { ...block, fields };
}

/** Turns flows into velocities and winds, and wakes every chunk. `shapeOf` gets the key of a block. */
export function migrateFlow(
  blocks: readonly Block[],
  substeps: number,
  shapeOf: (key: string) => unknown,
): Block[] {
  const byKey = new Map(blocks.map((block) => [block.key, block]));
  return blocks.map((block) => {
    const shape = GAS_KEY.test(block.key) && shapeOf(block.key);
    const { chunkSize } = (isRecord(shape) ? shape : {}) as Partial<GridShape>;
    // The restore says what is wrong with a block that has no shape.
    if (!isRecord(chunkSize) || !isChunkSize(chunkSize, false)) return wakeBlock(block);
    return migrateGasBlock(block, chunkSize, substeps, byKey);
  });
}
