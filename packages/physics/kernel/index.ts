// `src/state/kernel.ts` declares these for the host.

import { BODY_TABLE, JOINT_TABLE, PAIR_TABLE } from '../src/state/codes';
import { passesFilters } from './broad-phase/filter';
import { reservePlaces } from './broad-phase/world-bvh';
import { preSolve } from './contact-rules';
import { hits, query } from './queries/query';
import { bodies, bodyAt } from './state/body';
import { clock } from './state/clock';
import { events } from './state/events';
import { joints } from './state/joint';
import { List } from './state/list';
import { manifolds, pairs } from './state/pair';
import { settings } from './state/settings';
import { Table } from './state/table';
import { touching } from './touches';

export { clearAttachments, listAttachment, placeAttachment } from './attachments';
export { linkPairs, relinkPairs, unlinkPairs } from './broad-phase/pairs';
export { syncLeaves } from './broad-phase/world-bvh';
export { dropThrough } from './contact-rules';
export {
  applyImpulse,
  disturb,
  disturbCells,
  enforceFrozenAxes,
  forgetImpulses,
  place,
  touch,
  withdraw,
} from './edits';
export { putToSleep, wake } from './islands';
export { reserveThreads, runJob } from './jobs';
export { readJoint, touchJoint, wakeJoint } from './joints/edits';
export { runQuery } from './queries/query';
export { indexPieces } from './shapes/pieces';
export { copyColumns } from './state/columns';
export { forgetJointLoads, linkJoint, relinkJoints, unlinkJoint } from './state/joint';
export { step } from './step';
export { enterTrigger, fastestSpeed, impulseBetween, listTouching, noteImpact, reportEvent } from './touches';

export function tableAddress(kind: i32): Table {
  if (kind === JOINT_TABLE) return joints;
  return kind === BODY_TABLE ? bodies : kind === PAIR_TABLE ? pairs : manifolds;
}

export function reserveRecords(kind: i32, count: i32): void {
  tableAddress(kind).makeRoom(count);
  if (kind === BODY_TABLE) reservePlaces(bodies.capacity);
}

/** There must be room. */
export function resizeTable(kind: i32, count: i32): void {
  const table = tableAddress(kind);
  if (count < table.count) memory.fill(table.at(count), 0, (table.count - count) * table.stride);
  table.count = count;
  table.firstFree = min(table.firstFree, count);
}

/** After these records have been loaded. */
export function findFreeSlots(kind: i32, start: i32, end: i32): void {
  const table = tableAddress(kind);
  for (let slot = start; slot < min(end, table.firstFree); slot++)
    if (load<i32>(table.at(slot)) === 0) table.firstFree = slot;
}

export function changesAddress(kind: i32): List {
  return tableAddress(kind).changes;
}

export function settingsAddress(): usize {
  return changetype<usize>(settings);
}

export function clockAddress(): usize {
  return changetype<usize>(clock);
}

export function eventsAddress(): usize {
  return changetype<usize>(events);
}

export function queryAddress(): usize {
  return changetype<usize>(query);
}

export function preSolveAddress(): usize {
  return changetype<usize>(preSolve);
}

export function touchingAddress(): usize {
  return changetype<usize>(touching);
}

export function hitsAddress(): usize {
  return changetype<usize>(hits);
}

export function canMeet(a: i32, b: i32): bool {
  return passesFilters(bodyAt(a), bodyAt(b));
}
