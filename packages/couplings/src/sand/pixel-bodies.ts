// Gives each piece of the sand a 2D body, and keeps its shape and mass those of its cells.
import type { Body, BodyOptions } from '@orrery/physics';
import type { SandPiece } from '@orrery/sand';
import { shapeOfPiece } from './pixel-shape.js';
import { createLink } from './state.js';
import type { Surroundings, Visitor } from './surroundings.js';

/** What every pixel body is made with. */
export type PixelBodyProperties = Pick<
  BodyOptions<'2d'>,
  | 'material'
  | 'layer'
  | 'ignoredLayerMask'
  | 'linearDamping'
  | 'angularDamping'
  | 'continuousCollision'
  | 'gravityScale'
>;

/** A piece that has broken off goes on as that part of its parent did. */
function createBody(
  surroundings: Surroundings,
  piece: SandPiece,
  parent: Visitor | undefined,
  properties: PixelBodyProperties,
): Visitor {
  const { physics, frame } = surroundings;
  const { center, reach, ...solid } = shapeOfPiece(surroundings, piece.id);
  const from = parent?.body as Body<'2d'> | undefined;
  const motion = from
    ? {
        position: from.position,
        rotation: from.rotation,
        linearVelocity: from.getVelocityAt(from.getWorldPoint(center)!),
        angularVelocity: from.angularVelocity,
      }
    : {
        position: frame.pointToMetres(piece),
        rotation: frame.handedness * piece.angle,
        linearVelocity: frame.vectorToMetres(piece.velocity),
        angularVelocity: frame.handedness * piece.spin,
      };
  const body = physics.createBody2D({ ...properties, ...solid, ...motion });
  const link = { ...createLink(body, true), piece: piece.id, version: piece.version, reach };
  return { body, link, pose: frame.poseOf(body), isDynamic: true, piece };
}

function reshape(
  surroundings: Surroundings,
  { body: anyBody, link, isDynamic }: Visitor,
  piece: SandPiece,
): void {
  const body = anyBody as Body<'2d'>;
  const { shape, center, reach, ...weight } = shapeOfPiece(surroundings, piece.id);
  const velocity = body.getVelocityAt(body.getWorldPoint(center)!);
  body.setShape(shape);
  body.configure(weight);
  if (isDynamic) body.setLinearVelocity(velocity);
  link.version = piece.version;
  link.reach = reach;
}

/**
 * Adds the visitors of new pieces to the list. A body that is only wearing away takes its new shape when `isDue` says,
 * since that costs it its contacts. One that has split takes it at once, or it would overlap its parts.
 */
export function updatePixelBodies(
  surroundings: Surroundings,
  visitors: Visitor[],
  pieces: readonly SandPiece[],
  properties: PixelBodyProperties,
  isDue: (piece: SandPiece) => boolean,
): void {
  const byPiece = new Map(visitors.map((visitor) => [visitor.link.piece, visitor]));
  const split = new Set<Visitor | undefined>();
  for (const piece of pieces) {
    if (piece.isObstacle || byPiece.has(piece.id)) continue;
    const parent = piece.parentId === undefined ? undefined : byPiece.get(piece.parentId);
    split.add(parent);
    visitors.push(createBody(surroundings, piece, parent, properties));
    byPiece.set(piece.id, visitors.at(-1)!);
  }
  for (const visitor of visitors) {
    const { link, piece } = visitor;
    if (link.isPixelBody && piece && piece.version !== link.version && (split.has(visitor) || isDue(piece)))
      reshape(surroundings, visitor, piece);
  }
}
