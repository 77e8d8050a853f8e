import {
  type Axis,
  boundsOf,
  createFirePainter,
  createGasPainter,
  type FireColoring,
  type GasColoring,
  type GasFilter,
  type GasQuantity,
  type Int3,
  type Plane,
  type ValueRange,
  type VoxelBox,
  type VoxelChunk,
  type VoxelPainter,
} from '@orrery/sim-drawer';
import { batch, computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { type BodyColoring, type BodyPainter, createBodyPainter } from './body-colors.js';
import { Scales } from './scales.js';
import { type Grid, isInBox, type WorldModel } from './world-model.js';

const defaultLayers = {
  gas: true,
  wind: false,
  links: true,
  fire: true,
  ground: true,
  flames: true,
  smoke: true,
  bodies: true,
  seeThrough: false,
  contacts: false,
  joints: true,
  bounds: false,
  velocities: false,
  outlines: true,
} as const;

/** Among more bodies than this, joints start hidden, since their lines would bury the shapes. */
const MOST_JOINTED_BODIES = 300;

export type Layer = keyof typeof defaultLayers;

export interface ChunkFocus {
  readonly gridKey: string;
  readonly position: Int3;
  readonly box: VoxelBox;
}

/** How the world is shown. Nothing here changes it. */
export class Display {
  readonly layers: Signal<Readonly<Record<Layer, boolean>>> = signal(defaultLayers);
  readonly gasColoring: Signal<GasColoring> = signal('pressure');
  readonly gas: Signal<string> = signal('');
  readonly fireColoring: Signal<FireColoring> = signal('material');
  readonly bodyColoring: Signal<BodyColoring> = signal('identity');
  readonly filter: Signal<GasFilter> = signal({});
  /** Replaces the scale that follows the gas. */
  readonly fixedRange: Signal<ValueRange | undefined> = signal();
  /** The highest coordinate that is drawn in 3D, on the axes that are cut. */
  readonly cut: Signal<Partial<Int3>> = signal({});
  readonly plane: Signal<Plane> = signal({ axis: 'z', position: 0 });
  readonly focus: Signal<ChunkFocus | undefined> = signal();
  readonly isolatesFocus: Signal<boolean> = signal(false);
  /** The grid that the slice shows. */
  readonly slicedKey: Signal<string | undefined> = signal();
  /** Rises to ask the view to frame its subject again. */
  readonly fitCount: Signal<number> = signal(0);

  readonly #scales = new Scales();
  readonly #world: WorldModel;

  readonly quantity: ReadonlySignal<GasQuantity | undefined> = computed(() => {
    const coloring = this.gasColoring.value;
    return coloring === 'classification' || coloring === 'sleep' ? undefined : coloring;
  });

  readonly range: ReadonlySignal<ValueRange | undefined> = computed(() => {
    const quantity = this.quantity.value;
    return quantity && (this.fixedRange.value ?? this.#scales.rangeOf(quantity, this.gas.value));
  });

  /** m/s: the wind of a full-length arrow. */
  readonly fullWind: ReadonlySignal<number> = computed(() => this.#scales.rangeOf('wind', '')?.max ?? 1);

  readonly showsWind: ReadonlySignal<boolean> = computed(
    () => this.layers.value.wind || this.gasColoring.value === 'wind',
  );

  readonly bodyPainter: ReadonlySignal<BodyPainter> = computed(() =>
    createBodyPainter(this.bodyColoring.value),
  );

  readonly #gasPainter = computed(() =>
    createGasPainter({
      coloring: this.gasColoring.value,
      gas: this.gas.value,
      range: this.range.value,
      filter: this.filter.value,
    }),
  );

  readonly #firePainter = computed(() =>
    createFirePainter({ coloring: this.fireColoring.value, showsGround: this.layers.value.ground }),
  );

  constructor(world: WorldModel) {
    this.#world = world;
  }

  get slicedGrid(): Grid | undefined {
    return this.#world.gridWithKey(this.slicedKey.value) ?? this.#world.grids.value[0];
  }

  painterOf({ kind }: Grid): VoxelPainter<VoxelChunk> {
    return (kind === 'gas' ? this.#gasPainter : this.#firePainter).value;
  }

  /** The part of a grid that is drawn in 3D, or undefined for all of it. */
  cutOf({ key, bounds }: Grid): VoxelBox | undefined {
    const focus = this.focus.value;
    const cut = this.cut.value;
    const isolated = this.isolatesFocus.value && focus?.gridKey === key ? focus.box : undefined;
    const box = isolated ?? (Object.keys(cut).length > 0 ? bounds : undefined);
    if (!box) return undefined;
    const limit = (axis: keyof Int3): number => Math.min(box.max[axis], cut[axis] ?? Infinity);
    return { min: box.min, max: { x: limit('x'), y: limit('y'), z: limit('z') } };
  }

  setLayer(layer: Layer, isShown: boolean): void {
    this.layers.value = { ...this.layers.value, [layer]: isShown };
  }

  setGasColoring(coloring: GasColoring): void {
    batch(() => {
      this.gasColoring.value = coloring;
      this.fixedRange.value = undefined;
      this.filter.value = { ...this.filter.value, within: undefined };
    });
  }

  /** Slices a grid along an axis: at the same position if that is still one, and otherwise through the middle. */
  setSlice({ key, bounds }: Grid, axis: Axis): void {
    const old = this.plane.value;
    const box = this.focus.value?.gridKey === key ? this.focus.value.box : bounds;
    const [min, max] = [box?.min[axis] ?? 0, box?.max[axis] ?? 0];
    const isKept = old.axis === axis && old.position >= min && old.position <= max;
    batch(() => {
      this.slicedKey.value = key;
      this.plane.value = { axis, position: isKept ? old.position : Math.floor((min + max) / 2) };
    });
  }

  moveSlice(steps: number): void {
    const { axis, position } = this.plane.value;
    const bounds = this.slicedGrid?.bounds;
    if (bounds && isInBox(bounds, { ...bounds.min, [axis]: position + steps }))
      this.plane.value = { axis, position: position + steps };
  }

  /** Frames a chunk, and moves the slice into it if it lies elsewhere. */
  focusChunk(grid: Grid, chunk: VoxelChunk): void {
    const box = boundsOf([chunk])!;
    batch(() => {
      this.focus.value = { gridKey: grid.key, position: chunk.position, box };
      this.setSlice(grid, this.plane.value.axis);
      // Within a volume, the other chunks would hide it.
      this.isolatesFocus.value = grid.kind === 'gas' && !grid.isFlat;
      this.cut.value = Object.fromEntries(
        Object.entries(this.cut.value).filter(([on, limit]) => limit >= box.min[on as keyof Int3]),
      );
      this.fit();
    });
  }

  clearFocus(): void {
    batch(() => {
      this.focus.value = undefined;
      this.fit();
    });
  }

  fit(): void {
    this.fitCount.value++;
  }

  /** Widens the automatic scales to the chunks that are new. */
  measure(): void {
    const chunks = this.#world.grids.value.flatMap((grid) => (grid.kind === 'gas' ? grid.chunks : []));
    const quantity = this.quantity.value;
    if (quantity) this.#scales.widen(chunks, quantity, this.gas.value);
    if (this.showsWind.value) this.#scales.widen(chunks, 'wind', '');
  }

  /** Narrows the automatic scales to what the world holds now. */
  rescale(): void {
    batch(() => {
      this.fixedRange.value = undefined;
      this.#scales.clear();
      this.measure();
    });
  }

  /** Chooses a first look at a new project. */
  reset(): void {
    const [grid] = this.#world.grids.value;
    const middle = Math.floor(((grid?.bounds?.min.z ?? 0) + (grid?.bounds?.max.z ?? 0)) / 2);
    const bodyCount = this.#world.bodySets.value.reduce((count, { bodies }) => count + bodies.ids.length, 0);
    const level = grid?.kind === 'fire' ? this.#busiestLayer(grid) : middle;
    batch(() => {
      this.layers.value = { ...defaultLayers, joints: bodyCount <= MOST_JOINTED_BODIES };
      this.filter.value = {};
      this.focus.value = this.slicedKey.value = undefined;
      this.plane.value = { axis: 'z', position: level };
      // Uncut, a volume of gas shows only its outside.
      this.cut.value = grid?.kind === 'gas' && !grid.isFlat ? { z: middle } : {};
      this.rescale();
      this.fit();
    });
  }

  /** The layer with the most that can burn. */
  #busiestLayer(grid: Grid & { kind: 'fire' }): number {
    const painter = createFirePainter({ showsGround: false });
    const counts = new Array<number>((grid.bounds?.max.z ?? 0) + 1).fill(0);
    for (const chunk of grid.chunks) {
      const kinds = new Uint8Array(chunk.cells.length);
      painter.classify(chunk, kinds);
      const area = chunk.size.x * chunk.size.y;
      for (let index = 0; index < kinds.length; index++)
        if (kinds[index]) counts[chunk.origin.z + Math.floor(index / area)]!++;
    }
    return counts.indexOf(Math.max(...counts));
  }
}
