import type { Face } from '@orrery/api';
import type { Entity } from '@orrery/ecs';
import { Random, Vec2 } from '@orrery/maths';
import type { StackAccess } from '@orrery/runtime';
import { door as slidingDoor } from '@orrery/station';
import { stationCountOf } from './air.js';
import { createCargo } from './cargo.js';
import { fitLifeSupport } from './life-support.js';
import { cellsOf, indexOf, isWall, symbolAt, tileAt } from './plan.js';
import { registry } from './registry.js';
import { cue, isOccupied, type World, worldOf } from './world.js';

const ARROWS = '>v<^';
const DOOR_SECONDS = 0.15;

/** A door is a tile thick, so it has a leaf on both faces of its tiles. */
function leavesOf(cell: Vec2, isVertical: boolean): { name: string; face: Face }[] {
  const faces: Face[] = isVertical ? ['-x', '+x'] : ['-y', '+y'];
  return faces.map((face) => ({ name: `door ${indexOf(cell)} ${face}`, face }));
}

function fitDoor({ ecs, station }: World, cell: Vec2, isVertical: boolean): void {
  ecs.createEntity({ cell, door: { isVertical } });
  for (const { name, face } of leavesOf(cell, isVertical))
    station.addDevice(slidingDoor, {
      name,
      position: cell,
      settings: { face, width: 2, seconds: DOOR_SECONDS },
    });
}

function furnish(world: World, cell: Vec2): void {
  const { ecs } = world;
  const symbol = symbolAt(cell);
  const isDoor = (x: number, y: number): boolean => tileAt({ x: cell.x + x, y: cell.y + y }) === 'door';
  if (symbol === 'D' && (isDoor(1, 0) || isDoor(0, 1))) {
    fitDoor(world, cell, isDoor(0, 1));
  } else if (symbol === 'c' || symbol === 'o') {
    createCargo(world, cell, symbol === 'o', Random.floatAt(0, cell.x, cell.y) * 0.3 - 0.15);
  } else if (ARROWS.includes(symbol)) {
    ecs.createEntity({ cell, valve: { direction: ARROWS.indexOf(symbol) } });
  } else if (symbol >= '0' && symbol <= '9') {
    fitLifeSupport(world, cell);
  }
}

/** Makes the station whole and full of air, and puts everything but the crew where the plan has it. */
export function buildStation(world: World): void {
  const { deck, station, ecs } = world;
  for (const device of station.devices) device.remove();
  for (const entity of ecs.createGroup({ exclude: [registry.player] }).toArray()) ecs.destroyEntity(entity);
  for (const cell of cellsOf(stationCountOf(world))) {
    const tile = tileAt(cell);
    if (tile === 'floor' || tile === 'door') deck.editBox({ min: cell, classification: 'open', air: true });
    else deck.editBox({ min: cell, classification: tile === 'space' ? 'void' : 'solid', clearGas: true });
    furnish(world, cell);
  }
}

export function cellsOfDoor({ ecs }: World, door: Entity): [Vec2, Vec2] {
  const first = ecs.get(door, registry.cell);
  return [first, Vec2.add(first, ecs.get(door, registry.door.isVertical) ? { x: 0, y: 1 } : { x: 1, y: 0 })];
}

export function canToggle(world: World, door: Entity): boolean {
  const isOpen = world.ecs.get(door, registry.door.isOpen);
  return !isOpen || !cellsOfDoor(world, door).some((cell) => isOccupied(world, cell));
}

// These edit the gas and its doors alone. The walls coupling gives bodies the same walls.

export function toggleDoor(stack: StackAccess, door: Entity): void {
  const world = worldOf(stack);
  const cell = world.ecs.get(door, registry.cell);
  const isOpen = !world.ecs.get(door, registry.door.isOpen);
  world.ecs.set(door, registry.door.isOpen, isOpen);
  for (const { name } of leavesOf(cell, world.ecs.get(door, registry.door.isVertical)))
    world.station.getDevice(name, slidingDoor)!.set({ isOpen });
  stack.emit(cue, { kind: 'door', ...cell });
}

export function isStanding({ ecs }: World, cell: Vec2): boolean {
  return isWall(cell) && ecs.tryGetEntityByKey(registry.hole, indexOf(cell)) === undefined;
}

export function removeWall({ deck, ecs }: World, cell: Vec2): void {
  const patch = ecs.tryGetEntityByKey(registry.patch, indexOf(cell));
  if (patch !== undefined) ecs.destroyEntity(patch);
  ecs.createEntity({ cell, hole: indexOf(cell) });
  deck.setClassification(cell, 'open');
}

export function patchHole({ deck, ecs }: World, hole: Entity): void {
  const cell = ecs.get(hole, registry.cell);
  ecs.destroyEntity(hole);
  ecs.createEntity({ cell, patch: indexOf(cell) });
  deck.setClassification(cell, 'solid');
}
