import { type FireColumns, FireGrid } from '@orrery/fire-core';
import { cellLayout, readBits, transportLayout } from '@orrery/fire-core/internal';
import { Int3, type Vec3 } from '@orrery/maths';

export type RegionKind = 'fire' | 'smoke' | 'steam' | 'ash';

/** Touching tiles that hold one kind of thing. Lengths are in cells. */
export interface RegionShape {
  readonly kind: RegionKind;
  /** The middle of its mass. */
  readonly center: Vec3;
  /** The box of its tiles. */
  readonly origin: Int3;
  readonly size: Int3;
  readonly cellCount: number;
  /** The mean over its cells, from 0 to 1. */
  readonly intensity: number;
}

export interface Cluster {
  readonly shape: RegionShape;
  readonly tiles: readonly number[];
}

/** Whole numbers, so that taking a cell out leaves no residue. */
type Sums = { cells: number; level: number; x: number; y: number; z: number };

function levelOf(kind: RegionKind, columns: FireColumns, i: number): number {
  if (kind !== 'fire') return readBits(columns.transport[i]!, transportLayout[kind]);
  return (
    readBits(columns.transport[i]!, transportLayout.burning) * readBits(columns.cells[i]!, cellLayout.heat)
  );
}

/** One field, summed over cubic tiles, which blurs it enough to join nearby cells into regions. */
export class TiledField {
  readonly #kind: RegionKind;
  readonly #grid: FireGrid;
  readonly #tileGrid: FireGrid;
  readonly #tileSize: Int3;
  readonly #fullLevel: number;
  readonly #minLevel: number;
  readonly #sums = new Map<number, Sums>();
  #clusters: Cluster[] | undefined;

  constructor(kind: RegionKind, grid: FireGrid, tileSide: number, threshold: number) {
    this.#kind = kind;
    this.#grid = grid;
    this.#tileSize = { x: tileSide, y: tileSide, z: tileSide };
    this.#tileGrid = new FireGrid(
      Int3.floorDiv(Int3.add(grid.size, Int3.sub(this.#tileSize, Int3.create(1, 1, 1))), this.#tileSize),
    );
    this.#fullLevel = kind === 'fire' ? 15 : 7;
    this.#minLevel = Math.max(1, Math.ceil(threshold * this.#fullLevel));
  }

  /** Starts again from a whole grid. */
  reset(field: FireColumns): void {
    this.#sums.clear();
    this.#clusters = undefined;
    for (let cell = 0; cell < this.#grid.cellCount; cell++)
      this.#add(cell, levelOf(this.#kind, field, cell), 1);
  }

  update(cells: Uint32Array, before: FireColumns, after: FireColumns): void {
    for (let i = 0; i < cells.length; i++) {
      const [old, now] = [levelOf(this.#kind, before, i), levelOf(this.#kind, after, i)];
      if (old === now) continue;
      this.#add(cells[i]!, old, -1);
      this.#add(cells[i]!, now, 1);
    }
  }

  /** In order of first tile. They are worked out again only after a change. */
  get clusters(): readonly Cluster[] {
    if (this.#clusters) return this.#clusters;
    this.#clusters = [];
    const unvisited = new Set([...this.#sums.keys()].sort((a, b) => a - b));
    for (const first of unvisited) {
      const tiles = [first];
      unvisited.delete(first);
      for (const tile of tiles)
        tiles.push(...this.#tileGrid.neighborsOf(tile).filter((next) => unvisited.delete(next)));
      this.#clusters.push({ shape: this.#shapeOf(tiles), tiles });
    }
    return this.#clusters;
  }

  #add(cell: number, level: number, sign: number): void {
    if (level < this.#minLevel) return;
    const position = Int3.fromIndex(cell, this.#grid.size);
    const tile = Int3.toIndex(Int3.floorDiv(position, this.#tileSize), this.#tileGrid.size);
    const sums = this.#sums.get(tile) ?? { cells: 0, level: 0, x: 0, y: 0, z: 0 };
    sums.cells += sign;
    sums.level += sign * level;
    sums.x += sign * level * position.x;
    sums.y += sign * level * position.y;
    sums.z += sign * level * position.z;
    if (sums.cells === 0) this.#sums.delete(tile);
    else this.#sums.set(tile, sums);
    this.#clusters = undefined;
  }

  #shapeOf(tiles: readonly number[]): RegionShape {
    const total = (name: keyof Sums): number =>
      tiles.reduce((sum, tile) => sum + this.#sums.get(tile)![name], 0);
    const corners = tiles.map((tile) => Int3.mul(this.#tileGrid.positionOf(tile), this.#tileSize));
    const origin = corners.reduce(Int3.min);
    const end = Int3.min(Int3.add(corners.reduce(Int3.max), this.#tileSize), this.#grid.size);
    const [level, cellCount] = [total('level'), total('cells')];
    return {
      kind: this.#kind,
      center: { x: total('x') / level + 0.5, y: total('y') / level + 0.5, z: total('z') / level + 0.5 },
      origin,
      size: Int3.sub(end, origin),
      cellCount,
      intensity: level / (cellCount * this.#fullLevel),
    };
  }
}
