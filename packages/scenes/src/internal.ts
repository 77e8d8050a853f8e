// For Orrery's own packages. Nothing here is promised to users.

export { baseName, pathBeside, readLevelBeside, sceneTextOf } from './files/read-scene.js';
export { createSceneSchema } from './files/schema.js';
export { bodyOf, findBody, findCollider, type PassedBodyOptions, physicsOf } from './operations/bodies.js';
export { createEdits, type Edits } from './operations/edits.js';
export { entitiesOf } from './operations/entities.js';
export { fireOf } from './operations/fire.js';
export type { PassedJointOptions } from './operations/joints.js';
export {
  type AnyOperation,
  choose,
  labelled,
  type OperationTable,
  parse,
  refuse,
  relabel,
  type Shape,
  schemaOf,
} from './operations/operation.js';
export { sandLayer, sandOf, sandPoint, sandRect } from './operations/sand.js';
export type { MemberTarget, Point, Reference } from './operations/shapes.js';
export * as shapes from './operations/shapes.js';
export { type Box, box, cellsIn, cornersOf } from './operations/voxels.js';
export {
  addLabel,
  atmosOf,
  findMember,
  findNamed,
  type GasTarget,
  gasTarget,
  idOf,
  simulationOf,
  type World,
} from './operations/world.js';
