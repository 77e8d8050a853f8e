import type { Vec2 } from '@orrery/maths';

/**
 * `#` wall, `=` window, `D` half of a door, `c` crate, `o` gas canister, `s` where the crew starts. A digit is the air
 * vent of that room, and an arrow is a gas valve and the way that it leaks. A tile is a metre and a voxel.
 */
const DRAWING = `



      ##==###==##  ##====##
     ##.........####......####==##
     #..cc...c..#>.........#.....##
     #>.c..0..o.D....1.....D..2..<#
     #.......cc.D..........D......####
     #o.........#........c.#c....o#..##
     #####DD#########DD#######DD###...=
     =............................D...=
     =.....3.........s............D.4.=
     ######DD########DD#######DD###...=
     #o..........#........o#.....c#..##
     #o..........D.........D......####
     #>....5...c.D....6....D..7.cc#
     #..........c#>.c......#^.c..##
     ##..........###......####==##
      ###==##==### ##====##

`;

export const roomNames: readonly string[] = [
  'Cargo bay',
  'Garden',
  'Laboratory',
  'Corridor',
  'Bridge',
  'Engine room',
  'Galley',
  'Stores',
];

/** Tiles of one station, with the space around it. Further stations follow down the y axis. */
export const planSize: Readonly<Vec2> = { x: 44, y: 22 };

export const steps: readonly Readonly<Vec2>[] = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
  { x: 0, y: -1 },
];

export type Tile = 'space' | 'wall' | 'window' | 'door' | 'floor';

const ROWS = DRAWING.split('\n').slice(1);
const TILES: Readonly<Record<string, Tile>> = { ' ': 'space', '#': 'wall', '=': 'window', D: 'door' };

export function symbolAt({ x, y }: Vec2): string {
  return ROWS[y % planSize.y]?.[x] ?? ' ';
}

/** As built, before any hole or patch. */
export function tileAt(cell: Vec2): Tile {
  return TILES[symbolAt(cell)] ?? 'floor';
}

export function cellsOf(stations: number = 1): Vec2[] {
  return Array.from({ length: planSize.x * planSize.y * stations }, (_, index) => ({
    x: index % planSize.x,
    y: Math.floor(index / planSize.x),
  }));
}

export function neighborsOf({ x, y }: Vec2): Vec2[] {
  return steps.map((step) => ({ x: x + step.x, y: y + step.y }));
}

export function isWall(cell: Vec2): boolean {
  const tile = tileAt(cell);
  return tile === 'wall' || tile === 'window';
}

/** Whether a wall has a room on one side and space on another. */
export function isHull(cell: Vec2): boolean {
  const around = neighborsOf(cell).map(tileAt);
  return isWall(cell) && around.includes('space') && around.includes('floor');
}

/** The cells that can be walked to from `starts`, these included, each once. */
function flood(starts: readonly Vec2[], isOpen: (cell: Vec2) => boolean): Vec2[] {
  const found = [...starts];
  const seen = new Set(starts.map(indexOf));
  for (const cell of found) {
    for (const next of neighborsOf(cell)) {
      if (seen.has(indexOf(next))) continue;
      seen.add(indexOf(next));
      if (isOpen(next)) found.push(next);
    }
  }
  return found;
}

export function indexOf({ x, y }: Vec2): number {
  return x + y * planSize.x;
}

/** The floor of each room of the first station. */
export const rooms: readonly (readonly Vec2[])[] = roomNames.map((_, room) =>
  flood(
    cellsOf().filter((cell) => symbolAt(cell) === String(room)),
    (cell) => tileAt(cell) === 'floor',
  ),
);

const ROOM_BY_INDEX = new Map(rooms.flatMap((cells, room) => cells.map((cell) => [indexOf(cell), room])));

/** The room that a tile is in or beside. */
export function roomAt({ x, y }: Vec2): number | undefined {
  const cell = { x, y: y % planSize.y };
  return [cell, ...neighborsOf(cell)]
    .map((near) => ROOM_BY_INDEX.get(indexOf(near)))
    .find((room) => room !== undefined);
}
