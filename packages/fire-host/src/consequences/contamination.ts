import type { CellAddress, FireCell, FireDelta, Footprint } from '@orrery/fire-core';
import { transportLayout, wholeNumber, writeBits } from '@orrery/fire-core/internal';
import type { StackAccess } from '@orrery/runtime';
import * as z from 'zod/mini';
import {
  deltasWhere,
  type FireService,
  type FireServiceOptions,
  type FireServiceState,
  requireServiceOptions,
  ServiceBuilder,
} from '../service.js';
import { callbackShape, footprintShape } from '../shapes.js';

/** Levels from 0 to 7. */
export interface ContaminationLevels {
  /** Of the soil, fuel or water in the cell. Bad water and unknown materials count as 7. */
  readonly ground: number;
  readonly smoke: number;
  readonly ash: number;
}

/** Counts for one tick, or since the start. */
export interface ContaminationReport {
  /** Units of contaminated fuel that burnt. */
  fuelBurnt: number;
  /** Levels of contaminated water that boiled off while holding a fire back. Their cells stay contaminated. */
  waterBoiled: number;
  /** Times that a cell's smoke became contaminated. */
  smokeCells: number;
  ashCells: number;
}

export interface ContaminationOptions extends FireServiceOptions {
  /** Called in each tick in which fire has spread contamination or met it. */
  readonly onReport?: ((report: Readonly<ContaminationReport>, stack: StackAccess) => void) | undefined;
}

export interface ContaminationState extends FireServiceState {
  counters: ContaminationReport;
}

export interface Contamination extends FireService<ContaminationState> {
  levelsAt(stack: StackAccess, cell: CellAddress): ContaminationLevels;
  /** Raises the ground's contamination to `level`, from 1 to 7. It never lowers it. */
  contaminate(stack: StackAccess, spill: { readonly footprint: Footprint; readonly level: number }): void;
}

function groundLevelOf({ contaminationBehavior, soilContamination }: FireCell): number {
  return contaminationBehavior === 'tainted-source' || contaminationBehavior === 'fail-closed'
    ? 7
    : soilContamination;
}

function reportOn(deltas: Iterable<FireDelta>): ContaminationReport {
  const report = { fuelBurnt: 0, waterBoiled: 0, smokeCells: 0, ashCells: 0 };
  for (const { before, after, fuelBurnt } of deltas) {
    if (groundLevelOf(before) > 0) {
      report.fuelBurnt += fuelBurnt;
      if (after.water < before.water && after.steam > 0) report.waterBoiled++;
    }
    if (before.smokeContamination === 0 && after.smokeContamination > 0) report.smokeCells++;
    if (before.ashContamination === 0 && after.ashContamination > 0) report.ashCells++;
  }
  return report;
}

/** Tells the fire where the game's world is contaminated, and the game what fire has made of that. */
export function defineContamination(options: ContaminationOptions = {}): Contamination {
  const { onReport, ...common } = requireServiceOptions('defineContamination', options, {
    onReport: z.optional(callbackShape<ContaminationOptions['onReport']>()),
  });
  const { smokeContamination, ashContamination, steam } = transportLayout;
  const signs = [smokeContamination, ashContamination, steam].reduce(
    (mask, field) => writeBits(mask, field, -1),
    0,
  );
  const service = new ServiceBuilder<ContaminationState>(common, {
    defaultKey: 'fire-contamination',
    state: { counters: reportOn([]) },
    onStep({ fire, state, stack, attempt }) {
      const { deltas } = fire.lastStep;
      const mayMatter = (i: number): boolean =>
        deltas.fuelBurnt[i]! > 0 || (deltas.after.transport[i]! & signs) !== 0;
      const report = reportOn(deltasWhere(deltas, mayMatter));
      for (const [name, count] of Object.entries(report))
        state.counters[name as keyof ContaminationReport] += count;
      if (Object.values(report).some((count) => count > 0)) attempt(() => onReport?.(report, stack));
    },
  });
  const spill = z.strictObject({ footprint: footprintShape(), level: wholeNumber(1, 7) });
  return service.build({
    levelsAt(stack: StackAccess, address: CellAddress) {
      const cell = service.fireIn(stack).getCell(address);
      return { ground: groundLevelOf(cell), smoke: cell.smokeContamination, ash: cell.ashContamination };
    },
    contaminate: service.command('contaminate', spill, ({ fire }, { footprint, level }) => {
      fire.registerChanges(fire.grid.cellsIn(footprint).map((cell) => ({ cell, contaminate: level })));
    }),
  });
}
