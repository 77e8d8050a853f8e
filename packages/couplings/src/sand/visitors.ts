import type { SandLink } from './state.js';
import { createLink } from './state.js';
import type { Surroundings, Visitor } from './surroundings.js';

/**
 * The active bodies that are not static, in an order that is the same on every peer. A pixel body counts in any role.
 * The pieces of bodies that are gone go too.
 */
export function findVisitors(
  { physics, sand, space, frame }: Surroundings,
  links: readonly SandLink[],
): Visitor[] {
  const known = new Map(links.map((link) => [link.body, link]));
  const visitors: Visitor[] = [];
  for (const id of physics.getColliderIds(space.dimension)) {
    const body = space.getBody(physics, id);
    if (!body) continue;
    const old = known.get(id);
    const link = old?.identity === body.identity ? old : undefined;
    const { motionType, isActive } = body;
    if (!link?.isPixelBody && (motionType === 'static' || !isActive)) continue;
    if (link) known.delete(id);
    const isDynamic = motionType === 'dynamic' && isActive;
    visitors.push({ body, link: link ?? createLink(body, false), pose: frame.poseOf(body), isDynamic });
  }
  for (const { piece } of known.values())
    if (piece !== null && sand.pieces.has(piece)) sand.pieces.destroy(piece);
  return visitors;
}
