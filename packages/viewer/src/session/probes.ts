import type { Int3 } from '@orrery/maths';
import { type Cell, formatVector, type ObjectRef, type Subject } from '@orrery/toolkit/view';
import type { Probe, WorkbenchResult } from '@orrery/workbench/core';
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { Session } from './session.js';

type Readings = WorkbenchResult<'readProbes'>;

/** More than a plot has pixels. */
const PLOTTED_VALUES = 2000;

const firstQuantityOf = ({ quantities = {} }: Subject): string | undefined => Object.keys(quantities)[0];

export interface PlacedProbe {
  readonly name: string;
  readonly place: { readonly gridKey: string; readonly voxel: Int3 } | undefined;
}

export class Probes {
  readonly readings: Signal<Readings> = signal({ fromTick: 0, step: 1, probes: [] });
  readonly #session: Session;
  #lastNumber = 0;
  #pendingCount = 0;

  /** As text, so that new readings alone do not redraw the views. */
  readonly #places = computed(() =>
    JSON.stringify(
      this.readings.value.probes.map((probe) => {
        const { name, position } = probe;
        const grid = this.#session.grids.all.value.find(({ target }) =>
          Object.entries(target).every(([field, value]) => probe[field as keyof Probe] === value),
        );
        return { name, place: grid && position && { gridKey: grid.key, voxel: { z: 0, ...position } } };
      }),
    ),
  );
  readonly list: ReadonlySignal<readonly PlacedProbe[]> = computed(() => JSON.parse(this.#places.value));

  constructor(session: Session) {
    this.#session = session;
  }

  async read(): Promise<void> {
    const readings = await this.#session.read({ op: 'readProbes', maxValues: PLOTTED_VALUES });
    if (readings && readings.probes.length + this.readings.peek().probes.length > 0)
      this.readings.value = readings;
  }

  pinToCell({ grid, voxel }: Cell, quantity: string | undefined = firstQuantityOf(grid.view)): Promise<void> {
    return this.#pin(quantity, { ...grid.target, position: voxel });
  }

  async pinToObject({ member, id }: ObjectRef, quantity?: string): Promise<void> {
    const layer = this.#session.engineOf(member)?.layer;
    if (layer?.probeField)
      await this.#pin(quantity ?? firstQuantityOf(layer), { member, [layer.probeField]: id });
  }

  /** What a probe watches, in words. */
  describe(probe: Probe): string {
    const { grid, layer } = this.#session.engineOf(probe.member ?? '') ?? {};
    const label = { ...grid?.quantities, ...layer?.quantities }[probe.quantity] ?? probe.quantity;
    if (probe.position) return `${label} at ${formatVector(probe.position)}`;
    const object = layer?.probeField && probe[layer.probeField as keyof Probe];
    return object === undefined ? label : `${label} of ${layer!.probeField} ${object}`;
  }

  async #pin(quantity: string | undefined, place: Omit<Probe, 'name' | 'quantity'>): Promise<void> {
    if (quantity === undefined) return;
    const session = this.#session;
    const taken = this.readings.peek().probes.map(({ name }) => Number(/^P(\d{1,6})$/.exec(name)?.[1] ?? 0));
    // A probe that is still on its way is not among the readings.
    this.#lastNumber = 1 + Math.max(this.#pendingCount++ > 0 ? this.#lastNumber : 0, ...taken);
    session.drawer.value = 'probes';
    await session.perform({ op: 'addProbe', name: `P${this.#lastNumber}`, quantity, ...place });
    await this.read();
    this.#pendingCount--;
  }
}
