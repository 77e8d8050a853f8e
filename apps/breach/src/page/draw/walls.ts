import { Random, type Vec2 } from '@orrery/maths';
import { cellsOf, isWall, neighborsOf, steps, tileAt } from '../../rules/plan.js';
import { registry } from '../../rules/registry.js';
import { isStanding } from '../../rules/station.js';
import { entitiesWith, type World } from '../../rules/world.js';
import { at, box, disc, line, middleOf, type Pen, TURN } from './pen.js';

const WALLS = cellsOf().filter(isWall);

function drawScar(pen: Pen, cell: Vec2): void {
  box(pen, '#14161f', cell.x, cell.y, 1, 1);
  for (const [side, beside] of neighborsOf(cell).entries()) {
    if (tileAt(beside) !== 'floor') continue;
    at(pen, middleOf(cell), (side * TURN) / 4, () => {
      for (let soot = 0; soot < 7; soot++) {
        const across = Random.floatAt(soot, cell.x, cell.y) - 0.5;
        line(pen, '#0a0a1038', 0.22, 0.5, across, 0.9 + Random.floatAt(soot, cell.y, cell.x), across * 2);
      }
    });
  }
}

function drawTornEdges(pen: Pen, world: World, hole: Vec2): void {
  for (const [side, beside] of neighborsOf(hole).entries()) {
    if (!isStanding(world, beside)) continue;
    at(pen, middleOf(hole), (side * TURN) / 4, () => {
      const teeth = [0.52, -0.5, 0.3, -0.36, 0.44, -0.15, 0.24, 0.05, 0.42, 0.22, 0.32, 0.4, 0.52, 0.5];
      line(pen, '#ff9a5c', 0.05, ...teeth);
      pen.fillStyle = '#59647c';
      pen.fill();
    });
  }
}

/** Adds to the path a slab that reaches towards each neighbour that it joins. */
function traceSlab(pen: Pen, { x, y }: Vec2, inset: number, joins: (cell: Vec2) => boolean): void {
  const width = 1 - 2 * inset;
  pen.roundRect(x + inset, y + inset, width, width, 0.16);
  for (const step of steps) {
    if (!joins({ x: x + step.x, y: y + step.y })) continue;
    const [left, top] = [
      step.x ? x + 0.25 * (step.x + 1) : x + inset,
      step.y ? y + 0.25 * (step.y + 1) : y + inset,
    ];
    pen.rect(left, top, step.x ? 0.5 : width, step.y ? 0.5 : width);
  }
}

function drawWindow(pen: Pen, cell: Vec2): void {
  const isAcross = isWall({ x: cell.x - 1, y: cell.y }) && isWall({ x: cell.x + 1, y: cell.y });
  at(pen, middleOf(cell), isAcross ? 0 : TURN / 4, () => {
    box(pen, '#16304f', -0.46, -0.24, 0.92, 0.48, 0.08);
    box(pen, '#5cc3f2', -0.41, -0.19, 0.82, 0.38, 0.05);
    line(pen, '#ffffff88', 0.07, -0.2, 0.15, 0, -0.15);
  });
}

function drawPatch(pen: Pen, { x, y }: Vec2): void {
  box(pen, '#8a5f1e', x + 0.01, y + 0.01, 0.98, 0.98, 0.1);
  box(pen, '#e0a63c', x + 0.07, y + 0.07, 0.86, 0.86, 0.07);
  for (let rivet = 0; rivet < 4; rivet++) {
    disc(pen, '#6b4815', x + 0.22 + 0.56 * (rivet & 1), y + 0.22 + 0.56 * (rivet >> 1), 0.055);
  }
}

/** Changes whenever `drawWalls` would draw something else. */
export function describeWalls(world: World): string {
  return [registry.hole, registry.patch]
    .map((part) => entitiesWith(world, part).map((entity) => world.ecs.get(entity, part)))
    .join('/');
}

export function drawWalls(pen: Pen, world: World): void {
  const cellsWith = (part: typeof registry.hole): Vec2[] =>
    entitiesWith(world, part).map((entity) => world.ecs.get(entity, registry.cell));
  const [holes, patches] = [cellsWith(registry.hole), cellsWith(registry.patch)];
  for (const cell of [...holes, ...patches]) drawScar(pen, cell);
  const standing = WALLS.filter((cell) => isStanding(world, cell));
  for (const [inset, color] of [
    [0, '#232a3c'],
    [0.08, '#aab6cc'],
    [0.14, '#7886a1'],
    [0.4, '#66738e'],
  ] as const) {
    pen.save();
    if (inset === 0) Object.assign(pen, { shadowColor: '#000c', shadowBlur: 0.55 * pen.getTransform().a });
    pen.beginPath();
    for (const cell of standing)
      traceSlab(pen, cell, inset, (beside) => isWall(beside) || (inset < 0.1 && tileAt(beside) === 'door'));
    pen.fillStyle = color;
    pen.fill();
    pen.restore();
  }
  for (const cell of standing) if (tileAt(cell) === 'window') drawWindow(pen, cell);
  for (const cell of holes) drawTornEdges(pen, world, cell);
  for (const cell of patches) drawPatch(pen, cell);
}
