// Box2D v3's build with SIMD, given the same bodies as a context holds, and otherwise left at its defaults.

import type { PhysicsContext } from '@orrery/physics';
import loadBox2D from 'box2d3-wasm';
import type { Rival } from './rival.js';

const box2d = await loadBox2D();

export function mirror2D(physics: PhysicsContext): Rival {
  const { gravity2D } = physics.environment;
  const worldDef = box2d.b2DefaultWorldDef();
  worldDef.gravity = new box2d.b2Vec2(gravity2D.x, gravity2D.y);
  worldDef.enableSleep = physics.settings.sleep;
  const world = box2d.b2CreateWorld(worldDef);
  const bodies = physics.getColliderIds().flatMap((id) => {
    const { shape, material, position, rotation, isStatic } = physics.getCollider2D(id)!;
    const bodyDef = box2d.b2DefaultBodyDef();
    bodyDef.type = isStatic ? box2d.b2BodyType.b2_staticBody : box2d.b2BodyType.b2_dynamicBody;
    bodyDef.position = new box2d.b2Vec2(position.x, position.y);
    bodyDef.rotation = box2d.b2MakeRot(rotation);
    const body = box2d.b2CreateBody(world, bodyDef);
    const mass = physics.getBody2D(id)?.mass ?? 1;
    const shapeDef = box2d.b2DefaultShapeDef();
    const surface = shapeDef.material;
    surface.friction = material.dynamicFriction;
    shapeDef.material = surface;
    if (shape.type === 'box') {
      shapeDef.density = mass / (shape.size.x * shape.size.y);
      box2d.b2CreatePolygonShape(body, shapeDef, box2d.b2MakeBox(shape.size.x / 2, shape.size.y / 2));
    } else if (shape.type === 'circle') {
      shapeDef.density = mass / (Math.PI * shape.radius ** 2);
      const circle = new box2d.b2Circle();
      circle.center = new box2d.b2Vec2(0, 0);
      circle.radius = shape.radius;
      box2d.b2CreateCircleShape(body, shapeDef, circle);
    } else throw new Error(`No benchmark has a ${shape.type}.`);
    return isStatic ? [] : body;
  });
  const { deltaSeconds, settings } = physics;
  return {
    name: 'Box2D v3 (SIMD)',
    step: () => box2d.b2World_Step(world, deltaSeconds, settings.substeps),
    samples: () =>
      bodies.map((body) => {
        const { x, y } = box2d.b2Body_GetLinearVelocity(body);
        return { height: box2d.b2Body_GetPosition(body).y, speed: Math.hypot(x, y) };
      }),
    free: () => box2d.b2DestroyWorld(world),
  };
}
