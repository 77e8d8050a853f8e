// A Tiled world, as one infinite map. Layers of the same name become one, and each map's tiles get ids of their own.

import { Int3, Vec2 } from '@orrery/maths';
import { show } from '@orrery/runtime/engine';
import { Bounds } from '../bounds.js';
import { refuse, requireAtMost } from '../refuse.js';
import { ID_MASK, MAX_CELLS, type TiledLayer, type TiledMap } from './map.js';
import { type FileSource, loadText, pathBeside } from './paths.js';
import { requireShape } from './shapes.js';

const MAX_OBJECTS = 2 ** 18;

interface Placed {
  readonly map: TiledMap;
  readonly path: string;
  /** In pixels. */
  readonly position: Vec2;
  /** What is added to its tiles' ids. */
  readonly shift: number;
}

function highestIdOf({ layers, objectLayers, tilesets }: TiledMap): number {
  let highest = 0;
  const see = (id: number): void => {
    highest = Math.max(highest, id);
  };
  for (const { tiles } of layers) tiles.forEach(see);
  for (const { objects } of objectLayers) for (const { tile } of objects) see(tile);
  for (const { firstId, tiles } of tilesets)
    for (const id of [firstId, ...tiles.map((tile) => tile.id)]) see(id);
  return highest;
}

/** The world's cell in which a map's first one lies. */
const cornerOf = ({ map: { origin, tileSize }, position }: Placed): Int3 =>
  Int3.create(
    origin.x + Math.round(position.x / tileSize.x),
    origin.y + Math.round(position.y / tileSize.y),
    0,
  );

function joinLayers(placed: readonly Placed[], { min, size }: Bounds): TiledLayer[] {
  const joined = new Map<string, TiledLayer>();
  for (const each of placed) {
    const { map, position, shift } = each;
    const corner = cornerOf(each);
    const rest = {
      x: position.x - (corner.x - map.origin.x) * map.tileSize.x,
      y: position.y - (corner.y - map.origin.y) * map.tileSize.y,
    };
    for (const { tiles, flips, stored, ...traits } of map.layers) {
      const form = { ...traits, offset: Vec2.add(traits.offset, rest) };
      const key = JSON.stringify(form);
      if (!joined.has(key)) {
        const count = size.x * size.y;
        requireAtMost((joined.size + 1) * count, MAX_CELLS, 'cells in all its layers together');
        joined.set(key, { ...form, stored, tiles: new Uint32Array(count), flips: new Uint8Array(count) });
      }
      const layer = joined.get(key)!;
      for (let from = 0; from < tiles.length; from++) {
        if (tiles[from] === 0) continue;
        const to =
          corner.x -
          min.x +
          (from % map.size.x) +
          (corner.y - min.y + Math.floor(from / map.size.x)) * size.x;
        layer.tiles[to] = tiles[from]! + shift;
        layer.flips[to] = flips[from]!;
      }
    }
  }
  return [...joined.values()];
}

export function readWorld(
  document: unknown,
  source: FileSource | undefined,
  readMap: (text: string, source: FileSource, place: string) => TiledMap,
): TiledMap {
  const { maps, patterns } = requireShape('world', document, 'world');
  if (patterns.length > 0)
    refuse(
      'the world finds its maps by a pattern of file names, which needs a listing of its folder. Name them in "maps"',
    );
  if (maps.length === 0) refuse('the world has no maps');
  const [placed, missingFiles, bounds] = [[] as Placed[], [] as string[], new Bounds()];
  let [shift, cellCount, objectCount] = [0, 0, 0];
  for (const { fileName, x, y } of maps) {
    const path = pathBeside('', fileName);
    const text = loadText(path, source, `map ${show(path)}`);
    if (text === undefined) missingFiles.push(path);
    if (text === undefined) continue;
    const map = readMap(text, (file) => source?.(pathBeside(path, file)), `map ${show(path)}`);
    if (map.orientation !== 'orthogonal')
      refuse(`map ${show(path)} is ${map.orientation}, and only orthogonal maps can be joined`);
    if (placed[0] && !Vec2.equals(map.tileSize, placed[0].map.tileSize))
      refuse(`maps ${show(placed[0].path)} and ${show(path)} have tiles of different sizes`);
    placed.push({ map, path, position: { x, y }, shift });
    shift += highestIdOf(map);
    cellCount += map.size.x * map.size.y * map.layers.length;
    objectCount += map.objectLayers.reduce((sum, { objects }) => sum + objects.length, 0);
    requireAtMost(shift, ID_MASK, 'tile ids in all its maps together');
    requireAtMost(cellCount, MAX_CELLS, 'cells in all its layers together');
    requireAtMost(objectCount, MAX_OBJECTS, 'objects');
    const corner = cornerOf(placed.at(-1)!);
    for (const cell of [corner, Int3.create(corner.x + map.size.x - 1, corner.y + map.size.y - 1, 0)])
      bounds.include(cell);
    requireAtMost(bounds.size.x * bounds.size.y, MAX_CELLS, 'cells in all its layers together');
  }
  const pathsOf = (list: 'missingTilesets' | 'missingFiles'): string[] => [
    ...new Set(placed.flatMap(({ map, path }) => map[list].map((file) => pathBeside(path, file)))),
  ];
  return {
    format: 'tiled',
    size: bounds.size,
    origin: bounds.min,
    nominalSize: bounds.size,
    isInfinite: true,
    orientation: 'orthogonal',
    tileSize: placed[0]?.map.tileSize ?? { x: 1, y: 1 },
    properties: {},
    layers: joinLayers(placed, bounds),
    objectLayers: placed.flatMap(({ map, position, shift }) =>
      map.objectLayers.map((layer) => ({
        ...layer,
        offset: Vec2.add(layer.offset, position),
        objects: layer.objects.map((object) => ({ ...object, tile: object.tile && object.tile + shift })),
      })),
    ),
    tilesets: placed.flatMap(({ map, path, shift }) =>
      map.tilesets.map((tileset) => ({
        ...tileset,
        firstId: tileset.firstId + shift,
        source: tileset.source && pathBeside(path, tileset.source),
        tiles: tileset.tiles.map((tile) => ({ ...tile, id: tile.id + shift })),
      })),
    ),
    missingTilesets: pathsOf('missingTilesets'),
    missingFiles: [...missingFiles, ...pathsOf('missingFiles')],
  };
}
