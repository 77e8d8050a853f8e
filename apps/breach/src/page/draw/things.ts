import type { Entity } from '@orrery/ecs';
import { Vec2 } from '@orrery/maths';
import { BLAST_RADIUS, fuseSeconds } from '../../rules/bombs.js';
import { neighborsOf, tileAt } from '../../rules/plan.js';
import { registry } from '../../rules/registry.js';
import { cellsOfDoor } from '../../rules/station.js';
import { entitiesWith, ticksIn } from '../../rules/world.js';
import { type Frame, poseOf } from './frame.js';
import { at, box, clamp, disc, glow, line, middleOf, ring, TURN } from './pen.js';

const DOOR_SECONDS = 0.15;

/** How far each door has slid open, by its tile. The simulation knows only open and shut. */
const doorGaps = new Map<string, number>();

function drawDoor({ pen, world, seconds }: Frame, door: Entity): void {
  const { isOpen, isVertical } = world.ecs.get(door, registry.door);
  const [first, second] = cellsOfDoor(world, door);
  const key = `${first.x},${first.y}`;
  const gap = clamp((doorGaps.get(key) ?? 0) + ((isOpen ? 1 : -1) * seconds) / DOOR_SECONDS);
  doorGaps.set(key, gap);
  // Red warns that the two sides differ enough to sweep someone through.
  const pressures = neighborsOf(first)
    .filter((cell) => tileAt(cell) === 'floor')
    .map((cell) => world.deck.sample(cell)!.pressure);
  const lamp = !isOpen && Math.max(...pressures) - Math.min(...pressures) > 25_000 ? '#ff5c4d' : '#5fe0b0';
  at(pen, middleOf(Vec2.lerp(first, second, 0.5)), isVertical ? TURN / 4 : 0, () => {
    for (let leaf = 0; leaf < 2; leaf++) {
      const edge = 0.015 + 0.85 * gap;
      box(pen, '#161b28', edge, -0.36, 1 - edge, 0.72);
      box(pen, '#c9d3e4', edge + 0.02, -0.3, 0.98 - edge, 0.6, 0.04);
      box(pen, '#e8b44a', edge + 0.02, -0.3, 0.11, 0.6, 0.03);
      if (gap < 0.3) box(pen, lamp, edge + 0.3, -0.08, 0.42, 0.16, 0.08);
      pen.rotate(TURN / 2);
    }
  });
}

function drawVent({ pen, world: { ecs }, time }: Frame, vent: Entity): void {
  const isOn = ecs.get(vent, registry.vent.isOn);
  at(pen, middleOf(ecs.get(vent, registry.cell)), 0, () => {
    box(pen, '#00000040', -0.38, -0.38, 0.76, 0.76, 0.14);
    disc(pen, '#161b28', 0, 0, 0.29);
    pen.rotate(isOn ? time * 4 : 0);
    for (let blade = 0; blade < 3; blade++) {
      pen.rotate(TURN / 3);
      box(pen, '#6b7891', -0.02, -0.06, 0.26, 0.12, 0.06);
    }
    ring(pen, isOn ? '#5fe0b088' : '#ff5c4d', { x: 0, y: 0 }, 0.3, 0.04);
  });
}

function drawValve({ pen, world: { ecs }, particles, seconds, time }: Frame, valve: Entity): void {
  const { direction, isLeaking, flame, sparkTicks } = ecs.get(valve, registry.valve);
  const position = middleOf(ecs.get(valve, registry.cell));
  const heading = (direction * TURN) / 4;
  at(pen, position, heading, () => {
    box(pen, '#8c7524', -0.52, -0.75, 0.22, 1.5, 0.08);
    box(pen, '#e3c23f', -0.48, -0.72, 0.11, 1.44, 0.05);
    box(pen, '#e3c23f', -0.4, -0.09, 0.45, 0.18, 0.04);
    at(pen, { x: -0.15, y: 0 }, isLeaking ? 0.15 * Math.sin(40 * time) : 0, () => {
      ring(pen, '#e0483c', { x: 0, y: 0 }, 0.22, 0.08);
      line(pen, '#e0483c', 0.05, -0.2, 0, 0.2, 0);
      line(pen, '#e0483c', 0.05, 0, -0.2, 0, 0.2);
    });
  });
  if (!isLeaking) return;
  const jet = { heading, spread: 0.5, count: 45 * seconds, seconds: 0.55 };
  if (flame > 0)
    particles.add(position, { ...jet, kind: 'spark', color: '#ffe9a8', size: 0.07, speed: 8 * flame });
  else particles.add(position, { ...jet, kind: 'puff', color: '#b5f07a', size: 0.4, speed: 4.5 });
  if (flame === 0 && sparkTicks < ticksIn(2)) {
    particles.add(position, {
      kind: 'spark',
      color: '#cfeaff',
      size: 0.05,
      speed: 5,
      seconds: 0.2,
      count: 40 * seconds,
    });
  }
}

function drawCargo(frame: Frame, entity: Entity): void {
  const { pen, world } = frame;
  const pose = poseOf(frame, entity);
  const { isCanister, heat } = world.ecs.get(entity, registry.cargo);
  at(pen, { x: pose.x + 0.06, y: pose.y + 0.09 }, pose.angle, () => {
    if (isCanister) disc(pen, '#0005', 0, 0, 0.35);
    else box(pen, '#0005', -0.41, -0.41, 0.82, 0.82, 0.1);
  });
  at(pen, pose, pose.angle, () => {
    if (isCanister) {
      disc(pen, '#8f2f2a', 0, 0, 0.33);
      disc(pen, `hsl(${5 + 40 * heat} 75% ${54 + 25 * heat}%)`, 0, 0, 0.28);
      ring(pen, '#ffffffb0', { x: 0, y: 0 }, 0.18, 0.04);
      box(pen, '#39404f', -0.11, -0.045, 0.22, 0.09, 0.03);
      return;
    }
    box(pen, '#7d4f24', -0.39, -0.39, 0.78, 0.78, 0.07);
    box(pen, '#d9974a', -0.35, -0.35, 0.7, 0.7, 0.05);
    box(pen, '#b4742f', -0.26, -0.26, 0.52, 0.52);
    line(pen, '#d9974a', 0.1, -0.27, -0.27, 0.27, 0.27);
    line(pen, '#e8ad62', 0.1, -0.27, 0.27, 0.27, -0.27);
  });
}

function drawBomb({ pen, world: { ecs }, time, alpha }: Frame, bomb: Entity): void {
  const { isMeteor, fuseTicks } = ecs.get(bomb, registry.bomb);
  const cell = ecs.get(bomb, registry.cell);
  const position = middleOf(cell);
  const left = (fuseTicks - alpha) / ticksIn(fuseSeconds[isMeteor ? 'meteor' : 'charge']);
  glow(pen, '#ff3b2e', position, BLAST_RADIUS, 0.3 + 0.15 * Math.sin(time * 14));
  ring(pen, '#ff6b5c66', position, BLAST_RADIUS, 0.04);
  ring(pen, '#ffffff', position, 0.62, 0.09, clamp(left));
  if (!isMeteor) {
    box(pen, '#1c202c', position.x - 0.28, position.y - 0.2, 0.56, 0.4, 0.08);
    disc(pen, Math.sin(time * 20) > 0 ? '#ff4b3e' : '#66221e', position.x, position.y, 0.11);
    return;
  }
  const outside = neighborsOf(cell).find((near) => tileAt(near) === 'space') ?? cell;
  const heading = Math.atan2(outside.y - cell.y, outside.x - cell.x) + 0.9;
  at(pen, position, heading, () => {
    const distance = 0.5 + 16 * left;
    for (const length of [1.2, 2.4, 4])
      line(pen, '#ffb06b30', 0.7 - 0.1 * length, distance, 0, distance + length, 0);
    disc(pen, '#9a8578', distance, 0, 0.36);
    disc(pen, '#6d5c52', distance + 0.1, 0.08, 0.12);
  });
}

/** What stands on the floor, under the gas. */
export function drawFurniture(frame: Frame): void {
  const { world } = frame;
  for (const vent of entitiesWith(world, registry.vent)) drawVent(frame, vent);
  for (const valve of entitiesWith(world, registry.valve)) drawValve(frame, valve);
  for (const door of entitiesWith(world, registry.door)) drawDoor(frame, door);
}

export function drawLooseThings(frame: Frame): void {
  const { world } = frame;
  for (const entity of entitiesWith(world, registry.cargo)) drawCargo(frame, entity);
  for (const bomb of entitiesWith(world, registry.bomb)) drawBomb(frame, bomb);
}
