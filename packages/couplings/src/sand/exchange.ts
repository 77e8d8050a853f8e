// One run of the coupling: bodies go into the sand as pieces, and the sand comes back as shapes, forces and ground.
import { Vec3 } from '@orrery/maths';
import type { SandPiece, SandPieceMove } from '@orrery/sand';
import { pushByBlasts } from './blasts.js';
import { float } from './buoyancy.js';
import { updateObstacle } from './obstacles.js';
import { type PixelBodyProperties, updatePixelBodies } from './pixel-bodies.js';
import { type PloughSettings, plough } from './plough.js';
import { isStill, SLEEP_SECONDS, sleepIfResting, timeRest } from './rest.js';
import type { SandTerrainState } from './state.js';
import type { Surroundings, Visitor } from './surroundings.js';
import { findVisitors } from './visitors.js';

export interface PixelSettings {
  readonly body: PixelBodyProperties;
  readonly searchRate: number;
  readonly maxCells: number;
  readonly maxBodies: number;
  readonly rejoinAfter: number | null;
}

export interface Settings extends PloughSettings {
  readonly layerMask: number;
  readonly pixels: PixelSettings | null;
}

/** Of the time that passes for one run. */
export interface Interval {
  /** Until the coupling next runs. */
  readonly seconds: number;
  /** For which bodies may move until then, since they do so by whole ticks of the physics. */
  readonly travelSeconds: number;
}

/** A body that is wearing away takes its new shape this often. */
const RESHAPE_SECONDS = 0.1;
/** What is left of any piece rejoins at this size, since it could lie wholly hidden in the ground. */
const CRUMB_CELLS = 3;

/** Returns the bodies that need ground. */
export function exchange(
  surroundings: Surroundings,
  state: SandTerrainState,
  settings: Settings,
  { seconds, travelSeconds }: Interval,
): Visitor[] {
  const { sand, physics, space, frame } = surroundings;
  const { pixels } = settings;
  let visitors = findVisitors(surroundings, state.links);
  const moves: SandPieceMove[] = [];
  for (const visitor of visitors) {
    const { body, link, pose } = visitor;
    if (!link.isPixelBody) {
      const isInLayers = ((settings.layerMask >>> body.layer) & 1) === 1;
      updateObstacle(surroundings, visitor, isInLayers);
      if (isInLayers && visitor.isDynamic)
        state.thrownCells += plough(surroundings, visitor, travelSeconds, settings);
    }
    if (link.piece !== null && sand.pieces.has(link.piece))
      moves.push({ id: link.piece, x: pose.x, y: pose.y, angle: pose.angle });
  }
  if (moves.length > 0 || pixels) sand.pieces.move(moves, seconds);
  if (pixels) {
    const obstacles = visitors.filter(({ link }) => !link.isPixelBody && link.piece !== null).length;
    const budget = Math.ceil(pixels.searchRate * seconds);
    sand.pieces.cutLoose({
      budget,
      maxCells: pixels.maxCells,
      maxPieces: Math.min(65_536, pixels.maxBodies + obstacles),
    });
  }

  const pieces = sand.pieces.list();
  const byId = new Map(pieces.map((piece) => [piece.id, piece]));
  for (const visitor of visitors) visitor.piece = byId.get(visitor.link.piece!);
  if (pixels) {
    const period = Math.ceil(RESHAPE_SECONDS / seconds);
    const run = Math.round(physics.tickCount / physics.info.tickRate / seconds);
    updatePixelBodies(
      surroundings,
      visitors,
      pieces,
      pixels.body,
      ({ id }: SandPiece) => (run + id) % period === 0,
    );
  }
  pushByBlasts(surroundings, visitors, state, seconds);

  const { gravity, gravity2D } = physics.environment;
  const pull = Vec3.dot(space.lift(space.dimension === '2d' ? gravity2D : gravity), space.lift(frame.down));
  const restLimit = Math.max(SLEEP_SECONDS, pixels?.rejoinAfter ?? 0) + 1;
  for (const visitor of visitors) {
    const { body, link, piece, isDynamic } = visitor;
    const before = link.restSeconds;
    timeRest(visitor, seconds, restLimit);
    if (!piece || !isDynamic) continue;
    float(surroundings, visitor, pull, seconds);
    // Whatever has woken it must have time to move it. One that cannot sleep tries again to rejoin.
    if (!body.isSleeping && link.isSleeping) link.restSeconds = 0;
    if (!body.isSleeping && before === restLimit && !link.isWet) link.restSeconds = 0;
    if (link.isPixelBody || link.isWet) sleepIfResting(surroundings, visitor, visitors);
    link.isSleeping = body.isSleeping;
    const rejoinAfter = Math.max(pixels?.rejoinAfter ?? Infinity, link.isWet ? SLEEP_SECONDS : 0);
    const isDue = before < rejoinAfter && link.restSeconds >= rejoinAfter;
    if (isDue && isStill(surroundings, visitor) && tryToRejoin(surroundings, visitor))
      visitor.piece = undefined;
  }
  visitors = visitors.filter(({ body, link, piece }) => {
    if (link.isPixelBody && !piece) body.destroy();
    return !link.isPixelBody || piece;
  });
  state.links = visitors.map(({ link }) => link);
  return visitors;
}

/** What floats stays a body, or driftwood would stick to the bank. */
function tryToRejoin({ sand }: Surroundings, { body, link, piece }: Visitor): boolean {
  return (
    (piece!.rejoins || piece!.cellCount <= CRUMB_CELLS) &&
    link.isPixelBody &&
    link.lift < 0.7 * body.mass &&
    sand.pieces.rejoin(piece!.id)
  );
}
