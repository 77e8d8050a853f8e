import { Random, type Vec2 } from '@orrery/maths';
import { defineSystem, type SystemContext, type SystemDefinition } from '@orrery/runtime';
import { countFlames, findBreaches } from './air.js';
import { plantBomb } from './bombs.js';
import { rescue } from './crew.js';
import { startLeak } from './leaks.js';
import { cellsOf, isHull, planSize, roomAt, roomNames, tileAt } from './plan.js';
import { registry } from './registry.js';
import { buildStation } from './station.js';
import { cue, entitiesWith, TICK_RATE, ticksIn, type World, worldOf } from './world.js';

export interface ShiftState {
  phase: 'calm' | 'emergency' | 'won' | 'lost';
  /** How many emergencies have begun. */
  wave: number;
  /** Until the next phase, except in an emergency, which lasts until it is dealt with. */
  ticksLeft: number;
  /** From 1 down to 0, at which the station is lost. */
  integrity: number;
  random: Random;
}

type Incident = readonly [kind: 'leak' | 'meteor', room?: string];

/** The first two are close by and teach one thing each. */
export const waves: readonly (readonly Incident[])[] = [
  [['leak', 'Galley']],
  [['meteor', 'Cargo bay']],
  [['leak'], ['meteor']],
  [['leak'], ['leak']],
  [['leak'], ['leak'], ['meteor'], ['meteor']],
];

const SHIFT_RATE = 5;
const PAUSE_SECONDS = { first: 8, calm: 7, over: 10 };
/** Integrity lost a second: for each tile in flames, and while the hull is open. */
const WEAR = { flame: 0.0004, breach: 0.003 };

const HULL = cellsOf().filter((cell) => isHull(cell) && tileAt(cell) === 'window');

function choose<T>(
  random: Random,
  all: readonly T[],
  cellOf: (item: T) => Vec2,
  room?: string,
): T | undefined {
  const choices = all.filter((item) => !room || roomNames[roomAt(cellOf(item)) ?? -1] === room);
  return choices.length === 0 ? undefined : choices[Random.int(random, 0, choices.length)];
}

function strike(world: World, random: Random, [kind, room]: Incident): void {
  const { ecs } = world;
  if (kind === 'meteor') {
    plantBomb(world, choose(random, HULL, (cell) => cell, room)!, 'meteor');
    return;
  }
  const sound = entitiesWith(world, registry.valve).filter(
    (valve) => !ecs.get(valve, registry.valve.isLeaking) && ecs.get(valve, registry.cell).y < planSize.y,
  );
  const valve = choose(random, sound, (entity) => ecs.get(entity, registry.cell), room);
  if (valve !== undefined) startLeak(world, valve);
}

function hasTrouble(world: World): boolean {
  const isLeaking = entitiesWith(world, registry.valve).some((valve) =>
    world.ecs.get(valve, registry.valve.isLeaking),
  );
  return isLeaking || entitiesWith(world, registry.bomb).length > 0;
}

function enter(state: ShiftState, phase: ShiftState['phase'], seconds: number): void {
  state.phase = phase;
  state.ticksLeft = ticksIn(seconds);
}

function restart(state: ShiftState, world: World): void {
  buildStation(world);
  for (const member of entitiesWith(world, registry.player)) rescue(world, member);
  state.wave = 0;
  state.integrity = 1;
  enter(state, 'calm', PAUSE_SECONDS.first);
}

function advance(state: ShiftState, stack: SystemContext): void {
  const world = worldOf(stack);
  if (entitiesWith(world, registry.player).length === 0) return;
  state.ticksLeft = Math.max(0, state.ticksLeft - TICK_RATE / SHIFT_RATE);
  if (state.phase === 'won' || state.phase === 'lost') {
    if (state.ticksLeft === 0) restart(state, world);
    return;
  }
  const [flames, isBreached] = [countFlames(world), findBreaches(world).length > 0];
  const wear = flames * WEAR.flame + (isBreached ? WEAR.breach : 0);
  state.integrity = Math.max(0, state.integrity - wear * stack.deltaSeconds);
  if (state.integrity === 0) enter(state, 'lost', PAUSE_SECONDS.over);
  else if (state.phase === 'calm' && state.ticksLeft === 0) {
    for (const incident of waves[state.wave++]!) strike(world, state.random, incident);
    state.phase = 'emergency';
    stack.emit(cue, { kind: 'alarm', x: 0, y: 0 });
  } else if (state.phase === 'emergency' && flames === 0 && !isBreached && !hasTrouble(world)) {
    if (state.wave === waves.length) enter(state, 'won', PAUSE_SECONDS.over);
    else enter(state, 'calm', PAUSE_SECONDS.calm);
    stack.emit(cue, { kind: 'clear', x: 0, y: 0 });
  }
}

export function defineShift(seed: number): SystemDefinition<ShiftState> {
  return defineSystem<ShiftState>({
    key: 'shift',
    version: 1,
    tickRate: SHIFT_RATE,
    state: {
      phase: 'calm',
      wave: 0,
      ticksLeft: ticksIn(PAUSE_SECONDS.first),
      integrity: 1,
      random: Random.create(seed),
    },
    tick: advance,
  });
}

/** Sends one emergency after another, and keeps the score. A stack finds it by key, whatever its seed. */
export const shift: SystemDefinition<ShiftState> = defineShift(0);
