import type { Int3 } from '@orrery/maths';

/** The bits in `TiledLayer.flips`. On a hexagonal map, `diagonal` is a turn of 60°. */
export const tileFlips = { horizontal: 8, vertical: 4, diagonal: 2, turn120: 1 } as const;

/** Custom properties by name: strings, numbers, booleans, arrays for lists, and objects for classes. */
export type Properties = Readonly<Record<string, unknown>>;

export interface TiledLayer {
  readonly name: string;
  /** The names of the groups that hold it, the outermost first. */
  readonly groups: readonly string[];
  readonly className: string;
  /** False also if one of its groups is hidden. */
  readonly isVisible: boolean;
  /** Its own, over those of its groups. */
  readonly properties: Properties;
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
  /** The tiles that the tileset says something about. `id` is global. */
  readonly tiles: readonly {
    readonly id: number;
    readonly className: string;
    readonly properties: Properties;
  }[];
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
  readonly tilesets: readonly TiledTileset[];
  /** The paths that `readTileset` did not give. Their tiles have ids, but no classes or properties. */
  readonly missingTilesets: readonly string[];
}
