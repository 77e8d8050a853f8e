import type { Barrier } from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import type { Accepted, Device, Pipe, Setting, Station } from '@orrery/station';
import {
  type EngineKind,
  type FrameReader,
  type Meter,
  needs,
  type OperationTable,
  refuse,
  remembered,
  type Workspace,
} from '@orrery/toolkit';
import { type MemberTarget, memberTarget, name } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { stationOf } from './edits.js';

export interface DeviceSummary extends Pick<Device, 'name' | 'position' | 'ports' | 'settings' | 'state'> {
  readonly kind: string;
}

export interface KindSummary {
  readonly name: string;
  readonly ports: readonly string[];
  readonly settings: Readonly<Record<string, Setting>>;
  readonly accepts: Readonly<Record<string, Accepted | undefined>>;
}

interface NetworkSummary {
  readonly container: number;
  readonly layer: string;
  /** Of its first piece. */
  readonly position: Int3;
  readonly pieceCount: number;
  /** Pa. */
  readonly pressure: number;
  /** K. */
  readonly temperature: number;
  readonly totalMoles: number;
}

/** Each list is left out unless it has changed. */
export interface StationFrame {
  readonly member: string;
  /** The gas simulation that it is in. */
  readonly simulation: number | undefined;
  readonly pipes?: readonly Pipe[] | undefined;
  readonly devices?: readonly DeviceSummary[] | undefined;
  readonly barriers?: readonly Barrier[] | undefined;
}

export interface StationReadings {
  listDevices(args: MemberTarget): { devices: DeviceSummary[] };
  listDeviceKinds(args: MemberTarget): { kinds: KindSummary[] };
  listPipeNetworks(args: MemberTarget): { networks: NetworkSummary[] };
}

function listDevices({ devices }: Station): DeviceSummary[] {
  return devices.map(({ name, kind, position, ports, settings, state }) => ({
    name,
    kind: kind.name,
    position,
    ports,
    settings,
    state,
  }));
}

function listNetworks({ pipes, world }: Station): NetworkSummary[] {
  const networks = new Map<number, NetworkSummary>();
  for (const { network, layer, position } of pipes) {
    const known = networks.get(network);
    if (known) networks.set(network, { ...known, pieceCount: known.pieceCount + 1 });
    else {
      const { pressure = 0, temperature = 0, totalMoles = 0 } = world.getContainer(network) ?? {};
      networks.set(network, {
        container: network,
        layer,
        position,
        pieceCount: 1,
        pressure,
        temperature,
        totalMoles,
      });
    }
  }
  return [...networks.values()];
}

export const stationReadings: OperationTable<StationReadings, Workspace> = {
  listDevices: {
    description: "Lists a station's devices, with their settings and state.",
    input: memberTarget,
    run: (target, { project }) => ({ devices: listDevices(stationOf(project, target)) }),
  },
  listDeviceKinds: {
    description: 'Lists the kinds of device, with their ports and default settings.',
    input: memberTarget,
    run: (target, { project }) => ({
      kinds: stationOf(project, target).kinds.map(({ name, ports, settings, accepts = {} }) => ({
        name,
        ports,
        settings,
        accepts,
      })),
    }),
  },
  listPipeNetworks: {
    description: "Lists a station's pipe networks, with their gas.",
    input: memberTarget,
    run: (target, { project }) => ({ networks: listNetworks(stationOf(project, target)) }),
  },
};

export function observeStation(station: Station): object {
  const devices = listDevices(station);
  return {
    pipePieces: station.pipes.length,
    pipeNetworks: listNetworks(station).length,
    devices: devices.length,
    problems: Object.fromEntries(
      devices.flatMap(({ name, state: { problem = 'none' } }) =>
        problem === 'none' ? [] : [[name, problem]],
      ),
    ),
  };
}

const readStation: FrameReader<Station> = (
  { name, simulation: station },
  { since },
  revisions,
): StationFrame => {
  const deck = station.simulation;
  const walls = deck?.chunks.reduce((latest, { wallRevision }) => Math.max(latest, wallRevision), 0);
  const isNew = (thing: object, ...signs: unknown[]): boolean => revisions.of(thing, ...signs) > since;
  const keys = keysOf(station);
  return {
    member: name,
    simulation: deck?.id,
    pipes: isNew(keys.pipes, station.pipeRevision) ? station.pipes : undefined,
    devices: isNew(keys.devices, station.deviceRevision) ? listDevices(station) : undefined,
    barriers: isNew(keys.barriers, deck?.chunks, walls) ? (deck?.getBarriers() ?? []) : undefined,
  };
};

/** `Revisions` dates objects, so each list of a station has one to stand for it. */
const listKeys = /* @__PURE__ */ new WeakMap<Station, Record<'pipes' | 'devices' | 'barriers', object>>();

const keysOf = (station: Station) =>
  remembered(listKeys, station, () => ({ pipes: {}, devices: {}, barriers: {} }));

export const stationFrames: EngineKind<Station>['frames'] = { lists: { stations: readStation } };

function ofPipe(unit: string, quantity: 'pressure' | 'temperature'): Meter<Station> {
  return {
    unit,
    read: (station, probe) =>
      (station.getPipeGas(needs(probe, 'position'), probe.layer) ??
        refuse('there is no such pipe there', 'not-found'))[quantity],
  };
}

export const stationProbes: EngineKind<Station>['probes'] = {
  input: () => ({ layer: z.optional(name()) }),
  quantities: {
    pipePressure: /* @__PURE__ */ ofPipe('Pa', 'pressure'),
    pipeTemperature: /* @__PURE__ */ ofPipe('K', 'temperature'),
  },
};
