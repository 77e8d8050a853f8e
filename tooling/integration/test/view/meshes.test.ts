import { Random } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { TrackedInstances, TrackedObjects } from '@orrery/three';
import { WorldView } from '@orrery/view';
import {
  BoxGeometry,
  Color,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Quaternion,
  Raycaster,
  Vector3,
} from 'three';
import { expect, test } from 'vitest';
import { ecs, fire, heroOf, physics, registry, SPEED, sand, startMatch, strafe } from './arena.js';

const look = { geometry: new BoxGeometry(), material: new MeshBasicMaterial() };

/** For each engine: its source, and what is in it as `id: what it is`, read through the engine's own API. */
function listSources(world) {
  const [bodies, entities, cells] = [physics, ecs, sand].map((member) => world.get(member));
  const group = entities.createGroup({ include: [registry.position] });
  return [
    [bodies, () => bodies.getColliderIds(), (id) => `${bodies.identityOf(id)} ${bodies.getBody(id).layer}`],
    [
      group.poseSource({ position: registry.position }),
      () => group.toArray(),
      (id) => `${entities.identityOf(id)} ${entities.get(id, registry.owner)}`,
    ],
    [
      cells,
      () => cells.bodies.map(({ id }) => id),
      (id) => `${cells.getBody(id).identity} ${cells.getBody(id).width}`,
    ],
  ];
}

test('over 10,000 mispredicted ticks, every mesh shows its own object and a remote player moves smoothly', () => {
  const { local, remote, frame } = startMatch({ roundTripSeconds: 0.12 });
  const view = new WorldView(local);
  const counts = { appeared: 0, gone: 0, idsTakenOver: 0, wrong: 0 };
  const layers = listSources(local.simulation).map(([source, listIds, describe]) => {
    const leftIds = new Set();
    const meshes = new TrackedObjects(view, source, {
      create({ id }) {
        counts.appeared++;
        if (leftIds.has(id)) counts.idsTakenOver++;
        return Object.assign(new Group(), { name: describe(id) });
      },
      release(_, { id }) {
        counts.gone++;
        leftIds.add(id);
      },
    });
    const isRight = () => {
      const ids = listIds();
      leftIds.clear();
      return (
        meshes.children.length === ids.length && ids.every((id) => meshes.get(id)?.name === describe(id))
      );
    };
    return { meshes, isRight };
  });
  view.update(0);
  const { position } = layers[0].meshes.get(heroOf(local.simulation, remote.player));
  const random = Random.create(7);
  let [longest, way] = [0, 1];
  for (const end = local.simulation.tickCount + 10_000; local.simulation.tickCount < end; ) {
    if (Random.float(random) < 0.1) way = -way;
    remote.setInput(strafe, way);
    for (const player of [local, remote]) if (Random.float(random) < 0.04) player.send(fire);
    const before = position.x;
    frame();
    view.update(1 / 60);
    longest = Math.max(longest, Math.abs(position.x - before));
    for (const { isRight } of layers) if (!isRight()) counts.wrong++;
  }
  view.dispose();
  expect(local.stats.rollbacks).toBeGreaterThan(1000);
  expect(counts.idsTakenOver).toBeGreaterThan(50);
  expect(counts).toMatchObject({ gone: counts.appeared, wrong: 0 });
  expect(layers.flatMap(({ meshes }) => meshes.children)).toEqual([]);
  expect(longest / (SPEED / 60)).toBeLessThan(3);
});

test('instances keep their own pose, colour and scale as others come and go', () => {
  const world = new PhysicsContext();
  const view = new WorldView(world);
  const placeOf = (id) => world.getBody(id).position.x;
  const mesh = new TrackedInstances(view, world, {
    ...look,
    color: (id) => new Color(placeOf(id) / 512, 0, 0),
    scale: (id) => ({ x: 1, y: 1 + placeOf(id) / 512, z: 0.5 }),
  });
  const rotation = { x: 0.1, y: 0.7, z: -0.1, w: 0.7 };
  const add = (x) =>
    world.createBody({ shape: { type: 'sphere', radius: 1 }, position: { x, y: 0, z: 0 }, rotation });
  const first = [0, 4, 8].map(add);
  view.update(0);
  first[0].destroy();
  for (let x = 12; x < 400; x += 4) add(x);
  view.update(0);
  expect(mesh.count).toBe(99);
  for (let at = 0; at < mesh.count; at++) {
    const body = world.getBody(mesh.items[at].id);
    const { x } = body.position;
    const right = new Matrix4().compose(
      new Vector3(x, 0, 0),
      new Quaternion().copy(body.rotation),
      new Vector3(1, 1 + x / 512, 0.5),
    );
    expect(mesh.getMatrixAt(at, new Matrix4()).elements).toEqual(
      right.elements.map((value) => expect.closeTo(value, 5)),
    );
    expect(mesh.getColorAt(at, new Color()).r).toBe(x / 512);
  }
  const [hit] = new Raycaster(new Vector3(8, 10, 0), new Vector3(0, -1, 0)).intersectObject(mesh);
  expect(mesh.items[hit.instanceId].id).toBe(first[2].id);
  mesh.setColor(first[2].id, 'blue');
  view.update(0);
  expect(mesh.getColorAt(hit.instanceId, new Color()).b).toBe(1);
});

test('a part of an object leads back to its id', () => {
  const world = new PhysicsContext();
  const view = new WorldView(world);
  const objects = new TrackedObjects(view, world, { create: () => new Group().add(new Mesh()) });
  const { id } = world.createBody({ shape: { type: 'sphere', radius: 1 } });
  view.update(0);
  expect([objects.idOf(objects.get(id).children[0]), objects.idOf(new Mesh())]).toEqual([id, undefined]);
});
