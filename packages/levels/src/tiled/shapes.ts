import type { Vec2 } from '@orrery/maths';
import { isRecord, requireSchema } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { OPERATION, requireAtMost } from '../refuse.js';
import type { Properties } from './map.js';

// What we read of Tiled's JSON format. Whatever else a file holds is passed over.

/** A rectangle of a layer, still encoded. */
export interface Chunk {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly data: string | readonly unknown[];
}

interface MapShape {
  readonly width: number;
  readonly height: number;
  readonly tilewidth: number;
  readonly tileheight: number;
  readonly orientation: string;
  readonly infinite: boolean;
  readonly properties: Properties;
  readonly layers: readonly unknown[];
  readonly tilesets: readonly { readonly firstgid: number; readonly source?: string | undefined }[];
}

export interface LayerShape {
  readonly type: string;
  readonly name: string;
  readonly class: string;
  readonly visible: boolean;
  readonly properties: Properties;
  readonly layers: readonly unknown[];
  readonly width?: number | undefined;
  readonly height?: number | undefined;
  readonly offsetx: number;
  readonly offsety: number;
  readonly objects: readonly unknown[];
  readonly startx: number;
  readonly starty: number;
  readonly encoding: string;
  readonly compression: string;
  readonly data?: Chunk['data'] | undefined;
  readonly chunks?: readonly Chunk[] | undefined;
}

interface TilesetShape {
  readonly name: string;
  readonly properties: Properties;
  /** Sizes are 0 where the file has none. */
  readonly tilewidth: number;
  readonly tileheight: number;
  readonly tileoffset: Vec2;
  readonly objectalignment: string;
  readonly tiles: readonly {
    readonly id: number;
    readonly className: string;
    readonly properties: Properties;
    readonly width: number;
    readonly height: number;
    readonly objects: readonly unknown[];
  }[];
}

type Optional<Keys extends string, Value> = { readonly [Key in Keys]?: Value | undefined };

/** What it leaves out, its template may give. */
export type ObjectShape = Optional<'id' | 'gid' | 'x' | 'y' | 'width' | 'height' | 'rotation', number> &
  Optional<'name' | 'type' | 'class' | 'template', string> &
  Optional<'polygon' | 'polyline', readonly Vec2[]> &
  Optional<'ellipse' | 'capsule' | 'point' | 'text', unknown> &
  Optional<'visible', boolean> & { readonly properties: Properties };

interface WorldShape {
  readonly maps: readonly (Vec2 & { readonly fileName: string })[];
  readonly patterns: readonly unknown[];
}

interface Shapes {
  readonly map: MapShape;
  readonly layer: LayerShape;
  readonly tileset: TilesetShape;
  readonly object: ObjectShape;
  readonly world: WorldShape;
}

/** Before Tiled 1.2, a tileset kept its tiles and their properties in two objects, keyed by id. */
function listOldTiles(tileset: unknown): unknown {
  if (!isRecord(tileset) || Array.isArray(tileset.tiles)) return tileset;
  const [tiles, properties] = [tileset.tiles, tileset.tileproperties].map((each) =>
    Object(isRecord(each) && each),
  );
  const ids = Object.keys({ ...tiles, ...properties });
  return {
    ...tileset,
    tiles: ids.map((id) => ({ ...tiles[id], id: Number(id), properties: properties[id] })),
  };
}

const MAX_TILESETS = 1024;
const MAX_MAPS = 1024;
const MAX_ITEMS = 2 ** 18;

/** Counts an array's items before `shape` copies them. */
function limited<T>(limit: number, things: string, shape: z.ZodMiniType<T>): z.ZodMiniType<T> {
  const count = z.transform((given: unknown) => {
    if (Array.isArray(given)) requireAtMost(given.length, limit, things);
    return given;
  });
  return z.pipe(count, shape);
}

/** Each item of a list property is `{ type, value }`, at any depth of lists and classes. */
function unwrapItems(value: unknown): unknown {
  if (Array.isArray(value)) {
    requireAtMost(value.length, MAX_ITEMS, 'items in one list');
    return value.map((item) => unwrapItems(isRecord(item) && 'value' in item ? item.value : item));
  }
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, unwrapItems(member)]));
}

function createShapes(): { [Kind in keyof Shapes]: z.ZodMiniType<Shapes[Kind]> } {
  const count = z.int().check(z.gte(0));
  const coordinate = z.int32();
  const text = z._default(z.string(), '');
  const truth = z.pipe(
    z.literal([true, false, 0, 1]),
    z.transform((value) => Boolean(value)),
  );
  const flag = (fallback: boolean) => z._default(truth, fallback);
  // Not `z.array`, which would copy millions of items.
  const list = z.custom<unknown[]>(Array.isArray, 'expected an array');
  const data = z.custom<Chunk['data']>(
    (value) => typeof value === 'string' || Array.isArray(value),
    'expected tile data',
  );
  const properties = z.pipe(
    z.optional(
      limited(
        MAX_ITEMS,
        'properties in one place',
        z.union([
          z.array(z.object({ name: z.string(), value: z.optional(z.unknown()) })),
          z.record(z.string(), z.unknown()),
        ]),
      ),
    ),
    z.transform(
      (given = {}): Properties =>
        unwrapItems(
          Array.isArray(given) ? Object.fromEntries(given.map(({ name, value }) => [name, value])) : given,
        ) as Properties,
    ),
  );
  const pixels = z.number().check(z.gte(-(2 ** 31)), z.lte(2 ** 31));
  const [pixelsOrNone, pixelsOrZero, word] = [
    z.optional(pixels),
    z._default(pixels, 0),
    z.optional(z.string()),
  ];
  const outline = z.optional(
    limited(MAX_ITEMS, 'points in one object', z.array(z.object({ x: pixels, y: pixels }))),
  );
  const mark = z.optional(z.unknown());
  const tile = z.pipe(
    // Tiled 1.9 alone calls it `class`.
    z.object({
      id: count,
      type: text,
      class: text,
      properties,
      width: pixelsOrZero,
      height: pixelsOrZero,
      imagewidth: pixelsOrZero,
      imageheight: pixelsOrZero,
      objectgroup: z.optional(z.object({ objects: z._default(list, []) })),
    }),
    z.transform((given) => ({
      id: given.id,
      className: given.type || given.class,
      properties: given.properties,
      width: given.width || given.imagewidth,
      height: given.height || given.imageheight,
      objects: given.objectgroup?.objects ?? [],
    })),
  );
  return {
    map: z.object({
      width: count,
      height: count,
      tilewidth: z._default(count, 1),
      tileheight: z._default(count, 1),
      orientation: z._default(z.string(), 'orthogonal'),
      infinite: flag(false),
      properties,
      layers: list,
      tilesets: z._default(
        limited(
          MAX_TILESETS,
          'tilesets',
          z.array(z.looseObject({ firstgid: count.check(z.gte(1)), source: z.optional(z.string()) })),
        ),
        [],
      ),
    }),
    layer: z.object({
      type: z.enum(['tilelayer', 'group', 'objectgroup', 'imagelayer']),
      name: text,
      class: text,
      visible: flag(true),
      properties,
      layers: z._default(list, []),
      width: z.optional(count),
      height: z.optional(count),
      offsetx: pixelsOrZero,
      offsety: pixelsOrZero,
      objects: z._default(list, []),
      startx: z._default(coordinate, 0),
      starty: z._default(coordinate, 0),
      encoding: z._default(z.enum(['csv', 'xml', 'base64']), 'csv'),
      compression: z._default(z.enum(['', 'zlib', 'gzip', 'zstd']), ''),
      data: z.optional(data),
      chunks: z.optional(
        limited(
          MAX_ITEMS,
          'chunks in one layer',
          z.array(z.object({ x: coordinate, y: coordinate, width: count, height: count, data })),
        ),
      ),
    }),
    tileset: z.pipe(
      z.transform(listOldTiles),
      z.object({
        name: text,
        properties,
        tilewidth: z._default(count, 0),
        tileheight: z._default(count, 0),
        tileoffset: z._default(z.object({ x: pixelsOrZero, y: pixelsOrZero }), { x: 0, y: 0 }),
        objectalignment: text,
        tiles: limited(MAX_ITEMS, 'tiles described in one tileset', z.array(tile)),
      }),
    ),
    object: z.object({
      id: z.optional(count),
      // Some exporters write a flipped tile as a signed number.
      gid: z.optional(z.int().check(z.gte(-(2 ** 31)), z.lt(2 ** 32))),
      x: pixelsOrNone,
      y: pixelsOrNone,
      width: pixelsOrNone,
      height: pixelsOrNone,
      rotation: pixelsOrNone,
      name: word,
      type: word,
      class: word,
      template: word,
      polygon: outline,
      polyline: outline,
      ellipse: mark,
      capsule: mark,
      point: mark,
      text: mark,
      visible: z.optional(truth),
      properties,
    }),
    world: z.object({
      maps: z._default(
        limited(
          MAX_MAPS,
          'maps',
          z.array(z.object({ fileName: z.string(), x: pixelsOrZero, y: pixelsOrZero })),
        ),
        [],
      ),
      patterns: z._default(list, []),
    }),
  };
}

let shapes: ReturnType<typeof createShapes> | undefined;

/** `place` names the value in a message. */
export function requireShape<Kind extends keyof Shapes>(
  kind: Kind,
  value: unknown,
  place: string,
): Shapes[Kind] {
  shapes ??= createShapes();
  return requireSchema(OPERATION, place, value, shapes[kind] as z.ZodMiniType<Shapes[Kind]>, 'invalid-level');
}
