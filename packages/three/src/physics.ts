export { createShapeGeometry, type ScaledShape } from './physics/shape-geometry.js';
