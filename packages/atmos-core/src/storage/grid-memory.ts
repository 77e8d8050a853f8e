import { pow } from '@orrery/maths';
import { Heap, IdPool } from '@orrery/runtime/engine';
import { FLAT_FLOW_GAIN, SPACE_FLOW_GAIN, VACUUM_PRESSURE } from '../gas/model.js';
import { capacityScaleOf, pressureScaleOf } from '../gas/parcel.js';
import { quantaPerJoule } from '../gas/units.js';
import type { Layout } from './layout.js';
import {
  GRID_ARRAY_BYTES,
  GRID_BARRIER_SCALE,
  GRID_BYTES,
  GRID_CAPACITY_SCALE,
  GRID_DEPTH,
  GRID_FLOW_GAIN,
  GRID_HEIGHT,
  GRID_IS_FLAT,
  GRID_PLANE_BYTES,
  GRID_PRESSURE_SCALE,
  GRID_ROW_BYTES,
  GRID_SAFE_ENERGY,
  GRID_SHEET_BYTES,
  GRID_SIDES,
  GRID_WIDTH,
  SIDE_BYTES,
  SIDE_COUNT,
  SIDE_LIST,
  SIDE_TO_HALO,
  SIDE_TO_NEIGHBOR,
} from './records.js';
import type { Store } from './store.js';

export const GRID_PREFIX = 'simulation/';

export function blockPrefixOf(gridId: number): string {
  return `${GRID_PREFIX}${IdPool.slotOf(gridId)}/`;
}

/** What the chunks of one simulation share in the kernel's memory: their layout, the rules and a staging array. */
export class GridMemory {
  readonly id: number;
  readonly store: Store;
  readonly layout: Layout;
  readonly record: number;
  readonly blockPrefix: string;
  readonly #staging: number;

  static bytesFor(layout: Layout): number {
    const sideSlots = layout.sides.reduce((count, side) => count + side.slots.length, 0);
    return Heap.footprint(GRID_BYTES + 8 * layout.voxelCount + 4 * sideSlots);
  }

  /** `takeId` is called only once the memory has been granted. */
  constructor(store: Store, layout: Layout, takeId: () => number) {
    this.record = store.heap.allocate(GridMemory.bytesFor(layout), 'createSimulation');
    this.id = takeId();
    this.store = store;
    this.layout = layout;
    this.blockPrefix = blockPrefixOf(this.id);
    this.#staging = this.record + GRID_BYTES;
    this.#writeLayout();
    this.writeRules();
  }

  /** A field without its halo, valid until the next call, or undefined if it is all zeros. */
  pack(field: number): Float64Array | undefined {
    const { heap, kernel } = this.store;
    const start = this.#staging >> 3;
    const hasValues = kernel.pack(this.record, field, this.#staging);
    return hasValues ? heap.f64.subarray(start, start + this.layout.voxelCount) : undefined;
  }

  /** Loads a field, or clears it if there are no values. */
  unpack(field: number, values: Float64Array | undefined): void {
    const { heap, kernel } = this.store;
    const start = this.#staging >> 3;
    if (values) heap.f64.set(values, start);
    else heap.f64.fill(0, start, start + this.layout.voxelCount);
    kernel.unpack(this.record, field, this.#staging);
  }

  /** Call when the store's rules have changed. */
  writeRules(): void {
    const { heap, rules } = this.store;
    const pressureScale = pressureScaleOf(rules.voxelVolume);
    const heaviest = rules.gases.reduce((max, gas) => Math.max(max, gas.molarHeatCapacity), 1);
    heap.f64[(this.record + GRID_FLOW_GAIN) >> 3] = this.layout.isFlat ? FLAT_FLOW_GAIN : SPACE_FLOW_GAIN;
    heap.f64[(this.record + GRID_PRESSURE_SCALE) >> 3] = pressureScale;
    heap.f64[(this.record + GRID_CAPACITY_SCALE) >> 3] = capacityScaleOf(rules.voxelVolume);
    heap.f64[(this.record + GRID_BARRIER_SCALE) >> 3] =
      pow(rules.voxelVolume, 2 / 3) * this.store.deltaSeconds * quantaPerJoule;
    // The extra percent covers rounding.
    heap.f64[(this.record + GRID_SAFE_ENERGY) >> 3] = (1.01 * VACUUM_PRESSURE * heaviest) / pressureScale;
  }

  #writeLayout(): void {
    const { layout } = this;
    const { i32 } = this.store.heap;
    const write = (offset: number, value: number): void => {
      i32[(this.record + offset) >> 2] = value;
    };
    write(GRID_WIDTH, layout.size.x);
    write(GRID_HEIGHT, layout.size.y);
    write(GRID_DEPTH, layout.size.z);
    write(GRID_IS_FLAT, Number(layout.isFlat));
    write(GRID_ROW_BYTES, 8 * layout.rowSlots);
    write(GRID_PLANE_BYTES, 8 * layout.planeSlots);
    write(GRID_SHEET_BYTES, layout.sheetBytes);
    write(GRID_ARRAY_BYTES, layout.arrayBytes);
    let list = this.#staging + 8 * layout.voxelCount;
    for (const { index, slots, toHalo, toNeighbor } of layout.sides) {
      const side = GRID_SIDES + index * SIDE_BYTES;
      write(side + SIDE_LIST, list);
      write(side + SIDE_COUNT, slots.length);
      write(side + SIDE_TO_HALO, 8 * toHalo);
      write(side + SIDE_TO_NEIGHBOR, 8 * toNeighbor);
      i32.set(
        slots.map((slot) => 8 * slot),
        list >> 2,
      );
      list += 4 * slots.length;
    }
  }
}
