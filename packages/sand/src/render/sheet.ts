import { BOUNDARY, CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIZE } from '../cells/bits.js';
import { chunksOf, contains, forEachPoint, type SandRect, WHOLE_WORLD } from '../cells/rect.js';
import type { SandWorld } from '../world.js';
import type { Palette } from './palette.js';
import { shadeChunk } from './shading.js';
import { surveyChunk } from './survey.js';
import { TILE_SHIFT, TILE_SIZE } from './tiles.js';

/** Cells kept round the view. The sun and glowing cells reach less far, so panning changes no pixel. */
export const MARGIN = 96;
/** Cells round the view that waves and distortion may bring into it. */
export const FRINGE = 8;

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

  /** By chunk: the revision that was read, and the sums of the nine that were surveyed and shaded. */
  readonly #read: Float64Array;
  readonly #surveyed: Float64Array;
  readonly #shaded: Float64Array;
  readonly #chunk = new Uint32Array(CHUNK_CELLS);
  #hasEdges = true;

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
    this.#read = new Float64Array(chunksWide * chunksHigh).fill(Number.NaN);
    this.#surveyed = this.#read.slice();
    this.#shaded = this.#read.slice();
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

  update(world: SandWorld, view: SandRect, hasEdges: boolean): void {
    this.#moveTo((view.x - MARGIN) & -CHUNK_SIZE, (view.y - MARGIN) & -CHUNK_SIZE);
    if (hasEdges !== this.#hasEdges) this.#shaded.fill(Number.NaN);
    this.#hasEdges = hasEdges;
    const needed = chunksOf(this.place(view, MARGIN));
    forEachPoint(needed, (column, row) => this.#readChunk(world, column, row));
    this.#redo(needed, this.#surveyed, (x, y) => surveyChunk(this, x, y));
    this.#redo(chunksOf(this.place(view, FRINGE)), this.#shaded, (x, y) => shadeChunk(this, x, y, hasEdges));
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
    const whole = { x: 0, y: 0, width: this.width, height: this.height };
    const chunks = chunksOf(whole);
    for (const marks of [this.#read, this.#surveyed, this.#shaded]) {
      slide(marks, (down * chunks.width + right) / CHUNK_SIZE);
      forEachPoint(chunks, (column, row) => {
        if (!contains(whole, column * CHUNK_SIZE + right, row * CHUNK_SIZE + down))
          marks[row * chunks.width + column] = Number.NaN;
      });
    }
  }

  #readChunk(world: SandWorld, column: number, row: number): void {
    const [x, y] = [this.x + column * CHUNK_SIZE, this.y + row * CHUNK_SIZE];
    const exists = contains(WHOLE_WORLD, x, y);
    const index = row * (this.width >> CHUNK_SHIFT) + column;
    // From 1, so that a chunk's arrival changes its neighbours' sums.
    const revision = 1 + (exists ? world.getChunkRevision(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT) : 0);
    if (revision === this.#read[index]) return;
    this.#read[index] = revision;
    const out = this.#chunk;
    for (const layer of ['foreground', 'background'] as const) {
      const target = layer === 'foreground' ? this.cells : this.background;
      if (exists) world.readRegion({ x, y, width: CHUNK_SIZE, height: CHUNK_SIZE, layer, out });
      else out.fill(layer === 'foreground' ? BOUNDARY : 0);
      let to = (row * this.width + column) * CHUNK_SIZE;
      for (let from = 0; from < CHUNK_CELLS; to += this.width - CHUNK_SIZE)
        for (const end = from + CHUNK_SIZE; from < end; ) target[to++] = out[from++]!;
    }
  }

  /** Calls `work` with the corner of each chunk that has changed, or whose neighbour has, since it was marked. */
  #redo(chunks: SandRect, marks: Float64Array, work: (x: number, y: number) => void): void {
    const stride = this.width >> CHUNK_SHIFT;
    forEachPoint(chunks, (column, row) => {
      const index = row * stride + column;
      let sum = 0;
      for (let y = Math.max(0, row - 1); y <= row + 1; y++)
        for (let x = Math.max(0, column - 1); x <= Math.min(stride - 1, column + 1); x++)
          sum += this.#read[y * stride + x] || 0;
      if (sum !== marks[index]) work(column * CHUNK_SIZE, row * CHUNK_SIZE);
      marks[index] = sum;
    });
  }
}
