import type { ContainerId, GasContainer, GasMixture, GasParcel, GasPortion } from '@orrery/api';
import { type OperationTable, resolve, type World } from '@orrery/toolkit';
import { amount, type MemberTarget, member, name, type Reference, reference } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { atmosOf, simulationOf } from '../targets.js';
import { type Cell, cell } from './links.js';

/** A container's id or label, or a voxel. */
type Vessel = Reference | Cell;

export interface ContainerEdits {
  addContainer(args: MemberTarget & { volume: number }): { id: number };
  removeContainer(args: MemberTarget & { container: Reference }): void;
  transferGas(args: MemberTarget & GasPortion & { from: Vessel; to: Vessel }): GasParcel;
}

function containerOf(world: World, target: MemberTarget, container: Reference): GasContainer {
  return resolve(world, 'container', container, (id: ContainerId) => atmosOf(world, target).getContainer(id));
}

function mixtureOf(world: World, member: string | undefined, vessel: Vessel): GasMixture {
  if (typeof vessel !== 'object') return containerOf(world, { member }, vessel);
  const { simulation, ...position } = vessel;
  return simulationOf(world, { member, simulation }).getMixture(position);
}

const vessel = (): z.ZodMiniType<Vessel> =>
  z.union([reference(), cell()], "expected a container's id or label, or a voxel");

export const containerEdits: OperationTable<ContainerEdits, World> = {
  addContainer: {
    description: 'Adds an empty canister of a volume in m³.',
    input: () => ({ member: member(), volume: amount() }),
    run: (args, world) => ({ id: atmosOf(world, args).createContainer({ volume: args.volume }).id }),
  },
  removeContainer: {
    description: 'Removes a canister, with its gas.',
    input: () => ({ member: member(), container: reference() }),
    run: (args, world) => containerOf(world, args, args.container).destroy(),
  },
  transferGas: {
    description: 'Moves gas between voxels or canisters, by default all of it.',
    input: () => ({
      member: member(),
      from: vessel(),
      to: vessel(),
      moles: z.optional(amount()),
      ratio: z.optional(amount()),
      volume: z.optional(amount()),
      gases: z.optional(z.array(name())),
    }),
    run: ({ member, from, to, ...portion }, world) =>
      mixtureOf(world, member, from).transferTo(mixtureOf(world, member, to), portion),
  },
};
