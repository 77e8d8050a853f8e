// Where objects and tiles' collision shapes lie, once their flips, turns, sizes and offsets have been applied.

import { cos, sin, Vec2 } from '@orrery/maths';
import {
  type TiledLayer,
  type TiledMap,
  type TiledObject,
  type TiledObjectLayer,
  type TiledTile,
  type TiledTileset,
  tileFlips,
} from './map.js';

/** One shape of a map. Its `points` are in cells from the map's `origin`, with y down. */
export interface TiledOutline {
  /** Rectangles, ellipses and capsules are polygons. */
  readonly type: 'polygon' | 'polyline' | 'point';
  readonly points: readonly Vec2[];
  readonly layer: TiledLayer | TiledObjectLayer;
  /** On an object layer: the object that it is, or is part of. */
  readonly object: TiledObject | undefined;
  /** The global id of the tile that it belongs to, or 0, and what its tileset says of that. */
  readonly tileId: number;
  readonly tile: TiledTile | undefined;
  /** Which of that tile's collision shapes it is. A tile object that has none is its rectangle. */
  readonly part: TiledObject | undefined;
}

type Placing = (point: Vec2) => Vec2;

const ARC_STEPS = 6;
/** Where an alignment puts the anchor, as shares of the width and height. */
const anchorOf = (alignment: string): Vec2 => ({
  x: /left/.test(alignment) ? 0 : /right/.test(alignment) ? 1 : 0.5,
  y: /top/.test(alignment) ? 0 : /bottom/.test(alignment) ? 1 : 0.5,
});

/** In its own frame, before its rotation. */
function pointsOf({ shape, size: { x, y }, points }: TiledObject): readonly Vec2[] {
  if (shape === 'polygon' || shape === 'polyline') return points;
  if (shape === 'point' || (x === 0 && y === 0)) return [{ x: 0, y: 0 }];
  if (x === 0 || y === 0)
    return [
      { x: 0, y: 0 },
      { x, y },
    ];
  const corners = [
    { x, y },
    { x: 0, y },
    { x: 0, y: 0 },
    { x, y: 0 },
  ];
  if (shape !== 'ellipse' && shape !== 'capsule') return corners;
  const radii =
    shape === 'ellipse' ? { x: x / 2, y: y / 2 } : { x: Math.min(x, y) / 2, y: Math.min(x, y) / 2 };
  return corners.flatMap((corner, quarter) =>
    Array.from({ length: ARC_STEPS + (shape === 'capsule' ? 1 : 0) }, (_, step) => {
      const angle = (Math.PI / 2) * (quarter + step / ARC_STEPS);
      return {
        x: (corner.x ? x - radii.x : radii.x) + radii.x * cos(angle),
        y: (corner.y ? y - radii.y : radii.y) + radii.y * sin(angle),
      };
    }),
  );
}

/** From an object's own frame to that of its layer or tile. */
function placingOf({ position, rotation }: TiledObject): Placing {
  // Quarter turns are exact, so that turned rectangles still meet their neighbours.
  const tidy = (value: number): number => (rotation % 90 === 0 ? Math.round(value) : value);
  const [c, s] = [cos, sin].map((turn) => tidy(turn((rotation * Math.PI) / 180))) as [number, number];
  return ({ x, y }) => ({ x: position.x + c * x - s * y, y: position.y + s * x + c * y });
}

function figureOf(object: TiledObject, place: Placing): Pick<TiledOutline, 'type' | 'points'> {
  const own = placingOf(object);
  const points = pointsOf(object).map((point) => place(own(point)));
  const isLine = object.shape === 'polyline' || points.length === 2;
  return { type: points.length === 1 ? 'point' : isLine ? 'polyline' : 'polygon', points };
}

/** A point of a tile's picture, as shares of the flipped picture's width and height. */
function flip({ x, y }: Vec2, size: Vec2, flips: number): Vec2 {
  const [u, v] = flips & tileFlips.diagonal ? [y / size.y, x / size.x] : [x / size.x, y / size.y];
  return { x: flips & tileFlips.horizontal ? 1 - u : u, y: flips & tileFlips.vertical ? 1 - v : v };
}

const isDrawn = ({ shape, points }: TiledObject): boolean =>
  shape !== 'text' && (points.length > 0 || (shape !== 'polygon' && shape !== 'polyline'));

/** The collision shapes of every tile on the tile layers, and then every object but texts. Hidden ones are included. */
export function* outlinesOf(map: TiledMap): Generator<TiledOutline> {
  const { origin, size, tileSize } = map;
  const isIsometric = map.orientation === 'isometric';
  const described = new Map<number, [TiledTile, TiledTileset]>();
  for (const tileset of map.tilesets)
    for (const tile of tileset.tiles) described.set(tile.id, [tile, tileset]);
  // An isometric tile's shapes are drawn on its picture, and not on the ground.
  const partsOf = (id: number): readonly TiledObject[] =>
    isIsometric ? [] : (described.get(id)?.[0].shapes ?? []);

  for (const layer of map.layers) {
    for (let at = 0; at < layer.tiles.length; at++) {
      const tileId = layer.tiles[at]!;
      const parts = tileId === 0 ? undefined : partsOf(tileId);
      if (!parts?.length) continue;
      const [tile, { offset }] = described.get(tileId)!;
      const flips = layer.flips[at]!;
      const drawn = flips & tileFlips.diagonal ? { x: tile.size.y, y: tile.size.x } : tile.size;
      // A picture stands on its cell's bottom left corner.
      const place: Placing = (point) => {
        const { x, y } = flip(point, tile.size, flips);
        return {
          x: (at % size.x) + (x * drawn.x + offset.x + layer.offset.x) / tileSize.x,
          y: Math.floor(at / size.x) + 1 + ((y - 1) * drawn.y + offset.y + layer.offset.y) / tileSize.y,
        };
      };
      for (const part of parts)
        if (isDrawn(part)) yield { ...figureOf(part, place), layer, object: undefined, tileId, tile, part };
    }
  }

  for (const layer of map.objectLayers) {
    const toCells: Placing = ({ x, y }) => ({
      x: (x + layer.offset.x) / (isIsometric ? tileSize.y : tileSize.x) - origin.x,
      y: (y + layer.offset.y) / tileSize.y - origin.y,
    });
    for (const object of layer.objects.filter(isDrawn)) {
      const tileId = object.tile;
      const [tile, tileset = map.tilesets.findLast(({ firstId }) => firstId <= tileId)] =
        described.get(tileId) ?? [];
      const source = { layer, object, tileId, tile };
      if (object.shape !== 'tile') {
        yield { ...figureOf(object, toCells), ...source, part: undefined };
        continue;
      }
      const picture = tile?.size ?? tileset?.tileSize ?? tileSize;
      const drawn = { x: object.size.x || picture.x, y: object.size.y || picture.y };
      const anchor = anchorOf(tileset?.alignment || (isIsometric ? 'bottom' : 'bottomleft'));
      const shift = tileset?.offset ?? Vec2.create();
      const own = placingOf(object);
      const place: Placing = (point) => {
        const { x, y } = flip(point, picture, object.flips);
        return toCells(
          own({
            x: (x - anchor.x + shift.x / picture.x) * drawn.x,
            y: (y - anchor.y + shift.y / picture.y) * drawn.y,
          }),
        );
      };
      const parts = partsOf(tileId).filter(isDrawn);
      for (const part of parts) yield { ...figureOf(part, place), ...source, part };
      const whole = {
        ...object,
        shape: 'rectangle',
        position: Vec2.create(),
        size: picture,
        rotation: 0,
      } as const;
      if (parts.length === 0) yield { ...figureOf(whole, place), ...source, part: undefined };
    }
  }
}
