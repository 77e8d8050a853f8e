import type { Int3 } from '@orrery/sim-drawer';
import type { Probe, WorkbenchResult } from '@orrery/workbench';
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { Cell } from '../tools/tool.js';
import { gasGridKey } from '../world/world-model.js';
import type { Session } from './session.js';

type Readings = WorkbenchResult<'readProbes'>;

export const quantityLabels: Readonly<Partial<Record<Probe['quantity'], string>>> = {
  pressure: 'Pressure',
  temperature: 'Temperature',
  moles: 'Amount of gas',
  windSpeed: 'Wind speed',
  heat: 'Heat',
  fuel: 'Fuel',
  smoke: 'Smoke',
  speed: 'Speed',
  y: 'Height',
};

export const probeQuantities: Readonly<Record<'gas' | 'fire' | 'bodies', readonly Probe['quantity'][]>> = {
  gas: ['pressure', 'temperature', 'moles', 'windSpeed'],
  fire: ['heat', 'fuel', 'smoke'],
  bodies: ['speed', 'y'],
};

export interface PlacedProbe {
  readonly name: string;
  readonly place: { readonly gridKey: string; readonly voxel: Int3 } | undefined;
}

export class Probes {
  readonly readings: Signal<Readings> = signal({ fromTick: 0, probes: [] });
  readonly #session: Session;
  #lastNumber = 0;
  #pendingCount = 0;

  /** As text, so that new readings alone do not redraw the views. */
  readonly #places = computed(() =>
    JSON.stringify(
      this.readings.value.probes.map(({ name, member, simulation, position, quantity }) => {
        const kind = probeQuantities.fire.includes(quantity) ? 'fire' : 'gas';
        const owner =
          member ?? this.#session.world.grids.value.find((grid) => grid.kind === kind)?.member ?? '';
        const gridKey = kind === 'fire' ? `fire ${owner}` : gasGridKey(owner, Number(simulation));
        return { name, place: position && { gridKey, voxel: { z: 0, ...position } } };
      }),
    ),
  );
  readonly list: ReadonlySignal<readonly PlacedProbe[]> = computed(() => JSON.parse(this.#places.value));

  constructor(session: Session) {
    this.#session = session;
  }

  async read(): Promise<void> {
    const readings = await this.#session.read({ op: 'readProbes' });
    if (readings && readings.probes.length + this.readings.peek().probes.length > 0)
      this.readings.value = readings;
  }

  pinToCell({ grid, voxel }: Cell, quantity: Probe['quantity']): Promise<void> {
    const simulation = grid.kind === 'gas' ? grid.simulation : undefined;
    return this.#pin({ quantity, member: grid.member, simulation, position: voxel });
  }

  pinToBody(
    { member, id }: { readonly member: string; readonly id: number },
    quantity: Probe['quantity'],
  ): Promise<void> {
    return this.#pin({ quantity, member, body: id });
  }

  async #pin(probe: Omit<Probe, 'name'>): Promise<void> {
    const session = this.#session;
    const taken = this.readings.peek().probes.map(({ name }) => Number(/^P(\d{1,6})$/.exec(name)?.[1] ?? 0));
    // A probe that is still on its way is not among the readings.
    this.#lastNumber = 1 + Math.max(this.#pendingCount++ > 0 ? this.#lastNumber : 0, ...taken);
    session.drawer.value = 'probes';
    await session.perform({ op: 'addProbe', name: `P${this.#lastNumber}`, ...probe });
    await this.read();
    this.#pendingCount--;
  }
}
