export type { BodyColumns, DebugColumns, DebugLayer, PhysicsFrame, ShapeFrame } from './frames/frame.js';
export { type PhysicsOperations, physicsPlugin } from './plugin.js';
