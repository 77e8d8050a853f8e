// Reactions are independent trials: each that the table lists for a cell and a neighbour happens with its own chance.
import { MATERIAL_MASK, MOVED, NO_MATERIAL } from '../src/cells/bits';
import {
  NO_SIDE,
  REACTION_ACTOR_BECOMES,
  REACTION_BYTES,
  REACTION_CHANCE,
  REACTION_INDEX,
  REACTION_IS_REPORTED,
  REACTION_KEEPS_AWAKE,
  REACTION_MAX_HEAT,
  REACTION_MIN_HEAT,
  REACTION_PARTNER_BECOMES,
  RULES_PAIRS,
  TASK_EVENT_COUNT,
  TASK_EVENTS,
  TASK_X,
  TASK_Y,
} from '../src/stepping/records';
import { heatAt } from './heat';
import { mix } from './random';
import { cellAt, put, randomAt, rules, seed, stayAwake, task, y } from './row';
import { createCell } from './shade';

function become(x: i32, row: i32, material: u32): void {
  if (material === NO_MATERIAL) return;
  const cell = createCell(rules, material, load<i32>(task, TASK_X) + x, load<i32>(task, TASK_Y) + row, seed);
  put(x, row, cell ? cell | MOVED : 0);
}

function report(x: i32, side: i32, reaction: usize): void {
  const count = load<i32>(task, TASK_EVENT_COUNT);
  const event = x | (y << 6) | (side << 12) | (load<i32>(reaction, REACTION_INDEX) << 16);
  store<i32>(load<usize>(task, TASK_EVENTS) + 4 * count, event);
  store<i32>(task, count + 1, TASK_EVENT_COUNT);
}

/** Tries the four neighbours, from a random one, and then the cell alone. At most one reaction happens. */
export function react(x: i32): void {
  const cell = cellAt(x, y);
  if (cell & MOVED) return;
  const pairs = rules + RULES_PAIRS + ((cell & MATERIAL_MASK) << 10);
  const heat = heatAt(x, y);
  let random = mix(randomAt(x) + 1);
  const firstSide = <i32>(random & 3);
  for (let turn = 0; turn <= NO_SIDE; turn++) {
    const side = turn === NO_SIDE ? NO_SIDE : (firstSide + turn) & 3;
    const otherX = x + <i32>(side === 0) - <i32>(side === 2);
    const otherY = y + <i32>(side === 1) - <i32>(side === 3);
    const partner = side === NO_SIDE ? <u32>NO_MATERIAL : cellAt(otherX, otherY) & MATERIAL_MASK;
    let reaction = load<usize>(pairs + (partner << 2));
    for (; reaction && load<u32>(reaction, REACTION_CHANCE); reaction += REACTION_BYTES) {
      if (heat < load<i16>(reaction, REACTION_MIN_HEAT) || heat > load<i16>(reaction, REACTION_MAX_HEAT))
        continue;
      random = mix(random + 1);
      if (load<u8>(reaction, REACTION_KEEPS_AWAKE)) stayAwake();
      if (random >> 8 >= load<u32>(reaction, REACTION_CHANCE)) continue;
      become(x, y, load<u8>(reaction, REACTION_ACTOR_BECOMES));
      become(otherX, otherY, load<u8>(reaction, REACTION_PARTNER_BECOMES));
      if (load<u8>(reaction, REACTION_IS_REPORTED)) report(x, side, reaction);
      return;
    }
  }
}
