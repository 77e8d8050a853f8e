import { Int3 } from '@orrery/maths';
import { isRecord, show } from '@orrery/runtime/engine';
import { Bounds } from '../bounds.js';
import { refuse, requireAtMost } from '../refuse.js';
import { isWorld, parseDocument } from './document.js';
import { ID_BITS, ID_MASK, MAX_CELLS, MAX_ENTRIES, type TiledLayer, type TiledMap } from './map.js';
import type { FileSource } from './paths.js';
import { type Chunk, type LayerShape, requireShape } from './shapes.js';
import { readTileData } from './tile-data.js';
import { TilesetReader } from './tilesets.js';
import { readWorld } from './world.js';

const MAX_DEPTH = 64;
const MAX_LAYERS = 4096;
const CELLS = 'cells in all its layers together';

type Inherited = Pick<TiledLayer, 'groups' | 'isVisible' | 'properties' | 'offset'>;

interface FoundLayer extends Inherited {
  readonly shape: LayerShape;
  readonly place: string;
}

interface DecodedChunk {
  readonly corner: Int3;
  readonly width: number;
  readonly ids: Uint32Array;
  readonly flips: Uint8Array;
}

function findLayers(topLevel: readonly unknown[]): FoundLayer[] {
  const found: FoundLayer[] = [];
  let [layerCount, propertyCount] = [0, 0];
  function visit(layers: readonly unknown[], parent: Inherited): void {
    requireAtMost(parent.groups.length, MAX_DEPTH, 'groups inside one another');
    for (const layer of layers) {
      requireAtMost(++layerCount, MAX_LAYERS, 'layers');
      const name = isRecord(layer) ? layer.name : undefined;
      const place = typeof name === 'string' ? `layer ${show(name)}` : `layer number ${layerCount}`;
      const shape = requireShape('layer', layer, place);
      const isVisible = parent.isVisible && shape.visible;
      const properties = { ...parent.properties, ...shape.properties };
      propertyCount += Object.keys(properties).length;
      requireAtMost(propertyCount, MAX_ENTRIES, 'properties of layers');
      const offset = { x: parent.offset.x + shape.offsetx, y: parent.offset.y + shape.offsety };
      if (shape.type === 'group')
        visit(shape.layers, { groups: [...parent.groups, shape.name], isVisible, properties, offset });
      else found.push({ shape, place, groups: parent.groups, isVisible, properties, offset });
    }
  }
  visit(topLevel, { groups: [], isVisible: true, properties: {}, offset: { x: 0, y: 0 } });
  return found;
}

function chunksOf({ shape, place }: FoundLayer, size: Int3, infinite: boolean): readonly Chunk[] {
  const { chunks, data, startx: x, starty: y, width = size.x, height = size.y } = shape;
  if (chunks) return chunks;
  if (infinite && !data?.length) return [];
  return data === undefined ? refuse(`${place} has no data`) : [{ x, y, width, height, data }];
}

function decodeChunk({ shape, place }: FoundLayer, chunk: Chunk): DecodedChunk {
  const { x, y, width } = chunk;
  const ids = readTileData(shape, chunk, shape.chunks ? `the chunk at ${x},${y} of ${place}` : place);
  const flips = new Uint8Array(ids.length);
  for (let at = 0; at < ids.length; at++) {
    const word = ids[at]!;
    if (word <= ID_MASK) continue;
    ids[at] = word & ID_MASK;
    if (ids[at] !== 0) flips[at] = word >>> ID_BITS;
  }
  return { corner: { x, y, z: 0 }, width, ids, flips };
}

/** Every tile of the chunks lies inside the bounds. */
function joinChunks(
  chunks: readonly DecodedChunk[],
  { min, size }: Bounds,
): Pick<TiledLayer, 'tiles' | 'flips'> {
  const [first] = chunks;
  const count = size.x * size.y;
  if (
    chunks.length === 1 &&
    first?.ids.length === count &&
    first.width === size.x &&
    Int3.equals(first.corner, min)
  ) {
    return { tiles: first.ids, flips: first.flips };
  }
  const joined = { tiles: new Uint32Array(count), flips: new Uint8Array(count) };
  for (const { corner, width, ids, flips } of chunks) {
    for (let from = 0; from < ids.length; from++) {
      if (ids[from] === 0) continue;
      const to = corner.x - min.x + (from % width) + (corner.y - min.y + Math.floor(from / width)) * size.x;
      joined.tiles[to] = ids[from]!;
      joined.flips[to] = flips[from]!;
    }
  }
  return joined;
}

function readMap(document: unknown, source: FileSource | undefined, place: string): TiledMap {
  const map = requireShape('map', document, place);
  const { infinite, orientation, properties } = map;
  const nominalSize = Int3.create(map.width, map.height, 1);
  const all = findLayers(map.layers);
  const found = all.filter(({ shape }) => shape.type === 'tilelayer');
  const bounds = new Bounds();
  const requireFewCells = (): void =>
    requireAtMost(bounds.size.x * bounds.size.y * Math.max(1, found.length), MAX_CELLS, CELLS);
  if (!infinite) {
    if (map.width * map.height === 0) refuse(`the map is ${map.width} by ${map.height} tiles`);
    bounds.include(Int3.create());
    bounds.include(Int3.create(map.width - 1, map.height - 1));
    requireFewCells();
  }
  const encoded = found.map((layer) => chunksOf(layer, nominalSize, infinite));
  requireAtMost(
    encoded.flat().reduce((sum, { width, height }) => sum + width * height, 0),
    MAX_CELLS,
    CELLS,
  );
  const decoded = found.map((layer, index) => encoded[index]!.map((chunk) => decodeChunk(layer, chunk)));
  for (const { ids, corner, width } of decoded.flat()) bounds.includeTiles(ids, corner, width);
  requireFewCells();

  const layers = found.map(({ shape, place: _, ...inherited }, index): TiledLayer => {
    const { name, encoding, compression, chunks } = shape;
    const stored = {
      encoding: encoding === 'base64' && compression ? `${encoding}+${compression}` : encoding,
      chunkCount: chunks?.length ?? 0,
    };
    return { name, className: shape.class, ...inherited, ...joinChunks(decoded[index]!, bounds), stored };
  });
  const tileSize = { x: map.tilewidth || 1, y: map.tileheight || 1 };
  const reader = new TilesetReader(map.tilesets, tileSize, source);
  const objectLayers = all
    .filter(({ shape }) => shape.type === 'objectgroup')
    .map(({ shape, place, ...inherited }) => ({
      name: shape.name,
      className: shape.class,
      ...inherited,
      objects: reader.objects.read(shape.objects, '', place),
    }));
  reader.readAll();
  return {
    format: 'tiled',
    size: bounds.size,
    origin: bounds.min,
    nominalSize,
    isInfinite: infinite,
    orientation,
    tileSize,
    properties,
    layers,
    objectLayers,
    tilesets: reader.tilesets,
    missingTilesets: reader.missingTilesets,
    missingFiles: reader.objects.missingTemplates,
  };
}

/** Reads a map, or a world of them. */
export function readTiled(text: string, source: FileSource | undefined): TiledMap {
  const document = parseDocument(text, 'map', 'the file');
  if (!isWorld(document)) return readMap(document, source, 'map');
  return readWorld(document, source, (text, source, place) =>
    readMap(parseDocument(text, 'map', place), source, place),
  );
}
