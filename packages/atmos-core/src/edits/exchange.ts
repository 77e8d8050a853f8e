import { pow } from '@orrery/maths';
import { Parcel, Reading, type Vessel } from '../gas/parcel.js';
import type { Store } from '../storage/store.js';

/** A place may always lose gas, even if flow has filled it beyond what an edit may put there. */
function prepare(operation: string, vessel: Vessel, before: Parcel, after: Parcel): void {
  if (!(after.amount <= before.amount && after.energy <= before.energy)) after.requireWithin(operation);
  vessel.prepare(operation, after);
}

/** Lets `change` alter a copy of what a place holds, then stores that and books the difference. */
export function exchange<T>(
  store: Store,
  operation: string,
  vessel: Vessel,
  change: (contents: Parcel) => T,
): T {
  const before = vessel.read(new Parcel(store.rules.gases));
  const after = before.clone();
  const result = change(after);
  if (after.equals(before)) return result;
  store.requireStaying(operation, after);
  prepare(operation, vessel, before, after);
  store.ledger.bookEdit(before, after);
  vessel.write(after);
  return result;
}

/** The gas that stays has pushed the rest out, and cools along its adiabat. The gas that leaves takes that work. */
function doExpansionWork(store: Store, staying: Parcel, leaving: Parcel): void {
  const { amount, gamma } = new Reading().take(staying, store.rules);
  const work = Math.trunc(staying.energy * (1 - pow(amount / (amount + leaving.amount), gamma - 1)));
  staying.energy -= work;
  leaving.energy += work;
}

/** Moves what `take` removes from one place into another, different one. Nothing enters or leaves the world. */
export function transfer(
  store: Store,
  operation: string,
  from: Vessel,
  to: Vessel,
  take: (contents: Parcel) => Parcel,
): Parcel {
  const source = from.read(new Parcel(store.rules.gases));
  const moved = take(source);
  if (moved.isNothing) return moved;
  if (store.rules.expansionWork) doExpansionWork(store, source, moved);
  const before = to.read(new Parcel(store.rules.gases));
  const after = before.clone().add(moved);
  prepare(operation, to, before, after);
  to.write(after);
  from.write(source);
  return moved;
}
