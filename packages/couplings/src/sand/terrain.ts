import type { ColliderProperties, Dimension, PhysicsContext } from '@orrery/physics';
import { defineSystem } from '@orrery/runtime';
import { invalidArgument, requireInteger, requireNumber } from '@orrery/runtime/engine';
import type { SandRect, SandWorld } from '@orrery/sand';
import {
  checkSolidCells,
  migrateSolidCells,
  NO_SOLID_CELLS,
  SolidCells,
  SolidCellsLayout,
  type SolidCellsState,
} from '../bodies/solid-cells.js';
import { dynamicBodies, parseLayerMask, parseSpace } from '../bodies/space.js';
import { type BuildableCoupling, type CouplingOptions, parseCoupling, withBuild } from '../coupling.js';
import { type GridTransform, requireTransform } from '../grid-transform.js';
import { type CopiedChunk, copyGround } from './ground.js';
import { plough } from './plough.js';

export interface SandTerrainOptions extends CouplingOptions<'physics' | 'sand'> {
  /** The sand is one layer of cells. For 3D bodies, `cellSize.z` is its depth. */
  readonly transform: GridTransform;
  /** The cells that bodies meet. */
  readonly area: SandRect;
  /** Of the bodies. Default `'3d'`. */
  readonly dimension?: Dimension | undefined;
  /** The terrain's material, layer and filter. */
  readonly collider?: ColliderProperties | undefined;
  /** m/s. A slower body throws nothing up. Default 3. */
  readonly minImpactSpeed?: number | undefined;
  /** Pa: the energy that it costs a body to clear a cubic metre of powder. Liquid costs a tenth. Default 10,000. */
  readonly resistance?: number | undefined;
  /** The share of a body's speed at which cells fly up. Default 0.4. */
  readonly splash?: number | undefined;
  /** Bit `1 << layer` lets that layer's bodies throw cells. Default: all. */
  readonly layerMask?: number | undefined;
}

export interface SandTerrainState extends SolidCellsState {
  /** The total so far. */
  thrownCells: number;
}

export type SandTerrain = BuildableCoupling<
  SandTerrainState,
  { readonly physics: PhysicsContext; readonly sand: SandWorld }
>;

const OPERATION = 'defineSandTerrain';

function parseArea(area: SandRect): SandRect {
  return {
    x: requireInteger(OPERATION, 'area.x', area?.x),
    y: requireInteger(OPERATION, 'area.y', area.y),
    width: requireInteger(OPERATION, 'area.width', area.width, 1),
    height: requireInteger(OPERATION, 'area.height', area.height, 1),
  };
}

/** Makes resting sand and solids the ground for rigid bodies, and lets fast bodies throw it up. Put it before the physics. */
export function defineSandTerrain(options: SandTerrainOptions): SandTerrain {
  const { member, members } = parseCoupling(
    OPERATION,
    options,
    ['physics', 'sand'],
    ['transform', 'area', 'dimension', 'collider', 'minImpactSpeed', 'resistance', 'splash', 'layerMask'],
  );
  const [physicsMember, sandMember] = [member<PhysicsContext>('physics'), member<SandWorld>('sand')];
  const transform = requireTransform(OPERATION, 'transform', options.transform);
  const space = parseSpace(OPERATION, options.dimension);
  if (space.dimension === '2d' && transform.axes[2][1] !== 'y') {
    const problem =
      'for 2D bodies the sand must lie in the X/Z plane. Give the transform the axes ["+x", "-z", "+y"].';
    throw invalidArgument(OPERATION, problem);
  }
  const area = parseArea(options.area);
  const box = {
    min: { x: area.x, y: area.y, z: 0 },
    max: { x: area.x + area.width - 1, y: area.y + area.height - 1, z: 0 },
  };
  const layout = new SolidCellsLayout(OPERATION, { space, transform, box, properties: options.collider });
  const layerMask = parseLayerMask(OPERATION, options.layerMask);
  const settings = {
    minImpactSpeed: requireNumber(OPERATION, 'minImpactSpeed', options.minImpactSpeed ?? 3, 0),
    resistance: requireNumber(OPERATION, 'resistance', options.resistance ?? 10_000, 0),
    splash: requireNumber(OPERATION, 'splash', options.splash ?? 0.4, 0, 10),
  };
  const caches = new WeakMap<SandWorld, { cells: SolidCells; copied: CopiedChunk[] }>();

  /** Without `seconds` no time passes, so nothing is thrown. */
  function update(
    state: SandTerrainState,
    { physics, sand }: Parameters<SandTerrain['build']>[0],
    seconds?: number,
  ): void {
    const cache = caches.get(sand) ?? { cells: new SolidCells(layout), copied: [] };
    caches.set(sand, cache);
    if (!cache.cells.open(physics, state)) cache.copied.length = 0;
    const surroundings = { sand, physics, space, transform, area, terrain: state.collider! };
    const bodies = dynamicBodies(physics, space, -1);
    for (const body of bodies) {
      if (seconds && (layerMask >>> body.layer) & 1)
        state.thrownCells += plough(surroundings, body, seconds, settings);
    }
    copyGround(surroundings, bodies, cache.cells, cache.copied);
    cache.cells.commit();
  }

  const system = defineSystem<SandTerrainState>({
    key: options.key ?? 'sand-terrain',
    version: 2,
    tickRate: options.tickRate,
    state: { ...NO_SOLID_CELLS, thrownCells: 0 },
    options: { ...layout.description, ...settings, members, layerMask },
    migrate: migrateSolidCells,
    check(state, { get }) {
      checkSolidCells(OPERATION, state);
      requireInteger(OPERATION, 'thrownCells', state.thrownCells, 0);
      get(physicsMember);
      get(sandMember);
    },
    tick(state, { get, deltaSeconds }) {
      const physics = get(physicsMember);
      // Bodies move by whole ticks of the physics, so their path is cleared for all that may run before this does again.
      const { tickRate } = physics.info;
      const seconds = Math.ceil(deltaSeconds * tickRate - 1e-9) / tickRate;
      update(state, { physics, sand: get(sandMember) }, seconds);
    },
  });
  return withBuild(system, ['physics', 'sand'], update);
}
