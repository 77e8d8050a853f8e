import { CONE } from '../state/codes.js';
import { boundsOf, innerRadiusOf, type Solid } from './solid.js';

/** Metres: its thickness. What is too round to stand in a column counts as twice as thick. */
export function stackingSizeOf(solid: Solid): number {
  if (solid.parts || solid.mesh)
    return 2 * Math.min(...Object.values(boundsOf(solid).half).filter((half) => half > 1e-4), solid.reach);
  return (solid.radius > 0 || solid.kind === CONE ? 4 : 2) * innerRadiusOf(solid);
}
