import {
  createGasPainter,
  type GasChunk,
  type GasColoring,
  type GasFilter,
  type GasQuantity,
} from '@orrery/sim-drawer';
import type { ValueRange, VoxelPainter } from '@orrery/sim-drawer/core';
import type { Frame, FrameRequest } from '@orrery/toolkit';
import type { ViewSession } from '@orrery/toolkit/view';
import { batch, computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { GasFrame, LinkSetFrame } from '../readings/frames.js';
import { createRoomPainter } from '../rooms/room-colors.js';
import { Scales } from './scales.js';

const defaultLayers = { wind: false, links: true };
const defaultFilter = { showsWalls: true, showsGas: true, showsVacuum: true };

type Coloring = GasColoring | 'room';

export const gasColorings: readonly (readonly [Coloring, string])[] = [
  ['pressure', 'Pressure'],
  ['temperature', 'Temperature'],
  ['gas', 'Gas'],
  ['wind', 'Wind'],
  ['classification', 'Classification'],
  ['sleep', 'Sleep'],
  ['room', 'Room'],
];

/** How gas is shown, and the page's copy of what is not in its grids. */
export class GasDisplay {
  readonly linkSets: Signal<readonly LinkSetFrame[]> = signal([]);
  /** Of the first gas world. */
  readonly gasNames: Signal<readonly string[]> = signal([]);
  readonly layers: Signal<{ wind: boolean; links: boolean }> = signal(defaultLayers);
  readonly coloring: Signal<Coloring> = signal('pressure');
  readonly gas: Signal<string> = signal('');
  readonly filter: Signal<GasFilter> = signal(defaultFilter);
  /** Replaces the scale that follows the gas. */
  readonly fixedRange: Signal<ValueRange | undefined> = signal();
  readonly #scales = new Scales();
  readonly #session: ViewSession;

  readonly quantity: ReadonlySignal<GasQuantity | undefined> = computed(() => {
    const coloring = this.coloring.value;
    return coloring === 'classification' || coloring === 'sleep' || coloring === 'room'
      ? undefined
      : coloring;
  });

  readonly range: ReadonlySignal<ValueRange | undefined> = computed(() => {
    const quantity = this.quantity.value;
    return quantity && (this.fixedRange.value ?? this.#scales.rangeOf(quantity, this.gas.value));
  });

  /** m/s: the wind of a full-length arrow. Undefined while no arrows are wanted. */
  readonly fullWind: ReadonlySignal<number | undefined> = computed(() =>
    this.layers.value.wind || this.coloring.value === 'wind'
      ? (this.#scales.rangeOf('wind', '')?.max ?? 1)
      : undefined,
  );

  readonly painter: ReadonlySignal<VoxelPainter<GasChunk>> = computed(() =>
    this.coloring.value === 'room'
      ? createRoomPainter(this.filter.value)
      : createGasPainter({
          coloring: this.coloring.value,
          gas: this.gas.value,
          range: this.range.value,
          filter: this.filter.value,
        }),
  );

  constructor(session: ViewSession) {
    this.#session = session;
    session.panelVersion.subscribe(() => void this.#readGasNames());
  }

  setColoring(coloring: Coloring): void {
    batch(() => {
      this.coloring.value = coloring;
      this.fixedRange.value = undefined;
      this.filter.value = { ...this.filter.value, within: undefined };
    });
  }

  frameOptions(): FrameRequest {
    const coloring = this.coloring.value;
    return {
      temperature: coloring === 'temperature',
      rooms: coloring === 'room',
      wind: this.fullWind.value !== undefined,
      gas: coloring === 'gas' ? this.gas.value : undefined,
    };
  }

  apply({ linkSets }: Frame): void {
    if (JSON.stringify(linkSets) !== JSON.stringify(this.linkSets.peek())) this.linkSets.value = linkSets;
    this.#measure();
  }

  /** Narrows the automatic scales to what the world holds now. */
  rescale(): void {
    batch(() => {
      this.fixedRange.value = undefined;
      this.#scales.clear();
      this.#measure();
    });
  }

  reset(): void {
    this.layers.value = defaultLayers;
    this.filter.value = defaultFilter;
    this.rescale();
  }

  /** Widens the automatic scales to the chunks that are new. */
  #measure(): void {
    const chunks = this.#session.gridsOf<GasFrame>('gas').flatMap((grid) => grid.chunks);
    const quantity = this.quantity.value;
    if (quantity) this.#scales.widen(chunks, quantity, this.gas.value);
    if (this.fullWind.value !== undefined) this.#scales.widen(chunks, 'wind', '');
  }

  async #readGasNames(): Promise<void> {
    const [member] = this.#session.membersOf('atmos');
    const registry = member === undefined ? undefined : await this.#session.read({ op: 'listGases', member });
    const names = registry?.gases.map(({ name }) => name) ?? [];
    batch(() => {
      if (JSON.stringify(names) !== JSON.stringify(this.gasNames.peek())) this.gasNames.value = names;
      if (!names.includes(this.gas.peek())) this.gas.value = names[0] ?? '';
    });
  }
}
