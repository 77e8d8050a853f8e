import type { Entity } from '@orrery/ecs';
import { Vec2 } from '@orrery/maths';
import { type Controls, facingOf, RESCUE_SECONDS } from '../../rules/crew.js';
import { SPRAY_RANGE, SPRAY_SPREAD } from '../../rules/extinguisher.js';
import { findJob, type Job } from '../../rules/reach.js';
import { registry } from '../../rules/registry.js';
import { bodyOf, TICK_RATE } from '../../rules/world.js';
import { type Frame, poseOf } from './frame.js';
import { at, box, disc, glow, label, line, type Pen, ring } from './pen.js';

const SUITS = [
  { name: 'Amber', color: '#ffb52e' },
  { name: 'Cyan', color: '#3fd4f5' },
  { name: 'Rose', color: '#ff7ab8' },
  { name: 'Lime', color: '#a5e84f' },
];

const PLATE = '#0b0f1ae0';

export function suitOf(player: number): { readonly name: string; readonly color: string } {
  return SUITS[player % SUITS.length]!;
}

function drawSuit(pen: Pen, color: string, stride: number): void {
  pen.scale(1.2, 1.2);
  disc(pen, '#0005', 0, 0, 0.42);
  for (const side of [-1, 1]) box(pen, '#dfe6f2', -0.14 + side * stride, side * 0.14 - 0.08, 0.3, 0.16, 0.08);
  box(pen, '#8793ab', -0.4, -0.21, 0.26, 0.42, 0.06);
  box(pen, '#e0483c', 0.2, -0.08, 0.32, 0.16, 0.06);
  for (const side of [-1, 1]) {
    line(pen, '#101522', 0.2, -0.06, side * 0.1, -0.04, side * 0.29, 0.16, side * 0.27, 0.3, side * 0.13);
    line(pen, color, 0.15, -0.06, side * 0.1, -0.04, side * 0.29, 0.16, side * 0.27, 0.3, side * 0.13);
    disc(pen, '#f4f7fc', 0.31, side * 0.12, 0.07);
  }
  disc(pen, '#101522', -0.02, 0, 0.21);
  disc(pen, color, -0.02, 0, 0.185);
  box(pen, '#f4f7fc', -0.19, -0.04, 0.24, 0.08, 0.03);
  box(pen, '#17294a', 0.04, -0.14, 0.14, 0.28, 0.07);
}

export function drawCrewMember(frame: Frame, member: Entity, controls: Controls): void {
  const { pen, world, particles, seconds, time } = frame;
  const position = poseOf(frame, member);
  const { color } = suitOf(world.ecs.get(member, registry.player));
  const isDown = world.ecs.get(member, registry.suit.health) === 0;
  const facing = facingOf(controls);
  const heading = isDown ? 2 : Math.atan2(facing.y, facing.x);
  const pace = Math.min(1, Vec2.length(bodyOf(world, member).linearVelocity) / 3);
  glow(pen, color, position, 1.3, 0.3);
  at(pen, position, heading, () =>
    drawSuit(pen, isDown ? '#78808f' : color, 0.2 * pace * Math.sin(time * 16)),
  );
  if (isDown || !controls.isSpraying) return;
  particles.add(Vec2.add(position, Vec2.scale(facing, 0.5)), {
    kind: 'puff',
    color: '#eef8ff',
    size: 0.55,
    count: 110 * seconds,
    seconds: 0.45,
    speed: SPRAY_RANGE / 0.45,
    heading,
    spread: 2 * SPRAY_SPREAD,
  });
}

/** The name and gauges, which go over smoke and flames. */
export function drawBadge(frame: Frame, member: Entity, isOwn: boolean, isAway: boolean): void {
  const { pen, world } = frame;
  const { x, y } = poseOf(frame, member);
  const { name, color } = suitOf(world.ecs.get(member, registry.player));
  const { health, air, rescueTicks } = world.ecs.get(member, registry.suit);
  const wait = Math.ceil(RESCUE_SECONDS - rescueTicks / TICK_RATE);
  const who = isOwn ? 'You' : isAway ? `${name} (away)` : name;
  const text = health === 0 ? `Down, rescue in ${wait}` : who;
  label(pen, text, { x, y: y - 0.85 }, 0.3, color, PLATE);
  const gauges = [
    [health, '#ff7a66'],
    [air, '#6fd8ff'],
  ] as const;
  for (const [row, [share, fill]] of gauges.filter(([share]) => share < 1 && health > 0).entries()) {
    box(pen, PLATE, x - 0.5, y + 0.58 + 0.2 * row, 1, 0.18, 0.09);
    box(pen, fill, x - 0.46, y + 0.62 + 0.2 * row, 0.92 * share, 0.1, 0.05);
  }
}

function describe({ world }: Frame, { kind, entity, isBlocked }: Job): string {
  if (kind === 'valve') return isBlocked ? 'Put the flame out first' : 'Hold E: shut the valve';
  if (kind === 'crewmate') return 'Hold E: help up';
  if (kind === 'hole') return isBlocked ? 'Clear the gap to patch it' : 'Hold E: patch';
  if (isBlocked) return 'Doorway blocked';
  return world.ecs.get(entity, registry.door.isOpen) ? 'E: close' : 'E: open';
}

/** Marks what a crew member is working on and, for the player's own, what they could. */
export function drawJob(frame: Frame, member: Entity, controls: Controls, isOwn: boolean): void {
  const { pen, world, particles, seconds } = frame;
  const { work, health } = world.ecs.get(member, registry.suit);
  const job = health > 0 && (isOwn || work > 0) ? findJob(world, member, facingOf(controls)) : undefined;
  if (!job) return;
  const { point } = job;
  if (job.kind !== 'door') ring(pen, '#ffffff55', point, 0.62, 0.06);
  if (work > 0) {
    ring(pen, '#5fe0b0', point, 0.62, 0.14, work);
    particles.add(point, {
      kind: 'spark',
      color: '#ffe9a8',
      size: 0.04,
      speed: 5,
      seconds: 0.3,
      count: 50 * seconds,
    });
  }
  // On the side away from the player, so that it covers neither them nor their badge.
  const side = point.y > poseOf(frame, member).y - 0.6 ? 1.25 : -1.1;
  const color = job.isBlocked ? '#ffd98a' : '#ffffff';
  if (isOwn) label(pen, describe(frame, job), { x: point.x, y: point.y + side }, 0.38, color, PLATE);
}
