import type { Vec2 } from '@orrery/maths';
import { show } from '@orrery/runtime/engine';
import { requireAtMost } from '../refuse.js';
import { parseDocument } from './document.js';
import { MAX_ENTRIES, type TiledTileset } from './map.js';
import { ObjectReader } from './objects.js';
import { type FileSource, loadText, pathBeside } from './paths.js';
import { requireShape } from './shapes.js';

/** A tileset that only a template names gets this many ids, from the middle of all that there are. */
const SPARE_IDS = 2 ** 15;
const FIRST_SPARE_ID = 2 ** 27;

interface TilesetEntry {
  readonly firstgid: number;
  readonly source?: string | undefined;
}

/** A map's tilesets, and its objects, whose templates may bring more of those. */
export class TilesetReader {
  readonly tilesets: TiledTileset[] = [];
  readonly objects: ObjectReader;
  readonly #source: FileSource | undefined;
  readonly #tileSize: Vec2;
  readonly #entries: TilesetEntry[];
  readonly #files = new Map<string, object | undefined>();
  #tileCount = 0;

  constructor(entries: readonly TilesetEntry[], tileSize: Vec2, source: FileSource | undefined) {
    this.#entries = [...entries];
    this.#tileSize = tileSize;
    this.#source = source;
    this.objects = new ObjectReader(source, (path) => {
      const known = this.#entries.find((entry) => entry.source && pathBeside('', entry.source) === path);
      if (known) return known.firstgid;
      this.#entries.push({
        firstgid: FIRST_SPARE_ID + (this.#entries.length - entries.length) * SPARE_IDS,
        source: path,
      });
      return this.#entries.at(-1)!.firstgid;
    });
  }

  get missingTilesets(): string[] {
    return [...this.#files.keys()].filter((path) => !this.#files.get(path));
  }

  /** Call once the map's objects have been read. */
  readAll(): void {
    for (const entry of this.#entries) this.tilesets.push(this.#read(entry));
  }

  #read(entry: TilesetEntry): TiledTileset {
    const source = entry.source?.replaceAll('\\', '/') || undefined;
    const place = `tileset ${show(source ?? this.tilesets.length + 1)}`;
    if (source && !this.#files.has(source)) {
      const text = loadText(source, this.#source, place);
      this.#files.set(source, text === undefined ? undefined : parseDocument(text, 'tileset', place));
    }
    const shape = requireShape('tileset', source ? (this.#files.get(source) ?? {}) : entry, place);
    this.#tileCount += shape.tiles.length;
    requireAtMost(this.#tileCount, MAX_ENTRIES, 'tiles described in its tilesets');
    const tileSize = { x: shape.tilewidth || this.#tileSize.x, y: shape.tileheight || this.#tileSize.y };
    return {
      name: shape.name,
      firstId: entry.firstgid,
      source,
      properties: shape.properties,
      tileSize,
      offset: shape.tileoffset,
      alignment: shape.objectalignment === 'unspecified' ? '' : shape.objectalignment,
      tiles: shape.tiles.map(({ id, className, properties, width, height, objects }) => ({
        id: entry.firstgid + id,
        className,
        properties,
        size: { x: width || tileSize.x, y: height || tileSize.y },
        shapes: this.objects.read(objects, source ?? '', `tile ${id} of ${place}`),
      })),
    };
  }
}
