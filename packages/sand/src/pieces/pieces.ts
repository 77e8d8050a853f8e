import type { Data } from '@orrery/runtime';
import { type BlockSlot, OrreryError, show } from '@orrery/runtime/engine';
import { HELD, LOOK_MASK } from '../cells/bits.js';
import type { SandPoint } from '../cells/rect.js';
import { MAX_PARTICLES, type Particles } from '../particles/particles.js';
import { ChunkQueue } from '../storage/chunk-queue.js';
import type { Grid } from '../storage/grid.js';
import { latestRevision } from '../storage/regions.js';
import { checkPiece, requirePose, type SandPieceOptions } from './options.js';
import {
  MAX_PIECE_CELLS,
  MAX_PIECES,
  Piece,
  type PieceCells,
  type PieceHeader,
  type SandPieceId,
} from './piece.js';
import { splitCells } from './split.js';
import { Stamper } from './stamper.js';
import { SupportSearch } from './support.js';

const AT_REST = {
  parentId: 0,
  isObstacle: false,
  rejoins: true,
  velocity: { x: 0, y: 0 },
  spin: 0,
  version: 0,
};

/** A world's pieces, and the chunks that wait to be searched for more. */
export class Pieces {
  /** In order of id. */
  readonly byId: Map<number, Piece> = new Map();
  readonly queue: ChunkQueue;
  readonly slot: BlockSlot;
  lastId: number = 0;
  /** Chunks are queued only once something has asked for loose pieces. */
  isSearching: boolean = false;
  readonly #grid: Grid;
  readonly #particles: Particles;
  readonly #stamper: Stamper;

  constructor(grid: Grid, particles: Particles) {
    this.#grid = grid;
    this.#particles = particles;
    this.#stamper = new Stamper(grid, particles);
    this.queue = new ChunkQueue((read) => grid.cache.add('cuts', read));
    this.slot = grid.cache.add('pieces', () => {
      const { lastId, isSearching } = this;
      return lastId > 0 || isSearching ? { header: { lastId, isSearching }, fields: {} } : undefined;
    });
  }

  require(operation: string, id: number): Piece {
    const piece = this.byId.get(id);
    if (piece) return piece;
    throw new OrreryError('unknown-piece', operation, `there is no piece with the id ${show(id)}.`);
  }

  /** Gives it a block, and leaves the grid and the list alone. */
  build(header: PieceHeader, own: PieceCells): Piece {
    return new Piece(header, own, (piece) =>
      this.#grid.cache.add(`piece ${header.id}`, () => {
        const { x, y, cells, isHidden } = piece.own;
        // Places are replaced and never changed, so checkpoints may share them.
        const fields = { x, y, cells: cells.slice(), isHidden: isHidden.slice() };
        return { header: { ...piece.header } as unknown as Data, fields };
      }),
    );
  }

  create(options: SandPieceOptions): SandPieceId {
    const { own, settings } = checkPiece(options, this.#grid.config.catalog);
    const frame = requirePose('createPiece', options.x, options.y, options.angle ?? 0);
    if (this.byId.size >= MAX_PIECES)
      throw new OrreryError('limit-exceeded', 'createPiece', `a world holds at most ${MAX_PIECES} pieces.`);
    this.#readBack();
    const piece = this.#add({ ...AT_REST, ...settings, pose: { x: 0, y: 0, angle: 0 } }, own);
    piece.header.pose = piece.raster.snap(...frame);
    piece.raster.turnTo(piece.header.pose.angle);
    this.#stamper.reveal(piece);
    return piece.header.id;
  }

  /** `frames` has the origin and angle of each piece that may have moved. */
  move(frames: ReadonlyMap<number, [x: number, y: number, angle: number]>, rate: number): void {
    this.#readBack();
    for (const piece of this.byId.values()) {
      const frame = frames.get(piece.header.id);
      const pose = frame ? piece.raster.snap(...frame, piece.header.pose) : piece.header.pose;
      if (pose !== piece.header.pose) this.#stamper.move(piece, pose, rate);
      else this.#stamper.reveal(piece);
    }
    // No piece has touched another's cells.
    for (const piece of this.byId.values()) piece.readAt = this.#grid.revision;
  }

  cutLoose(budget: number, maxCells: number, maxPieces: number): void {
    const grid = this.#grid;
    if (!this.isSearching) {
      this.isSearching = true;
      this.slot.markChanged();
      const changed = [...grid.chunks.values()].filter(({ slot }) => slot);
      for (const chunk of changed.sort((a, b) => a.y - b.y || a.x - b.x)) this.queue.add(chunk);
    }
    if (this.queue.isEmpty) return;
    const search = new SupportSearch(grid, maxCells);
    // A cell that a reaction has made is not marked as its piece's until it has been read back.
    this.#readBack();
    this.queue.serve(budget, (chunk, left) => {
      if (left <= 0 || this.byId.size >= maxPieces) return undefined;
      const before = search.work;
      search.searchChunk(chunk, (cells) => this.#lift(cells));
      return search.work - before;
    });
  }

  rejoin(piece: Piece): boolean {
    this.#readBack();
    const { header, raster, own } = piece;
    const hidden = [...own.isHidden.keys()].filter((index) => own.isHidden[index]);
    if (header.isObstacle || piece.count === 0 || this.#particles.count + hidden.length > MAX_PARTICLES)
      return false;
    const search = new SupportSearch(this.#grid, MAX_PIECE_CELLS);
    const placeOf = (index: number): SandPoint => ({
      x: header.pose.x + raster.x[index]!,
      y: header.pose.y + raster.y[index]!,
    });
    const isSupported = (isHidden: number, index: number): boolean =>
      !isHidden && search.isSupportedAt(placeOf(index).x, placeOf(index).y);
    if (hidden.length < piece.count && !own.isHidden.some(isSupported)) return false;
    this.#stamper.release(piece, true);
    for (const index of hidden) this.#particles.drop('rejoinPiece', placeOf(index), own.cells[index]!);
    this.remove(piece);
    return true;
  }

  destroy(piece: Piece): void {
    this.#readBack();
    this.#stamper.release(piece, false);
    this.remove(piece);
  }

  /** Leaves the grid alone. */
  remove(piece: Piece): void {
    piece.slot.remove();
    this.byId.delete(piece.header.id);
  }

  forEachHidden(visit: (x: number, y: number, cell: number) => void): void {
    for (const { header, raster, own } of this.byId.values()) {
      for (let i = own.isHidden.indexOf(1); i >= 0; i = own.isHidden.indexOf(1, i + 1))
        if (!header.isObstacle)
          visit(header.pose.x + raster.x[i]!, header.pose.y + raster.y[i]!, own.cells[i]!);
    }
  }

  #add(header: Omit<PieceHeader, 'id'>, own: PieceCells): Piece {
    const piece = this.build({ ...header, id: ++this.lastId as SandPieceId }, own);
    this.byId.set(piece.header.id, piece);
    this.slot.markChanged();
    return piece;
  }

  /** Must come before any piece is stamped, or another could take the stamped cells for its own. */
  #readBack(): void {
    const grid = this.#grid;
    for (const piece of this.byId.values()) {
      const isStale = latestRevision(grid, piece.boxWith(0)) > piece.readAt;
      const hasLost = isStale && this.#stamper.readBack(piece);
      piece.readAt = grid.revision;
      if (piece.count === 0) this.remove(piece);
      if (!hasLost || piece.count === 0) continue;
      const [largest, ...others] = splitCells(piece.own);
      if (others.length > 0) piece.setCells(largest!);
      for (const own of others)
        this.#add({ ...piece.header, parentId: piece.header.id, rejoins: true, version: 0 }, own);
    }
  }

  /** Makes a piece of cells where they stand. */
  #lift(places: SandPoint[]): void {
    const grid = this.#grid;
    places.sort((a, b) => a.y - b.y || a.x - b.x);
    const middleOf = (axis: 'x' | 'y'): number =>
      Math.round(places.reduce((sum, place) => sum + place[axis], 0) / places.length) + 0;
    const pose = { x: middleOf('x'), y: middleOf('y'), angle: 0 };
    const cells = Uint32Array.from(places, ({ x, y }) => grid.cellAt(x, y) & LOOK_MASK);
    for (const [index, { x, y }] of places.entries()) grid.put(x, y, cells[index]! | HELD);
    const [x, y] = [
      Int16Array.from(places, ({ x }) => x - pose.x),
      Int16Array.from(places, ({ y }) => y - pose.y),
    ];
    this.#add({ ...AT_REST, pose }, { x, y, cells, isHidden: new Uint8Array(places.length) });
  }
}
