// The passes over the batches of one tier. Each goes colour by colour, and threads share the batches of a colour.

import { add } from '../algebra/lanes';
import { inParallel } from '../jobs';
import { batchAt, batches } from './batch';
import { Colour, colours } from './graph';
import { bounce, passOnImpacts } from './impacts';
import { storeImpulses } from './impulses';
import { foldSharedMotions, noteContactPass, noteImpacts, unfoldSharedMotions } from './motions';
import { prepareBatch } from './prepare';
import { RELAX, runBatch, SOLVE, WARM_START } from './rows';
import { keepOutOfScenery } from './scenery';

type Job = (start: i32, end: i32) => void;

/** Batches in one thread's job. */
const GRAIN = 48;
/** How often an impact may be passed along a chain in one substep. Each round takes it two bodies farther. */
const MAX_CHAIN_ROUNDS = 32;

/** Set by any thread that has found a chain, or an impact in one. */
const found = memory.data(16, 16);

/** With `isOrdered`, one colour follows another. */
function visit(flat: Job, solid: Job, isOrdered: bool = true): void {
  for (let index = 0, start = 0; index < colours.count; index++) {
    const colour = changetype<Colour>(colours.at(index));
    const isLast =
      index + 1 === colours.count || changetype<Colour>(colours.at(index + 1)).isPlanar !== colour.isPlanar;
    if (colour.isPlanar && index === 0) foldSharedMotions();
    if (isOrdered || isLast) {
      inParallel(
        start,
        colour.end,
        isOrdered && colour.isOverflow ? batches.count : GRAIN,
        colour.isPlanar ? flat : solid,
      );
      start = colour.end;
    }
    if (colour.isPlanar && isLast) unfoldSharedMotions();
  }
}

// @inline
function prepareRange(start: i32, end: i32, isPlanar: bool): void {
  for (let index = start; index < end; index++) {
    prepareBatch(batchAt(index), isPlanar);
    if (batchAt(index).hasChain) store<bool>(found, true);
  }
}

/** Returns whether any batch is part of a chain of bouncy bodies. */
export function prepareContacts(): bool {
  store<bool>(found, false);
  visit(
    (start, end) => prepareRange(start, end, true),
    (start, end) => prepareRange(start, end, false),
    false,
  );
  return load<bool>(found);
}

// @inline
function runRange(start: i32, end: i32, pass: i32, isPlanar: bool): void {
  for (let index = start; index < end; index++) {
    const batch = batchAt(index);
    const load = runBatch(batch, pass, pass !== SOLVE, isPlanar);
    if (pass === RELAX) batch.total = add(batch.total, load);
  }
}

function push(flat: Job, solid: Job): void {
  noteContactPass(-1);
  visit(flat, solid);
  noteContactPass(1);
}

export function warmStartContacts(): void {
  push(
    (start, end) => runRange(start, end, WARM_START, true),
    (start, end) => runRange(start, end, WARM_START, false),
  );
}

export function solveContacts(): void {
  push(
    (start, end) => runRange(start, end, SOLVE, true),
    (start, end) => runRange(start, end, SOLVE, false),
  );
}

export function relaxContacts(): void {
  push(
    (start, end) => runRange(start, end, RELAX, true),
    (start, end) => runRange(start, end, RELAX, false),
  );
}

function strikeRange(start: i32, end: i32): void {
  for (let index = start; index < end; index++)
    if (batchAt(index).hasChain && passOnImpacts(batchAt(index))) store<bool>(found, true);
}

export function strikeChains(): void {
  noteImpacts(-1);
  for (let round = 0; round < MAX_CHAIN_ROUNDS; round++) {
    store<bool>(found, false);
    visit(strikeRange, strikeRange);
    if (!load<bool>(found)) break;
  }
  noteImpacts(1);
}

// @inline
function finishRange(start: i32, end: i32, isPlanar: bool): void {
  for (let index = start; index < end; index++) {
    const batch = batchAt(index);
    if (batch.hasRebound) bounce(batch);
    storeImpulses(batch, isPlanar);
    keepOutOfScenery(batch, isPlanar);
  }
}

/** Applies restitution, keeps the impulses, and undoes what has been pressed into scenery. */
export function finishContacts(): void {
  visit(
    (start, end) => finishRange(start, end, true),
    (start, end) => finishRange(start, end, false),
  );
}
