import { quantaPerJoule, quantaPerMole } from '@orrery/atmos-core';
import { type Chunk, type GasWorld, measureTotals, type Parcel } from '@orrery/atmos-core/internal';

/** An amount of gas, exact in quanta. */
export interface GasTotals {
  /** Quanta by gas: every registered gas, and any former one that this total involves. */
  readonly amounts: Readonly<Record<string, bigint>>;
  /** Quanta of all gases together. */
  readonly amount: bigint;
  /** Quanta. */
  readonly energy: bigint;
  /** `amount`, rounded to a number. */
  readonly moles: number;
  /** `energy`, rounded to a number. */
  readonly joules: number;
}

/** Everything that has entered or left a world. It holds exactly `added` minus all the others. */
export interface GasLedger {
  /** By edits. */
  readonly added: GasTotals;
  /** By edits, or with a chunk, simulation or container. */
  readonly removed: GasTotals;
  /** Into void. */
  readonly vented: GasTotals;
  /** From voxels below 0.01 Pa. */
  readonly cleanedUp: GasTotals;
  /** From voxels made solid with no open voxel to take their gas. */
  readonly walledIn: GasTotals;
  /** As liquid. Its energy is negative where latent heat stayed behind. */
  readonly condensed: GasTotals;
  /** Used by reactions. What they made, heat included, is negative. */
  readonly reacted: GasTotals;
  /** Heat that solids and radiators have sent into void. */
  readonly radiated: GasTotals;
  /** What the outside has taken. What it has given is negative. */
  readonly outside: GasTotals;
}

function describe(
  { store }: GasWorld,
  entries: Iterable<readonly [string, bigint]>,
  energy: bigint,
): GasTotals {
  const amounts: Record<string, bigint> = Object.fromEntries([
    ...store.rules.gases.map(({ name }) => [name, 0n]),
    ...entries,
  ]);
  const amount = Object.values(amounts).reduce((sum, quanta) => sum + quanta, 0n);
  return {
    amounts,
    amount,
    energy,
    moles: Number(amount) / quantaPerMole,
    joules: Number(energy) / quantaPerJoule,
  };
}

export function readTotals(
  world: GasWorld,
  chunks: readonly Chunk[],
  parcels?: readonly Parcel[],
): GasTotals {
  const [energy, ...amounts] = measureTotals(world.store, chunks, parcels);
  return describe(
    world,
    world.store.rules.gases.map(({ name }, id) => [name, amounts[id]!]),
    energy!,
  );
}

export function readLedger(world: GasWorld): GasLedger {
  const accounts = Object.entries(world.store.ledger.balances);
  return Object.fromEntries(
    accounts.map(([account, { amounts, energy }]) => [account, describe(world, amounts, energy)]),
  ) as Record<keyof GasLedger, GasTotals>;
}
