import type { Int3, Vec2 } from '@orrery/maths';

/** The bits in `TiledLayer.flips`. On a hexagonal map, `diagonal` is a turn of 60°. */
export const tileFlips = { horizontal: 8, vertical: 4, diagonal: 2, turn120: 1 } as const;

/** In a file, the flips take the bits above a tile's id. */
export const ID_BITS = 28;
export const ID_MASK: number = (1 << ID_BITS) - 1;
export const MAX_CELLS: number = 2 ** 26;
export const MAX_ENTRIES: number = 2 ** 20;

/** Custom properties by name: strings, numbers, booleans, arrays for lists, and objects for classes. */
export type Properties = Readonly<Record<string, unknown>>;

interface LayerTraits {
  readonly name: string;
  /** The names of the groups that hold it, the outermost first. */
  readonly groups: readonly string[];
  readonly className: string;
  /** False also if one of its groups is hidden. */
  readonly isVisible: boolean;
  /** Its own, over those of its groups. */
  readonly properties: Properties;
  /** In pixels, with those of its groups. */
  readonly offset: Vec2;
}

/** As the editor has it, in pixels with y down, and with its template filled in. `outlinesOf` says where it lies. */
export interface TiledObject {
  readonly id: number;
  readonly name: string;
  readonly className: string;
  readonly isVisible: boolean;
  readonly properties: Properties;
  readonly shape: 'rectangle' | 'ellipse' | 'capsule' | 'point' | 'polygon' | 'polyline' | 'tile' | 'text';
  readonly position: Vec2;
  readonly size: Vec2;
  /** Degrees clockwise, about `position`. */
  readonly rotation: number;
  /** Of a polygon or polyline, from `position`. */
  readonly points: readonly Vec2[];
  /** For a tile object, its global id and its `tileFlips`; otherwise 0. */
  readonly tile: number;
  readonly flips: number;
}

export interface TiledObjectLayer extends LayerTraits {
  readonly objects: readonly TiledObject[];
}

export interface TiledTile {
  /** Global. */
  readonly id: number;
  readonly className: string;
  readonly properties: Properties;
  /** Of its picture, in pixels. */
  readonly size: Vec2;
  /** Its collision shapes, from the top left of that. */
  readonly shapes: readonly TiledObject[];
}

export interface TiledLayer extends LayerTraits {
  /** Global tile ids, 0 where there is none, indexed by `x + y·size.x` with y down. */
  readonly tiles: Uint32Array;
  /** For each tile, its `tileFlips`. */
  readonly flips: Uint8Array;
  /** How the file holds it. `encoding` is `csv`, `xml`, `base64`, or the like of `base64+zlib`. */
  readonly stored: { readonly encoding: string; readonly chunkCount: number };
}

export interface TiledTileset {
  readonly name: string;
  /** The global id of its first tile. */
  readonly firstId: number;
  /** The path of an external one, relative to the map. */
  readonly source: string | undefined;
  readonly properties: Properties;
  /** In pixels: the size of its tiles, and how far they are drawn from their cells. */
  readonly tileSize: Vec2;
  readonly offset: Vec2;
  /** The point of a tile object that lies at its position, such as `topleft`, or empty for the map's default. */
  readonly alignment: string;
  /** The tiles that the tileset says something about. */
  readonly tiles: readonly TiledTile[];
}

export interface TiledMap {
  readonly format: 'tiled';
  /** Columns, rows and 1. For an infinite map, those of the smallest box round its tiles. */
  readonly size: Int3;
  /** The editor's coordinates of the first cell. */
  readonly origin: Int3;
  /** The size that the file states, which an infinite map may outgrow. */
  readonly nominalSize: Int3;
  readonly isInfinite: boolean;
  /** As Tiled names it: `orthogonal`, `isometric`, `staggered` or `hexagonal`. */
  readonly orientation: string;
  /** In pixels. */
  readonly tileSize: { readonly x: number; readonly y: number };
  readonly properties: Properties;
  /** Tile layers only, the lowest first. */
  readonly layers: readonly TiledLayer[];
  readonly objectLayers: readonly TiledObjectLayer[];
  readonly tilesets: readonly TiledTileset[];
  /** The paths that `readTileset` did not give. Their tiles have ids, but no classes, properties or shapes. */
  readonly missingTilesets: readonly string[];
  /** The same for templates, and for a world's maps. */
  readonly missingFiles: readonly string[];
}
