import type { Entity } from '@orrery/ecs';
import { cos, sin, Vec2 } from '@orrery/maths';
import { defineSystem, type SystemContext, type SystemDefinition } from '@orrery/runtime';
import { oxygenAt } from './air.js';
import { isLost } from './cargo.js';
import { spray } from './extinguisher.js';
import { cellsOf, symbolAt } from './plan.js';
import { findJob, type Job } from './reach.js';
import { registry } from './registry.js';
import { patchHole } from './station.js';
import {
  bodyOf,
  cellAt,
  cue,
  entitiesWith,
  isInSpace,
  layers,
  ticksIn,
  type World,
  worldOf,
} from './world.js';

/** What a player is holding down. */
export interface Controls {
  /** -1, 0 or 1. */
  readonly x: number;
  readonly y: number;
  /** In `AIM_STEPS` of a turn, from +x towards +y. */
  readonly aim: number;
  readonly isSpraying: boolean;
  readonly isWorking: boolean;
}

interface CrewState {
  /** By player. */
  controls: Record<number, Controls>;
}

export const AIM_STEPS = 64;
export const idle: Controls = { x: 0, y: 0, aim: 0, isSpraying: false, isWorking: false };
export const RESCUE_SECONDS = 10;

const WALK_SPEED = 5;
/** m/s². The wind close to a breach is stronger than boots. */
const GRIP = { boots: 26, thrusters: 4, down: 3 };
const JOB_SECONDS = { hole: 0.7, valve: 1.5, crewmate: 1.5 };
const AIR_SECONDS = 25;
const SUIT_KELVINS = 480;
const START = cellsOf().find((cell) => symbolAt(cell) === 's')!;

export function facingOf({ aim }: Controls): Vec2 {
  const angle = (2 * Math.PI * aim) / AIM_STEPS;
  return { x: cos(angle), y: sin(angle) };
}

function startOf(player: number): Vec2 {
  return { x: START.x - 1.5 + 1.5 * (player % 4), y: START.y };
}

export function addCrewMember({ ecs, physics }: World, player: number): void {
  const position = startOf(player);
  const { id } = physics.createBody2D({
    shape: { type: 'circle', radius: 0.36 },
    mass: 70,
    material: { friction: 0 },
    frozenAxes: ['rotation'],
    layer: layers.things,
    position,
  });
  ecs.createEntity({ player, body: id, position, suit: {} });
}

/** Brings a crew member back to the corridor, healed. */
export function rescue(world: World, member: Entity): void {
  const position = startOf(world.ecs.get(member, registry.player));
  const body = bodyOf(world, member);
  body.setPosition(position);
  body.setLinearVelocity({ x: 0, y: 0 });
  world.ecs.set(member, registry.position, position);
  world.ecs.set(member, registry.suit, { health: 1, air: 1, work: 0, rescueTicks: 0 });
}

function steer(world: World, member: Entity, wanted: Vec2, grip: number, seconds: number): void {
  const body = bodyOf(world, member);
  const change = Vec2.sub(Vec2.scale(Vec2.normalize(wanted), WALK_SPEED), body.linearVelocity);
  const size = Vec2.length(change);
  if (size > 0.001) body.applyImpulse(Vec2.scale(change, body.mass * Math.min(1, (grip * seconds) / size)));
}

function endure({ deck, ecs }: World, member: Entity, cell: Vec2, seconds: number): void {
  const suit = ecs.get(member, registry.suit);
  const canBreathe = oxygenAt(deck, cell) > 0.4;
  const air = Math.max(0, Math.min(1, suit.air + (canBreathe ? seconds / 3 : -seconds / AIR_SECONDS)));
  const sample = deck.sample(cell);
  const overheat = sample && sample.totalMoles > 3 ? (sample.temperature - SUIT_KELVINS) / 2500 : 0;
  const harm = Math.max(0, Math.min(0.25, overheat)) + (air === 0 ? 0.2 : 0);
  const health = Math.max(0, Math.min(1, suit.health + (harm > 0 ? -harm : 0.05) * seconds));
  ecs.set(member, registry.suit, { air, health, chargeTicks: Math.max(0, suit.chargeTicks - 1) });
}

function work(stack: SystemContext, member: Entity, job: Job | undefined): void {
  const world = worldOf(stack);
  const { ecs } = world;
  if (!job || job.isBlocked || job.kind === 'door') {
    ecs.set(member, registry.suit.work, 0);
    return;
  }
  const done = ecs.get(member, registry.suit.work) + stack.deltaSeconds / JOB_SECONDS[job.kind];
  ecs.set(member, registry.suit.work, done < 1 ? done : 0);
  if (done < 1) return;
  if (job.kind === 'hole') patchHole(world, job.entity);
  else if (job.kind === 'valve') ecs.set(job.entity, registry.valve.isLeaking, false);
  else ecs.set(job.entity, registry.suit, { health: 0.6, air: 1, rescueTicks: 0 });
  stack.emit(cue, { kind: 'repair', ...cellAt(job.point) });
}

function lieDown(world: World, member: Entity, isAdrift: boolean, seconds: number): void {
  const waited = world.ecs.get(member, registry.suit.rescueTicks) + 1;
  world.ecs.set(member, registry.suit, { rescueTicks: waited, work: 0 });
  if (waited >= ticksIn(RESCUE_SECONDS)) rescue(world, member);
  else if (!isAdrift) steer(world, member, idle, GRIP.down, seconds);
}

export const crew: SystemDefinition<CrewState> = defineSystem<CrewState>({
  key: 'crew',
  version: 1,
  state: { controls: {} },
  tick(state, stack) {
    const world = worldOf(stack);
    const { ecs } = world;
    const { deltaSeconds } = stack;
    for (const member of entitiesWith(world, registry.player)) {
      const controls = state.controls[ecs.get(member, registry.player)] ?? idle;
      const position = ecs.get(member, registry.position);
      const cell = cellAt(position);
      const isAdrift = isInSpace(world, cell);
      if (isLost(world, position, 1)) rescue(world, member);
      else if (ecs.get(member, registry.suit.health) === 0) lieDown(world, member, isAdrift, deltaSeconds);
      else {
        const facing = facingOf(controls);
        if (!isAdrift) steer(world, member, controls, GRIP.boots, deltaSeconds);
        else if (controls.x || controls.y) steer(world, member, controls, GRIP.thrusters, deltaSeconds);
        if (controls.isSpraying) spray(world, member, facing, deltaSeconds);
        work(stack, member, controls.isWorking ? findJob(world, member, facing) : undefined);
        endure(world, member, cell, deltaSeconds);
      }
    }
  },
});
