export type { BodyColumns, DebugColumns, DebugLayer, PhysicsFrame, ShapeFrame } from './frames/frame.js';
export { type BuiltLevel, buildLevel } from './levels/level.js';
export type { LevelObject } from './levels/outlines.js';
export { type PhysicsOperations, physicsPlugin } from './plugin.js';
