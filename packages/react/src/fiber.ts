export {
  BallCollider,
  CapsuleCollider,
  ConeCollider,
  ConvexHullCollider,
  CuboidCollider,
  CylinderCollider,
  ShapeCollider,
  TrimeshCollider,
} from './fiber/colliders.js';
export { Follow, type FollowProps, FrameDriver } from './fiber/frames.js';
export { InstancedRigidBodies, type InstancedRigidBodiesProps } from './fiber/instanced.js';
export { type DeclaredJoint, useJoint } from './fiber/joint.js';
export { Physics, PhysicsDebug, type PhysicsProps, usePhysics } from './fiber/physics.js';
export type { AutoCollider, BodyEvent, ColliderProps, RigidBodyProps, Triple } from './fiber/props.js';
export { RigidBody } from './fiber/rigid-body.js';
