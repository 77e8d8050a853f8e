import type { AtmosSimulation, AtmosWorld, ContainerId, GasContainer, VoxelPosition } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import {
  compareText,
  coreOf,
  Engine,
  OrreryError,
  requireArray,
  requireFunction,
  requireNumber,
  requireOptions,
  show,
  wrongValue,
} from '@orrery/runtime/engine';
import { requireConnections } from './devices/connections.js';
import type { AnyDeviceKind, DeviceKind } from './devices/definition.js';
import { type Connections, Device, type SettingChanges } from './devices/device.js';
import type { PipePath } from './engine/commands.js';
import { StationRules } from './engine/rules.js';
import type { StationEvent, StationState } from './engine/station-state.js';
import { builtInDevices } from './kinds/built-in.js';
import { DEFAULT_LAYER, type Piece, type PipeOptions, pieceKeyOf, requireCorners } from './pipes/piece.js';
import { requirePosition } from './positions.js';

export interface StationOptions {
  /** Kinds of device of your own. The built-in ones are always there. */
  readonly devices?: readonly AnyDeviceKind[] | undefined;
  /** Ticks a second. Default: the gas world's. */
  readonly tickRate?: number | undefined;
}

export interface DeviceOptions<Port extends string, S> {
  /** Unique in the station. Default: its kind and place, such as `vent@3,4,0`. */
  readonly name?: string | undefined;
  readonly position: VoxelPosition;
  /** One port may be left out. It then uses the air of the device's own voxel. */
  readonly ports?: Connections<Port> | undefined;
  readonly settings?: SettingChanges<S> | undefined;
}

/** One piece of pipe, as it was when it was read. */
export interface Pipe extends Readonly<Record<keyof PipeOptions, number>> {
  readonly layer: string;
  readonly position: Int3;
  /** The container that holds the gas of its whole network. It changes when networks merge or split. */
  readonly network: ContainerId;
}

function describePiece({ layer, position, millilitres, conductance, burstPressure, network }: Piece): Pipe {
  return {
    layer,
    position: { ...position },
    volume: millilitres / 1e6,
    conductance,
    burstPressure,
    network: network.container,
  };
}

function requireKinds(own: readonly AnyDeviceKind[]): AnyDeviceKind[] {
  const kinds = [...new Set([...builtInDevices, ...requireArray('Station', 'devices', own)])];
  for (const [index, kind] of kinds.entries()) {
    requireFunction('Station', 'the tick of each device', kind?.tick);
    if (kinds.findIndex(({ name }) => name === kind.name) < index)
      throw new OrreryError(
        'duplicate',
        'Station',
        `two kinds of device are named ${show(kind.name)}. Rename yours.`,
      );
  }
  return kinds;
}

/** The pipes and devices of one gas simulation. Put it in a stack with that simulation's world. */
export class Station extends Engine {
  readonly world: AtmosWorld;
  readonly #state: StationState;

  /** Given a world, it uses whichever simulation is the world's first. */
  constructor(atmos: AtmosSimulation | AtmosWorld, options: StationOptions = {}) {
    const deck = atmos && 'world' in atmos ? atmos : undefined;
    const world = deck?.world ?? (atmos as AtmosWorld);
    if (coreOf(world)?.info.kind !== 'atmos')
      throw wrongValue('Station', 'the first argument', 'an AtmosSimulation or an AtmosWorld', atmos);
    const { devices = [], tickRate = world.info.tickRate } = requireOptions('Station', options, [
      'devices',
      'tickRate',
    ]);
    requireNumber('Station', 'tickRate', tickRate, 0.001, 100_000);
    const { state } = new StationRules(world, deck?.id ?? null, requireKinds(devices), tickRate);
    super(state.core);
    this.world = world;
    this.#state = state;
  }

  /** Undefined while it does not exist. */
  get simulation(): AtmosSimulation | undefined {
    return this.#live('simulation').deck;
  }

  /** The built-in kinds, then yours. */
  get kinds(): readonly DeviceKind[] {
    return [...this.#state.devices.kinds.values()];
  }

  /** In order of name. */
  get devices(): readonly Device[] {
    const records = [...this.#live('devices').devices.records.values()];
    return records
      .sort((a, b) => compareText(a.name, b.name))
      .map((record) => new Device(this.#state, record));
  }

  /** Every piece, in order of layer, z, y and x. */
  get pipes(): readonly Pipe[] {
    return [...this.#live('pipes').pipes.pieces.values()]
      .sort((a, b) => compareText(a.layer, b.layer) || Int3.compare(a.position, b.position))
      .map(describePiece);
  }

  /** Rises when a piece is laid or cut, restores included, so that you know when to draw them again. */
  get pipeRevision(): number {
    return this.#state.pipes.revision;
  }

  /** Rises when a device comes, goes or changes, restores included. */
  get deviceRevision(): number {
    return this.#state.devices.revision;
  }

  /** Lays empty pieces, which join the networks that they touch. It repairs any burst on the way. */
  layPipe(pipe: PipePath & PipeOptions): void {
    this.#state.core.run('layPipe', { ...pipe, path: requireCorners('layPipe', pipe?.path) });
  }

  /** Removes pieces and caps the ends. Each piece's gas goes into its voxel, or is removed if that is solid. */
  cutPipe(pipe: PipePath): void {
    this.#state.core.run('cutPipe', { ...pipe, path: requireCorners('cutPipe', pipe?.path) });
  }

  /** Removes a piece and leaves the ends open, as too much pressure does. Returns whether there was one. */
  burstPipe(position: VoxelPosition, layer?: string): boolean {
    return this.#state.core.run('burstPipe', {
      position: requirePosition('burstPipe', 'position', position),
      layer,
    });
  }

  getPipe(position: VoxelPosition, layer: string = DEFAULT_LAYER): Pipe | undefined {
    const key = pieceKeyOf(layer, requirePosition('getPipe', 'position', position));
    const piece = this.#live('getPipe').pipes.pieces.get(key);
    return piece && describePiece(piece);
  }

  /** The gas of the whole network that a piece is in. Fetch it again after pieces have been laid or cut. */
  getPipeGas(position: VoxelPosition, layer?: string): GasContainer | undefined {
    const pipe = this.getPipe(position, layer);
    return pipe && this.world.getContainer(pipe.network);
  }

  addDevice<Port extends string, S, T>(
    kind: DeviceKind<Port, S, T>,
    options: DeviceOptions<NoInfer<Port>, NoInfer<S>>,
  ): Device<Port, S, T> {
    const operation = 'addDevice';
    const { devices, core } = this.#live(operation);
    const { ports } = devices.requireKind(operation, kind?.name);
    const name = core.run<string>(operation, {
      ...requireOptions(operation, options, ['name', 'position', 'ports', 'settings']),
      kind: kind.name,
      position: requirePosition(operation, 'position', options.position),
      ports: requireConnections(operation, ports, options.ports ?? {}),
    });
    return new Device(this.#state, devices.records.get(name)!);
  }

  /** With a kind, the handle has that kind's types, and a device of another kind gives undefined. */
  getDevice<Port extends string = string, S = DeviceKind['settings'], T = Device['state']>(
    name: string,
    kind?: DeviceKind<Port, S, T>,
  ): Device<Port, S, T> | undefined {
    const record = this.#live('getDevice').devices.records.get(name);
    return record && (!kind || kind.name === record.kind.name) ? new Device(this.#state, record) : undefined;
  }

  /**
   * Calls `listener` at the end of the station's tick, for what devices have emitted and for pipes that pressure has
   * burst. It is part of the tick, and may change the world. Returns the function that unsubscribes.
   */
  onEvent(listener: (event: StationEvent) => void): () => void {
    return this.#live('onEvent').listeners.subscribe('onEvent', listener);
  }

  #live(operation: string): StationState {
    this.#state.core.requireAlive(operation);
    return this.#state;
  }
}
