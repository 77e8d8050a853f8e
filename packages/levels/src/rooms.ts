import { type DeckPlan, deckTiles } from './deck-plan.js';

type Pair = readonly [x: number, y: number];

/** A room is a region of floor, joined side to side, with the doors closed. */
export interface RoomFigures {
  readonly sealedRooms: number;
  /** The sealed rooms of one or two tiles. */
  readonly tinyRooms: number;
  /** Floor in rooms that touch void. */
  readonly leakingFloor: number;
  /** In tiles. */
  readonly largestRoom: number;
  /** The largest that one wall parts from outer space. */
  readonly largestHullRoom: number;
  /** Up to 256 such walls of that room, each with the tiles on its two sides. */
  readonly hullWalls: readonly { readonly wall: Pair; readonly floor: Pair; readonly space: Pair }[];
  /** Void that outer space does not reach. */
  readonly enclosedVoid: number;
}

const MAX_HULL_WALLS = 256;
const OUTSIDE = 0;

/** Numbers the regions of floor and of void. The grid has a ring of void, so the first is outer space. */
function findRegions(tiles: Uint8Array, steps: readonly number[]) {
  const regionAt = new Int32Array(tiles.length).fill(-1);
  const queue = new Int32Array(tiles.length);
  const regions: { tile: number; size: number; touchesVoid: boolean }[] = [];
  tiles.forEach((tile, start) => {
    if (regionAt[start]! >= 0 || (tile !== deckTiles.floor && tile !== deckTiles.void)) return;
    const region = { tile, size: 1, touchesVoid: false };
    queue[0] = start;
    regionAt[start] = regions.length;
    for (let next = 0; next < region.size; next++) {
      for (const step of steps) {
        const at = queue[next]! + step;
        region.touchesVoid ||= tiles[at] === deckTiles.void;
        if (tiles[at] !== tile || regionAt[at]! >= 0) continue;
        regionAt[at] = regions.length;
        queue[region.size++] = at;
      }
    }
    regions.push(region);
  });
  return { regionAt, regions };
}

export function describeRooms({ size, tiles: inner }: DeckPlan): RoomFigures {
  const width = size.x + 2;
  const tiles = new Uint8Array(width * (size.y + 2)).fill(deckTiles.void);
  for (let y = 0; y < size.y; y++)
    tiles.set(inner.subarray(y * size.x, (y + 1) * size.x), 1 + (y + 1) * width);
  const steps = [1, -1, width, -width];
  const { regionAt, regions } = findRegions(tiles, steps);
  const pairOf = (at: number): Pair => [(at % width) - 1, Math.floor(at / width) - 1];

  let hullRoom: (typeof regions)[number] | undefined;
  let hullWalls: RoomFigures['hullWalls'][number][] = [];
  tiles.forEach((tile, at) => {
    if (tile !== deckTiles.wall) return;
    for (const step of steps) {
      if (tiles[at + step] !== deckTiles.floor || regionAt[at - step] !== OUTSIDE) continue;
      const room = regions[regionAt[at + step]!]!;
      if (room.size > (hullRoom?.size ?? 0)) [hullRoom, hullWalls] = [room, []];
      if (room === hullRoom && hullWalls.length < MAX_HULL_WALLS)
        hullWalls.push({ wall: pairOf(at), floor: pairOf(at + step), space: pairOf(at - step) });
    }
  });

  const rooms = regions.filter(({ tile }) => tile === deckTiles.floor);
  const sealed = rooms.filter(({ touchesVoid }) => !touchesVoid);
  const total = (some: typeof regions): number => some.reduce((sum, region) => sum + region.size, 0);
  return {
    sealedRooms: sealed.length,
    tinyRooms: sealed.filter((room) => room.size <= 2).length,
    leakingFloor: total(rooms) - total(sealed),
    largestRoom: rooms.reduce((most, room) => Math.max(most, room.size), 0),
    largestHullRoom: hullRoom?.size ?? 0,
    hullWalls,
    enclosedVoid: total(regions.slice(1)) - total(rooms),
  };
}
