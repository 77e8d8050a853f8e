import { type Space, spaceOf } from '../space.js';
import { parseShape } from './definition.js';
import { checkSolid } from './solid.js';
import type { AnyShape, Shape } from './types.js';

function define(operation: string, space: Space, given: unknown): AnyShape {
  const { shape } = parseShape(operation, space, given);
  if (!('grid' in shape)) checkSolid(operation, space, shape);
  return shape;
}

/**
 * Checks a shape and returns a frozen copy. Creating a collider does the same, so this is only needed to find a
 * mistake early, or to spare a mesh from being checked again for each collider that uses it.
 */
export function defineShape(shape: Shape): Shape {
  return define('defineShape', spaceOf(false), shape) as Shape;
}

/** As `defineShape`. */
export function defineShape2D(shape: Shape<'2d'>): Shape<'2d'> {
  return define('defineShape2D', spaceOf(true), shape) as Shape<'2d'>;
}
