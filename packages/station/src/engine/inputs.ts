import {
  type AtmosSimulation,
  type CellRef,
  type ContainerId,
  type GasPort,
  GasTransfers,
} from '@orrery/api';
import { Int3 } from '@orrery/maths';
import type { SavedConnection } from '../devices/connections.js';
import { DEVICE_PREFIX, type DeviceData, type DeviceRecord } from '../devices/device-table.js';
import type { State } from '../devices/settings.js';
import { pieceKeyOf } from '../pipes/piece.js';
import { showPosition } from '../positions.js';
import type { InputKey } from './scheduler.js';
import type { StationState } from './station-state.js';

/** Changes with any wall, since one far away can open a room to space. */
export const WALLS = 'walls';

/** Where a connection leads, and what could change that. */
interface Socket {
  readonly key: InputKey | undefined;
  readonly place: CellRef | ContainerId | undefined;
  lastPort: GasPort | undefined;
}

interface Wiring extends Pick<DeviceData, 'position' | 'ports'> {
  readonly pipeRevision: number;
  readonly sockets: readonly Socket[];
  /** Filled in again at each tick. */
  readonly opened: Record<string, GasPort>;
}

/** Reads the world for one simulation's actors, and notes what each has read, so that it can sleep until that changes. */
export class Inputs {
  readonly deck: AtmosSimulation | undefined;
  readonly transfers: GasTransfers;
  /** The first `keyCount` have been read. The list is reused, since emptying an array frees its memory. */
  readonly keys: InputKey[] = [];
  keyCount: number = 0;
  readonly #station: StationState;
  readonly #wirings = new WeakMap<DeviceRecord, Wiring>();
  readonly #voxels = new WeakMap<Int3, Socket>();

  constructor(station: StationState) {
    this.deck = station.deck;
    this.transfers = new GasTransfers(station.world);
    this.#station = station;
  }

  portsOf(record: DeviceRecord): Record<string, GasPort> {
    const { position, ports } = record.data;
    const names: readonly string[] = record.kind.ports;
    let wiring = this.#wirings.get(record);
    const pipeRevision = this.#station.pipes.revision;
    if (wiring?.position !== position || wiring.ports !== ports || wiring.pipeRevision !== pipeRevision) {
      const sockets = names.map((name) => this.#socketFor(ports[name], position));
      wiring = { position, ports, pipeRevision, sockets, opened: {} };
      this.#wirings.set(record, wiring);
    }
    const { sockets, opened } = wiring;
    for (let i = 0; i < sockets.length; i++) {
      const socket = sockets[i]!;
      const port = this.#open(socket);
      // A batch reuses its ports, so most ticks give the same one, and a store by name is slow.
      if (port !== socket.lastPort) opened[names[i]!] = port;
      socket.lastPort = port;
    }
    return wiring.opened;
  }

  airAt(position: Int3): GasPort {
    return this.#open(this.#voxelAt(position));
  }

  /** Like `airAt`, and quicker for a position that is used each tick and never changed. */
  airAtFixed(position: Int3): GasPort {
    if (!this.#voxels.has(position)) this.#voxels.set(position, this.#voxelAt(position));
    return this.#open(this.#voxels.get(position)!);
  }

  container(id: ContainerId): GasPort {
    this.keys[this.keyCount++] = id;
    return this.transfers.open(id);
  }

  isOpenToSpace(position: Int3): boolean {
    this.keys[this.keyCount++] = WALLS;
    const { deck } = this;
    return deck?.rooms.at(position)?.isOpenToSpace ?? this.airAt(position).kind !== 'closed';
  }

  stateOf(name: string): Readonly<State> | undefined {
    this.keys[this.keyCount++] = DEVICE_PREFIX + name;
    return this.#station.devices.records.get(name)?.data.state;
  }

  #open({ key, place }: Socket): GasPort {
    if (key !== undefined) this.keys[this.keyCount++] = key;
    return typeof place === 'number' ? this.container(place) : this.transfers.open(place);
  }

  #socketFor(connection: SavedConnection | undefined, own: Int3): Socket {
    const pipe = (layer: string, at: Int3): Socket => {
      const key = pieceKeyOf(layer, at);
      return { key, place: this.#station.pipes.pieces.get(key)?.network.container, lastPort: undefined };
    };
    if (connection === undefined) return this.#voxelAt(own);
    if (typeof connection === 'string') return pipe(connection, own);
    if (connection === null || typeof connection === 'number')
      return { key: undefined, place: connection ?? undefined, lastPort: undefined };
    return connection.layer === undefined ? this.#voxelAt(connection) : pipe(connection.layer, connection);
  }

  #voxelAt({ x, y, z = 0 }: Int3): Socket {
    const { deck } = this;
    return {
      key: deck && showPosition(Int3.floorDiv({ x, y, z }, deck.chunkSize)),
      place: deck && { simulation: deck.id, x, y, z },
      lastPort: undefined,
    };
  }
}
