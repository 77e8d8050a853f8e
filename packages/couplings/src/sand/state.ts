import type { ColliderId } from '@orrery/physics';
import { requireArray, requireInteger, requireNumber } from '@orrery/runtime/engine';
import type { SandPieceId } from '@orrery/sand';
import { checkSolidCells, NO_SOLID_CELLS, type SolidCellsState } from '../bodies/solid-cells.js';

/** The ground of one chunk of the sand, while a body is near it. */
export interface SandTile extends SolidCellsState {
  x: number;
  y: number;
}

/** Ties a body to the piece that stands for it in the sand. */
export interface SandLink {
  body: ColliderId;
  identity: number;
  /** Null for a body that covers no cell. */
  piece: SandPieceId | null;
  /** Whether the body was made from the piece, and not the piece from the body. */
  isPixelBody: boolean;
  /** What the two last agreed on: the piece's `version`, or a hash of the body's outline. */
  version: number;
  /** Cells from its origin to beyond its farthest point. */
  reach: number;
  /** The place in cells, and the turn, near which it has stayed for `restSeconds`. */
  restX: number;
  restY: number;
  restTurn: number;
  restSeconds: number;
  /** Whether a liquid has lifted it in that time. */
  isWet: boolean;
  /** As the coupling last left it. */
  isSleeping: boolean;
  /** The kilograms that liquid lifted when it was last awake. */
  lift: number;
}

/** `collider` and `grid` are those of the fixed `area`, if there is one. */
export interface SandTerrainState extends SolidCellsState {
  /** The total so far. */
  thrownCells: number;
  /** The serial of the last blast that has pushed the bodies. */
  lastBlast: number;
  tiles: SandTile[];
  links: SandLink[];
}

export const INITIAL_STATE: SandTerrainState = {
  ...NO_SOLID_CELLS,
  thrownCells: 0,
  lastBlast: 0,
  tiles: [],
  links: [],
};

const LINK_NUMBERS = [
  'body',
  'identity',
  'version',
  'restX',
  'restY',
  'restTurn',
  'restSeconds',
  'lift',
] as const;

export function checkState(operation: string, state: SandTerrainState): void {
  checkSolidCells(operation, state);
  for (const key of ['thrownCells', 'lastBlast'] as const) requireInteger(operation, key, state[key], 0);
  for (const tile of requireArray(operation, 'tiles', state.tiles, 0, 2 ** 24)) {
    for (const key of ['x', 'y'] as const)
      requireInteger(operation, `tiles.${key}`, tile?.[key], -(2 ** 23), 2 ** 23);
    checkSolidCells(operation, tile);
  }
  for (const link of requireArray(operation, 'links', state.links, 0, 2 ** 24)) {
    for (const key of LINK_NUMBERS) requireNumber(operation, `links.${key}`, link?.[key]);
    requireNumber(operation, 'links.reach', link.reach, 0);
    if (link.piece !== null) requireInteger(operation, 'links.piece', link.piece, 1);
  }
}

export function createLink(
  body: { readonly id: ColliderId; readonly identity: number },
  isPixelBody: boolean,
): SandLink {
  const { id, identity } = body;
  return {
    body: id,
    identity,
    piece: null,
    isPixelBody,
    version: -1,
    reach: 0,
    restX: 0,
    restY: 0,
    restTurn: 0,
    restSeconds: 0,
    isWet: false,
    isSleeping: false,
    lift: 0,
  };
}
