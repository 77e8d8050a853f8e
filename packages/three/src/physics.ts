export { createColliderGeometry, HeightFieldMesh } from './physics/collider-geometry.js';
export { PhysicsDebugLines } from './physics/debug-lines.js';
export { createShapeGeometry, type ScaledShape } from './physics/shape-geometry.js';
export {
  type ColliderFromObjectOptions,
  colliderFromObject,
  type FittedShape,
  type PlacedShape,
  shapeFromGeometry,
} from './physics/shapes-from-meshes.js';
