// Transport through links, as one explicit Jacobi step a tick: read every cell, work out every edge from that
// unchanged state, then write each cell once. With a the open fraction and c = V / (R·max(Ta, Tb)):
//
//   flow        a · 0.125 · c · (|ΔP| − 0.25 Pa), in the upwind cell's proportions and with no momentum
//   diffusion   a · D · Δx · min(Na, Nb) of each gas, where another gas goes the other way
//   conduction  0.08 · min(Ca, Cb) · ΔT
//
// The requests for one gas of one cell shrink together to at most 75% of it.
import {
  CONDUCTION,
  CONDUCTION_THRESHOLD,
  DIFFUSION_THRESHOLD,
  FLOW_FRICTION,
  KELVIN_SCALE,
  MAX_OUTFLOW,
  SMALLEST_DIFFUSION,
} from '../gas/model.js';
import { capacityScaleOf, Parcel, Reading } from '../gas/parcel.js';
import type { GasRules } from '../gas/rules.js';
import type { Edge, LinkGroup } from './groups.js';
import { GAS_TRANSPORT, THERMAL_TRANSPORT } from './link.js';

/** The share of a pressure difference that an open link closes in a tick, on each side. */
const LINK_GAIN = 0.125;
/** Quanta, of gas and of the energy that it carries. Truncation can leave a smaller flow with no effect on pressure, and so no end. */
const SMALLEST_FLOW = 64;
/** A cell with more links than this shares their strength, or it would overshoot and ring for ever. */
const FULL_STRENGTH_LINKS = 6;

/** A network's working memory, kept between ticks. */
class Exchange {
  readonly before: Parcel[];
  readonly readings: Reading[];
  readonly changes: Parcel[];
  /** What each cell's edges ask it for, by gas. */
  readonly demands: Parcel[];
  /** By edge and gas, positive from first to second. */
  readonly requests: Float64Array;
  readonly degrees: Int32Array;
  readonly network: LinkGroup;
  readonly rules: GasRules;

  constructor(network: LinkGroup, rules: GasRules) {
    const parcels = (): Parcel[] => network.cells.map(() => new Parcel(rules.gases));
    this.before = parcels();
    this.readings = network.cells.map(() => new Reading());
    this.changes = parcels();
    this.demands = parcels();
    this.requests = new Float64Array(network.edges.length * rules.gases.length);
    this.degrees = new Int32Array(network.cells.length);
    this.network = network;
    this.rules = rules;
  }

  isOpen({ link, set, first, second }: Edge, flag: number): boolean {
    const a = this.network.cells[first]!;
    const b = this.network.cells[second]!;
    const isShut = (link.flags & flag) === 0 || (flag === GAS_TRANSPORT && set.openFraction === 0);
    return !isShut && a.chunk.holdsGasAt(a.slot) && b.chunk.holdsGasAt(b.slot);
  }

  strengthOf({ first, second }: Edge): number {
    return Math.min(1, FULL_STRENGTH_LINKS / Math.max(this.degrees[first]!, this.degrees[second]!));
  }

  begin(flag: number): void {
    const { cells, edges } = this.network;
    for (let i = 0; i < cells.length; i++) {
      this.readings[i]!.take(cells[i]!.read(this.before[i]!), this.rules);
      this.changes[i]!.clear();
      this.demands[i]!.clear();
    }
    this.degrees.fill(0);
    for (const edge of edges) {
      if (!this.isOpen(edge, flag)) continue;
      this.degrees[edge.first]!++;
      this.degrees[edge.second]!++;
    }
  }

  commit(): void {
    const { cells } = this.network;
    for (let i = 0; i < cells.length; i++) {
      const change = this.changes[i]!;
      if (!change.isNothing) cells[i]!.write(change.add(this.before[i]!));
    }
  }
}

const exchanges = /* @__PURE__ */ new WeakMap<LinkGroup, Exchange>();

/** Undefined while every linked chunk sleeps, which they only do once the links have moved nothing. */
function beginExchange(network: LinkGroup, rules: GasRules, flag: number): Exchange | undefined {
  if (!network.cells.some(({ chunk }) => chunk.isAwake)) return undefined;
  let exchange = exchanges.get(network);
  if (exchange?.rules !== rules) {
    exchange = new Exchange(network, rules);
    exchanges.set(network, exchange);
  }
  exchange.begin(flag);
  return exchange;
}

function requestGas(exchange: Exchange, edge: Edge, row: number): void {
  const { rules, before, readings, requests, demands } = exchange;
  const { gases } = rules;
  const a = readings[edge.first]!;
  const b = readings[edge.second]!;
  const opening = edge.set.openFraction * exchange.strengthOf(edge);
  let most = 0;
  let least = 0;
  for (let id = 0; id < gases.length; id++) {
    const fractionA = before[edge.first]!.amounts[id]! / Math.max(a.amount, 1);
    const drop = fractionA - before[edge.second]!.amounts[id]! / Math.max(b.amount, 1);
    const wanted = Math.trunc(opening * gases[id]!.diffusion * drop * Math.min(a.amount, b.amount));
    const diffused =
      Math.abs(drop) > DIFFUSION_THRESHOLD && Math.abs(wanted) >= SMALLEST_DIFFUSION ? wanted : 0;
    requests[row + id] = diffused;
    most = Math.max(most, diffused);
    least = Math.min(least, diffused);
  }

  const drop = a.pressure - b.pressure;
  const perPascal = capacityScaleOf(rules.voxelVolume) / Math.max(a.temperature, b.temperature, 1);
  const size = opening * LINK_GAIN * perPascal * (Math.abs(drop) - FLOW_FRICTION);
  const upwind = drop > 0 ? edge.first : edge.second;
  const energyEach = before[upwind]!.energy / Math.max(readings[upwind]!.amount, 1);
  const flow = size * Math.min(1, energyEach) < SMALLEST_FLOW ? 0 : Math.sign(drop) * size;
  for (let id = 0; id < gases.length; id++) {
    const carried = Math.trunc(flow * (before[upwind]!.amounts[id]! / Math.max(readings[upwind]!.amount, 1)));
    const request = carried + (most > 0 && least < 0 ? requests[row + id]! : 0);
    requests[row + id] = request;
    demands[request > 0 ? edge.first : edge.second]!.amounts[id]! += Math.abs(request);
  }
}

function grantGas(
  { rules, before, readings, demands, requests, changes }: Exchange,
  edge: Edge,
  row: number,
): void {
  let energy = 0;
  for (let id = 0; id < rules.gases.length; id++) {
    const request = requests[row + id]!;
    if (request === 0) continue;
    const source = request > 0 ? edge.first : edge.second;
    const allowed = MAX_OUTFLOW * before[source]!.amounts[id]!;
    const moved = Math.trunc(request * Math.min(1, allowed / demands[source]!.amounts[id]!));
    changes[edge.first]!.amounts[id]! -= moved;
    changes[edge.second]!.amounts[id]! += moved;
    energy += moved * rules.gases[id]!.molarHeatCapacity * readings[source]!.heat;
  }
  changes[edge.first]!.energy -= Math.trunc(energy);
  changes[edge.second]!.energy += Math.trunc(energy);
}

/** Pressure flow and diffusion, with the heat that the gas carries. */
export function moveGasThroughLinks(network: LinkGroup, rules: GasRules): void {
  const exchange = beginExchange(network, rules, GAS_TRANSPORT);
  if (!exchange) return;
  for (const step of [requestGas, grantGas]) {
    for (let i = 0; i < network.edges.length; i++) {
      if (exchange.isOpen(network.edges[i]!, GAS_TRANSPORT))
        step(exchange, network.edges[i]!, i * rules.gases.length);
    }
  }
  exchange.commit();
}

/** Conduction. A cell's links share a strength that closes under half of any gap, so no new extreme appears. */
export function conductThroughLinks(network: LinkGroup, rules: GasRules): void {
  const exchange = beginExchange(network, rules, THERMAL_TRANSPORT);
  if (!exchange) return;
  for (const edge of network.edges) {
    const a = exchange.readings[edge.first]!;
    const b = exchange.readings[edge.second]!;
    const drop = a.temperature - b.temperature;
    if (Math.abs(drop) <= CONDUCTION_THRESHOLD || !exchange.isOpen(edge, THERMAL_TRANSPORT)) continue;
    const conductance =
      (exchange.strengthOf(edge) * CONDUCTION * Math.min(a.capacity, b.capacity)) / KELVIN_SCALE;
    exchange.changes[edge.first]!.energy -= Math.trunc(conductance * drop);
    exchange.changes[edge.second]!.energy += Math.trunc(conductance * drop);
  }
  exchange.commit();
}
