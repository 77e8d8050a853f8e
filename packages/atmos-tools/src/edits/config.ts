import type { AtmosConfigOptions, GasOptions } from '@orrery/api';
import { show } from '@orrery/runtime/engine';
import { type OperationTable, refuse, type World } from '@orrery/toolkit';
import { amount, type MemberTarget, member, name, passedOn } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { atmosOf } from '../targets.js';

export interface GasConfigEdits {
  addGas(args: MemberTarget & GasOptions): void;
  removeGas(args: MemberTarget & { name: string }): void;
  updateConfig(args: MemberTarget & { config: AtmosConfigOptions }): void;
  setSolverEnabled(args: MemberTarget & { name: string; isEnabled: boolean }): void;
  resetSolvers(args: MemberTarget): void;
}

export const gasConfig = (): z.ZodMiniType<AtmosConfigOptions> =>
  passedOn('Options of AtmosConfig, such as gases, reactions, speedOfSound and gravity.');

export const gasConfigEdits: OperationTable<GasConfigEdits, World> = {
  addGas: {
    description: 'Registers a gas.',
    input: () => ({
      member: member(),
      name: name(),
      molarHeatCapacity: z.optional(amount()),
      molarMass: z.optional(amount()),
      diffusion: z.optional(amount()),
      condensation: z.optional(z.strictObject({ boilingPoint: amount(), latentHeat: amount() })),
    }),
    run({ member, ...gas }, world) {
      const atmos = atmosOf(world, { member });
      atmos.setConfig(atmos.config.with({ gases: [...atmos.config.toJSON().gases!, gas] }));
    },
  },
  removeGas: {
    description: 'Drops a gas that the world no longer holds.',
    input: () => ({ member: member(), name: name() }),
    run(args, world) {
      const atmos = atmosOf(world, args);
      if (!atmos.config.gases.get(args.name)) refuse(`there is no gas ${show(args.name)}`, 'unknown-gas');
      const gases = atmos.config.toJSON().gases!.filter((gas) => gas.name !== args.name);
      atmos.setConfig(atmos.config.with({ gases }));
    },
  },
  updateConfig: {
    description: "Replaces the given options of the gas world's configuration.",
    input: () => ({ member: member(), config: gasConfig() }),
    run(args, world) {
      const atmos = atmosOf(world, args);
      atmos.setConfig(atmos.config.with(args.config));
    },
  },
  setSolverEnabled: {
    description: 'Turns a stage of the gas pipeline on or off.',
    input: () => ({ member: member(), name: name(), isEnabled: z.boolean() }),
    run: (args, world) => atmosOf(world, args).solvers.setEnabled(args.name, args.isEnabled),
  },
  resetSolvers: {
    description: 'Turns every stage on.',
    input: () => ({ member: member() }),
    run(args, world) {
      const { solvers } = atmosOf(world, args);
      for (const stage of solvers.stages) if (!stage.isEnabled) solvers.setEnabled(stage.name, true);
    },
  },
};
