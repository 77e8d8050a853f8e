import type { Int3 } from '@orrery/maths';
import { Bounds } from './bounds.js';
import { deckTiles } from './deck-plan.js';
import type { Level } from './read-level.js';
import { describeRooms, type RoomFigures } from './rooms.js';
import type { TiledLayer, TiledMap } from './tiled/map.js';
import type { VoxWorld } from './vox/world.js';

type Triple = readonly [x: number, y: number, z: number];

interface LayerDescription {
  /** After the names of its groups, joined by `/`. */
  readonly name: string;
  readonly tiles: number;
  readonly flipped: number;
  readonly visible: boolean;
  readonly encoding: string;
  readonly chunks: number;
  /** The corners of its tiles, in the editor's coordinates. Null if it has none. */
  readonly bounds: { readonly min: Triple; readonly max: Triple } | null;
}

interface ObjectLayerDescription {
  readonly name: string;
  readonly visible: boolean;
  readonly objects: readonly {
    readonly name: string;
    readonly class: string;
    readonly shape: string;
    readonly x: number;
    readonly y: number;
  }[];
}

/**
 * Plain JSON. Whatever is named in the plural and is not a list is a count. A deck plan's rooms are regions of floor
 * joined side to side, and its `hullWalls` are the places to breach the largest room that borders on space.
 */
export type LevelDescription = { readonly size: Triple } & (
  | ({
      readonly format: 'deck-plan';
      readonly floor: number;
      readonly wall: number;
      readonly door: number;
    } & RoomFigures)
  | {
      readonly format: 'tiled';
      readonly origin: Triple;
      readonly nominalSize: Triple;
      readonly infinite: boolean;
      readonly orientation: string;
      readonly layers: readonly LayerDescription[];
      readonly tilesets: readonly { readonly name: string; readonly source: string | null }[];
      readonly objectLayers: readonly ObjectLayerDescription[];
      /** The tiles in its tilesets that have collision shapes. */
      readonly shapedTiles: number;
      readonly missingTilesets: readonly string[];
      readonly missingFiles: readonly string[];
    }
  | {
      readonly format: 'vox';
      readonly origin: Triple;
      readonly version: number;
      readonly palette: 'custom' | 'default';
      readonly models: readonly { readonly size: Triple; readonly voxels: number }[];
      readonly voxels: number;
      readonly instances: number;
      readonly hiddenInstances: number;
      /** Over all instances, hidden and overlapping ones included. */
      readonly instancedVoxels: number;
      readonly transforms: number;
      readonly rotationCodes: readonly number[];
      readonly frames: number;
    }
);

const triple = ({ x, y, z }: Int3): Triple => [x, y, z];

function countOf(values: ArrayLike<number>, wanted: number): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) if (values[at] === wanted) count++;
  return count;
}

function describeLayer({ origin, size }: TiledMap, layer: TiledLayer): LayerDescription {
  const bounds = new Bounds();
  bounds.includeTiles(layer.tiles, origin, size.x);
  const tiles = layer.tiles.length - countOf(layer.tiles, 0);
  return {
    name: [...layer.groups, layer.name].join('/'),
    tiles,
    flipped: layer.flips.length - countOf(layer.flips, 0),
    visible: layer.isVisible,
    encoding: layer.stored.encoding,
    chunks: layer.stored.chunkCount,
    bounds: tiles > 0 ? { min: triple(bounds.min), max: triple(bounds.max) } : null,
  };
}

function describeTiled(map: TiledMap): LevelDescription {
  return {
    format: map.format,
    size: triple(map.size),
    origin: triple(map.origin),
    nominalSize: triple(map.nominalSize),
    infinite: map.isInfinite,
    orientation: map.orientation,
    layers: map.layers.map((layer) => describeLayer(map, layer)),
    tilesets: map.tilesets.map(({ name, source = null }) => ({ name, source })),
    objectLayers: map.objectLayers.map(({ groups, name, isVisible, objects }) => ({
      name: [...groups, name].join('/'),
      visible: isVisible,
      objects: objects.map(({ name, className, shape, position }) => ({
        name,
        class: className,
        shape,
        ...position,
      })),
    })),
    shapedTiles: map.tilesets.flatMap(({ tiles }) => tiles).filter(({ shapes }) => shapes.length > 0).length,
    missingTilesets: map.missingTilesets,
    missingFiles: map.missingFiles,
  };
}

function describeVox({ format, size, origin, instances, stored, ...world }: VoxWorld): LevelDescription {
  const models = world.models.map((model) => ({ size: triple(model.size), voxels: model.voxels.length / 4 }));
  return {
    format,
    size: triple(size),
    origin: triple(origin),
    version: stored.version,
    palette: stored.hasPalette ? 'custom' : 'default',
    models,
    voxels: models.reduce((sum, { voxels }) => sum + voxels, 0),
    instances: instances.length,
    hiddenInstances: instances.filter(({ isVisible }) => !isVisible).length,
    instancedVoxels: instances.reduce((sum, { model }) => sum + models[model]!.voxels, 0),
    transforms: stored.transformCount,
    rotationCodes: stored.rotationCodes,
    frames: world.frameCount,
  };
}

/** A level's figures, as `orrery inspect` prints them. */
export function describeLevel(level: Level): LevelDescription {
  if (level.format === 'tiled') return describeTiled(level);
  if (level.format === 'vox') return describeVox(level);
  return {
    format: level.format,
    size: triple(level.size),
    floor: countOf(level.tiles, deckTiles.floor),
    wall: countOf(level.tiles, deckTiles.wall),
    door: countOf(level.tiles, deckTiles.door),
    ...describeRooms(level),
  };
}
