import type { Entity } from '@orrery/ecs';
import {
  defineAction,
  defineInput,
  definePresence,
  type PlayerCommand,
  type PresenceEvent,
} from '@orrery/lockstep';
import type { Vec2 } from '@orrery/maths';
import type { StackAccess } from '@orrery/runtime';
import * as z from 'zod/mini';
import { plantBomb } from './bombs.js';
import { AIM_STEPS, addCrewMember, type Controls, crew, facingOf, idle } from './crew.js';
import { findJob, findWall } from './reach.js';
import { registry } from './registry.js';
import { toggleDoor } from './station.js';
import { cue, ticksIn, worldOf } from './world.js';

const CHARGE_SECONDS = 6;

const axis = z.literal([-1, 0, 1]);
const controlsShape = z.strictObject({
  x: axis,
  y: axis,
  aim: z.int().check(z.gte(0), z.lt(AIM_STEPS)),
  isSpraying: z.boolean(),
  isWorking: z.boolean(),
});

// An action that throws is refused, and is then a no-op on every peer.
function requireStanding(stack: StackAccess, player: number): { member: Entity; facing: Vec2 } {
  const { ecs } = worldOf(stack);
  const member = ecs.getEntityByKey(registry.player, player);
  if (ecs.get(member, registry.suit.health) === 0) throw new Error('You are down.');
  return { member, facing: facingOf(stack.stateOf(crew).controls[player] ?? idle) };
}

export const steer: PlayerCommand<Controls, 'input'> = defineInput<Controls>({
  key: 'steer',
  parse: (args) => controlsShape.parse(args),
  apply(controls, stack, player) {
    stack.stateOf(crew).controls[player] = controls;
  },
});

export const useDoor: PlayerCommand<void, 'action'> = defineAction({
  key: 'use-door',
  apply(_, stack, player) {
    const { member, facing } = requireStanding(stack, player);
    const job = findJob(worldOf(stack), member, facing);
    if (job?.kind !== 'door') throw new Error('No door is in reach.');
    if (job.isBlocked) throw new Error('Something is in the doorway.');
    toggleDoor(stack, job.entity);
  },
});

export const plantCharge: PlayerCommand<void, 'action'> = defineAction({
  key: 'plant-charge',
  apply(_, stack, player) {
    const world = worldOf(stack);
    const { member, facing } = requireStanding(stack, player);
    if (world.ecs.get(member, registry.suit.chargeTicks) > 0)
      throw new Error('Your next charge is not ready.');
    const wall = findWall(world, member, facing);
    if (!wall) throw new Error('Stand next to a wall to plant a charge.');
    plantBomb(world, wall, 'charge');
    world.ecs.set(member, registry.suit.chargeTicks, ticksIn(CHARGE_SECONDS));
    stack.emit(cue, { kind: 'plant', ...wall });
  },
});

export const presence: PlayerCommand<PresenceEvent, 'presence'> = definePresence({
  key: 'presence',
  apply(event, stack, player) {
    const world = worldOf(stack);
    delete stack.stateOf(crew).controls[player];
    const member = world.ecs.tryGetEntityByKey(registry.player, player);
    if (event === 'join' && member === undefined) addCrewMember(world, player);
    // Its body goes with it.
    if (event === 'leave' && member !== undefined) world.ecs.destroyEntity(member);
  },
});
