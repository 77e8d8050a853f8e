// Flows of gas that happen at once. Each is first limited as if it were alone. Then those that share a place shrink
// until, together, they overdraw no gas and pass no pressure limit. Every sum is of whole quanta, and so exact, and
// every factor comes from such sums, so the order of the flows cannot show.
import type { Ledger } from '../gas/ledger.js';
import { MAX_QUANTA, Parcel, pressureScaleOf } from '../gas/parcel.js';
import type { GasSpec } from '../gas/rules.js';
import type { Port } from './port.js';

/** Pa. A flow stops this near its limit, so that a place at its set point comes to rest. */
const TOLERANCE = 1;
/** A second round is rare: it takes gases of unlike heat, shrunk by unlike factors. */
const MAX_ROUNDS = 8;

/** With expansion work, what stays cools as the rest leaves, and one step follows that only up to this share. */
const MAX_ENERGY_SHARE = 0.5;

class GasFlow {
  /** Undefined for gas that is made. */
  from: Port | undefined;
  /** Undefined for gas that is used up. */
  to: Port | undefined;
  readonly gas: Parcel;
  /** Pa, at `from`. */
  floor: number = 0;
  /** Pa, at `to`. */
  ceiling: number = Infinity;
  /** The flows of one group shrink together. The first of them keeps the factor. */
  leader: GasFlow = this;
  factor: number = 1;

  constructor(gases: readonly GasSpec[]) {
    this.gas = new Parcel(gases);
  }
}

/** The share of `leaving` that a place can give without running out of a gas or falling below `floor` Pa. */
function drainShare({ contents, pressure }: Port, leaving: Parcel, floor: number): number {
  let share = 1;
  let total = 0;
  for (let id = 0; id < leaving.amounts.length; id++) {
    const quanta = leaving.amounts[id]!;
    if (quanta * share > contents.amounts[id]!) share = contents.amounts[id]! / quanta;
    total += quanta;
  }
  if (total === 0) return share;
  // The share of the place's energy that leaves beyond the gas's own heat. Rounding alone never makes a whole quantum.
  const work = Math.max(0, Math.trunc(leaving.energy - leaving.capacity * contents.heat)) / contents.energy;
  if (work > 0) share = Math.min(share, (MAX_ENERGY_SHARE * contents.energy) / leaving.energy);
  return floor > 0 ? Math.min(share, (1 - floor / pressure) / (total / contents.amount + work)) : share;
}

/**
 * The share s of `entering` that takes a place to `ceiling` Pa, or 1 if all of it fits. Pressure goes as N·E / C, so
 * s is the positive root of (N + s·n)(E + s·e) = K·(C + s·c).
 */
function fillShare({ contents, volume }: Port, entering: Parcel, ceiling: number): number {
  const [N, E, n, e] = [contents.amount, contents.energy, entering.amount, entering.energy];
  if (n === 0) return 1;
  const storable = Math.max(0, Math.min(1, (MAX_QUANTA - N) / n, (MAX_QUANTA - E) / Math.max(e, 1)));
  if (ceiling === Infinity) return storable;
  const K = ceiling / pressureScaleOf(volume);
  const a = n * e;
  const b = N * e + n * E - K * entering.capacity;
  const c = Math.min(0, N * E - K * contents.capacity);
  if (a + b + c <= 0) return storable;
  const root = Math.sqrt(b * b - 4 * a * c);
  // Of the two forms of the root, the one in which nothing cancels.
  return Math.min(storable, b > 0 ? (-2 * c) / (b + root) : (root - b) / (2 * a));
}

/** Leaves whole quanta, with the energy that they have at the flow's temperature. */
function shrink({ gas }: GasFlow, factor: number): void {
  const { amounts, heat } = gas;
  for (let id = 0; id < amounts.length; id++) amounts[id] = Math.trunc(amounts[id]! * factor);
  gas.energy = Math.trunc(gas.capacity * heat);
}

function shareAlone({ from, to, gas, floor, ceiling }: GasFlow): number {
  if (from && !(from.pressure > floor + TOLERANCE)) return 0;
  if (to && (to.kind === 'closed' || to.pressure > ceiling - TOLERANCE)) return 0;
  return Math.min(from ? drainShare(from, gas, floor) : 1, to?.vessel ? fillShare(to, gas, ceiling) : 1);
}

export class GasFlows {
  readonly #gases: readonly GasSpec[];
  /** The first `#count` are in use, and the rest are kept for later ticks. */
  readonly #flows: GasFlow[] = [];
  #count = 0;
  #groupEnd = 0;

  constructor(gases: readonly GasSpec[]) {
    this.#gases = gases;
  }

  clear(): void {
    this.#count = 0;
    this.#groupEnd = 0;
  }

  beginGroup(): void {
    this.#groupEnd = this.#count;
  }

  /** Adds an empty flow to the group, for the caller to fill in. */
  next(): GasFlow {
    const flow = this.#flows[this.#groupEnd] ?? new GasFlow(this.#gases);
    this.#flows[this.#groupEnd++] = flow;
    flow.leader = this.#flows[this.#count]!;
    flow.gas.clear();
    return flow;
  }

  /** Limits the group as if it were alone, and keeps it if anything is left. */
  endGroup(): boolean {
    const flows = this.#flows;
    let factor = 1;
    for (let i = this.#count; i < this.#groupEnd; i++) factor = Math.min(factor, shareAlone(flows[i]!));
    if (!(factor > 0)) return false;
    let isAnyLeft = false;
    for (let i = this.#count; i < this.#groupEnd; i++) {
      if (factor < 1) shrink(flows[i]!, factor);
      isAnyLeft ||= flows[i]!.gas.amount > 0;
    }
    if (isAnyLeft) this.#count = this.#groupEnd;
    return isAnyLeft;
  }

  /** Moves the gas among the ports' contents, and books what enters or leaves the world. */
  apply(ledger: Ledger): void {
    for (let i = 0; i < this.#count; i++) {
      const { from, to } = this.#flows[i]!;
      if (from) from.leavingCount++;
      if (to?.vessel) to.enteringCount++;
    }
    for (let round = 0; this.#limit(round); round++);
    for (let i = 0; i < this.#count; i++) {
      const { from, to, gas } = this.#flows[i]!;
      if (gas.amount === 0) continue;
      if (from) from.contents.add(gas, -1);
      else ledger.book('added', gas);
      if (to?.vessel) to.contents.add(gas);
      else ledger.book(to ? 'vented' : 'removed', gas);
      if (from) from.isChanged = true;
      if (to) to.isChanged = true;
    }
  }

  /** Shrinks the flows that pass a limit together, and returns whether there were any. */
  #limit(round: number): boolean {
    const flows = this.#flows;
    this.#sum();
    let isAnyShrunk = false;
    for (let i = 0; i < this.#count; i++) {
      const { from, to, floor, ceiling, leader, gas } = flows[i]!;
      let share = 1;
      // Flows only shrink, so what is not overdrawn after one round never is.
      if (from && round === 0 && from.leavingCount > 1) share = drainShare(from, from.outflow, floor);
      if (to && to.enteringCount > 1)
        share = Math.min(
          share,
          fillShare(to, to.inflow, round === 0 ? ceiling : to.ceiling + TOLERANCE / 100),
        );
      if (share === 1 || gas.amount === 0) continue;
      leader.factor = Math.min(leader.factor, round < MAX_ROUNDS ? share : 0);
      isAnyShrunk = true;
    }
    for (let i = 0; isAnyShrunk && i < this.#count; i++)
      if (flows[i]!.leader.factor < 1) shrink(flows[i]!, flows[i]!.leader.factor);
    return isAnyShrunk;
  }

  #sum(): void {
    const flows = this.#flows;
    for (let i = 0; i < this.#count; i++) {
      const { from, to } = flows[i]!;
      flows[i]!.factor = 1;
      if (from && from.leavingCount > 1) from.outflow.clear();
      if (to && to.enteringCount > 1) to.inflow.clear();
      if (to) to.ceiling = 0;
    }
    for (let i = 0; i < this.#count; i++) {
      const { from, to, gas, ceiling } = flows[i]!;
      if (from && from.leavingCount > 1) from.outflow.add(gas);
      if (to && to.enteringCount > 1) to.inflow.add(gas);
      if (to) to.ceiling = Math.max(to.ceiling, ceiling);
    }
  }
}
