// Copies the sand's ground into physics grids: one for a fixed area, or else one for each chunk that a body is near.
import type { ColliderId, ColliderProperties } from '@orrery/physics';
import { SAND_CHUNK_SIZE, type SandRect } from '@orrery/sand';
import { NO_SOLID_CELLS, SolidCells, SolidCellsLayout } from '../bodies/solid-cells.js';
import { type AnyBody, colliderOf } from '../bodies/space.js';
import type { SandTerrainState, SandTile } from './state.js';
import { boxOf, clip, grow, type Surroundings, shapeOfCell, type Visitor } from './surroundings.js';

/** A body as it was when it kept a cell from turning solid. */
interface Occupant {
  readonly id: ColliderId;
  readonly shape: unknown;
  readonly pose: string;
}

/** A rectangle within one chunk that has been copied. It holds while the sand there and its occupants stay as they were. */
interface Copy extends SandRect {
  readonly revision: number;
  readonly hasGround: boolean;
  readonly occupants: readonly Occupant[];
}

/** What is remembered of one chunk between ticks. No result depends on it. */
interface Memory {
  copies: Copy[];
  cells?: SolidCells;
}

/** Cells of ground that a body has round it, beyond where it can get to. */
const MARGIN = 2;
/** Cells. A body that is larger, or faster, has ground this far from its middle. */
const MAX_SPAN = 1024;

function describe(body: AnyBody): Occupant {
  const { id, shape, position, rotation, scale } = body;
  return { id, shape, pose: JSON.stringify([position, rotation, scale]) };
}

function forEachChunk(rect: SandRect, visit: (x: number, y: number, part: SandRect) => void): void {
  const side = SAND_CHUNK_SIZE;
  for (let y = Math.floor(rect.y / side); y * side < rect.y + rect.height; y++) {
    for (let x = Math.floor(rect.x / side); x * side < rect.x + rect.width; x++)
      visit(x, y, clip({ x: x * side, y: y * side, width: side, height: side }, rect));
  }
}

/** The cells that a body may touch before the coupling next runs. */
function rangeOf({ frame, area }: Surroundings, visitor: Visitor, seconds: number): SandRect {
  const { body, link } = visitor;
  const { x, y } = frame.vectorToCells(body.linearVelocity);
  const spin = body.angularVelocity;
  const turning =
    typeof spin === 'number' ? Math.abs(spin) : Math.abs(spin.x) + Math.abs(spin.y) + Math.abs(spin.z);
  const travel = Math.max(Math.abs(x), Math.abs(y)) * seconds + link.reach * Math.min(1, turning * seconds);
  const box = boxOf(visitor);
  const middle = { x: box.x + (box.width >> 1), y: box.y + (box.height >> 1), width: 0, height: 0 };
  return clip(clip(grow(box, MARGIN + Math.ceil(travel)), grow(middle, MAX_SPAN)), area);
}

export function createLayout(
  operation: string,
  { space, transform }: Pick<Surroundings, 'space' | 'transform'>,
  { x, y, width, height }: SandRect,
  properties: ColliderProperties | undefined,
): SolidCellsLayout {
  const box = { min: { x, y, z: 0 }, max: { x: x + width - 1, y: y + height - 1, z: 0 } };
  return new SolidCellsLayout(operation, { space, transform, box, properties });
}

/** One sand world's ground. */
export class Ground {
  /** By chunk. */
  #memories = new Map<string, Memory>();
  #areaCells: SolidCells | undefined;
  readonly #solids = new Uint8Array(SAND_CHUNK_SIZE * SAND_CHUNK_SIZE);

  copyArea(
    surroundings: Surroundings,
    visitors: readonly Visitor[],
    state: SandTerrainState,
    layout: SolidCellsLayout,
  ): void {
    this.#areaCells ??= new SolidCells(layout);
    const cells = this.#areaCells;
    if (!cells.open(surroundings.physics, state)) this.#memories.clear();
    forEachChunk(surroundings.area, (x, y, part) => {
      const memory = this.#memories.get(`${x},${y}`) ?? { copies: [] };
      this.#memories.set(`${x},${y}`, memory);
      memory.copies = [this.#copy(surroundings, visitors, part, memory, () => cells, true)];
    });
    cells.commit();
  }

  /** A tile is made when a body nears ground in its chunk, and destroyed when none is near. Only the cells near bodies are kept true. */
  follow(
    surroundings: Surroundings,
    visitors: readonly Visitor[],
    state: SandTerrainState,
    seconds: number,
    properties: ColliderProperties | undefined,
  ): void {
    const { physics } = surroundings;
    const wanted = new Map<string, { x: number; y: number; parts: SandRect[] }>();
    for (const visitor of visitors) {
      forEachChunk(rangeOf(surroundings, visitor, seconds), (x, y, part) => {
        const key = `${x},${y}`;
        if (part.width > 0 && !wanted.get(key)?.parts.push(part)) wanted.set(key, { x, y, parts: [part] });
      });
    }
    const tiles = new Map(state.tiles.map((tile) => [`${tile.x},${tile.y}`, tile]));
    const memories = new Map<string, Memory>();
    for (const [key, { x, y, parts }] of wanted) {
      const memory = this.#memories.get(key) ?? { copies: [] };
      memories.set(key, memory);
      let opened: SolidCells | undefined;
      const open = (): SolidCells => {
        if (opened) return opened;
        const side = SAND_CHUNK_SIZE;
        const square = { x: x * side, y: y * side, width: side, height: side };
        memory.cells ??= new SolidCells(createLayout('tick', surroundings, square, properties));
        if (!tiles.has(key)) tiles.set(key, { ...NO_SOLID_CELLS, x, y });
        if (!memory.cells.open(physics, tiles.get(key)!)) memory.copies = [];
        opened = memory.cells;
        return opened;
      };
      if (tiles.has(key)) open();
      memory.copies = parts.map((part) =>
        this.#copy(surroundings, visitors, part, memory, open, opened !== undefined),
      );
      opened?.commit();
    }
    for (const [key, tile] of tiles) if (!wanted.has(key)) destroyTile(surroundings, tile);
    state.tiles = [...tiles].flatMap(([key, tile]) => (wanted.has(key) ? [tile] : []));
    this.#memories = memories;
  }

  /** A cell that turns to ground inside a body stays empty for physics until the body has left, or it would shoot the body out. */
  #copy(
    surroundings: Surroundings,
    visitors: readonly Visitor[],
    rect: SandRect,
    memory: Memory,
    open: () => SolidCells,
    isOpen: boolean,
  ): Copy {
    const { sand } = surroundings;
    const { x, y, width, height } = rect;
    const [column, row] = [Math.floor(x / SAND_CHUNK_SIZE), Math.floor(y / SAND_CHUNK_SIZE)];
    // Whether a powder is ground depends on the cells under it.
    const revision = Math.max(sand.getChunkRevision(column, row), sand.getChunkRevision(column, row + 1));
    const last = memory.copies.find(
      (copy) => copy.x === x && copy.y === y && copy.width === width && copy.height === height,
    );
    const isUnmoved = ({ id, shape, pose }: Occupant): boolean => {
      const { body, isDynamic } = visitors.find(({ link }) => link.body === id) ?? {};
      return isDynamic === true && body!.shape === shape && describe(body!).pose === pose;
    };
    if (last?.revision === revision && (isOpen || !last.hasGround) && last.occupants.every(isUnmoved))
      return last;

    const solids = sand.readGround({ x, y, width, height, out: this.#solids });
    const hasGround = solids.subarray(0, width * height).includes(1);
    const occupants = new Set<AnyBody>();
    if (hasGround || isOpen) {
      const cells = open();
      const findBody = createBodyFinder(surroundings, visitors, rect);
      for (let down = y, index = 0; down < y + height; down++) {
        for (let across = x; across < x + width; across++, index++) {
          const isSolid = solids[index] === 1;
          if (isSolid === cells.has(across, down, 0)) continue;
          const body = isSolid ? findBody(across, down) : undefined;
          if (body) occupants.add(body);
          else cells.set(across, down, 0, isSolid);
        }
      }
    }
    return { x, y, width, height, revision, hasGround, occupants: [...occupants].map(describe) };
  }
}

/** Returns what finds a dynamic body that overlaps a cell of a rectangle. */
function createBodyFinder(
  surroundings: Surroundings,
  visitors: readonly Visitor[],
  rect: SandRect,
): (x: number, y: number) => AnyBody | undefined {
  const { physics, space, frame } = surroundings;
  let nearby: { body: AnyBody; box: SandRect }[] | undefined;
  return (x, y) => {
    nearby ??= visitors.flatMap((visitor) => {
      const box = clip(grow(boxOf(visitor), 2), rect);
      return visitor.isDynamic && box.width > 0 ? { body: visitor.body, box } : [];
    });
    const near = nearby.filter(
      ({ box }) => x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height,
    );
    if (near.length === 0) return undefined;
    const position = frame.pointToMetres({ x: x + 0.5, y: y + 0.5 });
    const hits = [...space.queries(physics).overlapAll({ shape: shapeOfCell(surroundings), position })];
    return near.find(({ body }) => hits.some(({ collider }) => collider === body.id))?.body;
  };
}

export function destroyTile({ physics }: Surroundings, tile: Omit<SandTile, 'x' | 'y'>): void {
  if (tile.collider === null || tile.grid === null) return;
  const collider = colliderOf(physics, tile.collider);
  const grid = physics.gridWorld.getTileGrid(tile.grid) ?? physics.gridWorld.getVoxelGrid(tile.grid);
  if (collider && collider.identity === tile.colliderIdentity) collider.destroy();
  if (grid && grid.identity === tile.gridIdentity) grid.destroy();
}
