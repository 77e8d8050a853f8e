import { Random } from '@orrery/maths';
import { cellsOf, planSize, roomNames, rooms, tileAt } from '../../rules/plan.js';
import { at, box, disc, glow, label, line, type Pen, TURN } from './pen.js';

/** For each room: its floor, its lamps, and where its name is painted. */
const decor: readonly { floor: string; light: string; x: number; y: number }[] = [
  { floor: '#494a55', light: '#ffd9a0', x: 11.5, y: 8.5 },
  { floor: '#33524d', light: '#c4ffc9', x: 22, y: 8.5 },
  { floor: '#435674', light: '#cfe6ff', x: 31, y: 8.5 },
  { floor: '#3c465a', light: '#dbe7ff', x: 30.2, y: 11 },
  { floor: '#313f66', light: '#8fc4ff', x: 36.3, y: 9.6 },
  { floor: '#4d4450', light: '#ffb98a', x: 11.5, y: 13.6 },
  { floor: '#5a5150', light: '#ffe6c2', x: 22.5, y: 13.6 },
  { floor: '#434d57', light: '#e2ecf5', x: 30.5, y: 13.6 },
];

function drawSky(pen: Pen): void {
  box(pen, '#05070f', -200, -200, 500, 500);
  glow(pen, '#3b2a78', { x: 4, y: 2 }, 22, 0.3);
  glow(pen, '#0f4f78', { x: 42, y: 20 }, 24, 0.4);
  const random = Random.create(7);
  for (let star = 0; star < 1500; star++) {
    const brightness = Random.float(random) ** 3;
    pen.globalAlpha = 0.25 + 0.75 * brightness;
    const [x, y] = [Random.float(random, -20, 64), Random.float(random, -20, 42)];
    disc(pen, star % 5 ? '#dfe8ff' : '#ffd9b0', x, y, 0.02 + 0.035 * brightness);
  }
  pen.globalAlpha = 1;
  const planet = { x: 52, y: 38, radius: 23 };
  const sea = pen.createRadialGradient(
    planet.x,
    planet.y,
    planet.radius - 7,
    planet.x,
    planet.y,
    planet.radius + 1.5,
  );
  for (const [stop, color] of [
    [0, '#071a33'],
    [0.6, '#0f3f70'],
    [0.8, '#3f97d6'],
    [0.825, '#a5e3ff'],
    [0.85, '#3f97d655'],
    [1, '#3f97d600'],
  ] as const) {
    sea.addColorStop(stop, color);
  }
  pen.fillStyle = sea;
  pen.fillRect(20, 10, 80, 80);
}

function drawOutriggers(pen: Pen): void {
  for (const y of [6.5, 15.5]) {
    glow(pen, '#4db8ff', { x: 3.2, y }, 2.2, 0.55);
    box(pen, '#bdeaff', 3.2, y - 0.7, 0.3, 1.4, 0.15);
    box(pen, '#3a445a', 3.4, y - 1.05, 0.9, 2.1, 0.2);
    box(pen, '#566179', 4.2, y - 0.75, 1, 1.5, 0.1);
  }
  for (const [x, top, from] of [
    [30, 2.2, 4.2],
    [30, 18.7, 17.8],
  ] as const) {
    line(pen, '#566179', 0.18, x + 1.2, from, x + 1.2, top + 0.5);
    box(pen, '#566179', x - 1.08, top - 0.08, 4.56, 1.26, 0.08);
    for (let cell = 0; cell < 16; cell++) {
      box(
        pen,
        cell % 3 ? '#1d3a78' : '#27509b',
        x - 1 + 0.555 * (cell >> 1),
        top + 0.57 * (cell & 1),
        0.51,
        0.53,
      );
    }
  }
}

function drawFloors(pen: Pen): void {
  for (const cell of cellsOf()) {
    if (tileAt(cell) === 'door') box(pen, '#222938', cell.x, cell.y, 1, 1);
  }
  for (const [room, cells] of rooms.entries()) {
    const { floor, light } = decor[room]!;
    pen.save();
    pen.beginPath();
    for (const { x, y } of cells) pen.rect(x, y, 1, 1);
    pen.clip();
    box(pen, floor, 0, 0, planSize.x, planSize.y);
    for (const { x, y } of cells) {
      box(
        pen,
        `rgb(255 255 255 / ${0.02 + 0.035 * Random.floatAt(1, x, y)})`,
        x + 0.03,
        y + 0.03,
        0.94,
        0.94,
        0.06,
      );
      if (x % 5 === 2 && y % 4 === 2) glow(pen, light, { x, y: y + 0.8 }, 4, 0.13);
    }
    pen.restore();
  }
}

/** Paint and things set into the floor. Nothing here is in the simulation. */
function drawFittings(pen: Pen): void {
  pen.setLineDash([0.4, 0.25]);
  for (const y of [10.22, 11.78]) line(pen, '#e8b44a66', 0.07, 6.3, y, 33.8, y);
  line(pen, '#e8b44a66', 0.07, 7.8, 4.8, 10.2, 4.8, 10.2, 7.2, 7.8, 7.2, 7.8, 4.8);
  line(pen, '#e8b44a66', 0.07, 12.8, 6.8, 15.2, 6.8, 15.2, 8.2, 12.8, 8.2, 12.8, 6.8);
  pen.setLineDash([]);
  for (const [x, y, length] of [
    [20.2, 4.2, 5.6],
    [17.3, 8.1, 2.2],
  ] as const) {
    box(pen, '#1e2b28', x, y, length, 0.75, 0.2);
    for (let leaf = 0; leaf < length * 9; leaf++) {
      const [along, across] = [Random.floatAt(2, leaf, y), Random.floatAt(3, leaf, y)];
      const color = leaf % 11 === 10 ? '#f08a6a' : ['#3f9a5c', '#57b86a', '#2f7d52'][leaf % 3]!;
      disc(
        pen,
        color,
        x + 0.2 + along * (length - 0.4),
        y + 0.2 + across * 0.35,
        leaf % 11 === 10 ? 0.06 : 0.15,
      );
    }
  }
  at(pen, { x: 8.9, y: 16.7 }, 0, () => {
    glow(pen, '#54d6ff', { x: 0, y: 0 }, 1.8, 0.3);
    disc(pen, '#262a38', 0, 0, 0.8);
    disc(pen, '#4fb9e0', 0, 0, 0.55);
    for (let spoke = 0; spoke < 6; spoke++) {
      pen.rotate(TURN / 6);
      line(pen, '#262a38', 0.09, 0, 0, 0.7, 0);
    }
    disc(pen, '#262a38', 0, 0, 0.2);
  });
  for (let panel = 0; panel < 4; panel++) {
    glow(pen, '#54d6ff', { x: 37.8, y: 9.5 + panel }, 0.9, 0.25);
    box(pen, '#182038', 37.6, 9.08 + panel, 0.4, 0.84, 0.08);
    box(pen, panel === 2 ? '#ffc266' : '#6fd8ff', 37.7, 9.2 + panel, 0.16, 0.6, 0.04);
  }
}

/** All that never changes, from the stars to the floor. */
export function drawBackdrop(pen: Pen): void {
  drawSky(pen);
  drawOutriggers(pen);
  drawFloors(pen);
  drawFittings(pen);
  for (const [room, point] of decor.entries())
    label(pen, roomNames[room]!.toUpperCase(), point, 0.42, '#ffffff66');
}
