import type { AtmosChunk, AtmosSimulation, AtmosWorld } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import type { ColliderProperties, Dimension, PhysicsContext } from '@orrery/physics';
import { defineSystem } from '@orrery/runtime';
import {
  type CellBox,
  checkSolidCells,
  migrateSolidCells,
  NO_SOLID_CELLS,
  parseBox,
  SolidCells,
  SolidCellsLayout,
  type SolidCellsState,
} from '../bodies/solid-cells.js';
import { parseSpace } from '../bodies/space.js';
import { type BuildableCoupling, parseCoupling, withBuild } from '../coupling.js';
import { type CellPosition, defineGridTransform, type GridTransform } from '../grid-transform.js';
import { BarrierColliders, type BarrierCollidersState, checkBarrierColliders } from './barrier-colliders.js';
import { type AirCouplingOptions, type GasTransform, parseGasPlacement, simulationOf } from './gas-grid.js';

export interface WallsOptions extends AirCouplingOptions<'physics'> {
  /** Default: at the origin, with the default axes. */
  readonly transform?: GasTransform | undefined;
  /** The voxels whose walls stop bodies. Both corners are inside the box. */
  readonly min: CellPosition;
  readonly max: CellPosition;
  /** Of the bodies to stop. Default `'3d'`. */
  readonly dimension?: Dimension | undefined;
  /** The walls' material, layer and filter. */
  readonly collider?: ColliderProperties | undefined;
}

export interface WallsState extends SolidCellsState, BarrierCollidersState {}

export type Walls = BuildableCoupling<
  WallsState,
  { readonly atmos: AtmosWorld; readonly physics: PhysicsContext }
>;

/** What one world's coupling has copied already. It only saves work. */
interface Cache {
  readonly cells: SolidCells;
  readonly barriers: BarrierColliders;
  /** For each place that a chunk could take in the box: who was there, at which revision. */
  readonly seen: ({ chunk: AtmosChunk | undefined; revision: number } | undefined)[];
}

function copyChunk(cells: SolidCells, box: CellBox, origin: Int3, size: Int3, chunk?: AtmosChunk): void {
  const from = Int3.max(box.min, origin);
  const to = Int3.min(box.max, {
    x: origin.x + size.x - 1,
    y: origin.y + size.y - 1,
    z: origin.z + size.z - 1,
  });
  for (let z = from.z; z <= to.z; z++) {
    for (let y = from.y; y <= to.y; y++) {
      const row = size.x * (y - origin.y + size.y * (z - origin.z)) - origin.x;
      for (let x = from.x; x <= to.x; x++) {
        cells.set(x, y, z, !chunk || chunk.getClassification(row + x) === 'solid');
      }
    }
  }
}

function copyChangedChunks(deck: AtmosSimulation, box: CellBox, { cells, seen }: Cache): void {
  const size = deck.chunkSize;
  const [first, last] = [Int3.floorDiv(box.min, size), Int3.floorDiv(box.max, size)];
  let place = 0;
  for (let z = first.z; z <= last.z; z++) {
    for (let y = first.y; y <= last.y; y++) {
      for (let x = first.x; x <= last.x; x++, place++) {
        const chunk = deck.getChunk({ x, y, z });
        const revision = chunk?.wallRevision ?? 0;
        if (seen[place]?.revision === revision && seen[place]?.chunk === chunk) continue;
        seen[place] = { chunk, revision };
        copyChunk(cells, box, { x: x * size.x, y: y * size.y, z: z * size.z }, size, chunk);
      }
    }
  }
}

/**
 * Makes whatever stops gas stop bodies: solid voxels, missing chunks, and barriers that are less than half open.
 * Any edit of the gas grid reaches the physics when this next runs, so put it before the physics. Chunks that have
 * not changed cost nothing.
 *
 * A barrier's collider is a tenth of a voxel thick. The state holds the ids of the `collider` and its `grid`. Any
 * other edit of that grid is undone when the coupling next runs. If a patch has changed the options, loading a save
 * makes both again.
 */
export function defineWalls(options: WallsOptions): Walls {
  const operation = 'defineWalls';
  const { member, members } = parseCoupling(
    operation,
    options,
    ['atmos', 'physics'],
    ['simulation', 'transform', 'min', 'max', 'dimension', 'collider'],
  );
  const [atmos, physics] = [member<AtmosWorld>('atmos'), member<PhysicsContext>('physics')];
  const box = parseBox(operation, options.min, options.max);
  const space = parseSpace(operation, options.dimension);
  const placement = parseGasPlacement(operation, 'transform', options.transform);
  const layOut = (transform: GridTransform): SolidCellsLayout =>
    new SolidCellsLayout(operation, { space, transform, box, properties: options.collider });
  // A box that cannot be is refused now, whatever the size of its cells.
  const { description } = layOut(defineGridTransform(placement.options));
  const caches = new WeakMap<AtmosSimulation, Cache>();

  function copy(state: WallsState, engines: Parameters<Walls['build']>[0]): void {
    const transform = placement.transformIn(engines.atmos);
    const deck = simulationOf(engines.atmos, options.simulation);
    if (!deck) return;
    let cache = caches.get(deck);
    if (cache?.cells.layout.options.transform !== transform) {
      const layout = layOut(transform);
      cache = { cells: new SolidCells(layout), barriers: new BarrierColliders(layout), seen: [] };
    }
    caches.set(deck, cache);
    if (!cache.cells.open(engines.physics, state)) cache.seen.length = 0;
    copyChangedChunks(deck, box, cache);
    cache.cells.commit();
    cache.barriers.update(deck, engines.physics, state);
  }

  const system = defineSystem<WallsState>({
    key: options.key ?? 'walls',
    version: 2,
    tickRate: options.tickRate,
    state: NO_SOLID_CELLS,
    options: { ...description, transform: placement.options, members, simulation: options.simulation },
    migrate: migrateSolidCells,
    check(state, { get }) {
      checkSolidCells(operation, state);
      checkBarrierColliders(operation, state);
      placement.transformIn(get(atmos));
      get(physics);
    },
    tick: (state, { get }) => copy(state, { atmos: get(atmos), physics: get(physics) }),
  });
  return withBuild(system, ['atmos', 'physics'], copy);
}
