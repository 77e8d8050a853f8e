import { quantaPerJoule, quantaPerMole } from '@orrery/atmos-core';
import {
  GasFlows,
  type GasWorld,
  HeatFlows,
  MAX_QUANTA,
  type Parcel,
  Port,
  Reading,
  storageAccessOf,
  type Vessel,
  VOID,
  VoxelVessel,
} from '@orrery/atmos-core/internal';
import { invalidArgument, requireNumber, wrongValue } from '@orrery/runtime/engine';
import type { GasKey } from '../config/gas-registry.js';
import { ROOM_TEMPERATURE } from '../config/presets.js';
import type { ContainerId } from '../mixtures/mixture.js';
import { type CellRef, requireCoordinate } from '../positions.js';
import type { AtmosWorld } from '../world.js';

/** What a voxel or a container held when a batch opened it. It is valid until that batch is committed. */
export interface GasPort {
  /** Void takes whatever is sent there. A solid voxel, or a place that does not exist, is closed. */
  readonly kind: 'gas' | 'void' | 'closed';
  /** m³. */
  readonly volume: number;
  /** Pa. */
  readonly pressure: number;
  /** K, and 0 when empty. */
  readonly temperature: number;
  readonly totalMoles: number;
  /** J/K. */
  readonly heatCapacity: number;
  /** 0 for a gas that the registry lacks. */
  getMoles(gas: GasKey): number;
}

export interface GasFlow {
  /** Leave it out to make gas, which is booked as added. Then `gases` must name one. */
  readonly from?: GasPort | undefined;
  /** Leave it out to use gas up, which is booked as removed. */
  readonly to?: GasPort | undefined;
  /** The most to move. */
  readonly moles: number;
  /** Moves only these, in the proportions that they have at `from`. Those that the registry lacks are ignored. */
  readonly gases?: readonly GasKey[] | undefined;
  /** Pa. `from` is not drained below it. */
  readonly minPressure?: number | undefined;
  /** Pa. `to` is not filled above it. */
  readonly maxPressure?: number | undefined;
  /** False leaves out the world's `expansionWork`, as when a vessel is divided and nothing flows. */
  readonly doesWork?: boolean | undefined;
  /** K, of gas that is made. Default 293.15. */
  readonly temperature?: number | undefined;
}

export interface HeatFlow {
  /** Leave it out to make heat, which is booked as added. */
  readonly from?: GasPort | undefined;
  /** Leave it out to take heat away, which is booked as removed. Heat sent to void is booked as radiated. */
  readonly to?: GasPort | undefined;
  /** The most to move. */
  readonly joules: number;
  /** K. `from` is not cooled below it, nor below 1 K. */
  readonly minTemperature?: number | undefined;
  /** K. `to` is not warmed above it. */
  readonly maxTemperature?: number | undefined;
}

/** What is kept from batch to batch while the gases stay the same. */
class Workspace {
  readonly gases: Parcel['gases'];
  readonly ids = new Map<GasKey, number>();
  readonly ports: Port[] = [];
  readonly flows: GasFlows;

  constructor(gases: Parcel['gases']) {
    this.gases = gases;
    this.flows = new GasFlows(gases);
    for (const [id, { name }] of gases.entries()) this.ids.set(name, id).set(id, id);
  }
}

const limitOf = (operation: string, name: string, value: number | undefined, otherwise: number): number =>
  value === undefined ? otherwise : requireNumber(operation, name, value, 0);

/**
 * Moves gas and heat among many voxels and containers at once. Open ports, ask for flows between them, and commit.
 * Every flow sees the gas as it was before any of them, and flows that compete shrink in proportion, so their order
 * changes nothing and none passes its limit. Use it inside a solver, a system or a command, and change the gas in no
 * other way between the first `open` and `commit`.
 */
export class GasTransfers {
  readonly #access: NonNullable<ReturnType<typeof storageAccessOf>>;
  readonly #world: GasWorld;
  readonly #reading = new Reading();
  readonly #heat = new HeatFlows();
  /** A voxel's key is a byte within its chunk's memory, a container's its id negated, and the rest go by kind. */
  readonly #open = new Map<number | string, Port>();
  #space: Workspace;

  constructor(world: AtmosWorld) {
    const access = storageAccessOf(world);
    if (!access) throw wrongValue('GasTransfers', 'the world', 'an AtmosWorld', world);
    this.#access = access;
    this.#world = access.gas;
    this.#space = new Workspace(access.gas.store.rules.gases);
  }

  /** Reads a voxel or a container. Without a place, it gives a closed port. */
  open(place: CellRef | ContainerId | undefined): GasPort {
    const { gases } = this.#world.store.rules;
    if (this.#open.size === 0 && gases !== this.#space.gases) this.#space = new Workspace(gases);
    if (typeof place === 'number') {
      const container = this.#world.containers.get(place);
      if (container) return this.#open.get(-place) ?? this.#add(-place, container);
    } else if (place) {
      requireCoordinate('open', 'place', 'x', place.x);
      requireCoordinate('open', 'place', 'y', place.y);
      requireCoordinate('open', 'place', 'z', place.z);
      const chunk = this.#world.gridWithId(place.simulation)?.chunkOf(place);
      const slot = chunk?.slotOf(place) ?? 0;
      if (chunk?.holdsGasAt(slot))
        return (
          this.#open.get(chunk.record + slot) ?? this.#add(chunk.record + slot, new VoxelVessel(chunk, slot))
        );
      if (chunk?.classificationAt(slot) === VOID) return this.#open.get('void') ?? this.#add('void', 'void');
    }
    return this.#open.get('closed') ?? this.#add('closed', 'closed');
  }

  /**
   * Asks for flows of gas. Those of one call shrink by one factor, as a mixer's inlets must. Returns false if nothing
   * could move even without other flows, as within 1 Pa of a limit.
   */
  move(...flows: readonly GasFlow[]): boolean {
    const list = this.#space.flows;
    list.beginGroup();
    for (const given of flows) {
      const moles = requireNumber('move', 'moles', given?.moles, 0);
      const from = this.#own('move', given.from);
      const to = this.#own('move', given.to);
      if (from === to && !from) throw invalidArgument('move', 'give from, to or both.');
      if (moles === 0 || from === to) continue;
      const flow = list.next();
      flow.from = from;
      flow.to = to;
      flow.floor = limitOf('move', 'minPressure', given.minPressure, 0);
      flow.ceiling = limitOf('move', 'maxPressure', given.maxPressure, Infinity);
      if (!from) this.#make(flow.gas, given);
      else if (!this.#take(flow.gas, from.contents, given)) return false;
    }
    return list.endGroup();
  }

  /** Asks for a flow of heat. Returns false if none could move even without other flows, as within 0.01 K of a limit. */
  moveHeat(flow: HeatFlow): boolean {
    const operation = 'moveHeat';
    const joules = requireNumber(operation, 'joules', flow?.joules, 0);
    const from = this.#own(operation, flow.from);
    const to = this.#own(operation, flow.to);
    if (from === to && !from) throw invalidArgument(operation, 'give from, to or both.');
    const floor = Math.max(1, limitOf(operation, 'minTemperature', flow.minTemperature, 0));
    const ceiling = limitOf(operation, 'maxTemperature', flow.maxTemperature, Infinity);
    return from !== to && this.#heat.add({ from, to, quanta: joules * quantaPerJoule, floor, ceiling });
  }

  /** Moves the gas, then the heat, and starts a new batch. */
  commit(): void {
    try {
      this.#access.beforeRawWrite('commit');
      const { ledger } = this.#world.store;
      this.#space.flows.apply(ledger);
      this.#heat.apply(ledger);
      for (const { vessel, contents, isChanged } of this.#open.values()) {
        if (!vessel || !isChanged) continue;
        // Rounding can leave a few quanta of heat in a place that has been emptied.
        if (contents.amount === 0) {
          ledger.book('cleanedUp', contents);
          contents.clear();
        }
        vessel.write(contents);
      }
    } finally {
      this.discard();
    }
  }

  /** Forgets the ports and flows, and starts a new batch. */
  discard(): void {
    for (const port of this.#open.values()) port.batch = undefined;
    this.#open.clear();
    this.#space.flows.clear();
    this.#heat.clear();
  }

  #add(key: number | string, vessel: Vessel | 'void' | 'closed'): Port {
    const { ports, gases, ids } = this.#space;
    const port = ports[this.#open.size] ?? new Port(gases, ids);
    ports[this.#open.size] = port;
    this.#open.set(key, port);
    return port.open(this, vessel);
  }

  #own(operation: string, port: GasPort | undefined): Port | undefined {
    if (port === undefined || (port as Port | null)?.batch === this) return port as Port | undefined;
    throw invalidArgument(
      operation,
      'from and to must be ports of this batch. Open them again after a commit.',
    );
  }

  /** Asks for a share of what a place holds. It may be more than all, so that a shortage shrinks the whole group. */
  #take(gas: Parcel, contents: Parcel, { moles, gases, to, doesWork = to !== undefined }: GasFlow): boolean {
    const { amounts } = gas;
    if (!gases) gas.add(contents);
    for (const key of gases ?? []) {
      const id = this.#space.ids.get(key);
      if (id !== undefined) amounts[id] = contents.amounts[id]!;
    }
    const available = gas.amount;
    if (available === 0) return false;
    const share = Math.min(moles * quantaPerMole, 8 * MAX_QUANTA) / available;
    for (let id = 0; id < amounts.length; id++) amounts[id] = Math.round(amounts[id]! * share);
    const { rules } = this.#world.store;
    const gamma = doesWork && rules.expansionWork ? this.#reading.take(gas, rules).gamma : 1;
    gas.energy = Math.trunc(gas.capacity * contents.heat * gamma);
    return true;
  }

  #make(gas: Parcel, { moles, gases, temperature }: GasFlow): void {
    if (gases?.length !== 1) throw invalidArgument('move', 'a flow with no from must name one gas in gases.');
    const id = this.#space.ids.get(gases[0]!);
    if (id === undefined || this.#world.store.leavingGases.includes(gas.gases[id]!.name)) return;
    gas.amounts[id] = Math.min(Math.round(moles * quantaPerMole), MAX_QUANTA);
    gas.temperature = requireNumber('move', 'temperature', temperature ?? ROOM_TEMPERATURE, 0.001, 1e6);
  }
}
