// Transport through links goes in Jacobi steps: read every cell, work out every edge from that unchanged state, then
// write each cell once. So the order of the links cannot show.
import { Parcel, Reading } from '../gas/parcel.js';
import type { GasRules } from '../gas/rules.js';
import type { Edge, LinkGroup } from './groups.js';
import { GAS_TRANSPORT } from './link.js';

/** A group's working memory, kept between steps. */
export class Exchange {
  readonly group: LinkGroup;
  readonly rules: GasRules;
  // By cell.
  readonly before: Parcel[];
  readonly readings: Reading[];
  readonly changes: Parcel[];
  readonly outflows: Float64Array;
  /** Its energy when the flow was requested. */
  readonly requestedFrom: Float64Array;
  readonly #degrees: Int32Array;
  /** By edge. */
  readonly velocities: Float64Array;
  readonly moved: Parcel;

  constructor(group: LinkGroup, rules: GasRules) {
    const { cells, edges } = group;
    this.group = group;
    this.rules = rules;
    this.before = cells.map(() => new Parcel(rules.gases));
    this.readings = cells.map(() => new Reading());
    this.changes = cells.map(() => new Parcel(rules.gases));
    this.outflows = new Float64Array(cells.length);
    this.requestedFrom = new Float64Array(cells.length);
    this.#degrees = new Int32Array(cells.length);
    this.velocities = new Float64Array(edges.length);
    this.moved = new Parcel(rules.gases);
  }

  isOpen({ link, set, first, second }: Edge, flag: number): boolean {
    const a = this.group.cells[first]!;
    const b = this.group.cells[second]!;
    const isShut = (link.flags & flag) === 0 || (flag === GAS_TRANSPORT && set.openFraction === 0);
    return !isShut && a.chunk.holdsGasAt(a.slot) && b.chunk.holdsGasAt(b.slot);
  }

  /** The open links of the busier end. Many share their strength, or the cell would overshoot and ring for ever. */
  degreeOf({ first, second }: Edge): number {
    return Math.max(this.#degrees[first]!, this.#degrees[second]!);
  }

  readCells(): void {
    const { cells } = this.group;
    for (let i = 0; i < cells.length; i++) {
      this.readings[i]!.take(cells[i]!.read(this.before[i]!), this.rules);
      this.changes[i]!.clear();
    }
  }

  begin(flag: number): void {
    this.readCells();
    this.outflows.fill(0);
    this.#degrees.fill(0);
    for (const edge of this.group.edges) {
      if (!this.isOpen(edge, flag)) continue;
      this.#degrees[edge.first]!++;
      this.#degrees[edge.second]!++;
    }
  }

  /** Sends `moved` from an edge's first cell to its second. */
  send({ first, second }: Edge): void {
    this.changes[first]!.add(this.moved, -1);
    this.changes[second]!.add(this.moved);
  }

  /** Returns whether any cell changed. */
  commit(): boolean {
    const { cells } = this.group;
    let hasChanged = false;
    for (let i = 0; i < cells.length; i++) {
      const change = this.changes[i]!;
      if (change.isNothing) continue;
      cells[i]!.write(change.add(this.before[i]!));
      hasChanged = true;
    }
    return hasChanged;
  }
}

const exchanges = /* @__PURE__ */ new WeakMap<LinkGroup, Exchange>();

export function beginExchange(group: LinkGroup, rules: GasRules, flag: number): Exchange {
  let exchange = exchanges.get(group);
  if (exchange?.rules !== rules) {
    exchange = new Exchange(group, rules);
    exchanges.set(group, exchange);
  }
  exchange.begin(flag);
  return exchange;
}
