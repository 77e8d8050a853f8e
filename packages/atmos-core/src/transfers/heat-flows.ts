// Flows of heat that happen at once, after the gas has moved. Those that share a place shrink until, together, they
// pass no limit of temperature. As with gas, sums of whole quanta keep their order from showing.
import type { Ledger } from '../gas/ledger.js';
import { KELVIN_SCALE } from '../gas/model.js';
import { MAX_QUANTA } from '../gas/parcel.js';
import type { Port } from './port.js';

/** K. A flow stops this near its limit, so that a place at its set point comes to rest. */
const TOLERANCE = 0.01;

export interface HeatFlow {
  /** Undefined for heat that is made. */
  readonly from: Port | undefined;
  /** Undefined for heat that is taken away. */
  readonly to: Port | undefined;
  quanta: number;
  /** K, at `from`. */
  readonly floor: number;
  /** K, at `to`. */
  readonly ceiling: number;
}

/** The energy quanta that a flow's source can give before it reaches the floor. */
function spareAt({ from, floor }: HeatFlow): number {
  return from ? from.contents.energy - (from.contents.capacity * floor) / KELVIN_SCALE : Infinity;
}

/** The energy quanta that a flow's target can take before it reaches the ceiling. */
function roomAt({ to, ceiling }: HeatFlow): number {
  if (!to || to.kind === 'void') return Infinity;
  const { capacity, energy } = to.contents;
  return capacity > 0 ? Math.min(MAX_QUANTA, (capacity * ceiling) / KELVIN_SCALE) - energy : 0;
}

export class HeatFlows {
  readonly #flows: HeatFlow[] = [];

  clear(): void {
    this.#flows.length = 0;
  }

  /** Limits a flow as if it were alone, and keeps it if anything is left. */
  add(flow: HeatFlow): boolean {
    const { from, to, floor, ceiling } = flow;
    if ((from && from.temperature < floor + TOLERANCE) || (to && to.temperature > ceiling - TOLERANCE))
      return false;
    flow.quanta = Math.trunc(Math.min(flow.quanta, spareAt(flow), roomAt(flow)));
    return flow.quanta > 0 && this.#flows.push(flow) > 0;
  }

  /** Moves the heat among the ports' contents, and books what enters or leaves the world. */
  apply(ledger: Ledger): void {
    const flows = this.#flows;
    for (const { from, to } of flows) {
      if (from) from.outflow.energy = 0;
      if (to) to.inflow.energy = 0;
    }
    for (const { from, to, quanta } of flows) {
      if (from) from.outflow.energy += quanta;
      if (to) to.inflow.energy += quanta;
    }
    for (const flow of flows) {
      const given = spareAt(flow) / (flow.from?.outflow.energy ?? 1);
      const taken = roomAt(flow) / (flow.to?.inflow.energy ?? 1);
      flow.quanta = Math.trunc(flow.quanta * Math.max(0, Math.min(1, given, taken)));
    }
    for (const { from, to, quanta } of flows) {
      if (quanta === 0) continue;
      if (from) from.contents.energy -= quanta;
      else ledger.bookHeat('added', quanta);
      if (to?.vessel) to.contents.energy += quanta;
      else ledger.bookHeat(to ? 'radiated' : 'removed', quanta);
      if (from) from.isChanged = true;
      if (to) to.isChanged = true;
    }
  }
}
