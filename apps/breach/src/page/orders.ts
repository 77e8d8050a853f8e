import type { Vec2 } from '@orrery/maths';
import { countFlames, findBreaches } from '../rules/air.js';
import { roomAt, roomNames } from '../rules/plan.js';
import { registry } from '../rules/registry.js';
import { type ShiftState, waves } from '../rules/shift.js';
import { entitiesWith, TICK_RATE, type World } from '../rules/world.js';

/** What the crew should be doing, in words. */
export interface Orders {
  readonly headline: string;
  readonly isAlarm: boolean;
  readonly tasks: readonly string[];
  /** The rooms that the tasks name. */
  readonly rooms: ReadonlySet<number>;
}

export function placeOf(cell: Vec2): string {
  return roomNames[roomAt(cell) ?? -1] ?? 'Outside';
}

function findTrouble(world: World): [cell: Vec2, task: string][] {
  const { ecs } = world;
  const cellOf = (entity: Parameters<typeof ecs.get>[0]): Vec2 => ecs.get(entity, registry.cell);
  const trouble: [Vec2, string][] = [];
  for (const valve of entitiesWith(world, registry.valve)) {
    const { isLeaking, flame } = ecs.get(valve, registry.valve);
    if (!isLeaking) continue;
    const task =
      flame > 0 ? 'fire! Spray the valve, or let the air out' : 'gas leak. Shut the valve before it lights';
    trouble.push([cellOf(valve), task]);
  }
  for (const bomb of entitiesWith(world, registry.bomb)) {
    if (ecs.get(bomb, registry.bomb.isMeteor)) trouble.push([cellOf(bomb), 'meteor incoming. Stand clear']);
  }
  for (const cell of findBreaches(world))
    trouble.push([cell, 'hull breach. Patch it, and the air comes back']);
  return trouble;
}

export function readOrders(world: World, { phase, wave, ticksLeft }: ShiftState): Orders {
  const seconds = Math.ceil(ticksLeft / TICK_RATE);
  const isOver = phase === 'won' || phase === 'lost';
  const trouble = isOver ? [] : findTrouble(world);
  const tasks = [...new Set(trouble.map(([cell, task]) => `${placeOf(cell)}: ${task}`))];
  if (!isOver && tasks.length === 0 && countFlames(world) > 0) tasks.push('Put out the last flames');
  else if (tasks.length === 0 && wave === 0)
    tasks.push(`Keep the station alive through ${waves.length} emergencies`);
  const headline = {
    calm: wave === 0 ? `Shift begins in ${seconds}` : `All clear. Next alarm in ${seconds}`,
    emergency: `Emergency ${wave} of ${waves.length}`,
    won: 'The shift is over',
    lost: 'The shift is over',
  }[phase];
  return {
    headline,
    isAlarm: phase === 'emergency' || phase === 'lost',
    tasks,
    rooms: new Set(trouble.flatMap(([cell]) => roomAt(cell) ?? [])),
  };
}
