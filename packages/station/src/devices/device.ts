import type { VoxelPosition } from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import { OrreryError, show } from '@orrery/runtime/engine';
import type { StationState } from '../engine/station-state.js';
import { requirePosition } from '../positions.js';
import { type Connection, requireConnections, type SavedConnection } from './connections.js';
import type { DeviceKind } from './definition.js';
import type { DeviceData, DeviceRecord } from './device-table.js';
import type { Settings, State } from './settings.js';

export type SettingChanges<S> = { readonly [Key in keyof S]?: S[Key] | undefined };
export type Connections<Port extends string> = { readonly [Key in Port]?: Connection | undefined };

/** A handle to a device. It works again when a restore brings its device back. Keep the `name` in your state. */
export class Device<Port extends string = string, S = Settings, T = State> {
  readonly name: string;
  readonly kind: DeviceKind<Port, S, T>;
  readonly #station: StationState;
  readonly #createdAt: number;

  /** @internal */
  constructor(station: StationState, { name, kind, data }: DeviceRecord) {
    this.name = name;
    this.kind = kind;
    this.#station = station;
    this.#createdAt = data.createdAt;
  }

  get isAlive(): boolean {
    const record = this.#station.devices.records.get(this.name);
    return record?.kind === this.kind && record.data.createdAt === this.#createdAt;
  }

  get position(): Int3 {
    return this.#data('position').position;
  }

  /** A port that is not listed uses the air of the device's own voxel. */
  get ports(): { readonly [Key in Port]?: SavedConnection } {
    return this.#data('ports').ports as never;
  }

  get settings(): Readonly<S> {
    return this.#data('settings').settings as S;
  }

  get state(): Readonly<T> {
    return this.#data('state').state as T;
  }

  /** Changes some settings, and keeps the rest. */
  set(settings: SettingChanges<S>): void {
    this.#run('setDevice', { settings });
  }

  /** Changes some connections, and keeps the rest. */
  connect(ports: Connections<Port>): void {
    this.#run('connectDevice', { ports: requireConnections('connect', this.kind.ports, ports) });
  }

  /** Ports in its own voxel move with it. */
  moveTo(position: VoxelPosition): void {
    this.#run('moveDevice', { position: requirePosition('moveTo', 'position', position) });
  }

  remove(): void {
    this.#run('removeDevice', {});
  }

  #run(type: string, args: object): void {
    this.#data(type);
    this.#station.core.run(type, { ...args, name: this.name });
  }

  #data(operation: string): DeviceData {
    this.#station.core.requireAlive(operation);
    if (this.isAlive) return this.#station.devices.records.get(this.name)!.data;
    const problem = `the device ${show(this.name)} has been removed or rewound away. Ask the station for another.`;
    throw new OrreryError('stale-handle', operation, problem);
  }
}
