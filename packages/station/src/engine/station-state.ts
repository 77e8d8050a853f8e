import type { AtmosSimulation, AtmosSimulationId, AtmosWorld, CellRef } from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import { BlockCache, type EngineCore, Listeners } from '@orrery/runtime/engine';
import type { AnyDeviceKind } from '../devices/definition.js';
import { DEVICE_PREFIX, type DeviceData, type DeviceRecord, DeviceTable } from '../devices/device-table.js';
import { leak } from '../kinds/valves.js';
import type { Network } from '../pipes/piece.js';
import { PipeTable } from '../pipes/pipe-table.js';
import { Plumbing } from '../pipes/plumbing.js';
import { DeviceBarriers } from './device-barriers.js';
import { Scheduler } from './scheduler.js';

export interface StationEvent {
  /** `'burst'`, or what a device has emitted. */
  readonly type: string;
  readonly position: Int3;
  /** The name of the device that emitted it. */
  readonly device?: string;
  /** Of the pipe that burst. */
  readonly layer?: string;
}

/** What a station's commands, tick and handles work on. */
export class StationState {
  readonly core: EngineCore;
  readonly world: AtmosWorld;
  readonly cache: BlockCache = new BlockCache();
  readonly scheduler: Scheduler<DeviceRecord | Network> = new Scheduler();
  readonly listeners: Listeners<(event: StationEvent) => void> = new Listeners();
  readonly pipes: PipeTable;
  readonly plumbing: Plumbing;
  readonly devices: DeviceTable;
  readonly barriers: DeviceBarriers = new DeviceBarriers();
  /** The open ends of burst pipes. */
  readonly leaks: Set<DeviceRecord> = new Set();
  /** Null for the world's first. */
  simulation: AtmosSimulationId | null;

  constructor(
    core: EngineCore,
    world: AtmosWorld,
    simulation: AtmosSimulationId | null,
    kinds: readonly AnyDeviceKind[],
  ) {
    const { cache, scheduler } = this;
    this.core = core;
    this.world = world;
    this.simulation = simulation;
    this.pipes = new PipeTable(cache, ({ key, network }) => {
      scheduler.wake(network);
      scheduler.changed(key);
    });
    this.plumbing = new Plumbing(this.pipes, world);
    this.devices = new DeviceTable(kinds, cache, (record) => {
      scheduler.wake(record);
      scheduler.changed(DEVICE_PREFIX + record.name);
      this.barriers.noteChange(record);
      if (record.kind === leak && record.isAlive) this.leaks.add(record);
      else this.leaks.delete(record);
    });
  }

  /** Undefined while the simulation does not exist. Every voxel is then a wall. */
  get deck(): AtmosSimulation | undefined {
    return this.simulation === null ? this.world.simulations[0] : this.world.getSimulation(this.simulation);
  }

  cellAt(position: Int3): CellRef | undefined {
    const simulation = this.deck?.id;
    return simulation && { simulation, ...position };
  }

  /** Adds, changes or with no data removes a device, and makes its barriers follow. */
  changeDevice(operation: string, name: string, data: DeviceData | undefined): void {
    const old = this.devices.records.get(name);
    const kind = data ? this.devices.requireKind(operation, data.kind) : old?.kind;
    const deck = kind?.barriers && this.deck;
    if (deck) this.barriers.replace(deck, name, data ? kind.barriers!(data) : []);
    if (data) this.devices.put(name, data);
    else if (old) this.devices.remove(old);
  }
}
