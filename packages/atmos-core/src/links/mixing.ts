// Diffusion and conduction through links, by the rules of kernel/mixing/rule.ts and in the same steps.
import { CONDUCTION_THRESHOLD, DIFFUSION_THRESHOLD } from '../gas/model.js';
import type { Pace } from '../gas/pace.js';
import type { Store } from '../storage/store.js';
import { beginExchange, type Exchange } from './exchange.js';
import type { Edge, LinkGroup } from './groups.js';
import { GAS_TRANSPORT, THERMAL_TRANSPORT } from './link.js';

/** A cell with more links than a voxel has faces shares the strength of that many. */
const FULL_STRENGTH_LINKS = 6;

function diffuse(exchange: Exchange, pace: Pace, edge: Edge): void {
  const { before, readings, moved, rules } = exchange;
  const a = readings[edge.first]!;
  const b = readings[edge.second]!;
  const strength = Math.min(1, FULL_STRENGTH_LINKS / exchange.degreeOf(edge));
  const amount = edge.set.openFraction * strength * Math.min(a.amount, b.amount);
  if (amount === 0) return;
  let isSteep = false;
  let forward = 0;
  let backward = 0;
  for (let id = 0; id < moved.amounts.length; id++) {
    const here = before[edge.first]!.amounts[id]! / a.amount;
    const there = before[edge.second]!.amounts[id]! / b.amount;
    const quanta = Math.trunc(pace.diffusions[id]! * (here - there) * amount);
    moved.amounts[id] = quanta;
    isSteep ||= quanta !== 0 && Math.abs(here - there) > DIFFUSION_THRESHOLD * (here + there);
    if (quanta > 0) forward += quanta * rules.gases[id]!.molarHeatCapacity;
    else backward += quanta * rules.gases[id]!.molarHeatCapacity;
  }
  if (!isSteep || forward === 0 || backward === 0) return;
  moved.energy = Math.trunc(forward * a.heat + backward * b.heat);
  exchange.send(edge);
}

function conduct(exchange: Exchange, pace: Pace, edge: Edge): void {
  const a = exchange.readings[edge.first]!;
  const b = exchange.readings[edge.second]!;
  const drop = a.temperature - b.temperature;
  if (Math.abs(drop) <= CONDUCTION_THRESHOLD) return;
  const strength = Math.min(1, FULL_STRENGTH_LINKS / exchange.degreeOf(edge));
  exchange.moved.clear().energy = Math.trunc(
    strength * pace.conduction * Math.min(a.capacity, b.capacity) * drop,
  );
  exchange.send(edge);
}

function mixThroughLinks(
  groups: readonly LinkGroup[],
  store: Store,
  flag: number,
  mix: typeof diffuse,
): boolean {
  let hasChanged = false;
  for (const group of groups) {
    const exchange = beginExchange(group, store.rules, flag);
    for (const edge of group.edges) if (exchange.isOpen(edge, flag)) mix(exchange, store.pace, edge);
    if (exchange.commit()) hasChanged = true;
  }
  return hasChanged;
}

/** One step. Returns whether anything changed. */
export function diffuseThroughLinks(groups: readonly LinkGroup[], store: Store): boolean {
  return mixThroughLinks(groups, store, GAS_TRANSPORT, diffuse);
}

/** One step. Returns whether anything changed. */
export function conductThroughLinks(groups: readonly LinkGroup[], store: Store): boolean {
  return mixThroughLinks(groups, store, THERMAL_TRANSPORT, conduct);
}
