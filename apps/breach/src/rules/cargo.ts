import type { Entity } from '@orrery/ecs';
import type { Vec2 } from '@orrery/maths';
import { defineSystem, type SystemDefinition } from '@orrery/runtime';
import { FLAME_KELVINS, stationCountOf } from './air.js';
import { planSize } from './plan.js';
import { registry } from './registry.js';
import {
  bodyOf,
  cellAt,
  cue,
  entitiesWith,
  isInSpace,
  layers,
  transform,
  type World,
  worldOf,
} from './world.js';

const ON_FLOOR = { linearDamping: 1.6, angularDamping: 2 };
const IN_SPACE = { linearDamping: 0, angularDamping: 0 };
const SECONDS_TO_BURST = 5;
const CANISTER_MOLES = 14;

export function createCargo(
  { ecs, physics }: World,
  cell: Vec2,
  isCanister: boolean,
  rotation: number,
): void {
  const position = transform.centerOf2D(cell);
  const { id } = physics.createBody2D({
    shape: isCanister ? { type: 'circle', radius: 0.33 } : { type: 'box', size: { x: 0.78, y: 0.78 } },
    mass: isCanister ? 9 : 18,
    material: { friction: 0.15, restitution: 0.3 },
    layer: layers.things,
    position,
    rotation,
    ...ON_FLOOR,
  });
  ecs.createEntity({ body: id, position, cargo: { isCanister } });
}

/** Whether a point has drifted more than `margin` metres out of the picture. */
export function isLost(world: World, { x, y }: Vec2, margin: number): boolean {
  return (
    x < -margin || y < -margin || x > planSize.x + margin || y > planSize.y * stationCountOf(world) + margin
  );
}

function updateFooting(world: World, entity: Entity, cell: Vec2): void {
  const isAdrift = isInSpace(world, cell);
  if (isAdrift === world.ecs.has(entity, registry.adrift)) return;
  world.ecs.set(entity, registry.adrift, isAdrift);
  bodyOf(world, entity).configure(isAdrift ? IN_SPACE : ON_FLOOR);
}

/** Loses what drifts away, and bursts canisters that stand in flames. */
export const cargo: SystemDefinition = defineSystem({
  key: 'cargo',
  version: 1,
  state: {},
  tick(_, stack) {
    const world = worldOf(stack);
    const { deck, ecs } = world;
    for (const entity of entitiesWith(world, registry.cargo)) {
      const position = ecs.get(entity, registry.position);
      const cell = cellAt(position);
      if (isLost(world, position, 6)) {
        ecs.destroyEntity(entity);
        continue;
      }
      updateFooting(world, entity, cell);
      if (!ecs.get(entity, registry.cargo.isCanister)) continue;
      if ((deck.sample(cell)?.temperature ?? 0) < FLAME_KELVINS) continue;
      const heat = ecs.get(entity, registry.cargo.heat) + stack.deltaSeconds / SECONDS_TO_BURST;
      ecs.set(entity, registry.cargo.heat, heat);
      if (heat < 1) continue;
      deck.addGas(cell, { gas: 'methane', moles: CANISTER_MOLES, temperature: 900 });
      ecs.destroyEntity(entity);
      stack.emit(cue, { kind: 'burst', ...cell });
    }
  },
});
