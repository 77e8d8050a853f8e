// An active-set method for the limits and motors in a tree. A row joins the exact solution while it is neither slack
// nor at its greatest force. It leaves when a motor has |λ| > maxForce·h or a limit pulls, and a limit joins when its
// speed is outside what it allows.

import { applyChanges, measureSpeeds, motorLoad, System } from './system';

// @inline
function span(start: i32, end: i32): i32 {
  return (1 << end) - (1 << start);
}

/** A motor and a limit of one axis may ask for opposite things, and the limit must win. A ball has one of each. */
function withoutConflict(system: System, rows: i32): i32 {
  if (system.driveRows > 1)
    return rows >> system.limitStart !== 0 ? rows & ~span(system.motorStart, system.limitStart) : rows;
  let kept = rows;
  for (let i = system.motorStart; i < system.limitStart; i++)
    if (system.row(i).limit >= 0 && (rows & (1 << i32(system.row(i).limit))) !== 0) kept &= ~(1 << i);
  return kept;
}

// @inline
export function locksOf(system: System): i32 {
  return span(0, system.springStart);
}

/** A bit for each row, as the joint's own solution has left them. */
export function pickRows(system: System): i32 {
  if (system.count === system.springStart) return locksOf(system);
  let rows = span(0, system.motorStart);
  for (let start = system.motorStart; start < system.limitStart; start += system.driveRows) {
    const most = system.row(start).maxImpulse;
    if (most > 0 && motorLoad(system, start) <= 0.9999 * most) rows |= span(start, start + system.driveRows);
  }
  for (let i = system.limitStart; i < system.count; i++) if (system.row(i).impulse !== 0) rows |= 1 << i;
  system.tried = rows;
  return withoutConflict(system, rows);
}

/** After the tree's solution: takes back impulses that are out of bounds, and returns the rows to solve next. */
export function reviseRows(system: System): i32 {
  let rows = system.picked;
  for (let i = 0; i < system.count; i++) system.row(i).change = 0;
  for (let start = system.motorStart; start < system.limitStart; start += system.driveRows) {
    const load = (rows & (1 << start)) !== 0 ? motorLoad(system, start) : 0;
    const most = system.row(start).maxImpulse;
    if (load <= most) continue;
    rows &= ~span(start, start + system.driveRows);
    for (let i = start; i < start + system.driveRows; i++)
      system.row(i).change = system.row(i).impulse * (most / load - 1);
  }
  if ((span(system.limitStart, system.count) & ~system.tried) !== 0) measureSpeeds(system);
  for (let i = system.limitStart; i < system.count; i++) {
    const row = system.row(i);
    if ((system.tried & (1 << i)) === 0) {
      if (row.speed >= row.slowest && row.speed <= row.fastest) continue;
      row.wanted = row.speed < row.slowest ? row.slowest : row.fastest;
      rows |= 1 << i;
      system.tried |= 1 << i;
    } else if ((rows & (1 << i)) !== 0 && row.slowest !== row.fastest) {
      if (row.wanted === row.slowest ? row.impulse >= 0 : row.impulse <= 0) continue;
      row.change = -row.impulse;
      rows &= ~(1 << i);
    }
  }
  if ((system.picked & ~rows) !== 0) {
    for (let i = system.motorStart; i < system.count; i++) system.row(i).impulse += system.row(i).change;
    applyChanges(system);
  }
  return withoutConflict(system, rows);
}
