import { Heap, IdPool } from '@orrery/runtime/engine';
import { KELVIN_SCALE, RELATIVE_FRICTION, VACUUM_PRESSURE, WEIGHT_FRICTION } from '../gas/model.js';
import { pressureScaleOf } from '../gas/parcel.js';
import type { Layout } from './layout.js';
import {
  GRID_BARRIER_SCALE,
  GRID_BRAKING,
  GRID_BYTES,
  GRID_CONDUCTION,
  GRID_DEPTH,
  GRID_DOWN,
  GRID_GAIN,
  GRID_HAS_EXPANSION_WORK,
  GRID_HEIGHT,
  GRID_IS_FLAT,
  GRID_KEPT,
  GRID_LAYERING,
  GRID_LEAST_FRICTION,
  GRID_MASKS,
  GRID_NEUTRAL_SCALE,
  GRID_PLANE_BYTES,
  GRID_PRESSURE_SCALE,
  GRID_ROW_BYTES,
  GRID_SAFE_ENERGY,
  GRID_SHEET_BYTES,
  GRID_SIDES,
  GRID_SINGLES_BYTES,
  GRID_SMALLEST_FLOW,
  GRID_TOP_SPEED,
  GRID_VISCOSITY,
  GRID_WEIGHTS,
  GRID_WIDTH,
  GRID_WIND_BYTES,
  SIDE_BYTES,
  SIDE_COUNT,
  SIDE_LIST,
  SIDE_TO_HALO,
  SIDE_TO_NEIGHBOR,
} from './records.js';
import type { Store } from './store.js';

// The artificial viscosity β. With six neighbours, more would make the shortest waves unstable.
const FLAT_VISCOSITY = 0.3;
const SPACE_VISCOSITY = 0.15;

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
    return Heap.footprint(GRID_BYTES + 3 * layout.sheetBytes + 8 * layout.voxelCount + 4 * sideSlots);
  }

  /** `takeId` is called only once the memory has been granted. */
  constructor(store: Store, layout: Layout, takeId: () => number) {
    this.record = store.heap.allocate(GridMemory.bytesFor(layout), 'createSimulation');
    this.id = takeId();
    this.store = store;
    this.layout = layout;
    this.blockPrefix = blockPrefixOf(this.id);
    this.#staging = this.record + GRID_BYTES + 3 * layout.sheetBytes;
    this.#writeLayout();
    this.#writeMasks();
    this.writeRules();
  }

  /** A field of doubles without its halo, valid until the next call, or undefined if it is all zeros. */
  pack(field: number): Float64Array | undefined {
    const { heap, kernel } = this.store;
    const start = this.#staging >> 3;
    const hasValues = kernel.pack(this.record, field, this.#staging, false);
    return hasValues ? heap.f64.subarray(start, start + this.layout.voxelCount) : undefined;
  }

  /** Likewise, a field of singles. */
  packSingles(field: number): Float32Array | undefined {
    const { heap, kernel } = this.store;
    const start = this.#staging >> 2;
    const hasValues = kernel.pack(this.record, field, this.#staging, true);
    return hasValues ? heap.f32.subarray(start, start + this.layout.voxelCount) : undefined;
  }

  /** Loads a field, or clears it if there are no values. */
  unpack(field: number, isSingle: boolean, values: ArrayLike<number> | undefined): void {
    const { heap, kernel } = this.store;
    const memory = isSingle ? heap.f32 : heap.f64;
    const start = this.#staging / memory.BYTES_PER_ELEMENT;
    if (values) memory.set(values, start);
    else memory.fill(0, start, start + this.layout.voxelCount);
    kernel.unpack(this.record, field, this.#staging, isSingle);
  }

  /** Call when the store's rules have changed. */
  writeRules(): void {
    const { heap, rules, pace } = this.store;
    const { isFlat } = this.layout;
    const writeDoubles = (offset: number, ...values: number[]): void =>
      heap.f64.set(values, (this.record + offset) >> 3);
    const writeSingles = (offset: number, ...values: number[]): void =>
      heap.f32.set(values, (this.record + offset) >> 2);
    const pressureScale = pressureScaleOf(rules.voxelVolume);
    const heaviest = rules.gases.reduce((max, gas) => Math.max(max, gas.molarHeatCapacity), 1);
    const { x, y } = rules.gravity;
    const z = isFlat ? 0 : rules.gravity.z;
    const pull = Math.sqrt(x * x + y * y + z * z);
    heap.i32[(this.record + GRID_HAS_EXPANSION_WORK) >> 2] = Number(rules.expansionWork);
    writeDoubles(GRID_PRESSURE_SCALE, pressureScale);
    // The extra percent covers rounding.
    writeDoubles(GRID_SAFE_ENERGY, (1.01 * VACUUM_PRESSURE * heaviest) / pressureScale);
    writeDoubles(
      GRID_NEUTRAL_SCALE,
      rules.neutralAir.temperature / KELVIN_SCALE / rules.neutralAir.molarMass,
    );
    writeDoubles(GRID_LAYERING, pull * pace.layeringScale);
    writeDoubles(GRID_DOWN, ...[x, y, z].map((part) => part / (pull || 1)));
    writeDoubles(GRID_CONDUCTION, pace.conduction);
    writeDoubles(GRID_BARRIER_SCALE, pace.barrierScale);
    writeSingles(GRID_GAIN, pace.gain);
    writeSingles(GRID_TOP_SPEED, pace.topSpeed);
    writeSingles(GRID_KEPT, pace.kept);
    writeSingles(GRID_BRAKING, pace.braking);
    writeSingles(GRID_SMALLEST_FLOW, pace.smallestFlow);
    writeSingles(GRID_WEIGHTS, ...pace.weights.map((weight) => (pull > 0 ? weight : 0)));
    const heaviestFace = Math.max(...pace.weights.slice(0, isFlat ? 2 : 3).map(Math.abs));
    writeSingles(
      GRID_LEAST_FRICTION,
      pace.gain * Math.max(RELATIVE_FRICTION, 2 * heaviestFace * WEIGHT_FRICTION),
    );
    writeSingles(GRID_VISCOSITY, isFlat ? FLAT_VISCOSITY : SPACE_VISCOSITY);
  }

  #writeMasks(): void {
    const { size, rowSlots, sheetBytes } = this.layout;
    const { i32 } = this.store.heap;
    i32[(this.record + GRID_MASKS) >> 2] = this.record + GRID_BYTES;
    for (let axis = 0; axis < 3; axis++) {
      const mask = (this.record + GRID_BYTES + axis * sheetBytes) >> 2;
      for (let y = axis === 1 ? 0 : 1; y <= size.y; y++) {
        const row = mask + y * rowSlots;
        i32.fill(-1, axis === 0 ? row : row + 1, row + size.x + 1);
      }
    }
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
    write(GRID_SINGLES_BYTES, layout.singlesBytes);
    write(GRID_WIND_BYTES, layout.windBytes);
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
