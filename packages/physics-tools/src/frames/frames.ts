import { cos, sin } from '@orrery/maths';
import { type Body, type PhysicsContext, tessellate } from '@orrery/physics';
import { type EngineKind, type FrameReader, isSameArray, type Revisions, remembered } from '@orrery/toolkit';
import * as z from 'zod/mini';
import { speedOf } from '../edits/bodies.js';
import type { BodyColumns, PhysicsFrame } from './frame.js';
import { type AnyCollider, isPlanar, ShapeCatalog } from './shapes.js';

/** The last value of some columns, and the revision at which it first appeared. */
class Tracked<Columns extends object> {
  #value: Columns | undefined;
  #revision = 0;

  /** Gives a copy of `value`, unless the caller has seen its like. */
  offer(value: Columns, since: number, revisions: Revisions): Columns | undefined {
    const old = this.#value && Object.values(this.#value);
    if (!old || Object.values(value).some((column, at) => !isSameArray(column, old[at])))
      this.#revision = revisions.next();
    this.#value = value;
    if (this.#revision <= since) return undefined;
    return Object.fromEntries(
      Object.entries(value).map(([name, column]) => [name, column.slice()]),
    ) as Columns;
  }
}

interface Seen {
  readonly catalog: ShapeCatalog;
  readonly bodies: Tracked<BodyColumns>;
  readonly lines: Tracked<NonNullable<PhysicsFrame['lines']>>;
}

const seen = /* @__PURE__ */ new WeakMap<PhysicsContext, Seen>();

function poseOf(collider: AnyCollider): number[] {
  if (isPlanar(collider)) {
    const { position, rotation, elevation } = collider;
    // An angle from x towards z is a turn about -y.
    return [position.x, elevation, position.y, 0, -sin(rotation / 2), 0, cos(rotation / 2)];
  }
  const { position, rotation } = collider;
  return [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w];
}

function readBodies(physics: PhysicsContext, catalog: ShapeCatalog): BodyColumns {
  const colliders = physics
    .getColliderIds()
    .map((id) => physics.getCollider(id) ?? physics.getCollider2D(id)!)
    .filter(({ isActive }) => isActive);
  const count = colliders.length;
  const bodies = {
    ids: new Float64Array(count),
    shapeKeys: new Float64Array(count),
    poses: new Float32Array(7 * count),
    states: new Uint8Array(count),
    speeds: new Float32Array(count),
  };
  catalog.begin();
  colliders.forEach((collider, index) => {
    bodies.ids[index] = collider.id;
    bodies.shapeKeys[index] = catalog.keyOf(collider);
    bodies.poses.set(poseOf(collider), 7 * index);
    if (collider.isStatic) return;
    const { motionType, isSleeping } = collider as Body;
    bodies.states[index] = motionType === 'kinematic' ? 1 : isSleeping ? 3 : 2;
    bodies.speeds[index] = speedOf(collider as Body);
  });
  return bodies;
}

const readPhysics: FrameReader<PhysicsContext> = (
  { name, simulation },
  { since, debug = [] },
  revisions,
): PhysicsFrame => {
  const last = remembered(
    seen,
    simulation,
    (): Seen => ({
      catalog: new ShapeCatalog(simulation, revisions),
      bodies: new Tracked(),
      lines: new Tracked(),
    }),
  );
  const bodies = last.bodies.offer(readBodies(simulation, last.catalog), since, revisions);
  const layers = Object.fromEntries(debug.map((layer) => [layer, true]));
  const commands = simulation.diagnostics.draw({ shapes: false, contacts: false, joints: false, ...layers });
  const contacts = commands.flatMap((command) =>
    command.type === 'point' && command.category === 'contact'
      ? [command.position.x, command.position.y, command.position.z]
      : [],
  );
  const lines = last.lines.offer(
    { ...tessellate(commands), contacts: Float32Array.from(contacts) },
    since,
    revisions,
  );
  return {
    member: name,
    bodies,
    lines,
    shapes: structuredClone(last.catalog.shapes.filter(({ key }) => key > since)),
  };
};

export const bodyFrames: EngineKind<PhysicsContext>['frames'] = {
  input: () => ({ debug: z.optional(z.array(z.enum(['contacts', 'joints', 'bounds', 'velocities']))) }),
  lists: { physics: readPhysics },
};
