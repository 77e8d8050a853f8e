import { KELVIN_SCALE } from '../gas/model.js';
import { Parcel, pressureScaleOf, type Vessel } from '../gas/parcel.js';
import type { GasSpec } from '../gas/rules.js';
import { quantaPerMole } from '../gas/units.js';

/** `'closed'` is a solid voxel, or a place that does not exist. */
export type PortKind = 'gas' | 'void' | 'closed';

/** A place's gas as a batch of transfers found it, and the sums with which the batch limits what passes there. */
export class Port {
  kind: PortKind = 'closed';
  volume: number = 0;
  pressure: number = 0;
  temperature: number = 0;
  totalMoles: number = 0;
  heatCapacity: number = 0;
  vessel: Vessel | undefined;
  /** The batch that it belongs to. */
  batch: object | undefined;
  isChanged: boolean = false;
  /** How many flows of gas leave and enter. A flow that is alone at a place needs no sum there. */
  leavingCount: number = 0;
  enteringCount: number = 0;
  readonly contents: Parcel;
  readonly inflow: Parcel;
  readonly outflow: Parcel;
  /** Pa: the highest limit among the flows that enter. */
  ceiling: number = 0;
  readonly #ids: ReadonlyMap<string | number, number>;

  constructor(gases: readonly GasSpec[], ids: ReadonlyMap<string | number, number>) {
    this.contents = new Parcel(gases);
    this.inflow = new Parcel(gases);
    this.outflow = new Parcel(gases);
    this.#ids = ids;
  }

  open(batch: object, vessel: Vessel | 'void' | 'closed'): this {
    const { contents } = this;
    this.batch = batch;
    this.isChanged = false;
    this.leavingCount = 0;
    this.enteringCount = 0;
    this.vessel = typeof vessel === 'string' ? undefined : vessel;
    this.kind = typeof vessel === 'string' ? vessel : 'gas';
    if (this.vessel) this.vessel.read(contents);
    else contents.clear();
    this.volume = this.vessel?.volume ?? 0;
    const { amount, capacity } = contents;
    const heat = contents.energy / Math.max(capacity, 1);
    this.totalMoles = amount / quantaPerMole;
    this.heatCapacity = capacity / quantaPerMole;
    this.temperature = heat * KELVIN_SCALE;
    this.pressure = this.vessel ? amount * heat * pressureScaleOf(this.volume) : 0;
    return this;
  }

  getMoles(gas: string | number): number {
    return (this.contents.amounts[this.#ids.get(gas) ?? -1] ?? 0) / quantaPerMole;
  }
}
