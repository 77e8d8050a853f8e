import { Int3, type Vec3 } from '@orrery/maths';
import type { Block, Data } from '@orrery/runtime';
import {
  BlockCache,
  type BlockSlot,
  badCheckpoint,
  IdPool,
  invalidArgument,
  OrreryError,
  requireField,
  requireInteger,
  requireOptions,
  type SavedBlocks,
  show,
} from '@orrery/runtime/engine';
import { parseSize } from '../shapes/definition.js';
import type { GridId } from '../shapes/types.js';
import { type Dimension, parseSpace, present, type Space } from '../space.js';
import { Roster } from '../state/roster.js';
import { type HeightRange, parseRange, samplesOf } from './heights.js';

/** A tile grid is a voxel grid one cell high. So is a height field, whose cells are samples of four bytes. */
interface GridForm {
  readonly space: Space;
  readonly size: Int3;
  readonly cellSize: Vec3;
  /** For a height field only. */
  heightRange?: HeightRange;
}

export type GridCommands = Readonly<Record<string, (args: never) => unknown>>;

export interface GridState extends GridForm {
  readonly id: GridId;
  readonly cells: Uint8Array;
  readonly slots: BlockSlot[];
  /** Not state. It is set when the grid enters the store. */
  revision?: number;
}

/** The context that a store belongs to. */
export interface GridOwner {
  frameCount(): number;
  run(type: string, args: object): unknown;
  isInUse(id: GridId): boolean;
  /** `first` and `last` are corners of a box that holds every cell that has changed. */
  cellsChanged(grid: GridState, first: Int3, last: Int3): void;
  /** A height field is about to get this range. It may refuse. */
  rangeChanging(grid: GridState, range: HeightRange): void;
  /** Some of its heights have risen by up to so many metres. */
  groundRose(grid: GridState, first: Int3, last: Int3, rise: number): void;
}

export interface GridRestore {
  readonly grids: ReadonlyMap<number, GridState>;
  /** Whether the very same grids go on, whatever their cells. */
  readonly isSameSet: boolean;
  /** Returns the ranges of cells that it has loaded. */
  commit(): [grid: GridState, start: number, end: number][];
}

interface FormOptions {
  readonly dimension: Dimension;
  readonly size: unknown;
  readonly cellSize?: unknown;
  readonly heightRange?: unknown;
}

const MAX_CELLS = 2 ** 26;
const MAX_TOTAL_CELLS = 2 ** 29;
const CHUNK_CELLS = 2 ** 13;

function parseCell(
  operation: string,
  name: string,
  space: Space,
  value: unknown,
  min: number,
  limits: Int3,
): Int3 {
  const given = value as Partial<Int3> | undefined;
  const component = (axis: keyof Int3, limit: number): number =>
    requireInteger(operation, `${name}.${axis}`, given?.[axis], min, limit - 1 + min);
  if (space.isPlanar) return { x: component('x', limits.x), y: min, z: component('y', limits.z) };
  return { x: component('x', limits.x), y: component('y', limits.y), z: component('z', limits.z) };
}

function parseForm(
  operation: string,
  { dimension, size, cellSize = 1, heightRange }: FormOptions,
  otherCells: number,
): GridForm {
  const space = parseSpace(operation, dimension);
  const cells = parseCell(operation, 'size', space, size, 1, Int3.create(MAX_CELLS, MAX_CELLS, MAX_CELLS));
  const count = cells.x * cells.y * cells.z * (heightRange ? 4 : 1);
  if (count > MAX_CELLS || count + otherCells > MAX_TOTAL_CELLS) {
    const problem = `${count} bytes of cells are too many: a grid may have ${MAX_CELLS}, and all together ${MAX_TOTAL_CELLS}.`;
    throw new OrreryError('limit-exceeded', operation, problem);
  }
  const extent = typeof cellSize === 'number' ? space.toVector(cellSize, cellSize, cellSize) : cellSize;
  const form = {
    space,
    size: cells,
    cellSize: parseSize(operation, heightRange ? 'spacing' : 'cellSize', space, extent),
  };
  if (!heightRange) return form;
  if (space.isPlanar || cells.y !== 1)
    throw invalidArgument(operation, 'a height field is 3D, and one sample high.');
  return { ...form, heightRange: parseRange(operation, heightRange) };
}

function parseCells(operation: string, value: unknown, count: number): Uint8Array {
  const list = value as ArrayLike<number>;
  if (typeof value !== 'object' || list?.length !== count) {
    throw invalidArgument(
      operation,
      `cells must be an array of ${count} numbers, but is ${show(value)} of length ${list?.length}.`,
    );
  }
  const cells = Uint8Array.from(list);
  const wrong = cells.findIndex((cell, i) => cell !== list[i]);
  if (wrong >= 0) requireInteger(operation, `cells[${wrong}]`, list[wrong], 0, 255);
  return cells;
}

export const bytesPerCell = ({ heightRange }: GridForm): number => (heightRange ? 4 : 1);
const countOf = (form: GridForm): number => form.size.x * form.size.y * form.size.z * bytesPerCell(form);
const formOf = ({ space, heightRange }: GridForm) => ({ space, kind: heightRange ? 1 : 0 });
export const shapeTypeOf = ({ space, heightRange }: GridForm): string =>
  heightRange ? 'height-field' : space.isPlanar ? 'tile-grid' : 'voxel-grid';
const keyOf = (id: GridId, chunk: number): string => `grids/${IdPool.slotOf(id)}/${chunk}`;
const rangeOf = (grid: GridState, chunk: number): Uint8Array =>
  grid.cells.subarray(chunk * CHUNK_CELLS, (chunk + 1) * CHUNK_CELLS);

/** A grid world's state and commands. */
export class GridStore {
  owner: GridOwner | undefined;
  isDisposed: boolean = false;
  #grids = new Map<number, GridState>();
  /** Its context saves into it too. Only the store's own keys begin with `grid`. */
  readonly cache: BlockCache = new BlockCache();
  readonly roster: Roster<GridId> = new Roster(this.cache, 'grid');
  #lastRevision = 0;
  /** As last captured, until a grid comes, goes or changes its range of heights. */
  #header: Data | undefined;

  readonly commands: Record<string, (args: never) => unknown> = {
    createGrid: (args: FormOptions & { readonly cells?: unknown; readonly key?: string }): GridId => {
      const operation = 'createGrid';
      requireOptions(operation, args, ['dimension', 'size', 'cellSize', 'cells', 'key']);
      return this.create(operation, args, args.key, (form) =>
        args.cells === undefined ? undefined : parseCells(operation, args.cells, countOf(form)),
      );
    },
    fillCells: (args: { grid: GridId; first: unknown; last: unknown; value: number }): void => {
      const operation = 'fillCells';
      const grid = this.#requireCells(
        operation,
        requireOptions(operation, args, ['grid', 'first', 'last', 'value']).grid,
      );
      const [a, b] = [args.first, args.last].map((cell) => this.parseCell(operation, grid, cell)) as [
        Int3,
        Int3,
      ];
      const value = requireInteger(operation, 'value', args.value, 0, 255);
      this.edit(grid, Int3.min(a, b), Int3.max(a, b), () => value);
    },
    setCells: (args: { grid: GridId; cells: unknown }): void => {
      const grid = this.#requireCells('setCells', requireOptions('setCells', args, ['grid', 'cells']).grid);
      const cells = parseCells('setCells', args.cells, countOf(grid));
      this.edit(grid, Int3.create(), Int3.sub(grid.size, Int3.create(1, 1, 1)), (index) => cells[index]!);
    },
    destroyGrid: (args: { grid: GridId }): void => {
      const grid = this.require('destroyGrid', requireOptions('destroyGrid', args, ['grid']).grid);
      if (this.owner?.isInUse(grid.id)) {
        throw new OrreryError(
          'in-use',
          'destroyGrid',
          `a collider has grid ${grid.id} as its shape. Destroy that first.`,
        );
      }
      this.#expel(grid);
      this.roster.remove(IdPool.slotOf(grid.id));
    },
  };

  /** `cellsOf` gives undefined for all zeros. */
  create(
    operation: string,
    options: FormOptions,
    key: string | undefined,
    cellsOf: (form: GridForm) => Uint8Array | undefined,
  ): GridId {
    this.roster.requireFreeKey(operation, key);
    const form = parseForm(
      operation,
      options,
      [...this.#grids.values()].reduce((sum, grid) => sum + countOf(grid), 0),
    );
    const cells = cellsOf(form);
    return this.roster.add(formOf(form), key, this.owner?.frameCount() ?? 0, (_, id) => {
      this.#admit({ ...form, id, cells: cells ?? new Uint8Array(countOf(form)), slots: [] });
      return [form.space.dimension, form.size, form.cellSize, cells];
    }).id;
  }

  get(id: unknown): GridState | undefined {
    return this.#grids.get(id as number);
  }

  require(operation: string, id: unknown): GridState {
    const grid = this.get(id);
    if (grid) return grid;
    throw new OrreryError('unknown-grid', operation, `this grid world has no grid with the id ${show(id)}.`);
  }

  requireAlive(operation: string): void {
    if (this.isDisposed)
      throw new OrreryError('disposed', operation, 'this grid world has been disposed. Create a new one.');
  }

  parseCell(operation: string, grid: GridState, cell: unknown): Int3 {
    return parseCell(operation, 'cell', grid.space, cell, 0, grid.size);
  }

  /** As a command of its context, if it has one. */
  run(type: string, args: object): unknown {
    this.requireAlive(type);
    return this.owner ? this.owner.run(type, args) : this.commands[type]!(args as never);
  }

  setHeightRange(grid: GridState, range: HeightRange): void {
    if (range.every((end, i) => end === grid.heightRange![i])) return;
    this.owner?.rangeChanging(grid, range);
    grid.heightRange = range;
    this.#header = undefined;
  }

  /** When its context is disposed. */
  leaveOwner(): void {
    this.owner = undefined;
    this.cache.retain((key) => key.startsWith('grid'));
  }

  dispose(): void {
    for (const grid of this.#grids.values()) this.#expel(grid);
    this.isDisposed = true;
  }

  captureHeader(): Data {
    if (this.#header) return this.#header;
    const forms = [...this.#grids.values()]
      .sort((a, b) => a.id - b.id)
      .map(({ id, space, size, cellSize, heightRange }) => ({
        id,
        dimension: space.dimension,
        size: { ...present(space, size) },
        cellSize: { ...present(space, cellSize) },
        ...(heightRange && { heightRange: [...heightRange] }),
      }));
    this.#header = { forms };
    return this.#header;
  }

  /** Takes its blocks out of `blocks`. A chunk without a block is empty. */
  planRestore(header: unknown, blocks: SavedBlocks): GridRestore {
    const { forms } = (header ?? {}) as { forms?: (FormOptions & { id: GridId })[] };
    const { ids, load } = this.roster.plan(blocks);
    if (!Array.isArray(forms)) throw badCheckpoint('the list of grids is missing');
    const isKnown = blocks.isOwn && header === this.#header;
    const grids = new Map<number, GridState>(isKnown ? this.#grids : []);
    const loads: [GridState, number, Block | undefined][] = [];
    const planChunk = (grid: GridState, chunk: number, block: Block | undefined): void => {
      if (grid.slots[chunk]?.holds(block)) return;
      if (block) requireField(block, 'cells', Uint8Array, rangeOf(grid, chunk).length);
      loads.push([grid, chunk, block]);
    };
    let totalCells = 0;
    for (const saved of isKnown ? [] : forms) {
      if (!ids.has(saved?.id) || grids.has(saved.id)) throw badCheckpoint("a grid's id is not in its table");
      const form = parseForm('grid', saved, totalCells);
      totalCells += countOf(form);
      const held = this.#grids.get(saved.id);
      const isSame =
        held?.space === form.space &&
        String(held.heightRange) === String(form.heightRange) &&
        Int3.equals(held.size, form.size) &&
        Int3.equals(held.cellSize, form.cellSize);
      const grid = isSame ? held : { ...form, id: saved.id, cells: new Uint8Array(countOf(form)), slots: [] };
      grids.set(grid.id, grid);
      // A new grid's slots start out stale, so each of its chunks is loaded.
      for (let chunk = 0; !isSame && chunk * CHUNK_CELLS < grid.cells.length; chunk++)
        planChunk(grid, chunk, blocks.take(keyOf(grid.id, chunk)));
    }
    for (const [key, block] of blocks.takeChanges('grids/')) {
      const [, slot, chunk] = key.split('/').map(Number) as [number, number, number];
      const grid = grids.get(ids.idAt(slot)!);
      if (grid && grid === this.get(grid.id) && grid.slots[chunk]?.key === key) planChunk(grid, chunk, block);
      else if (block) throw badCheckpoint(`${key} belongs to no grid`);
    }
    for (let slot = 0; slot < ids.slotCount; slot++)
      if (ids.idAt(slot) && !grids.has(ids.idAt(slot)!)) throw badCheckpoint(`grid ${slot} has no size`);
    return {
      grids,
      isSameSet:
        grids.size === this.#grids.size && [...grids.values()].every((grid) => grid === this.get(grid.id)),
      commit: () => {
        for (const grid of this.#grids.values()) if (grids.get(grid.id) !== grid) this.#expel(grid);
        for (const grid of grids.values()) if (!this.#grids.has(grid.id)) this.#admit(grid);
        load((slot) => formOf(grids.get(ids.idAt(slot)!)!));
        return loads.map(([grid, chunk, block]) => {
          if (block) rangeOf(grid, chunk).set(block.fields.cells as Uint8Array);
          else rangeOf(grid, chunk).fill(0);
          grid.slots[chunk]!.adopt(block);
          grid.revision = ++this.#lastRevision;
          return [grid, chunk * CHUNK_CELLS, (chunk + 1) * CHUNK_CELLS];
        });
      },
    };
  }

  #requireCells(operation: string, id: unknown): GridState {
    const grid = this.require(operation, id);
    if (grid.heightRange)
      throw invalidArgument(operation, `grid ${grid.id} is a height field. Use setHeights.`);
    return grid;
  }

  #admit(grid: GridState): void {
    this.#grids.set(grid.id, grid);
    this.#header = undefined;
    grid.revision = ++this.#lastRevision;
    for (let chunk = 0; chunk * CHUNK_CELLS < grid.cells.length; chunk++) {
      const cells = rangeOf(grid, chunk);
      const read = () =>
        cells.some((cell) => cell !== 0) ? { fields: { cells: cells.slice() } } : undefined;
      grid.slots.push(this.cache.add(keyOf(grid.id, chunk), read));
    }
  }

  #expel(grid: GridState): void {
    for (const slot of grid.slots) slot.remove();
    this.#grids.delete(grid.id);
    this.#header = undefined;
  }

  edit(grid: GridState, first: Int3, last: Int3, valueAt: (index: number) => number): void {
    const { size, slots } = grid;
    const cells = grid.heightRange ? samplesOf(grid.cells) : grid.cells;
    let changed: [Int3, Int3] | undefined;
    for (let z = first.z; z <= last.z; z++) {
      for (let y = first.y; y <= last.y; y++) {
        const row = size.x * (y + size.y * z);
        let [left, right] = [size.x, -1];
        for (let x = first.x; x <= last.x; x++) {
          const value = valueAt(row + x);
          if (cells[row + x] === value) continue;
          cells[row + x] = value;
          slots[Math.floor(((row + x) * cells.BYTES_PER_ELEMENT) / CHUNK_CELLS)]!.markChanged();
          [left, right] = [Math.min(left, x), x];
        }
        if (right < 0) continue;
        const [low, high] = [Int3.create(left, y, z), Int3.create(right, y, z)];
        changed = changed ? [Int3.min(changed[0], low), Int3.max(changed[1], high)] : [low, high];
      }
    }
    if (!changed) return;
    grid.revision = ++this.#lastRevision;
    this.owner?.cellsChanged(grid, ...changed);
  }
}
