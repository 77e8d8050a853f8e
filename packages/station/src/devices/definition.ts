import type { BarrierOptions, Face, GasFlow, GasPort, HeatFlow } from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import {
  frozenCopy,
  requireArray,
  requireFunction,
  requireName,
  requireOptions,
} from '@orrery/runtime/engine';
import { type Accepted, requireSettings, type Settings, type State, type Widened } from './settings.js';

/** What a device's `tick` sees and does. Its functions can be destructured. */
export interface DeviceTick<Port extends string = string, S = Settings, T = State> {
  readonly position: Int3;
  readonly settings: Readonly<S>;
  /** Change it in place. Other devices see the change from the next tick. */
  readonly state: T;
  /** The gas at each port, as it was before any device of this tick. */
  readonly ports: Readonly<Record<Port, GasPort>>;
  readonly deltaSeconds: number;
  /** The names of the world's gases. */
  readonly gases: readonly string[];
  /** Asks for gas to move. Flows of one call shrink together. Returns false if nothing can move. */
  move(...flows: readonly GasFlow[]): boolean;
  /** Asks for heat to move. Returns false if none can. */
  moveHeat(flow: HeatFlow): boolean;
  /** The gas of any voxel. */
  airAt(position: Int3): GasPort;
  /** Whether a voxel is in a room that is open to space, or is itself void or outside. */
  isOpenToSpace(position: Int3): boolean;
  /** Another device's state, if there is one of that name. */
  stateOf(name: string): Readonly<State> | undefined;
  /** Reports an event to the station's listeners. */
  emit(type: string): void;
}

/** A barrier that a device keeps on a face. */
export interface DeviceBarrier extends BarrierOptions {
  readonly position: Int3;
  readonly face: Face;
}

/** A kind of device. */
export interface DeviceKind<Port extends string = string, S = Settings, T = State> {
  /** Its name in saves and commands. */
  readonly name: string;
  /** The names of its connections. */
  readonly ports: readonly Port[];
  /** The default of each setting: a number, a boolean, a string or a list of strings. */
  readonly settings: Readonly<S>;
  /** What some settings may be. Any other number must be from 0 to a billion. */
  readonly accepts?: { readonly [Key in keyof S]?: Accepted } | undefined;
  /** A new device's state: numbers, booleans and strings. */
  start?(settings: Readonly<S>): T;
  /**
   * The barriers that it keeps, such as a door's. They follow every change, and go when it is removed. Where several
   * devices share a face, the least open barrier counts. One that is missing, as in a new chunk, is put back by the
   * station's next tick.
   */
  barriers?(
    device: Pick<DeviceTick<Port, S, Readonly<T>>, 'position' | 'settings' | 'state'>,
  ): DeviceBarrier[];
  /**
   * It must depend on its argument alone, so count time in `state`. A device that has moved nothing, emitted nothing
   * and left its state as it was sleeps until something that it has read changes.
   */
  tick(device: DeviceTick<Port, S, T>): void;
}

// biome-ignore lint/suspicious/noExplicitAny: each kind has settings and a state of its own, which it both takes and gives
export type AnyDeviceKind = DeviceKind<any, any, any>;

/** Defines a kind of device. Pass it to the station in `devices`. */
export function defineDevice<
  const Port extends string = never,
  S extends object = Record<never, never>,
  T extends object = Record<never, never>,
>(
  kind: Partial<Pick<DeviceKind<Port, S>, 'ports' | 'settings'>> &
    Omit<DeviceKind<Port, Widened<NoInfer<S>>, T>, 'ports' | 'settings'>,
): DeviceKind<Port, Widened<S>, T> {
  const operation = 'defineDevice';
  requireOptions(operation, kind, ['name', 'ports', 'settings', 'accepts', 'start', 'barriers', 'tick']);
  requireName(operation, 'name', kind.name);
  const { ports = [], settings = {}, accepts = {} } = kind;
  for (const port of requireArray(operation, 'ports', ports)) requireName(operation, 'each port', port);
  requireFunction(operation, 'tick', kind.tick);
  for (const name of ['start', 'barriers'] as const)
    if (kind[name] !== undefined) requireFunction(operation, name, kind[name]);
  const data = frozenCopy(operation, 'kind', { ports, settings, accepts });
  requireOptions<Settings>(operation, accepts as Settings, Object.keys(settings), 'accepts');
  requireSettings(operation, data, settings);
  return Object.freeze({ ...kind, ...data }) as DeviceKind<Port, Widened<S>, T>;
}
