import type { CellAddress, FireChange, Footprint, Wind } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import { type StackAccess, Table } from '@orrery/runtime';
import { OrreryError, show } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { overlapOf } from '../mapping/map-cells.js';
import {
  type FireService,
  type FireServiceOptions,
  type FireServiceState,
  requireServiceOptions,
  ServiceBuilder,
  type Session,
} from '../service.js';
import { cellShape, footprintShape, keyShape } from '../shapes.js';

/** Something that works against fire until it is removed. Staffing it and paying for it are up to the game. */
export type Defense = { readonly key: string; readonly footprint: Footprint } & (
  | {
      readonly kind: 'sprayer';
      /** Levels of water a tick for each cell, 1 to 3. Default 1. */
      readonly water?: number | undefined;
      /** Of its water, 0 to 7. Default 0. */
      readonly contamination?: number | undefined;
    }
  | {
      readonly kind: 'fan';
      /** Added to the wind in its footprint. Fans add up. */
      readonly wind: Wind;
    }
  | {
      readonly kind: 'berm';
      /** Fifteenths of the spread that it stops. The strongest berm counts. Default 15. */
      readonly resistance?: number | undefined;
    }
);

export interface SuppressionState extends FireServiceState {
  /** Fans and berms, which work without being visited. */
  defenses: Table<Defense, string>;
  sprayers: Table<Defense, string>;
  counters: {
    sprayedCells: number;
    buckets: number;
    stamps: number;
    waterUsed: number;
    contaminatedWaterUsed: number;
  };
}

export interface Suppression extends FireService<SuppressionState> {
  /** Adds a sprayer, fan or berm, or replaces the one of the same key. */
  place(stack: StackAccess, defense: Defense): void;
  remove(stack: StackAccess, key: string): void;
  /** Drenches a cell, and splashes a level of water on those that touch it. */
  dumpBucket(
    stack: StackAccess,
    bucket: { readonly cell: CellAddress; readonly contamination?: number },
  ): void;
  /** Beats heat out of a cell: `strength` levels, by default 10. It stays dry, so it can catch again. */
  stamp(stack: StackAccess, order: { readonly cell: CellAddress; readonly strength?: number }): void;
}

/** Water stays only on fuel and ash. Bad water works as well as clean, and contaminates what it wets. */
function wet(
  { fire, state: { counters } }: Session<SuppressionState>,
  cells: readonly number[],
  water: number,
  contamination: number,
): number {
  const changes: FireChange[] = [];
  for (const cell of cells) {
    const present = fire.getCell(cell);
    const used = Math.min(water, 3 - present.water);
    if (used === 0 || present.fuel + present.ash === 0) continue;
    changes.push({ cell, addWater: water, contaminate: contamination });
    counters.waterUsed += used;
    if (contamination > 0) counters.contaminatedWaterUsed += used;
  }
  fire.registerChanges(changes);
  return changes.length;
}

/** Works out afresh the wind or the resistance of every cell that `changed` covers. */
function refresh({ fire, state }: Session<SuppressionState>, changed: Defense): void {
  if (changed.kind === 'sprayer') return;
  const sums = new Map(
    fire.grid.cellsIn(changed.footprint).map((cell) => [cell, { x: 0, y: 0, resistance: 0 }]),
  );
  for (const defense of state.defenses.values()) {
    if (defense.kind !== changed.kind || !overlapOf(defense.footprint, changed.footprint)) continue;
    for (const sum of fire.grid.cellsIn(defense.footprint).flatMap((cell) => sums.get(cell) ?? [])) {
      if (defense.kind === 'berm') sum.resistance = Math.max(sum.resistance, defense.resistance ?? 15);
      else Object.assign(sum, { x: sum.x + defense.wind.x, y: sum.y + defense.wind.y });
    }
  }
  const limit = (speed: number): number => Math.max(-15, Math.min(15, speed));
  fire.registerChanges(
    Array.from(sums, ([cell, { x, y, resistance }]) =>
      changed.kind === 'fan'
        ? { cell, windX: limit(x), windY: limit(y) }
        : { cell, spreadResistance: resistance },
    ),
  );
}

function setDefense(session: Session<SuppressionState>, key: string, defense: Defense | undefined): void {
  const { defenses, sprayers } = session.state;
  const old = defenses.get(key) ?? sprayers.get(key);
  if (!old && !defense)
    throw new OrreryError('unknown-defense', 'remove', `no defence has the key ${show(key)}.`);
  for (const table of [defenses, sprayers]) table.delete(key);
  if (defense) (defense.kind === 'sprayer' ? sprayers : defenses).set(key, defense);
  for (const changed of [old, defense]) if (changed) refresh(session, changed);
}

function spray(session: Session<SuppressionState>): void {
  const { sprayers, counters } = session.state;
  for (const defense of sprayers.values()) {
    if (defense.kind !== 'sprayer') continue;
    const cells = session.fire.grid.cellsIn(defense.footprint);
    counters.sprayedCells += wet(session, cells, defense.water ?? 1, defense.contamination ?? 0);
  }
}

/** Turns sprayers, buckets, stamping, fans and berms into queued water, cooling, wind and resistance. */
export function defineSuppression(options: FireServiceOptions = {}): Suppression {
  const common = requireServiceOptions('defineSuppression', options, {});
  const counters = { sprayedCells: 0, buckets: 0, stamps: 0, waterUsed: 0, contaminatedWaterUsed: 0 };
  const placed = { key: keyShape(), footprint: footprintShape() };
  const contamination = z._default(wholeNumber(0, 7), 0);
  const speed = wholeNumber(-15, 15);
  const defense = z.discriminatedUnion('kind', [
    z.strictObject({
      ...placed,
      kind: z.literal('sprayer'),
      water: z._default(wholeNumber(1, 3), 1),
      contamination,
    }),
    z.strictObject({ ...placed, kind: z.literal('fan'), wind: z.strictObject({ x: speed, y: speed }) }),
    z.strictObject({ ...placed, kind: z.literal('berm'), resistance: z._default(wholeNumber(1, 15), 15) }),
  ]);
  const service = new ServiceBuilder<SuppressionState>(common, {
    defaultKey: 'fire-suppression',
    state: { defenses: new Table(), sprayers: new Table(), counters },
    stateShapes: () => ({ defenses: z.record(z.string(), defense), sprayers: z.record(z.string(), defense) }),
    tablesOf(saved: { defenses: Record<string, Defense> }) {
      const those = (areSprayers: boolean): Table<Defense, string> =>
        new Table(
          Object.entries(saved.defenses).filter(([, { kind }]) => (kind === 'sprayer') === areSprayers),
        );
      return { defenses: those(false), sprayers: those(true) };
    },
    onStep: spray,
  });
  const bucket = z.strictObject({ cell: cellShape(), contamination });
  const order = z.strictObject({ cell: cellShape(), strength: z._default(wholeNumber(1, 15), 10) });
  return service.build({
    place: service.command('place', defense, (session, given) => setDefense(session, given.key, given)),
    remove: service.command('remove', keyShape(), (session, key) => setDefense(session, key, undefined)),
    dumpBucket: service.command('dumpBucket', bucket, (session, given) => {
      const cell = session.fire.grid.indexOf(given.cell);
      wet(session, [cell], 3, given.contamination);
      wet(session, session.fire.grid.neighborsOf(cell), 1, given.contamination);
      session.state.counters.buckets++;
    }),
    stamp: service.command('stamp', order, ({ fire, state }, { cell, strength }) => {
      fire.registerChange({ cell, addHeat: -strength });
      state.counters.stamps++;
    }),
  });
}
