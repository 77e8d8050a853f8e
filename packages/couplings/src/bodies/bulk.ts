import type { AnyBody } from './space.js';

/** How much of a fluid a body meets and displaces. */
interface Bulk {
  /** m²: its outline, averaged over all directions. */
  readonly area: number;
  /** m³. */
  readonly volume: number;
  /** Metres from its centre to a corner. */
  readonly radius: number;
}

/**
 * Measures the solid box that has the body's inertia, which exists for every shape and follows its scale. That is
 * exact for a box and within 16% for a ball. A 2D body counts as a cube.
 */
export function bulkOf(body: AnyBody): Bulk {
  const { mass, inertia } = body.massProperties;
  if (typeof inertia === 'number') {
    const face = (6 * inertia) / mass;
    return { area: 1.5 * face, volume: face * Math.sqrt(face), radius: Math.sqrt(face / 2) };
  }
  const [xx = 0, , , , yy = 0, , , , zz = 0] = inertia;
  const side = (about: number): number => Math.sqrt(Math.max(0, (6 * (xx + yy + zz - 2 * about)) / mass));
  const [x, y, z] = [side(xx), side(yy), side(zz)];
  // A convex solid's mean outline is a quarter of its surface.
  return {
    area: (x * y + y * z + z * x) / 2,
    volume: x * y * z,
    radius: Math.sqrt(x * x + y * y + z * z) / 2,
  };
}
