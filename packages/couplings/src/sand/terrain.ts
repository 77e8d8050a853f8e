import type { ColliderId, ColliderProperties, Dimension, PhysicsContext } from '@orrery/physics';
import { defineSystem, type StackAccess } from '@orrery/runtime';
import { invalidArgument, requireInteger, requireNumber, requireOptions } from '@orrery/runtime/engine';
import { SAND_CHUNK_SIZE, type SandPieceId, type SandRect, type SandWorld } from '@orrery/sand';
import { NO_SOLID_CELLS } from '../bodies/solid-cells.js';
import { parseLayerMask, parseSpace } from '../bodies/space.js';
import { type BuildableCoupling, type CouplingOptions, parseCoupling, withBuild } from '../coupling.js';
import { type GridTransform, requireTransform } from '../grid-transform.js';
import { exchange, type Interval, type PixelSettings } from './exchange.js';
import { SandFrame } from './frame.js';
import { createLayout, destroyTile, Ground } from './ground.js';
import { updateObstacle } from './obstacles.js';
import type { PixelBodyProperties } from './pixel-bodies.js';
import { checkState, INITIAL_STATE, type SandTerrainState } from './state.js';
import { grow } from './surroundings.js';
import { findVisitors } from './visitors.js';

export interface SandTerrainOptions extends CouplingOptions<'physics' | 'sand'> {
  /** The sand is one layer of cells. For 3D bodies, `cellSize.z` is its depth. */
  readonly transform: GridTransform;
  /** Only these cells meet bodies, and queries see all of them. By default the ground follows the bodies. */
  readonly area?: SandRect | undefined;
  /** Of the bodies. Default `'3d'`. */
  readonly dimension?: Dimension | undefined;
  /** The terrain's material, layer and filter. */
  readonly collider?: ColliderProperties | undefined;
  /** m/s. Only a body's energy above this speed throws cells. Default 3. */
  readonly minImpactSpeed?: number | undefined;
  /** Pa: the energy that it costs a body to clear a cubic metre of powder. Liquid costs a tenth. Default 10,000. */
  readonly resistance?: number | undefined;
  /** The share of a body's speed at which cells fly up. Default 0.4. */
  readonly splash?: number | undefined;
  /** Bit `1 << layer` lets that layer's bodies hold cells back, throw them and float. Default: all. */
  readonly layerMask?: number | undefined;
}

export interface PixelBodiesOptions extends Omit<SandTerrainOptions, 'area' | 'dimension'> {
  /** The material, layer, damping and so on of every pixel body. */
  readonly body?: PixelBodyProperties | undefined;
  /** Cells a second that the search for loose pieces may visit. Default 250,000. */
  readonly searchRate?: number | undefined;
  /** A larger piece stays where it is. Default and limit 16,384. */
  readonly maxCells?: number | undefined;
  /** While there are this many, further loose pieces wait in place. Default 1,024. */
  readonly maxBodies?: number | undefined;
  /** Seconds of rest after which a piece that was cut loose is part of the grid again. Default 2. Null is never. */
  readonly rejoinAfter?: number | null | undefined;
}

export type SandTerrain = BuildableCoupling<
  SandTerrainState,
  { readonly physics: PhysicsContext; readonly sand: SandWorld }
>;

export interface PixelBodies extends SandTerrain {
  /** The id of a piece's body. It has one from the first time that the coupling runs. */
  bodyOf(stack: StackAccess, piece: SandPieceId): ColliderId | undefined;
  /** The piece that a pixel body is made of. */
  pieceOf(stack: StackAccess, body: ColliderId): SandPieceId | undefined;
}

const SHARED_KEYS = ['transform', 'collider', 'minImpactSpeed', 'resistance', 'splash', 'layerMask'] as const;
const PIXEL_KEYS = ['body', 'searchRate', 'maxCells', 'maxBodies', 'rejoinAfter'] as const;
const BODY_KEYS = [
  'material',
  'layer',
  'ignoredLayerMask',
  'linearDamping',
  'angularDamping',
  'continuousCollision',
  'gravityScale',
] as const;
/** As far as the sand can be read, with room for what lies under it. */
const EVERYWHERE: SandRect = {
  x: -536_800_000,
  y: -536_800_000,
  width: 1_073_600_000,
  height: 1_073_600_000,
};

function parseArea(operation: string, area: SandRect): SandRect {
  return {
    x: requireInteger(operation, 'area.x', area?.x),
    y: requireInteger(operation, 'area.y', area.y),
    width: requireInteger(operation, 'area.width', area.width, 1),
    height: requireInteger(operation, 'area.height', area.height, 1),
  };
}

/** With the default axes, pieces would fall upwards through the sand. */
function requireSameDown(operation: string, physics: PhysicsContext, { down }: SandFrame): void {
  const { x, y } = physics.environment.gravity2D;
  // After the first tick, the game may have turned gravity on purpose.
  if (physics.tickCount > 0 || x * down.x + y * down.y >= 0) return;
  const problem =
    'pieces would fall upwards through the sand, whose y grows downwards. With the default gravity, give the transform the axes ["+x", "-z", "+y"].';
  throw invalidArgument(operation, problem);
}

/** Given the axes for 2D and no dimension, it would make ground for 3D bodies, and 2D ones would fall through. */
function requireDimension(operation: string, physics: PhysicsContext, { axes }: GridTransform): void {
  if (physics.tickCount > 0 || axes[1] !== '-z' || physics.environment.gravity.z < 0) return;
  const problem =
    'these axes are for 2D bodies, but the default dimension is "3d". Pass the dimension "2d", or for 3D bodies give the transform the axes ["+x", "-y", "+z"].';
  throw invalidArgument(operation, problem);
}

function defineCoupling(
  operation: string,
  options: SandTerrainOptions & { key: string },
  pixels: PixelSettings | null,
): SandTerrain {
  const { member, members } = parseCoupling(
    operation,
    options,
    ['physics', 'sand'],
    [...SHARED_KEYS, 'area', 'dimension'],
  );
  const [physicsMember, sandMember] = [member<PhysicsContext>('physics'), member<SandWorld>('sand')];
  const transform = requireTransform(operation, 'transform', options.transform);
  const space = parseSpace(operation, options.dimension);
  if (space.dimension === '2d' && transform.axes[2][1] !== 'y') {
    const problem =
      'for 2D bodies the sand must lie in the X/Z plane. Give the transform the axes ["+x", "-z", "+y"].';
    throw invalidArgument(operation, problem);
  }
  const frame = new SandFrame(space, transform);
  if (pixels && !frame.isPlanar)
    throw invalidArgument(operation, 'cells that turn must be square. Give one cellSize.', 'transform');
  const area = options.area === undefined ? undefined : parseArea(operation, options.area);
  const firstTile = { x: 0, y: 0, width: SAND_CHUNK_SIZE, height: SAND_CHUNK_SIZE };
  const layout = createLayout(operation, { space, transform }, area ?? firstTile, options.collider);
  const settings = {
    minImpactSpeed: requireNumber(operation, 'minImpactSpeed', options.minImpactSpeed ?? 3, 0),
    resistance: requireNumber(operation, 'resistance', options.resistance ?? 10_000, 0),
    splash: requireNumber(operation, 'splash', options.splash ?? 0.4, 0, 10),
    layerMask: parseLayerMask(operation, options.layerMask),
    pixels,
  };
  const grounds = new WeakMap<SandWorld, Ground>();

  /** Without an interval no time passes, and only the ground is made. */
  function update(
    state: SandTerrainState,
    { physics, sand }: Parameters<SandTerrain['build']>[0],
    interval?: Interval,
  ): void {
    const ground = grounds.get(sand) ?? new Ground();
    grounds.set(sand, ground);
    // The walls round a world's bounds are ground too.
    const reach = area ?? (sand.bounds ? grow(sand.bounds, SAND_CHUNK_SIZE) : EVERYWHERE);
    const surroundings = { sand, physics, space, transform, frame, area: reach };
    const visitors = interval
      ? exchange(surroundings, state, settings, interval)
      : findVisitors(surroundings, []);
    for (const visitor of interval ? [] : visitors) updateObstacle(surroundings, visitor, false);
    // A patch may have given it an area, or taken one away.
    if (area) {
      for (const tile of state.tiles) destroyTile(surroundings, tile);
      state.tiles = [];
      ground.copyArea(surroundings, visitors, state, layout);
      return;
    }
    destroyTile(surroundings, state);
    Object.assign(state, NO_SOLID_CELLS);
    ground.follow(surroundings, visitors, state, interval?.travelSeconds ?? 0, options.collider);
  }

  const system = defineSystem<SandTerrainState>({
    key: options.key,
    version: 2,
    tickRate: options.tickRate,
    state: INITIAL_STATE,
    options: { ...layout.description, follows: !area, ...settings, members },
    // Version 1 saved only the ids of its area, and the thrown cells.
    migrate: (saved) => ({ ...INITIAL_STATE, tiles: [], links: [], ...saved }),
    check(state, { get }) {
      checkState(operation, state);
      const physics = get(physicsMember);
      if (pixels) requireSameDown(operation, physics, frame);
      if (options.dimension === undefined) requireDimension(operation, physics, transform);
      get(sandMember);
    },
    tick(state, { get, deltaSeconds: seconds }) {
      const physics = get(physicsMember);
      const { tickRate } = physics.info;
      const travelSeconds = Math.ceil(seconds * tickRate - 1e-9) / tickRate;
      update(state, { physics, sand: get(sandMember) }, { seconds, travelSeconds });
    },
  });
  return withBuild(system, ['physics', 'sand'], update);
}

/** Lets rigid bodies stand on sand, hold it back, throw it up and float in its liquids. Put it before the physics. */
export function defineSandTerrain(options: SandTerrainOptions): SandTerrain {
  const operation = 'defineSandTerrain';
  requireOptions(operation, options, ['key', 'tickRate', 'members', ...SHARED_KEYS, 'area', 'dimension']);
  return defineCoupling(operation, { ...options, key: options.key ?? 'sand-terrain' }, null);
}

/** All that `defineSandTerrain` does in 2D, and it makes a rigid body of each solid that is cut loose, and of each piece that the game creates. */
export function definePixelBodies(options: PixelBodiesOptions): PixelBodies {
  const operation = 'definePixelBodies';
  requireOptions(operation, options, ['key', 'tickRate', 'members', ...SHARED_KEYS, ...PIXEL_KEYS]);
  const {
    body = {},
    searchRate = 250_000,
    maxCells = 16_384,
    maxBodies = 1024,
    rejoinAfter = 2,
    key = 'pixel-bodies',
    ...shared
  } = options;
  const coupling = defineCoupling(
    operation,
    { ...shared, key, dimension: '2d' },
    {
      body: { ...requireOptions(operation, body, BODY_KEYS, 'body') },
      searchRate: requireNumber(operation, 'searchRate', searchRate, 0, 1e9),
      maxCells: requireInteger(operation, 'maxCells', maxCells, 1, 16_384),
      maxBodies: requireInteger(operation, 'maxBodies', maxBodies, 0, 65_536),
      rejoinAfter: rejoinAfter === null ? null : requireNumber(operation, 'rejoinAfter', rejoinAfter, 0.1),
    },
  );
  const linksOf = (stack: StackAccess) =>
    stack.stateOf(coupling).links.filter(({ isPixelBody }) => isPixelBody);
  return Object.freeze({
    ...coupling,
    bodyOf: (stack: StackAccess, id: SandPieceId) => linksOf(stack).find(({ piece }) => piece === id)?.body,
    pieceOf: (stack: StackAccess, id: ColliderId) =>
      linksOf(stack).find(({ body }) => body === id)?.piece ?? undefined,
  });
}
