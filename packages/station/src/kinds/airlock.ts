import { type GasPort, gasConstant } from '@orrery/api';
import { type DeviceKind, type DeviceTick, defineDevice } from '../devices/definition.js';
import {
  acceptedDoorway,
  barriersOf,
  type Doorway,
  doorway,
  slide,
  stepThrough,
  voxels,
  voxelsOf,
} from './doorway.js';
import { shareIn } from './pumps.js';
import { cubicMetresASecond, PIPE_LIMIT } from './units.js';

export type AirlockSide = 'inner' | 'outer';

type AirlockSettings = Doorway & {
  /** The side to open to. */
  side: AirlockSide;
  /** Voxels between the doors. */
  length: number;
  flowRate: number;
  /** Pa. The chamber counts as empty below it, and as full this near the pressure beyond the door. */
  tolerance: number;
};

type AirlockState = {
  phase: 'closing' | 'draining' | 'filling' | 'opening' | 'open';
  /** The side whose air the chamber holds. */
  holds: AirlockSide;
  /** How open each door is, from 0 to 1. */
  inner: number;
  outer: number;
};

type Tick = DeviceTick<'pipe', AirlockSettings, AirlockState>;

function chamberOf({ position, settings, airAt }: Tick): GasPort[] {
  return Array.from({ length: settings.length }, (_, along) => stepThrough(position, settings.face, along))
    .flatMap((corner) => voxelsOf(corner, settings))
    .map(airAt)
    .filter(({ kind }) => kind === 'gas');
}

function airBeyond({ position, settings, airAt }: Tick, side: AirlockSide): GasPort {
  return airAt(stepThrough(position, settings.face, side === 'inner' ? -1 : settings.length));
}

/** A port that was left out is the chamber's own air, which can neither take nor give the chamber's gas. */
function pipeOf({ ports }: Tick, chamber: readonly GasPort[]): GasPort | undefined {
  return chamber.includes(ports.pipe) ? undefined : ports.pipe;
}

/** Pumps the chamber's air back where it came from, and returns whether it is empty. */
function drain(device: Tick): boolean {
  const { settings, state, deltaSeconds, move } = device;
  const chamber = chamberOf(device);
  if (chamber.every(({ pressure }) => pressure <= settings.tolerance)) return true;
  const pipe = state.holds === 'inner' && pipeOf(device, chamber);
  for (const from of chamber) {
    const moles = from.totalMoles * shareIn(from, (settings.flowRate * deltaSeconds) / chamber.length);
    if (pipe && move({ from, to: pipe, moles, maxPressure: PIPE_LIMIT })) continue;
    move({ from, to: airBeyond(device, state.holds), moles });
  }
  return false;
}

/** Brings the chamber up to the pressure beyond the door that is to open, and returns whether it is there. */
function fill(device: Tick): boolean {
  const { settings, deltaSeconds, move } = device;
  const chamber = chamberOf(device);
  const beyond = airBeyond(device, settings.side);
  if (chamber.every(({ pressure }) => pressure >= beyond.pressure - settings.tolerance)) return true;
  const pipe = settings.side === 'inner' && pipeOf(device, chamber);
  const from = pipe && pipe.pressure > settings.tolerance ? pipe : beyond;
  const moles = (settings.flowRate * deltaSeconds * beyond.pressure) / (gasConstant * from.temperature);
  for (const to of chamber) move({ from, to, moles: moles / chamber.length, maxPressure: beyond.pressure });
  return false;
}

function cycle(device: Tick): AirlockState['phase'] {
  const { settings, state, deltaSeconds } = device;
  const { side } = settings;
  const other = side === 'inner' ? 'outer' : 'inner';
  if (state[other] > 0) {
    state[other] = slide(state[other], false, settings, deltaSeconds);
    return 'closing';
  }
  if (state.holds !== side && !drain(device)) return 'draining';
  state.holds = side;
  if (state[side] === 0 && !fill(device)) return 'filling';
  state[side] = slide(state[side], true, settings, deltaSeconds);
  return state[side] < 1 ? 'opening' : 'open';
}

/**
 * A chamber with a door at each end, of which at most one is ever open. It starts at the device's voxel and runs
 * `length` voxels towards `face`, which points outwards. Set `side` to cycle it: it shuts the other door, empties the
 * chamber, fills it from the new side, opens, and emits `'cycled'`. Inner air goes to and from the pipe, or the room
 * behind the inner door if the pipe is full, empty or left out.
 */
export const airlock: DeviceKind<'pipe', AirlockSettings, AirlockState> = /* @__PURE__ */ defineDevice({
  name: 'airlock',
  ports: ['pipe'],
  settings: { side: 'inner' as AirlockSide, length: 1, flowRate: 2, tolerance: 2000, ...doorway },
  accepts: {
    ...acceptedDoorway,
    side: ['inner', 'outer'],
    length: voxels,
    flowRate: cubicMetresASecond,
    tolerance: { min: 10, unit: 'Pa' },
  },
  start: ({ side }): AirlockState => ({
    phase: 'open',
    holds: side,
    inner: Number(side === 'inner'),
    outer: Number(side === 'outer'),
  }),
  barriers: ({ position, settings, state }) => [
    ...barriersOf(stepThrough(position, settings.face, -1), settings, state.inner),
    ...barriersOf(stepThrough(position, settings.face, settings.length - 1), settings, state.outer),
  ],
  tick(device) {
    const phase = cycle(device);
    if (phase === 'open' && device.state.phase !== 'open') device.emit('cycled');
    device.state.phase = phase;
  },
});
