// The constraint graph. Union-find joins bodies into islands, and greedy colouring gives no dynamic body two manifolds
// of one colour, so that those of a colour can be solved at once.

import { DYNAMIC } from '../../src/state/codes';
import { bodyAt } from '../state/body';
import { staticList } from '../state/list';
import { manifoldAt, pairAt, pairs } from '../state/pair';
import { moverAt } from './movers';

/** Manifolds that no colour can take get this one, and a batch each. */
const OVERFLOW = 32;
/** A bin for each dimension, colour and number of points. */
const BIN_COUNT = 2 * (OVERFLOW + 1) * 4;

@unmanaged
export class Contact {
  pair: i32;
  manifold: i32;
  bin: i32;

  /** Contacts of one group may share a batch. */
  // @inline
  get group(): i32 {
    return this.bin >> 2;
  }

  // @inline
  get isOverflow(): bool {
    return this.bin >> 3 === OVERFLOW;
  }
}

const contacts = staticList(offsetof<Contact>());
/** Pointers to the contacts, in the order in which they are solved. */
export const ordered = staticList(4);
const binStarts = memory.data(BIN_COUNT * 4, 4);

export function islandOf(index: i32): i32 {
  let at = index;
  while (moverAt(at).island !== at) {
    moverAt(at).island = moverAt(moverAt(at).island).island;
    at = moverAt(at).island;
  }
  return at;
}

function sortByBin(): void {
  let start = 0;
  for (let at: usize = binStarts; at < binStarts + BIN_COUNT * 4; at += 4) {
    const count = load<i32>(at);
    store<i32>(at, start);
    start += count;
  }
  ordered.reserve(contacts.count);
  ordered.count = contacts.count;
  for (let i = 0; i < contacts.count; i++) {
    const next = binStarts + changetype<Contact>(contacts.at(i)).bin * 4;
    store<usize>(ordered.at(load<i32>(next)), contacts.at(i));
    store<i32>(next, load<i32>(next) + 1);
  }
}

export function buildGraph(): void {
  contacts.count = 0;
  memory.fill(binStarts, 0, BIN_COUNT * 4);
  for (let slot = 0; slot < pairs.count; slot++) {
    const pair = pairAt(slot);
    if (pair.firstManifold === 0) continue;
    const a = bodyAt(pair.a);
    const b = bodyAt(pair.b);
    const isPushedA = a.solverIndex !== 0 && a.is(DYNAMIC);
    const isPushedB = b.solverIndex !== 0 && b.is(DYNAMIC);
    if (!isPushedA && !isPushedB) continue;
    const moverA = moverAt(a.solverIndex);
    const moverB = moverAt(b.solverIndex);
    moverA.isSolved = true;
    moverB.isSolved = true;
    if (isPushedA && isPushedB) moverAt(islandOf(a.solverIndex)).island = islandOf(b.solverIndex);
    for (let at = pair.firstManifold; at !== 0; at = manifoldAt(at - 1).next) {
      const free = ~((isPushedA ? moverA.colours : 0) | (isPushedB ? moverB.colours : 0));
      // Contacts with the ground take the last colours, so that they have the last word.
      const colour = free === 0 ? OVERFLOW : isPushedA && isPushedB ? i32(ctz(free)) : 31 - i32(clz(free));
      if (free !== 0) {
        moverA.colours |= 1 << colour;
        moverB.colours |= 1 << colour;
      }
      const contact = changetype<Contact>(contacts.push());
      contact.pair = slot;
      contact.manifold = at - 1;
      contact.bin =
        (colour << 3) | (i32(a.isPlanar && b.isPlanar) << 2) | (4 - manifoldAt(at - 1).pointCount);
      store<i32>(binStarts + contact.bin * 4, load<i32>(binStarts + contact.bin * 4) + 1);
    }
  }
  sortByBin();
}
