import type { AtmosSimulation, AtmosSimulationId, AtmosWorld } from '@orrery/api';
import { findMember, refuse, resolve, type Shape, type World } from '@orrery/toolkit';
import { type MemberTarget, member, type Reference, reference } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';

export interface GasTarget extends MemberTarget {
  /** Default: the selected one, or else the first. */
  readonly simulation?: Reference | undefined;
}

export const gasTarget = (): Shape<GasTarget> => ({ member: member(), simulation: z.optional(reference()) });

export const atmosOf = (world: World, target: MemberTarget): AtmosWorld =>
  findMember<AtmosWorld>(world, 'atmos', target.member).simulation;

export function simulationOf(world: World, target: GasTarget): AtmosSimulation {
  const { name, simulation: atmos } = findMember<AtmosWorld>(world, 'atmos', target.member);
  if (target.simulation !== undefined)
    return resolve(world, 'simulation', target.simulation, (id: AtmosSimulationId) =>
      atmos.getSimulation(id),
    );
  const { selected } = world;
  return (
    (selected?.member === name ? atmos.getSimulation(selected.id as AtmosSimulationId) : undefined) ??
    atmos.simulations[0] ??
    refuse('the gas world has no simulation. Use addSimulation first', 'not-found')
  );
}
