import { BOUNDARY, CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIZE, FALLING, HELD, LOOK_MASK } from '../cells/bits.js';
import { chunksOf, contains, forEachPoint, type SandRect, WHOLE_WORLD } from '../cells/rect.js';
import type { SandWorld } from '../world.js';
import { OBSTACLE, type Palette } from './palette.js';
import { TILE_SHIFT, TILE_SIZE } from './tiles.js';

/** Cells kept round the view. The sun and glowing cells reach less far, so panning changes no pixel. */
export const MARGIN = 96;
/** Cells round the view that waves and distortion may bring into it. */
export const FRINGE = 8;

const NEEDS_SURVEY = 1;
const NEEDS_SHADING = 2;

/** Takes the corner of a tile. */
type TileWork = (sheet: Sheet, x: number, y: number) => void;

const chunksAcross = (cells: number): number => Math.ceil((cells + 2 * MARGIN) / CHUNK_SIZE) + 1;

/** A copy of the chunks round a view, with all that follows from their cells alone. It redoes only what changes. */
export class Sheet {
  readonly palette: Palette;
  /** In cells. Its corner is a chunk's. */
  x: number = 0;
  y: number = 0;
  readonly width: number;
  readonly height: number;
  readonly cells: Int32Array;
  readonly background: Int32Array;
  /** Unlit pixels of the two layers, and the traits of those in front. They are valid near the view. */
  readonly front: Int32Array;
  readonly back: Int32Array;
  readonly traits: Uint8Array;

  /** In tiles. */
  readonly columns: number;
  readonly rows: number;
  /** By tile, from 0 to 1: the light that it stops, and the share of it through which the sky shines. */
  readonly opacity: Float32Array;
  readonly openness: Float32Array;
  /** By tile: red, green and blue, summed over its glowing cells that are not buried. */
  readonly emission: Float32Array;

  /** By chunk: the one that was last read, or NaN. */
  readonly #revisions: Float64Array;
  /** By tile: what it needs. */
  readonly #stale: Uint8Array;
  readonly #chunk = new Uint32Array(CHUNK_CELLS);
  #shade: TileWork | undefined;
  /** What an obstacle's cells are drawn as. */
  #obstacle = OBSTACLE;

  constructor(view: SandRect, palette: Palette) {
    const [chunksWide, chunksHigh] = [chunksAcross(view.width), chunksAcross(view.height)];
    this.palette = palette;
    this.width = chunksWide * CHUNK_SIZE;
    this.height = chunksHigh * CHUNK_SIZE;
    this.columns = this.width >> TILE_SHIFT;
    this.rows = this.height >> TILE_SHIFT;
    const [cells, tiles] = [this.width * this.height, this.columns * this.rows];
    this.cells = new Int32Array(cells);
    this.background = new Int32Array(cells);
    this.front = new Int32Array(cells);
    this.back = new Int32Array(cells);
    this.traits = new Uint8Array(cells);
    this.opacity = new Float32Array(tiles);
    this.openness = new Float32Array(tiles);
    this.emission = new Float32Array(3 * tiles);
    this.#revisions = new Float64Array(chunksWide * chunksHigh).fill(Number.NaN);
    this.#stale = new Uint8Array(tiles);
  }

  suits({ width, height }: SandRect): boolean {
    return (
      chunksAcross(width) * CHUNK_SIZE === this.width && chunksAcross(height) * CHUNK_SIZE === this.height
    );
  }

  /** A rectangle of the world and the cells round it, in the sheet's own coordinates. */
  place({ x, y, width, height }: SandRect, border: number): SandRect {
    return {
      x: x - this.x - border,
      y: y - this.y - border,
      width: width + 2 * border,
      height: height + 2 * border,
    };
  }

  showObstacles(isShown: boolean): void {
    if (isShown !== (this.#obstacle !== 0)) this.#revisions.fill(Number.NaN);
    this.#obstacle = isShown ? OBSTACLE : 0;
  }

  /** Reads what has changed, and does the two kinds of work for the tiles that need them. */
  update(world: SandWorld, view: SandRect, survey: TileWork, shade: TileWork): void {
    this.#moveTo((view.x - MARGIN) & -CHUNK_SIZE, (view.y - MARGIN) & -CHUNK_SIZE);
    if (shade !== this.#shade) this.#stale.fill(NEEDS_SURVEY | NEEDS_SHADING);
    this.#shade = shade;
    const needed = this.place(view, MARGIN);
    forEachPoint(chunksOf(needed), (column, row) => this.#readChunk(world, column, row));
    this.#redo(needed, NEEDS_SURVEY, survey);
    this.#redo(this.place(view, FRINGE), NEEDS_SHADING, shade);
  }

  /** Keeps what the old and the new place share. */
  #moveTo(x: number, y: number): void {
    const [right, down] = [x - this.x, y - this.y];
    if (right === 0 && down === 0) return;
    [this.x, this.y] = [x, y];
    const slide = (values: Int32Array | Uint8Array | Float32Array | Float64Array, by: number): unknown =>
      by > 0 ? values.copyWithin(0, by) : values.copyWithin(-by, 0);
    for (const values of [this.cells, this.background, this.front, this.back, this.traits])
      slide(values, down * this.width + right);
    const tiles = (down * this.columns + right) / TILE_SIZE;
    slide(this.opacity, tiles);
    slide(this.openness, tiles);
    slide(this.emission, 3 * tiles);
    slide(this.#stale, tiles);
    const whole = { x: 0, y: 0, width: this.width, height: this.height };
    const chunks = chunksOf(whole);
    slide(this.#revisions, (down * chunks.width + right) / CHUNK_SIZE);
    forEachPoint(chunks, (column, row) => {
      if (!contains(whole, column * CHUNK_SIZE + right, row * CHUNK_SIZE + down))
        this.#revisions[row * chunks.width + column] = Number.NaN;
    });
  }

  #readChunk(world: SandWorld, column: number, row: number): void {
    const [x, y] = [this.x + column * CHUNK_SIZE, this.y + row * CHUNK_SIZE];
    const exists = contains(WHOLE_WORLD, x, y);
    const index = row * (this.width >> CHUNK_SHIFT) + column;
    const revision = exists ? world.getChunkRevision(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT) : 0;
    if (revision === this.#revisions[index]) return;
    const isNew = Number.isNaN(this.#revisions[index]);
    const out = this.#chunk;
    for (const layer of ['foreground', 'background'] as const) {
      if (exists) world.readRegion({ x, y, width: CHUNK_SIZE, height: CHUNK_SIZE, layer, out });
      else out.fill(layer === 'foreground' ? BOUNDARY : 0);
      this.#takeIn(layer === 'foreground' ? this.cells : this.background, x - this.x, y - this.y, isNew);
    }
    this.#revisions[index] = revision;
  }

  /** Copies the chunk just read, and marks the tiles that look different, with their neighbours. */
  #takeIn(target: Int32Array, left: number, top: number, isNew: boolean): void {
    const { width, columns } = this;
    const [chunk, stale] = [this.#chunk, this.#stale];
    const size = CHUNK_SIZE;
    const side = TILE_SIZE;
    const [held, obstacle] = [BOUNDARY | HELD, this.#obstacle];
    const visible = LOOK_MASK | FALLING;
    for (let y = 0; y < size; y += side) {
      for (let x = 0; x < size; x += side) {
        let changes = 0;
        for (let row = y; row < y + side; row++) {
          const from = row * size + x;
          const to = (top + row) * width + left + x;
          for (let i = 0; i < side; i++) {
            const cell = chunk[from + i] === held ? obstacle : chunk[from + i]! & visible;
            changes |= cell ^ target[to + i]!;
            target[to + i] = cell;
          }
        }
        if (changes === 0 && !isNew) continue;
        const tile = ((top + y) >> TILE_SHIFT) * columns + ((left + x) >> TILE_SHIFT);
        for (let at = tile - columns; at <= tile + columns; at += columns)
          for (let near = Math.max(0, at - 1); near <= Math.min(stale.length - 1, at + 1); near++)
            stale[near] = NEEDS_SURVEY | NEEDS_SHADING;
      }
    }
  }

  /** Calls `work` with the corner of each tile under `area` that has the flag `need`, and clears it. */
  #redo(area: SandRect, need: number, work: TileWork): void {
    const stale = this.#stale;
    const [left, right] = [area.x >> TILE_SHIFT, (area.x + area.width - 1) >> TILE_SHIFT];
    for (let y = area.y & -TILE_SIZE; y < area.y + area.height; y += TILE_SIZE) {
      const start = (y >> TILE_SHIFT) * this.columns;
      for (let column = left; column <= right; column++) {
        if ((stale[start + column]! & need) === 0) continue;
        stale[start + column]! ^= need;
        work(this, column << TILE_SHIFT, y);
      }
    }
  }
}
