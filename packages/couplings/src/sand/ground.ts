import type { ColliderId } from '@orrery/physics';
import { SAND_CHUNK_SIZE, type SandRect } from '@orrery/sand';
import type { SolidCells } from '../bodies/solid-cells.js';
import type { AnyBody } from '../bodies/space.js';
import { cellsAround, clip, type Surroundings, shapeOfCell } from './surroundings.js';

/** A body as it was when it kept a cell from turning solid. */
interface Occupant {
  readonly id: ColliderId;
  readonly shape: unknown;
  readonly pose: string;
}

/** What has been copied of one chunk. It holds while the chunk and its occupants stay as they were. */
export interface CopiedChunk {
  readonly revision: number;
  readonly occupants: readonly Occupant[];
}

function describe(body: AnyBody): Occupant {
  const { id, shape, position, rotation, scale, massProperties } = body;
  return { id, shape, pose: JSON.stringify([position, rotation, scale, massProperties]) };
}

/** Returns what finds a body that overlaps a cell. */
function createBodyFinder(
  surroundings: Surroundings,
  bodies: readonly AnyBody[],
): (x: number, y: number) => AnyBody | undefined {
  const { physics, space, transform, terrain } = surroundings;
  const shape = shapeOfCell(surroundings);
  let reaches: SandRect[] | undefined;
  return (x, y) => {
    reaches ??= bodies.map((body) => cellsAround(surroundings, body, 0));
    const near = bodies.filter((_, at) => {
      const reach = reaches![at]!;
      return x >= reach.x && y >= reach.y && x < reach.x + reach.width && y < reach.y + reach.height;
    });
    if (near.length === 0) return undefined;
    const position = space.lower(transform.centerOf({ x, y }));
    const hits = [...space.queries(physics).overlapAll({ shape, position, exclude: terrain })];
    return near.find(({ id }) => hits.some(({ collider }) => collider === id));
  };
}

/**
 * Copies the resting cells to physics. Sand does not see bodies, and may settle inside one. Such a cell stays empty
 * for physics until the body has left, or it would trap the body or shoot it out.
 */
export function copyGround(
  surroundings: Surroundings,
  bodies: readonly AnyBody[],
  cells: SolidCells,
  copied: (CopiedChunk | undefined)[],
): void {
  const { sand, area } = surroundings;
  const findBody = createBodyFinder(surroundings, bodies);
  const isUnmoved = ({ id, shape, pose }: Occupant): boolean => {
    const body = bodies.find((candidate) => candidate.id === id);
    return body?.shape === shape && describe(body!).pose === pose;
  };
  const copy = (rect: SandRect): Occupant[] => {
    const occupants = new Set<AnyBody>();
    const solids = sand.readSolids(rect);
    for (let y = rect.y, index = 0; y < rect.y + rect.height; y++) {
      for (let x = rect.x; x < rect.x + rect.width; x++, index++) {
        const isSolid = solids[index] === 1;
        const body = isSolid && !cells.has(x, y, 0) ? findBody(x, y) : undefined;
        if (body) occupants.add(body);
        else cells.set(x, y, 0, isSolid);
      }
    }
    return [...occupants].map(describe);
  };

  const side = SAND_CHUNK_SIZE;
  let place = 0;
  for (let y = Math.floor(area.y / side); y * side < area.y + area.height; y++) {
    for (let x = Math.floor(area.x / side); x * side < area.x + area.width; x++, place++) {
      const revision = sand.getChunkRevision(x, y);
      if (copied[place]?.revision === revision && copied[place]!.occupants.every(isUnmoved)) continue;
      const rect = clip({ x: x * side, y: y * side, width: side, height: side }, area);
      copied[place] = { revision, occupants: copy(rect) };
    }
  }
}
