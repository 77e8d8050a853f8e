import type { AtmosSimulation, AtmosWorld } from '@orrery/api';
import { defineGridTransform, type GridTransform } from '@orrery/couplings';
import type { Context, Entity, Part } from '@orrery/ecs';
import type { Vec2 } from '@orrery/maths';
import type { Body, PhysicsContext } from '@orrery/physics';
import {
  defineEffect,
  defineMember,
  type EffectDefinition,
  type MemberKey,
  type StackAccess,
} from '@orrery/runtime';
import type { Station } from '@orrery/station';
import { tileAt } from './plan.js';
import { type BreachRegistry, registry } from './registry.js';

export const TICK_RATE = 30;

/** Collision layers. */
export const layers: { readonly walls: 0; readonly things: 1 } = { walls: 0, things: 1 };

export const atmosMember: MemberKey<AtmosWorld> = defineMember('atmos');
export const stationMember: MemberKey<Station> = defineMember('station');
export const physicsMember: MemberKey<PhysicsContext> = defineMember('physics');
export const ecsMember: MemberKey<Context<BreachRegistry>> = defineMember('ecs');

/** Tile x, y covers the square metre from x, y in the 2D plane. */
export const transform: GridTransform = defineGridTransform();

/** Something to see and hear. It names a tile, not a position, so that a rollback seldom changes it. */
export interface Cue extends Vec2 {
  readonly kind: 'blast' | 'burst' | 'ignite' | 'door' | 'repair' | 'plant' | 'alarm' | 'clear';
}

export const cue: EffectDefinition<Cue> = defineEffect('cue');

export interface World {
  readonly deck: AtmosSimulation;
  readonly station: Station;
  readonly physics: PhysicsContext;
  readonly ecs: Context<BreachRegistry>;
}

export function worldOf(stack: StackAccess): World {
  return {
    deck: stack.get(atmosMember).simulations[0]!,
    station: stack.get(stationMember),
    physics: stack.get(physicsMember),
    ecs: stack.get(ecsMember),
  };
}

export function entitiesWith({ ecs }: World, part: Part): Entity[] {
  return ecs.createGroup({ include: [part] }).toArray();
}

export function bodyOf({ ecs, physics }: World, entity: Entity): Body<'2d'> {
  return physics.getBody2D(ecs.get(entity, registry.body))!;
}

export function cellAt(point: Vec2): Vec2 {
  const { x, y } = transform.cellAt2D(point);
  return { x, y };
}

/** A wall, or a door that is shut. */
export function isSolid({ deck }: World, cell: Vec2): boolean {
  if (tileAt(cell) === 'door')
    return (deck.getBarrier(cell, '+x') ?? deck.getBarrier(cell, '+y'))!.open < 0.5;
  return deck.sample(cell)?.classification === 'solid';
}

export function isInSpace({ deck }: World, cell: Vec2): boolean {
  return (deck.sample(cell)?.classification ?? 'void') === 'void';
}

/** Whether someone or something stands in a tile, so that it cannot be closed. */
export function isOccupied({ physics }: World, cell: Vec2): boolean {
  const shape = { type: 'box', size: { x: 0.6, y: 0.6 } } as const;
  const position = transform.centerOf2D(cell);
  return physics.query2D.overlap({ shape, position, layerMask: 1 << layers.things }) !== undefined;
}

export function ticksIn(seconds: number): number {
  return Math.round(seconds * TICK_RATE);
}
