// Flow through links, once a substep. A link has a velocity like a face's, and follows the rule of kernel/flow/rule.ts,
// with its open fraction as a barrier's. It has no viscosity and no weight, and the inertia of a doorway: two faces.
import {
  BRAKE_GAIN,
  FLOW_FRICTION,
  LEAST_STIFFNESS,
  LEAST_VELOCITY,
  MAX_OUTFLOW,
  RELATIVE_FRICTION,
} from '../gas/model.js';
import type { Pace } from '../gas/pace.js';
import type { Store } from '../storage/store.js';
import { beginExchange, type Exchange } from './exchange.js';
import type { Edge, LinkGroup } from './groups.js';
import { GAS_TRANSPORT } from './link.js';
import type { LinkSets } from './link-sets.js';

/** The most by which the limiter can shrink a face's flow. A link that shrinks more must still carry that much. */
const MOST_SHRINKING = 6;

/** The quanta of gas or of energy, whichever are fewer, that a velocity takes from the cell upwind. */
function flowOf({ readings, before }: Exchange, edge: Edge, velocity: number): number {
  const upwind = velocity > 0 ? edge.first : edge.second;
  return Math.abs(velocity) * Math.min(readings[upwind]!.amount, before[upwind]!.energy);
}

function request(exchange: Exchange, pace: Pace, index: number): void {
  const edge = exchange.group.edges[index]!;
  const a = exchange.readings[edge.first]!;
  const b = exchange.readings[edge.second]!;
  const gain = pace.gain / (2 * exchange.degreeOf(edge));
  const stiffness = Math.max(a.gamma * a.pressure, b.gamma * b.pressure, LEAST_STIFFNESS);
  const drop = (a.pressure - b.pressure) / stiffness;
  const old = edge.set.velocities[edge.place]!;
  const most = old * pace.braking;
  const brake = Math.max(Math.min(most, 0), Math.min(Math.max(most, 0), -BRAKE_GAIN * gain * drop));
  const wanted = old * pace.kept - brake + gain * drop;

  const open = edge.set.openFraction;
  const jet = open < 1 ? Math.sqrt(2 * pace.gain * Math.abs(drop)) / (1 - open) : Infinity;
  const friction = gain * Math.max(FLOW_FRICTION / stiffness, RELATIVE_FRICTION);
  const speed = Math.min(Math.abs(wanted) - friction, open * Math.min(pace.topSpeed, jet));
  const velocity = wanted < 0 ? -speed : speed;
  if (speed < LEAST_VELOCITY || flowOf(exchange, edge, velocity) < pace.smallestFlow) return;
  exchange.velocities[index] = velocity;
  const upwind = velocity > 0 ? edge.first : edge.second;
  exchange.outflows[upwind]! += speed;
  exchange.requestedFrom[upwind] = exchange.before[upwind]!.energy;
}

function carry(exchange: Exchange, pace: Pace, index: number): void {
  const { velocities, outflows, moved } = exchange;
  const edge = exchange.group.edges[index]!;
  const upwind = velocities[index]! > 0 ? edge.first : edge.second;
  const velocity = velocities[index]! * Math.min(1, MAX_OUTFLOW / outflows[upwind]!);
  const { amounts, energy } = exchange.before[upwind]!;
  // Like a face, a link takes its share of what the cell held before the grid refilled it.
  const share = Math.abs(velocity) * Math.min(1, exchange.requestedFrom[upwind]! / energy);
  const sign = Math.sign(velocity);
  const isEnough = flowOf(exchange, edge, sign * share) * MOST_SHRINKING >= pace.smallestFlow;
  velocities[index] = isEnough ? velocity : 0;
  if (!isEnough) return;
  for (let id = 0; id < amounts.length; id++) moved.amounts[id] = sign * Math.round(share * amounts[id]!);
  moved.energy = sign * Math.round(share * energy * exchange.readings[upwind]!.gamma);
  exchange.send(edge);
}

/**
 * Works out the links' velocities for a substep. Call it before the grid's gas moves: a link that saw later pressures
 * than the faces beside it would drive them into oscillation.
 */
export function requestLinkFlow(group: LinkGroup, { rules, pace }: Store): Exchange {
  const exchange = beginExchange(group, rules, GAS_TRANSPORT);
  exchange.velocities.fill(0);
  for (let i = 0; i < group.edges.length; i++)
    if (exchange.isOpen(group.edges[i]!, GAS_TRANSPORT)) request(exchange, pace, i);
  return exchange;
}

/** Call it after the grid's gas has moved. Returns whether anything changed. */
export function carryLinkFlow(exchange: Exchange, links: LinkSets, { pace }: Store): boolean {
  const { group, velocities } = exchange;
  const { edges, cells } = group;
  if (velocities.some(Boolean)) exchange.readCells();
  let hasChanged = false;
  for (let i = 0; i < edges.length; i++) {
    if (velocities[i] !== 0) carry(exchange, pace, i);
    const { set, place, first } = edges[i]!;
    if (set.velocities[place] === velocities[i]) continue;
    set.velocities[place] = velocities[i]!;
    links.markChanged(set);
    // A velocity can change while the gas does not, as in a ring of links.
    cells[first]!.chunk.keepAwake();
    hasChanged = true;
  }
  return exchange.commit() || hasChanged;
}
