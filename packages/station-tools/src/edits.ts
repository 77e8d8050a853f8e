import type { VoxelPosition } from '@orrery/api';
import { show } from '@orrery/runtime/engine';
import type { Connection, Device, PipeOptions, PipePath, Setting, Station } from '@orrery/station';
import { choose, findMember, type OperationTable, refuse, resolve, type World } from '@orrery/toolkit';
import {
  amount,
  type MemberTarget,
  member,
  name,
  passedOn,
  type Reference,
  reference,
  voxel,
} from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';

/** As in the API, but a container is `{ container }`, with its id or label. */
type PortTarget = string | (VoxelPosition & { layer?: string | undefined }) | { container: Reference } | null;

interface DeviceParts {
  readonly ports?: Readonly<Record<string, PortTarget>> | undefined;
  readonly settings?: Readonly<Record<string, Setting>> | undefined;
}

export interface StationEdits {
  layPipe(args: MemberTarget & PipePath & PipeOptions): void;
  cutPipe(args: MemberTarget & PipePath): void;
  burstPipe(args: MemberTarget & { position: VoxelPosition; layer?: string | undefined }): void;
  addDevice(
    args: MemberTarget & DeviceParts & { kind: string; name?: string | undefined; position: VoxelPosition },
  ): { name: string };
  setDevice(args: MemberTarget & { name: string; settings: NonNullable<DeviceParts['settings']> }): void;
  connectDevice(args: MemberTarget & { name: string; ports: NonNullable<DeviceParts['ports']> }): void;
  moveDevice(args: MemberTarget & { name: string; position: VoxelPosition }): void;
  removeDevice(args: MemberTarget & { name: string }): void;
}

export const stationOf = (world: World, target: MemberTarget): Station =>
  findMember<Station>(world, 'station', target.member).simulation;

function deviceOf(world: World, target: MemberTarget & { name: string }): Device {
  return (
    stationOf(world, target).getDevice(target.name) ??
    refuse(`there is no device ${show(target.name)}`, 'not-found')
  );
}

function toConnections(
  world: World,
  station: Station,
  ports: DeviceParts['ports'] = {},
): Record<string, Connection> {
  const toConnection = (target: PortTarget): Connection =>
    typeof target === 'object' && target && 'container' in target
      ? resolve(world, 'container', target.container, station.world.getContainer.bind(station.world))
      : target;
  return Object.fromEntries(Object.entries(ports).map(([port, target]) => [port, toConnection(target)]));
}

const pipePath = () => ({ member: member(), path: z.array(voxel()), layer: z.optional(name()) });
const deviceTarget = () => ({ member: member(), name: name() });
const settings = () => passedOn('Settings of its kind, by name.');
const ports = (): z.ZodMiniType<NonNullable<DeviceParts['ports']>> =>
  z.record(
    z.string(),
    z.union(
      [
        name(),
        z.strictObject({ x: z.int(), y: z.int(), z: z.optional(z.int()), layer: z.optional(name()) }),
        z.strictObject({ container: reference() }),
        z.null(),
      ],
      'expected a layer, a voxel with or without a layer, { container } or null',
    ),
  );

export const stationEdits: OperationTable<StationEdits, World> = {
  layPipe: {
    description: 'Lays pipe along the corners of a path.',
    input: () => ({
      ...pipePath(),
      volume: z.optional(amount()),
      conductance: z.optional(amount()),
      burstPressure: z.optional(amount()),
    }),
    run: ({ member, ...pipe }, world) => stationOf(world, { member }).layPipe(pipe),
  },
  cutPipe: {
    description: 'Removes the pipe along a path, and caps the ends.',
    input: pipePath,
    run: ({ member, ...pipe }, world) => stationOf(world, { member }).cutPipe(pipe),
  },
  burstPipe: {
    description: 'Removes one piece of pipe, and leaves the ends open.',
    input: () => ({ member: member(), position: voxel(), layer: z.optional(name()) }),
    run(args, world) {
      if (!stationOf(world, args).burstPipe(args.position, args.layer))
        refuse('there is no such pipe there', 'not-found');
    },
  },
  addDevice: {
    description: 'Adds a vent, pump, door or other device.',
    input: () => ({
      member: member(),
      kind: name(),
      name: z.optional(name()),
      position: voxel(),
      ports: z.optional(ports()),
      settings: z.optional(settings()),
    }),
    run({ member, kind, ports, ...options }, world) {
      const station = stationOf(world, { member });
      const chosen = choose(Object.fromEntries(station.kinds.map((each) => [each.name, each])), kind, 'kind');
      return {
        name: station.addDevice(chosen, { ...options, ports: toConnections(world, station, ports) }).name,
      };
    },
  },
  setDevice: {
    description: "Changes some of a device's settings.",
    input: () => ({ ...deviceTarget(), settings: settings() }),
    run: (args, world) => deviceOf(world, args).set(args.settings),
  },
  connectDevice: {
    description: "Changes some of a device's connections.",
    input: () => ({ ...deviceTarget(), ports: ports() }),
    run: (args, world) =>
      deviceOf(world, args).connect(toConnections(world, stationOf(world, args), args.ports)),
  },
  moveDevice: {
    description: 'Moves a device to another voxel.',
    input: () => ({ ...deviceTarget(), position: voxel() }),
    run: (args, world) => deviceOf(world, args).moveTo(args.position),
  },
  removeDevice: {
    description: 'Removes a device.',
    input: deviceTarget,
    run: (args, world) => deviceOf(world, args).remove(),
  },
};
