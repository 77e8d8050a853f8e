import { formatHash, Hasher, Int3, Vec3 } from '@orrery/maths';
import type { ColliderId, ColliderProperties, Grid, GridId, PhysicsContext } from '@orrery/physics';
import {
  hashData,
  invalidArgument,
  OrreryError,
  requireInteger,
  requireNumber,
} from '@orrery/runtime/engine';
import {
  AXES,
  type CellPosition,
  describeTransform,
  type GridTransform,
  mapAxes,
} from '../grid-transform.js';
import { type AnyCollider, colliderOf, type Space } from './space.js';

type AnyGrid = Grid<'2d'> | Grid<'3d'>;

/** A box of cells. Both corners are inside it. */
export interface CellBox {
  readonly min: Int3;
  readonly max: Int3;
}

/** The part of a coupling's state that names its copy of another grid in the physics world. */
export interface SolidCellsState {
  /** Null until the coupling first runs. */
  collider: ColliderId | null;
  grid: GridId | null;
  /** Tell those two from others with their ids, as in a save from before the coupling was added. */
  colliderIdentity: number | null;
  gridIdentity: number | null;
  /** A hash of the options that they were made with, which a patch may have changed. */
  layoutHash: string | null;
}

export const NO_SOLID_CELLS: SolidCellsState = {
  collider: null,
  grid: null,
  colliderIdentity: null,
  gridIdentity: null,
  layoutHash: null,
};

/** Version 1 saved only the ids. */
export function migrateSolidCells<State extends SolidCellsState>(saved: object): State {
  return { ...NO_SOLID_CELLS, ...saved } as State;
}

export function checkSolidCells(operation: string, state: SolidCellsState): void {
  for (const name of ['collider', 'grid', 'colliderIdentity', 'gridIdentity'] as const)
    if (state[name] !== null) requireNumber(operation, name, state[name]);
}

interface SolidCellsOptions {
  readonly space: Space;
  readonly transform: GridTransform;
  readonly box: CellBox;
  readonly properties: ColliderProperties | undefined;
}

export function parseBox(operation: string, min: CellPosition, max: CellPosition): CellBox {
  const corner = (name: string, cell: CellPosition): Int3 =>
    mapAxes((axis) =>
      requireInteger(operation, `${name}.${axis}`, axis === 'z' ? (cell?.z ?? 0) : cell?.[axis]),
    );
  const box = { min: corner('min', min), max: corner('max', max) };
  const crossed = AXES.find((axis) => box.min[axis] > box.max[axis]);
  if (!crossed) return box;
  const problem = `is ${box.min[crossed]}, beyond max.${crossed}, which is ${box.max[crossed]}. Swap them.`;
  throw invalidArgument(operation, problem, `min.${crossed}`);
}

function areSame(a: Uint8Array, b: Uint8Array): boolean {
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** A physics grid's limit. */
const MAX_CELLS = 2 ** 26;

const unsigned = (vector: Vec3): Vec3 => mapAxes((axis) => Math.abs(vector[axis]));

/** Where a box of another grid's cells lies in a physics grid, whose axes are always the world's. */
export class SolidCellsLayout {
  readonly options: SolidCellsOptions;
  /** In cells, along the world's axes. */
  readonly size: Int3;
  /** The options as plain data, and their hash. */
  readonly description: object;
  readonly hash: string;
  /** The change of index for a step along each of the source grid's axes, and the index of its cell 0, 0, 0. */
  readonly #strides: Vec3;
  readonly #base: number;

  constructor(operation: string, options: SolidCellsOptions) {
    const { space, transform, box, properties = {} } = options;
    this.options = options;
    this.description = {
      dimension: space.dimension,
      transform: describeTransform(transform),
      ...box,
      collider: properties,
    };
    this.hash = formatHash(hashData(new Hasher(), this.description).digest());
    this.size = unsigned(transform.turnToWorld(mapAxes((axis) => box.max[axis] - box.min[axis] + 1)));
    if (space.dimension === '2d' && this.size.y > 1) {
      const problem = `in 2D the box must be one cell thick along world Y, but is ${this.size.y}. Check the transform's axes.`;
      throw invalidArgument(operation, problem);
    }
    if (this.size.x * this.size.y * this.size.z > MAX_CELLS) {
      const problem = `a physics grid holds at most ${MAX_CELLS} cells. Share the area out among several couplings.`;
      throw new OrreryError('limit-exceeded', operation, problem);
    }
    this.#strides = transform.turnToGrid({ x: 1, y: this.size.x, z: this.size.x * this.size.y });
    const first = mapAxes((axis) => (this.#strides[axis] > 0 ? box.min : box.max)[axis]);
    this.#base = -Vec3.dot(first, this.#strides);
  }

  indexOf(x: number, y: number, z: number): number {
    return this.#base + x * this.#strides.x + y * this.#strides.y + z * this.#strides.z;
  }
}

/**
 * One world's physics grid, and a copy of its cells to compare with. The copy is outside the state: `open` keeps it
 * only while the grid still holds the same, whatever has edited or restored that, so no result depends on it.
 */
export class SolidCells {
  readonly layout: SolidCellsLayout;
  #cells: Uint8Array | undefined;
  readonly #changed: number[] = [];
  /** The grid's, when it last held `#cells`. */
  #revision: number | undefined;
  #grid!: AnyGrid;

  constructor(layout: SolidCellsLayout) {
    this.layout = layout;
  }

  /** Call before `set` in each tick. False means that the cells may not be as they were left: set them all again. */
  open(physics: PhysicsContext, state: SolidCellsState): boolean {
    const { space, properties, transform, box } = this.layout.options;
    const own = this.#findOwn(physics, state);
    this.#grid = own.grid ?? this.#createGrid(physics);
    let { collider } = own;
    if (!collider) {
      const [near, far] = [
        transform.toWorld(box.min),
        transform.toWorld(Int3.add(box.max, Int3.create(1, 1, 1))),
      ];
      const position = space.lower(mapAxes((axis) => Math.min(near[axis], far[axis])));
      collider = space.createCollider(physics, { ...properties, shape: this.#grid.shape, position });
    }
    state.grid = this.#grid.id;
    state.gridIdentity = this.#grid.identity;
    state.collider = collider.id;
    state.colliderIdentity = collider.identity;
    state.layoutHash = this.layout.hash;
    // Changes are left over only if a tick threw.
    const left = this.#changed.splice(0).length === 0 && own.grid ? this.#cells : undefined;
    if (left && this.#grid.revision === this.#revision) return true;
    const cells = this.#grid.getCells();
    this.#cells = cells;
    this.#revision = this.#grid.revision;
    return left !== undefined && areSame(left, cells);
  }

  /** This and `set` take a cell of the source grid, inside the box. */
  has(x: number, y: number, z: number): boolean {
    return this.#cells![this.layout.indexOf(x, y, z)] !== 0;
  }

  set(x: number, y: number, z: number, isSolid: boolean): void {
    const index = this.layout.indexOf(x, y, z);
    const value = isSolid ? 1 : 0;
    if (this.#cells![index] === value) return;
    this.#cells![index] = value;
    this.#changed.push(index);
  }

  /** Hands what has been set to physics. */
  commit(): void {
    const [cells, changed] = [this.#cells!, this.#changed];
    const { size, options } = this.layout;
    // Single edits wake only the bodies near them, but each costs as much as hundreds of cells do in bulk.
    if (changed.length > 256 + cells.length / 256) this.#grid.setCells(cells);
    else
      for (const index of changed)
        this.#grid.setCell(options.space.lower(Int3.fromIndex(index, size)), cells[index]!);
    this.#revision = this.#grid.revision;
    changed.length = 0;
  }

  /** The grid and the collider that this coupling made, if they are still there. Outdated ones are destroyed. */
  #findOwn(
    physics: PhysicsContext,
    state: SolidCellsState,
  ): { grid?: AnyGrid | undefined; collider?: AnyCollider | undefined } {
    const { gridWorld } = physics;
    const { options, size, hash } = this.layout;
    if (state.grid === null || state.collider === null) return {};
    const grid = gridWorld.getVoxelGrid(state.grid) ?? gridWorld.getTileGrid(state.grid);
    const collider = colliderOf(physics, state.collider);
    const isOther = (found: { identity: number } | undefined, identity: number | null): boolean =>
      found !== undefined && identity !== null && found.identity !== identity;
    // Ids are never reused within one history, so if either names something else, neither is this coupling's.
    if (isOther(grid, state.gridIdentity) || isOther(collider, state.colliderIdentity)) return {};
    const isCurrent =
      state.layoutHash === null
        ? JSON.stringify(grid?.size) === JSON.stringify(options.space.lower(size))
        : state.layoutHash === hash;
    if (grid && isCurrent) return { grid, collider };
    collider?.destroy();
    grid?.destroy();
    return {};
  }

  #createGrid({ gridWorld }: PhysicsContext): AnyGrid {
    const { space, transform } = this.layout.options;
    const options = {
      size: space.lower(this.layout.size),
      cellSize: space.lower(unsigned(transform.turnToWorld(transform.cellSize))),
    };
    return space.dimension === '2d' ? gridWorld.createTileGrid(options) : gridWorld.createVoxelGrid(options);
  }
}
