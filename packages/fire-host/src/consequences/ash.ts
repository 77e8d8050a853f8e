import type { CellAddress, FireCell, FireSimulator, Footprint } from '@orrery/fire-core';
import { cellLayout, readBits, transportLayout, wholeNumber } from '@orrery/fire-core/internal';
import type { StackAccess } from '@orrery/runtime';
import * as z from 'zod/mini';
import {
  type FireService,
  type FireServiceOptions,
  type FireServiceState,
  requireServiceOptions,
  ServiceBuilder,
  type Session,
  ticksIn,
} from '../service.js';
import { callbackShape, cellShape } from '../shapes.js';

/** Clean ash is `fertile`, unless it lies in a material whose ash is `spent`. Contaminated ash is a hazard. */
export type AshStatus = 'none' | 'fertile' | 'spent' | 'tainted';

export interface WaterTaint {
  /** The cell whose water took the ash. */
  readonly cellIndex: number;
  /** Its contamination from the next tick on. */
  readonly level: number;
}

export interface AshOptions extends FireServiceOptions {
  /** Ticks of the fire between two levels of clean ash fading. Default: ten minutes' worth. */
  readonly cleanFadeTicks?: number | undefined;
  /** Default: twenty minutes' worth. */
  readonly taintedFadeTicks?: number | undefined;
  /** The most cells that lose a level to water in one tick. The others wait their turn. Default 256. */
  readonly maxWashesPerTick?: number | undefined;
  /** Each washed level of tainted ash contaminates the water by one level, up to this. Default 2. */
  readonly maxWaterTaint?: number | undefined;
  /** For a game that keeps water quality of its own. */
  readonly onWaterTainted?: ((taint: WaterTaint, stack: StackAccess) => void) | undefined;
}

export interface AshState extends FireServiceState {
  isSurveyed: boolean;
  /** Levels whose removal has been queued since this tick of the fire, so that none is taken twice. */
  promised: { fireTick: number; levels: Record<number, number> };
  awaitingWash: number[];
  counters: {
    /** Cells that hold clean ash now. */
    cleanCells: number;
    taintedCells: number;
    /** The rest count levels of ash so far. */
    collected: number;
    applied: number;
    faded: number;
    washed: number;
    waterTaints: number;
  };
}

export interface Ash extends FireService<AshState> {
  statusAt(stack: StackAccess, cell: CellAddress): AshStatus;
  /** The growth bonus, from 0 to 1. Only fertile ash gives one. */
  fertilityAt(stack: StackAccess, cell: CellAddress): number;
  /** The cells of the footprint where a gatherer would find fertile ash. Ash that is still falling does not count. */
  findFertile(stack: StackAccess, footprint: Footprint): number[];
  /** Queues the removal of fertile ash, by default all of it, and returns how many levels the gatherer gets. */
  collect(stack: StackAccess, order: { readonly cell: CellAddress; readonly amount?: number }): number;
  /** Queues fertile ash onto a cell, which holds 7 levels at most. Contaminated ground will taint it. */
  apply(stack: StackAccess, order: { readonly cell: CellAddress; readonly amount: number }): void;
}

function statusOf({ ash, ashContamination, ashQuality }: FireCell): AshStatus {
  if (ash === 0) return 'none';
  if (ashContamination > 0) return 'tainted';
  return ashQuality === 'spent' ? 'spent' : 'fertile';
}

/** A queued removal would miss ash that has moved on by then, and the same levels could be taken again below. */
function isLying(fire: FireSimulator, cell: number): boolean {
  const below = cell - fire.grid.size.x * fire.grid.size.y;
  if (below < 0) return true;
  const { terrain, ash } = fire.getCell(below);
  return terrain || ash === 7;
}

/** Queues the removal of up to `wanted` levels, and returns how many there were to take. */
function take({ fire, state }: Session<AshState>, cell: number, wanted: number): number {
  const fireTick = fire.lastStep.tick;
  if (state.promised.fireTick !== fireTick) state.promised = { fireTick, levels: {} };
  const promised = state.promised.levels[cell] ?? 0;
  const amount = Math.min(wanted, fire.getCell(cell).ash - promised);
  if (amount <= 0 || !isLying(fire, cell)) return 0;
  fire.registerChange({ cell, addAsh: -amount });
  state.promised.levels[cell] = promised + amount;
  return amount;
}

/** The cell's own water, or else standing water that it touches. */
function waterTouching(fire: FireSimulator, cell: number): number | undefined {
  if (fire.getCell(cell).water > 0) return cell;
  return fire.grid.neighborsOf(cell).find((neighbour) => {
    const { water, materialClass } = fire.getCell(neighbour);
    return water > 0 && (materialClass === 'water' || materialClass === 'badwater');
  });
}

/** Brings the counts of ashen cells up to date, and returns the cells where ash and water may just have met. */
function follow({ fire, state }: Session<AshState>): number[] {
  const ashOf = (transport: number): number => readBits(transport, transportLayout.ash);
  const count = (transport: number, sign: number): void => {
    const isTainted = readBits(transport, transportLayout.ashContamination) > 0;
    if (ashOf(transport) > 0) state.counters[isTainted ? 'taintedCells' : 'cleanCells'] += sign;
  };
  const suspects: number[] = [];
  if (!state.isSurveyed) {
    state.isSurveyed = true;
    fire.captureField().transport.forEach((transport, cell) => {
      count(transport, 1);
      if (ashOf(transport) > 0) suspects.push(cell);
    });
    return suspects;
  }
  const { cellIndices, before, after } = fire.lastStep.deltas;
  cellIndices.forEach((cell, i) => {
    count(before.transport[i]!, -1);
    count(after.transport[i]!, 1);
    const isWet = readBits(after.cells[i]!, cellLayout.water) > 0;
    if (isWet) suspects.push(cell, ...fire.grid.neighborsOf(cell));
    else if (ashOf(after.transport[i]!) > ashOf(before.transport[i]!)) suspects.push(cell);
  });
  return suspects;
}

// A cell's turn comes once a period, so no cell needs a timer.
function fade(session: Session<AshState>, period: number, isTainted: boolean): void {
  const {
    fire,
    state: { counters },
  } = session;
  if (counters[isTainted ? 'taintedCells' : 'cleanCells'] === 0) return;
  for (
    let cell = period - 1 - ((fire.lastStep.tick - 1) % period);
    cell < fire.grid.cellCount;
    cell += period
  ) {
    if (fire.getCell(cell).ashContamination > 0 === isTainted) counters.faded += take(session, cell, 1);
  }
}

/**
 * Reads the simulation's ash, and queues its collection, spreading, fading and washing away. It keeps none
 * itself.
 *
 * - Clean ash is `fertile`, with a bonus of level / 7. `tainted` ash gives none and cannot be collected, nor can
 *   `spent` ash, which lies in a material of that ash quality.
 * - `collect` never hands a level out twice, although its removal waits for the next tick.
 * - Ash that is still falling is not collected, faded or washed.
 * - A level fades every 10 minutes, or 20 if it is tainted. `cleanFadeTicks` and `taintedFadeTicks` set other
 *   periods.
 * - Ash in a wet cell, or touching a lake, washes away by a level a tick, in at most `maxWashesPerTick` (256)
 *   cells. Each tainted level raises that water's contamination by one, up to `maxWaterTaint` (2), and calls
 *   `onWaterTainted`.
 */
export function defineAsh(options: AshOptions = {}): Ash {
  const settings = requireServiceOptions('defineAsh', options, {
    cleanFadeTicks: z.optional(wholeNumber(1)),
    taintedFadeTicks: z.optional(wholeNumber(1)),
    maxWashesPerTick: z._default(wholeNumber(0), 256),
    maxWaterTaint: z._default(wholeNumber(0, 7), 2),
    onWaterTainted: z.optional(callbackShape<AshOptions['onWaterTainted']>()),
  });

  function wash(session: Session<AshState>, suspects: readonly number[]): void {
    const { fire, state, stack } = session;
    const wet = [...new Set([...state.awaitingWash, ...suspects])].filter(
      (cell) => fire.getCell(cell).ash > 0 && waterTouching(fire, cell) !== undefined,
    );
    const washed = wet.splice(0, settings.maxWashesPerTick);
    state.awaitingWash = [...wet, ...washed];
    for (const cell of washed) {
      if (take(session, cell, 1) === 0) continue;
      state.counters.washed++;
      if (fire.getCell(cell).ashContamination === 0) continue;
      const cellIndex = waterTouching(fire, cell)!;
      const present = fire.getCell(cellIndex).soilContamination;
      const level = Math.max(present, Math.min(settings.maxWaterTaint, present + 1));
      fire.registerChange({ cell: cellIndex, contaminate: level });
      state.counters.waterTaints++;
      session.attempt(() => settings.onWaterTainted?.({ cellIndex, level }, stack));
    }
  }

  const counters = {
    cleanCells: 0,
    taintedCells: 0,
    collected: 0,
    applied: 0,
    faded: 0,
    washed: 0,
    waterTaints: 0,
  };
  const { cleanFadeTicks, taintedFadeTicks, maxWashesPerTick, maxWaterTaint } = settings;
  const service = new ServiceBuilder<AshState>(settings, {
    defaultKey: 'fire-ash',
    state: { isSurveyed: false, promised: { fireTick: 0, levels: {} }, awaitingWash: [], counters },
    options: { cleanFadeTicks, taintedFadeTicks, maxWashesPerTick, maxWaterTaint },
    stateShapes: (cellIndex) => ({
      promised: z.object({ fireTick: z.number(), levels: z.record(z.string(), wholeNumber(0, 7)) }),
      awaitingWash: z.array(cellIndex),
    }),
    onStep(session) {
      wash(session, follow(session));
      fade(session, cleanFadeTicks ?? ticksIn(session.fire, 600), false);
      fade(session, taintedFadeTicks ?? ticksIn(session.fire, 1200), true);
    },
  });
  const collection = z.strictObject({ cell: cellShape(), amount: z._default(wholeNumber(1), 7) });
  const collect = service.command('collect', collection, (session, { cell, amount }) => {
    const index = session.fire.grid.indexOf(cell);
    if (statusOf(session.fire.getCell(index)) === 'fertile')
      session.state.counters.collected += take(session, index, amount);
  });
  const application = z.strictObject({ cell: cellShape(), amount: wholeNumber(1, 7) });
  const statusAt: Ash['statusAt'] = (stack, cell) => statusOf(service.fireIn(stack).getCell(cell));
  return service.build<Ash>({
    statusAt,
    fertilityAt: (stack, cell) =>
      statusAt(stack, cell) === 'fertile' ? service.fireIn(stack).getCell(cell).ash / 7 : 0,
    findFertile(stack, footprint) {
      const fire = service.fireIn(stack);
      return fire.grid
        .cellsIn(footprint)
        .filter((cell) => statusAt(stack, cell) === 'fertile' && isLying(fire, cell));
    },
    collect(stack, order) {
      const before = service.stateIn(stack).counters.collected;
      collect(stack, order);
      return service.stateIn(stack).counters.collected - before;
    },
    apply: service.command('apply', application, ({ fire, state }, { cell, amount }) => {
      fire.registerChange({ cell, addAsh: amount });
      state.counters.applied += amount;
    }),
  });
}
