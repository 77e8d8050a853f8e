import type { AtmosSimulation, AtmosSimulationId, AtmosWorld, CellRef } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import { BlockCache, type EngineCore, Listeners } from '@orrery/runtime/engine';
import type { AnyDeviceKind, DeviceBarrier } from '../devices/definition.js';
import { DEVICE_PREFIX, type DeviceData, type DeviceRecord, DeviceTable } from '../devices/device-table.js';
import { leak } from '../kinds/valves.js';
import type { Network } from '../pipes/piece.js';
import { PipeTable } from '../pipes/pipe-table.js';
import { Plumbing } from '../pipes/plumbing.js';
import { showPosition } from '../positions.js';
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

const faceKeyOf = ({ position, face }: DeviceBarrier): string => showPosition(position) + face;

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
    const barriersOf = (each: DeviceData | undefined): DeviceBarrier[] =>
      (each && this.devices.requireKind(operation, each.kind).barriers?.(each)) ?? [];
    const [before, after] = [barriersOf(old?.data), barriersOf(data)];
    if (before.length + after.length > 0) this.#replaceBarriers(before, after);
    if (data) this.devices.put(name, data);
    else if (old) this.devices.remove(old);
  }

  #replaceBarriers(before: readonly DeviceBarrier[], after: readonly DeviceBarrier[]): void {
    const { deck } = this;
    if (!deck) return;
    // Reading them first refuses a face that the simulation lacks, before anything has changed.
    for (const { position, face } of [...before, ...after]) deck.getBarrier(position, face);
    const kept = new Set(after.map(faceKeyOf));
    for (const old of before) if (!kept.has(faceKeyOf(old))) deck.removeBarrier(old.position, old.face);
    for (const { position, face, ...options } of after) {
      const lower = face[0] === '+' ? position : { ...position, [face[1]!]: position[face[1] as 'x'] - 1 };
      // A missing chunk is a wall already.
      if (deck.getChunk(Int3.floorDiv(lower, deck.chunkSize))) deck.setBarrier(position, face, options);
    }
  }
}
