import {
  deckTiles,
  flattenVoxels,
  type Level,
  type TiledMap,
  type TiledOutline,
  type TiledTile,
  type VoxInstance,
  type VoxWorld,
} from '@orrery/levels';

/** What a mapping tells apart: a deck plan's character, a tile on a layer, or a colour in an instance. */
export interface Piece {
  /** All that it can be called, the most particular first. */
  readonly names: readonly string[];
  /** On a Tiled layer that the editor does not show. */
  readonly isHidden?: boolean;
  /** On the lowest of several Tiled layers. */
  readonly isBackdrop?: boolean;
  /** For a Tiled tile: whether it has collision shapes. Undefined if no tile of its tileset has. */
  readonly hasShapes?: boolean | undefined;
  /** Those of its names that are not its layer's. */
  readonly ownNames?: readonly string[];
  /** For a shape on a Tiled map. */
  readonly outline?: TiledOutline;
  readonly color?: readonly [red: number, green: number, blue: number];
}

/** Gives a piece a byte, or 0 to leave it out. */
type Painter = (piece: Piece) => number;
/** Settles a cell in which two Tiled layers both have a byte. */
export type Overlay = (lower: number, upper: number) => number;

/** A switch that is on is known by its name, and the `material` property by its value. */
function namesIn(properties: Readonly<Record<string, unknown>> = {}): string[] {
  const switches = Object.keys(properties).filter((name) => properties[name] === true);
  return typeof properties.material === 'string' ? [properties.material, ...switches] : switches;
}

const tileNamesOf = (id: number, tile: TiledTile | undefined): string[] =>
  id === 0 ? [] : [`${id}`, tile?.className ?? '', ...namesIn(tile?.properties)];

function layerNamesOf({ name, groups, className, properties }: TiledOutline['layer']): string[] {
  return [name, className, ...namesIn(properties), ...groups.toReversed(), [...groups, name].join('/')];
}

/** An object's name tells it from its like, so it comes after its layer's: a "door" among "Triggers" is a trigger. */
export function outlinePiece(outline: TiledOutline): Piece {
  const { layer, object, part, tileId, tile } = outline;
  const classes = [part, object].flatMap((each) =>
    each ? [each.className, ...namesIn(each.properties)] : [],
  );
  const ownNames = [...classes, part?.name ?? '', ...tileNamesOf(tileId, tile)];
  const names = [...ownNames, ...layerNamesOf(layer), object?.name ?? ''];
  return { names, ownNames, isHidden: !layer.isVisible || object?.isVisible === false, outline };
}

function paintTiled(
  { size, layers, tilesets, orientation }: TiledMap,
  paint: Painter,
  overlay: Overlay,
): Uint8Array {
  const cells = new Uint8Array(size.x * size.y);
  const described = new Map(tilesets.flatMap(({ tiles }) => tiles.map((tile) => [tile.id, tile] as const)));
  const shaped = new Set<unknown>(
    tilesets.filter(
      ({ tiles }) => orientation === 'orthogonal' && tiles.some(({ shapes }) => shapes.length > 0),
    ),
  );
  const drawn = layers.filter(({ isVisible, tiles }) => isVisible && tiles.some((id) => id !== 0));
  for (const layer of layers) {
    const { tiles } = layer;
    const traits = { isHidden: !layer.isVisible, isBackdrop: drawn.length > 1 && layer === drawn[0] };
    const values = new Map<number, number>();
    for (let at = 0; at < tiles.length; at++) {
      const id = tiles[at]!;
      if (id === 0) continue;
      if (!values.has(id)) {
        const tile = described.get(id);
        const ownNames = tileNamesOf(id, tile);
        const tileset = tilesets.findLast(({ firstId }) => firstId <= id);
        const hasShapes = shaped.has(tileset) ? Boolean(tile?.shapes.length) : undefined;
        values.set(
          id,
          paint({ names: [...ownNames, ...layerNamesOf(layer)], ownNames, hasShapes, ...traits }),
        );
      }
      const value = values.get(id)!;
      if (value !== 0) cells[at] = overlay(cells[at]!, value);
    }
  }
  return cells;
}

function voxelPiece({ palette, materials }: VoxWorld, index: number, labels: readonly string[]): Piece {
  const [red = 0, green = 0, blue = 0] = palette.subarray(4 * index);
  const hex = `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, '0')}`;
  return { names: [`${index}`, hex, materials[index]!, ...labels], color: [red, green, blue] };
}

function paintVox(world: VoxWorld, paint: Painter): Uint8Array {
  // A scene may hold very many instances that are all called the same.
  const valuesByLabels = new Map<string, number[]>();
  let current: { instance: VoxInstance; labels: string[]; values: number[] } | undefined;
  return flattenVoxels(world, (index, instance) => {
    if (current?.instance !== instance) {
      // A layer that nobody has named is called by its number, which would pass for a colour index.
      const labels = [instance.name, ...instance.groups.toReversed(), instance.layer].filter(
        (label) => !/^\d+$/.test(label),
      );
      const key = JSON.stringify(labels);
      if (!valuesByLabels.has(key)) valuesByLabels.set(key, []);
      current = { instance, labels, values: valuesByLabels.get(key)! };
    }
    current.values[index] ??= paint(voxelPiece(world, index, current.labels));
    return current.values[index];
  });
}

/** One byte for each cell of the level, and 0 where it has nothing. */
export function paintLevel(level: Level, paint: Painter, overlay: Overlay): Uint8Array {
  if (level.format === 'tiled') return paintTiled(level, paint, overlay);
  if (level.format === 'vox') return paintVox(level, paint);
  const values: number[] = [];
  for (const [name, tile] of Object.entries(deckTiles)) values[tile] = paint({ names: [name] });
  return level.tiles.map((tile) => values[tile]!);
}
