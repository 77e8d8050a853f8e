import type { AtmosWorld } from '@orrery/api';
import type { Context } from '@orrery/ecs';
import type { FireSimulator } from '@orrery/fire-core';
import { formatHash } from '@orrery/maths';
import type { PhysicsContext } from '@orrery/physics';
import type { Simulation } from '@orrery/runtime';
import type { SandRect, SandWorld } from '@orrery/sand';
import { findBody } from '@orrery/scenes/internal';
import { measureGas, type ValueRange } from '@orrery/sim-drawer';
import { homeOf } from '../output/sand-picture.js';
import { countPresent } from './sand.js';

/** The figures of one engine, by its kind. An engine of another kind has only the kind. */
export type Observation =
  | {
      readonly kind: 'atmos';
      readonly moles: number;
      readonly joules: number;
      /** Moles by account. */
      readonly ledger: Readonly<Record<string, number>>;
      readonly simulations: readonly {
        readonly id: number;
        readonly digest: string;
        readonly moles: number;
        readonly chunkCount: number;
        readonly awakeChunkCount: number;
        /** Among the voxels that hold gas. */
        readonly pressure: ValueRange | undefined;
        readonly temperature: ValueRange | undefined;
        readonly windSpeed: ValueRange | undefined;
      }[];
    }
  | ({ readonly kind: 'physics' } & BodyCounts)
  | {
      readonly kind: 'fire';
      readonly burningCount: number;
      readonly burntCount: number;
      readonly isIdle: boolean;
    }
  | SandObservation
  | { readonly kind: 'ecs'; readonly entityCount: number }
  | { readonly kind: string };

function observeGas(world: AtmosWorld, flag: (anomaly: string) => void): Observation {
  const { amount, moles, joules } = world.getTotals();
  const ledger = world.getLedger();
  const { added, ...losses } = ledger;
  if (Object.values(losses).reduce((sum, account) => sum + account.amount, amount) !== added.amount)
    flag('the ledger does not balance, so a raw write was not booked');
  const simulations = world.simulations.map((simulation) => {
    const chunks = simulation.chunks.map((chunk) => simulation.getChunkSnapshot(chunk));
    return {
      id: simulation.id,
      digest: formatHash(simulation.computeDigest()),
      moles: simulation.getTotals().moles,
      chunkCount: chunks.length,
      awakeChunkCount: simulation.awakeChunkCount,
      pressure: measureGas(chunks, 'pressure'),
      temperature: measureGas(chunks, 'temperature'),
      windSpeed: measureGas(chunks, 'wind'),
    };
  });
  const accounts = Object.entries(ledger).map(([name, account]) => [name, account.moles]);
  return { kind: 'atmos', moles, joules, ledger: Object.fromEntries(accounts), simulations };
}

interface BodyCounts {
  readonly colliderCount: number;
  readonly dynamicCount: number;
  readonly awakeCount: number;
  /** Those at the speed limit. */
  readonly runawayCount: number;
}

export function countBodies(physics: PhysicsContext): BodyCounts {
  const bodies = physics.getColliderIds().flatMap((id) => findBody(physics, id) ?? []);
  const dynamic = bodies.filter(({ motionType }) => motionType === 'dynamic');
  const limit = 0.999 * physics.environment.maxSpeed;
  return {
    colliderCount: physics.colliderCount,
    dynamicCount: dynamic.length,
    awakeCount: dynamic.filter(({ isSleeping }) => !isSleeping).length,
    runawayCount: dynamic.filter(({ linearVelocity: { x, y, z = 0 } }) => Math.hypot(x, y, z) > limit).length,
  };
}

function observeBodies(physics: PhysicsContext, flag: (anomaly: string) => void): Observation {
  const counts = countBodies(physics);
  if (counts.runawayCount > 0)
    flag('some bodies are at the speed limit, and may have fallen out of the level');
  return { kind: 'physics', ...counts };
}

interface SandObservation {
  readonly kind: 'sand';
  /** The world's home, which is all of a small one. */
  readonly rect: SandRect;
  /** Cells and particles in `rect`, by material. */
  readonly counts: Readonly<Record<string, number>>;
  readonly awakeChunks: number;
  readonly changedChunks: number;
  readonly particles: number;
  readonly bodies: number;
  readonly isSettled: boolean;
}

export function observeSand(sand: SandWorld): SandObservation {
  const rect = homeOf(sand);
  const { awakeChunks, changedChunks, particles, bodies } = sand.stats;
  const counts = countPresent(sand, rect);
  return {
    kind: 'sand',
    rect,
    counts,
    awakeChunks,
    changedChunks,
    particles,
    bodies,
    isSettled: sand.isSettled,
  };
}

export function observeEngine(simulation: Simulation, flag: (anomaly: string) => void): Observation {
  const { kind } = simulation.info;
  if (kind === 'atmos') return observeGas(simulation as AtmosWorld, flag);
  if (kind === 'physics') return observeBodies(simulation as PhysicsContext, flag);
  if (kind === 'sand') return observeSand(simulation as SandWorld);
  if (kind === 'ecs') return { kind, entityCount: (simulation as Context).entityCount };
  if (kind !== 'fire') return { kind };
  const { burningCount, burntCount, isIdle } = simulation as FireSimulator;
  return { kind, burningCount, burntCount, isIdle };
}
