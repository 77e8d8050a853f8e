// Tiled's objects, with their templates filled in.

import { isRecord, show } from '@orrery/runtime/engine';
import { requireAtMost } from '../refuse.js';
import { parseDocument } from './document.js';
import { ID_BITS, ID_MASK, type TiledObject } from './map.js';
import { type FileSource, loadText, pathBeside } from './paths.js';
import { type ObjectShape, requireShape } from './shapes.js';

const MAX_OBJECTS = 2 ** 18;
const MAX_POINTS = 2 ** 22;
const MAX_TEMPLATES = 4096;
const FORMS = ['polygon', 'polyline', 'ellipse', 'capsule', 'point', 'text'] as const;

const formOf = (object: ObjectShape | undefined): TiledObject['shape'] | undefined =>
  FORMS.find((form) => object?.[form]) ?? (object?.gid ? 'tile' : undefined);

export class ObjectReader {
  readonly #source: FileSource | undefined;
  /** The first id that the map gives the tileset at a path. */
  readonly #firstIdOf: (path: string) => number;
  readonly #templates = new Map<string, ObjectShape | undefined>();
  #objectCount = 0;
  #pointCount = 0;

  constructor(source: FileSource | undefined, firstIdOf: (path: string) => number) {
    this.#source = source;
    this.#firstIdOf = firstIdOf;
  }

  get missingTemplates(): string[] {
    return [...this.#templates.keys()].filter((path) => !this.#templates.get(path));
  }

  /** `file` is the path of the one that holds them, and `place` names their layer or tile. */
  read(objects: readonly unknown[], file: string, place: string): TiledObject[] {
    this.#objectCount += objects.length;
    requireAtMost(this.#objectCount, MAX_OBJECTS, 'objects');
    return objects.map((given, index) => {
      const own = requireShape('object', given, `object number ${index + 1} of ${place}`);
      const base = own.template ? this.#template(pathBeside(file, own.template)) : undefined;
      const shape = formOf(own) ?? formOf(base) ?? 'rectangle';
      const points =
        (shape === 'polygon' || shape === 'polyline' ? (own[shape] ?? base?.[shape]) : undefined) ?? [];
      this.#pointCount += points.length;
      requireAtMost(this.#pointCount, MAX_POINTS, 'points in its objects');
      const gid = own.gid ?? base?.gid ?? 0;
      return {
        id: own.id ?? 0,
        name: own.name ?? base?.name ?? '',
        className: own.type || own.class || base?.type || base?.class || '',
        isVisible: own.visible ?? base?.visible ?? true,
        properties: { ...base?.properties, ...own.properties },
        shape,
        position: { x: own.x ?? 0, y: own.y ?? 0 },
        size: { x: own.width ?? base?.width ?? 0, y: own.height ?? base?.height ?? 0 },
        rotation: own.rotation ?? base?.rotation ?? 0,
        points,
        tile: gid & ID_MASK,
        flips: gid >>> ID_BITS,
      };
    });
  }

  #template(path: string): ObjectShape | undefined {
    if (this.#templates.has(path)) return this.#templates.get(path);
    requireAtMost(this.#templates.size + 1, MAX_TEMPLATES, 'templates');
    const place = `template ${show(path)}`;
    const text = loadText(path, this.#source, place);
    const { object, tileset } = text === undefined ? {} : parseDocument(text, 'template', place);
    let shape = text === undefined ? undefined : requireShape('object', object, place);
    // A template counts tiles by a tileset of its own.
    if (shape?.gid && isRecord(tileset) && typeof tileset.source === 'string') {
      const shift = this.#firstIdOf(pathBeside(path, tileset.source)) - Number(tileset.firstgid ?? 1);
      shape = { ...shape, gid: shape.gid + shift };
    }
    this.#templates.set(path, shape);
    return shape;
  }
}
