import type { FireChange, FireSimulator } from '@orrery/fire-core';
import type { Claim } from './sources.js';

// A cell holds only its winner's fuel. This remembers what is left of the sources that it hides, so that none comes
// back whole when it is uncovered.

interface Remains {
  fuel: number;
  burnHistory: number;
}

export interface RemainsState {
  /** By source key, which is empty for scenery, and then by cell. Fuel that is still whole has no entry. */
  remains: Record<string, Record<number, Remains>>;
  /** The cells whose winner has changed since this tick of the fire, which shows the change only after its next. */
  handovers: { fireTick: number; cells: Record<number, { from: string | null; to: string | null }> };
}

const keyOf = (claim: Claim | undefined): string | null => (claim ? (claim.source.key ?? '') : null);

function find({ remains }: RemainsState, key: string | null, cell: number): Remains | undefined {
  return key !== null && Object.hasOwn(remains, key) ? remains[key]![cell] : undefined;
}

function store({ remains }: RemainsState, key: string, cell: number, left: Remains | undefined): void {
  const cells = Object.hasOwn(remains, key) ? remains[key]! : {};
  if (left) cells[cell] = left;
  else delete cells[cell];
  remains[key] = cells;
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
  const earlier = state.handovers.cells[cell];
  state.handovers.cells[cell] = { from: earlier ? earlier.from : keyOf(from), to: keyOf(to) };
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

/** For sources that are removed, or replaced by new ones of the same keys: the running step burns nothing of theirs. */
export function disown({ handovers }: RemainsState, keys: ReadonlySet<string | null>): void {
  for (const handover of Object.values(handovers.cells)) if (keys.has(handover.from)) handover.from = null;
}

/** Once the fire has ticked: charges the old winners for the step that was running when they were covered. */
export function settle(state: RemainsState, fire: FireSimulator): void {
  const { tick, deltas } = fire.lastStep;
  const { fireTick, cells } = state.handovers;
  if (fireTick === tick) return;
  state.handovers = { fireTick: tick, cells: {} };
  if (Object.keys(cells).length === 0) return;
  deltas.cellIndices.forEach((cell, position) => {
    const from = cells[cell]?.from ?? null;
    if (from === null || deltas.fuelBurnt[position] === 0) return;
    const { before, after, fuelBurnt } = deltas.get(position);
    const { fuel, burnHistory } = find(state, from, cell) ?? before;
    const left = { fuel: Math.max(0, fuel - fuelBurnt), burnHistory: Math.min(15, burnHistory + fuelBurnt) };
    store(state, from, cell, left);
    if (from !== cells[cell]!.to || after.fuel <= left.fuel) return;
    // It was covered and uncovered within the tick, so its cell has been given fuel that has burnt since.
    fire.registerChange({ cell, addFuel: -fuelBurnt });
    state.handovers.cells[cell] = { from, to: from };
  });
  // A winner's fuel is in its cell.
  for (const [cell, { to }] of Object.entries(cells))
    if (to !== null && !(cell in state.handovers.cells)) store(state, to, Number(cell), undefined);
  for (const [key, left] of Object.entries(state.remains))
    if (Object.keys(left).length === 0) delete state.remains[key];
}
