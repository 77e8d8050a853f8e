import type { CellAddress, FireChange, Footprint, Wind } from '@orrery/fire-core';
import { validate, wholeNumber } from '@orrery/fire-core/internal';
import type { StackAccess } from '@orrery/runtime';
import { OrreryError, show } from '@orrery/runtime/internal';
import * as z from 'zod/mini';
import {
  type FireService,
  optionsShape,
  ServiceBuilder,
  type ServiceOptions,
  type ServiceState,
  type Session,
} from '../service.js';
import { cellShape, footprintShape, keyShape } from '../shapes.js';

/** Something that works against fire until it is removed. Staffing it and paying for it are up to the game. */
export type Defence = { readonly key: string; readonly footprint: Footprint } & (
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

export interface SuppressionState extends ServiceState {
  defences: Record<string, Defence>;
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
  place(stack: StackAccess, defence: Defence): void;
  remove(stack: StackAccess, key: string): void;
  /** Drenches a cell, and splashes a level of water on those that touch it. */
  dumpBucket(
    stack: StackAccess,
    bucket: { readonly cell: CellAddress; readonly contamination?: number },
  ): void;
  /** Beats heat out of a cell: `strength` levels, by default 10. It stays dry, so it can catch again. */
  stamp(stack: StackAccess, blow: { readonly cell: CellAddress; readonly strength?: number }): void;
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
function refresh({ fire, state }: Session<SuppressionState>, changed: Defence): void {
  if (changed.kind === 'sprayer') return;
  const sums = new Map(
    fire.grid.cellsIn(changed.footprint).map((cell) => [cell, { x: 0, y: 0, resistance: 0 }]),
  );
  for (const defence of Object.values(state.defences)) {
    if (defence.kind !== changed.kind) continue;
    for (const sum of fire.grid.cellsIn(defence.footprint).flatMap((cell) => sums.get(cell) ?? [])) {
      if (defence.kind === 'berm') sum.resistance = Math.max(sum.resistance, defence.resistance ?? 15);
      else Object.assign(sum, { x: sum.x + defence.wind.x, y: sum.y + defence.wind.y });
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

function setDefence(session: Session<SuppressionState>, key: string, defence: Defence | undefined): void {
  const { defences } = session.state;
  const old = Object.hasOwn(defences, key) ? defences[key] : undefined;
  if (!old && !defence)
    throw new OrreryError('unknown-defence', 'remove', `no defence has the key ${show(key)}.`);
  if (defence) defences[key] = defence;
  else delete defences[key];
  for (const changed of [old, defence]) if (changed) refresh(session, changed);
}

function spray(session: Session<SuppressionState>): void {
  const { defences, counters } = session.state;
  for (const key of Object.keys(defences).sort()) {
    const defence = defences[key]!;
    if (defence.kind !== 'sprayer') continue;
    const cells = session.fire.grid.cellsIn(defence.footprint);
    counters.sprayedCells += wet(session, cells, defence.water ?? 1, defence.contamination ?? 0);
  }
}

/** Turns sprayers, buckets, stamping, fans and berms into queued water, cooling, wind and resistance. */
export function defineSuppression(options: ServiceOptions = {}): Suppression {
  const common = validate('defineSuppression', 'options', optionsShape({}), options);
  const counters = { sprayedCells: 0, buckets: 0, stamps: 0, waterUsed: 0, contaminatedWaterUsed: 0 };
  const service = new ServiceBuilder<SuppressionState>(
    'fire-suppression',
    common,
    { defences: {}, counters },
    spray,
  );
  const placed = { key: keyShape(), footprint: footprintShape() };
  const contamination = z._default(wholeNumber(0, 7), 0);
  const speed = wholeNumber(-15, 15);
  const defence = z.discriminatedUnion('kind', [
    z.strictObject({
      ...placed,
      kind: z.literal('sprayer'),
      water: z._default(wholeNumber(1, 3), 1),
      contamination,
    }),
    z.strictObject({ ...placed, kind: z.literal('fan'), wind: z.strictObject({ x: speed, y: speed }) }),
    z.strictObject({ ...placed, kind: z.literal('berm'), resistance: z._default(wholeNumber(1, 15), 15) }),
  ]);
  const bucket = z.strictObject({ cell: cellShape(), contamination });
  const blow = z.strictObject({ cell: cellShape(), strength: z._default(wholeNumber(1, 15), 10) });
  return service.build({
    place: service.command('place', defence, (session, given) => setDefence(session, given.key, given)),
    remove: service.command('remove', keyShape(), (session, key) => setDefence(session, key, undefined)),
    dumpBucket: service.command('dumpBucket', bucket, (session, given) => {
      const cell = session.fire.grid.indexOf(given.cell);
      wet(session, [cell], 3, given.contamination);
      wet(session, session.fire.grid.neighboursOf(cell), 1, given.contamination);
      session.state.counters.buckets++;
    }),
    stamp: service.command('stamp', blow, ({ fire, state }, { cell, strength }) => {
      fire.registerChange({ cell, addHeat: -strength });
      state.counters.stamps++;
    }),
  });
}
