import { cos, Quat, sin, Vec3 } from '@orrery/maths';
import { type ColliderId, type PhysicsContext, tessellate } from '@orrery/physics';
import { type EngineKind, type FrameReader, isSameArray, type Revisions, remembered } from '@orrery/toolkit';
import * as z from 'zod/mini';
import { findBody, speedOf } from '../edits/bodies.js';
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

// An angle from x towards z is a turn about -y.
const turnBy = (angle: number): Quat => ({ x: 0, y: -sin(angle / 2), z: 0, w: cos(angle / 2) });
/** A cylinder stands on Y, and a wheel's axle is X. */
const ON_ITS_SIDE = { x: 0, y: 0, z: Math.SQRT1_2, w: Math.SQRT1_2 };

interface Row {
  readonly collider: AnyCollider;
  readonly key: number;
  readonly position: Vec3;
  readonly rotation: Quat;
}

function rowOf(collider: AnyCollider, catalog: ShapeCatalog): Row {
  const key = catalog.keyOf(collider);
  if (!isPlanar(collider)) return { collider, key, position: collider.position, rotation: collider.rotation };
  const { x, y } = collider.position;
  return { collider, key, position: { x, y: collider.elevation, z: y }, rotation: turnBy(collider.rotation) };
}

function wheelRows(physics: PhysicsContext, id: ColliderId, catalog: ShapeCatalog): Row[] {
  const vehicle = physics.getVehicle(id) ?? physics.getVehicle2D(id)!;
  if (!vehicle.isActive) return [];
  const body = rowOf(vehicle, catalog);
  return vehicle.wheels.map(({ position, rotation, radius }) => {
    const hub = 'z' in position ? position : { x: position.x, y: 0, z: position.y };
    const turn = typeof rotation === 'number' ? turnBy(rotation) : Quat.mul(rotation, ON_ITS_SIDE);
    return {
      collider: vehicle,
      key: catalog.keyOfWheel(vehicle, radius),
      position: Vec3.add(body.position, Quat.rotate(body.rotation, hub as Vec3)),
      rotation: Quat.mul(body.rotation, turn),
    };
  });
}

function readBodies(physics: PhysicsContext, catalog: ShapeCatalog): BodyColumns {
  catalog.begin();
  const rows = physics
    .getColliderIds()
    .map((id) => physics.getCollider(id) ?? physics.getCollider2D(id)!)
    .filter(({ isActive }) => isActive)
    .map((collider) => rowOf(collider, catalog))
    .concat(physics.getVehicleIds().flatMap((id) => wheelRows(physics, id, catalog)));
  const count = rows.length;
  const bodies = {
    ids: new Float64Array(count),
    shapeKeys: new Float64Array(count),
    poses: new Float32Array(7 * count),
    states: new Uint8Array(count),
    speeds: new Float32Array(count),
  };
  rows.forEach(({ collider, key, position: { x, y, z }, rotation }, index) => {
    bodies.ids[index] = collider.id;
    bodies.shapeKeys[index] = key;
    bodies.poses.set([x, y, z, rotation.x, rotation.y, rotation.z, rotation.w], 7 * index);
    const body = findBody(physics, collider.carrierId ?? collider.id);
    if (!body || body.isStatic) return;
    bodies.states[index] = body.motionType === 'kinematic' ? 1 : body.isSleeping ? 3 : 2;
    bodies.speeds[index] = speedOf(body);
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
  const commands = simulation.diagnostics.draw({
    shapes: false,
    contacts: false,
    joints: false,
    ...layers,
    plane2D: 'xz',
  });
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
