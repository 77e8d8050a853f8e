// `types.test.ts` compiles this. Each line that ends in "wrong" must be an error, and no other.
import { Vec3 } from '@orrery/maths';
import { type Body, type Character, type Joint, PhysicsContext } from '@orrery/physics';

declare const [body, flat, hero, joint]: [Body, Body<'2d'>, Character, Joint];
const physics = new PhysicsContext();
const hit = physics.query3D.raycast({ origin: body.position, direction: body.linearVelocity })!;

body.setPosition({ ...body.position, y: 2 });
body.applyForce(Vec3.scale(hit.normal, 2), hit.point);
joint.configure({ spring: { damping: 1 }, motor: { maxForce: null } });

body.position.y = 2; // wrong
body.rotation.w = 1; // wrong
body.scale.x = 2; // wrong
body.linearVelocity.x += 1; // wrong
body.angularVelocity.x = 1; // wrong
body.worldCenterOfMass.x = 1; // wrong
body.massProperties.inertia[0] = 1; // wrong
body.getVelocityAt(hit.point).x = 0; // wrong
body.material.restitution = 1; // wrong
body.frozenAxes.push('x'); // wrong
flat.position.y = 2; // wrong
hero.walkVelocity.x = 1; // wrong
hero.ground!.normal.y = 1; // wrong
hero.properties.stepHeight = 1; // wrong
joint.anchorA.x = 1; // wrong
joint.frameA.position.x = 1; // wrong
joint.motor!.speed = 1; // wrong
hit.point.x = 1; // wrong
physics.environment.gravity.y = 0; // wrong
physics.gridWorld.createTileGrid({ size: flat.position }).size.x = 1; // wrong
physics.onContact('enter', ({ normal }) => normal.y++); // wrong
