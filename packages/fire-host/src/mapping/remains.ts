import type { FireChange, FireSimulator } from '@orrery/fire-core';
import { Table } from '@orrery/runtime';
import { numberedTable } from '../service.js';
import type { Claim } from './sources.js';

// A cell holds only its winner's fuel. This remembers what is left of the sources that it hides, so that none comes
// back whole when it is uncovered.

interface Remains {
  fuel: number;
  burnHistory: number;
}

/** The keys of a cell's old and new winner. */
interface Handover {
  from: string | null;
  to: string | null;
}

export interface RemainsState {
  /** By cell, and then by source key, which is empty for scenery. Fuel that is still whole has no entry. */
  remains: Table<Record<string, Remains>>;
  /** The cells whose winner has changed since `handoverTick` of the fire, which shows that only after its next. */
  handovers: Table<Handover>;
  handoverTick: number;
}

/** The same in a state of version 1. */
export interface PlainRemains {
  remains?: Record<string, Record<number, Remains>>;
  handovers?: { fireTick: number; cells: Record<number, Handover> };
}

export function createRemains({ remains = {}, handovers }: PlainRemains = {}): RemainsState {
  const state: RemainsState = {
    remains: new Table(),
    handovers: numberedTable(handovers?.cells),
    handoverTick: handovers?.fireTick ?? 0,
  };
  for (const [key, cells] of Object.entries(remains))
    for (const [cell, left] of Object.entries(cells)) store(state, key, Number(cell), left);
  return state;
}

const keyOf = (claim: Claim | undefined): string | null => (claim ? (claim.source.key ?? '') : null);

function find({ remains }: RemainsState, key: string | null, cell: number): Remains | undefined {
  const byKey = remains.get(cell) ?? {};
  return key !== null && Object.hasOwn(byKey, key) ? byKey[key] : undefined;
}

function store({ remains }: RemainsState, key: string, cell: number, left: Remains | undefined): void {
  const byKey: Record<string, Remains> = { ...remains.get(cell) };
  if (left) byKey[key] = left;
  else delete byKey[key];
  if (Object.keys(byKey).length > 0) remains.set(cell, byKey);
  else remains.delete(cell);
}

/** For sources that are removed, or replaced by new ones of the same keys. `cells` has all of theirs. */
export function forgetRemains(
  state: RemainsState,
  keys: ReadonlySet<string>,
  cells: readonly number[],
): void {
  for (const cell of cells)
    for (const key of Object.keys(state.remains.get(cell) ?? {}))
      if (keys.has(key)) store(state, key, cell, undefined);
}

/** The parts of a change that give a claim's cell what is left of it. */
export function fuelFor(state: RemainsState, claim: Claim, cell: number): Partial<FireChange> {
  const left = find(state, keyOf(claim), cell);
  if (!left) return { fuel: claim.fuel, flammability: claim.flammability };
  if (left.fuel > 0 || left.burnHistory === 0) return { ...left, flammability: claim.flammability };
  // As the rules leave a cell that has burnt out.
  const { terrain, materialClass } = claim.profile;
  const isGround = materialClass === 'terrain' || materialClass === 'infrastructure';
  return { ...left, flammability: 0, terrain: terrain && isGround };
}

/** Notes that a cell's winner changes. `staying` are the claims that it has both before and after. */
export function handOver(
  state: RemainsState,
  fire: FireSimulator,
  cell: number,
  [from, to]: readonly [Claim | undefined, Claim | undefined],
  staying: readonly Claim[],
): void {
  const earlier = state.handovers.get(cell);
  state.handovers.set(cell, { from: earlier ? earlier.from : keyOf(from), to: keyOf(to) });
  // The cell still shows the winner from before the earlier change, which has been noted.
  if (earlier) return;
  const { fuel, burnHistory } = fire.getCell(cell);
  for (const claim of staying) {
    let left = { fuel, burnHistory };
    if (claim.source !== from?.source) {
      // What was hidden has burnt as far as its cover has.
      const was = find(state, keyOf(claim), cell) ?? { fuel: claim.fuel, burnHistory: 0 };
      const share = burnHistory === 0 ? 0 : burnHistory / (fuel + burnHistory);
      const lost = Math.max(0, was.fuel - Math.floor(claim.fuel * (1 - share) + 1e-9));
      left = { fuel: was.fuel - lost, burnHistory: Math.min(15, was.burnHistory + lost) };
    }
    const isWhole = left.fuel === claim.fuel && left.burnHistory === 0;
    store(state, keyOf(claim)!, cell, isWhole ? undefined : left);
  }
}

/** For the same sources: the running step burns nothing of theirs. */
export function disown(
  { handovers }: RemainsState,
  keys: ReadonlySet<string | null>,
  cells: readonly number[],
): void {
  for (const cell of cells)
    if (keys.has(handovers.get(cell)?.from ?? null)) handovers.update(cell, { from: null });
}

/** Once the fire has ticked: charges the old winners for the step that was running when they were covered. */
export function settle(state: RemainsState, fire: FireSimulator): void {
  const { tick, deltas } = fire.lastStep;
  if (state.handoverTick === tick) return;
  state.handoverTick = tick;
  if (state.handovers.size === 0) return;
  const cells = new Map(state.handovers);
  state.handovers.clear();
  deltas.cellIndices.forEach((cell, position) => {
    const from = cells.get(cell)?.from ?? null;
    if (from === null || deltas.fuelBurnt[position] === 0) return;
    const { before, after, fuelBurnt } = deltas.get(position);
    const { fuel, burnHistory } = find(state, from, cell) ?? before;
    const left = { fuel: Math.max(0, fuel - fuelBurnt), burnHistory: Math.min(15, burnHistory + fuelBurnt) };
    store(state, from, cell, left);
    if (from !== cells.get(cell)!.to || after.fuel <= left.fuel) return;
    // It was covered and uncovered within the tick, so its cell has been given fuel that has burnt since.
    fire.registerChange({ cell, addFuel: -fuelBurnt });
    state.handovers.set(cell, { from, to: from });
  });
  // A winner's fuel is in its cell.
  for (const [cell, { to }] of cells)
    if (to !== null && !state.handovers.has(cell)) store(state, to, cell, undefined);
}
