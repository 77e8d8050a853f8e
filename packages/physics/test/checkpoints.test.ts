import { Random } from '@orrery/maths';
import { diffCheckpoints } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { box, cuboid, cuboidMesh, p, run, sheetMesh, sphere, v } from './support.js';

function collapsingPile() {
  const physics = new PhysicsContext();
  physics.createCollider({
    shape: sheetMesh(12, 12, (x, z) => ((x - 6) ** 2 + (z - 6) ** 2) / 20),
    position: v(-6, 0, -6),
  });
  const shapes = [
    cuboid(),
    { type: 'cylinder', radius: 0.5, height: 1 },
    cuboid(),
    sphere(),
    cuboid(),
    cuboid(),
    cuboidMesh(),
  ];
  for (let i = 0; i < 12; i++)
    physics.createBody({
      shape: shapes[i % 7],
      position: v(0.21 * i - 1, 0.8 + 1.05 * i, 0.05 * i),
      angularDamping: 1,
    });
  const tiles = physics.gridWorld.createTileGrid({ size: p(40, 1), cells: Array(40).fill(1) });
  physics.createCollider2D({ shape: tiles.shape, position: p(-20, -1) });
  for (let i = 0; i < 6; i++) physics.createBody2D({ shape: box(), position: p(0.3 * i, 0.5 + i) });
  return physics;
}

it('restoring at any tick of a collapsing pile reproduces the next 600 hashes', () => {
  const physics = collapsingPile();
  const [checkpoints, hashes] = [[], []];
  run(physics, 1000, () => {
    checkpoints.push(physics.captureCheckpoint());
    hashes.push(physics.computeStateHash());
  });
  // Each tick is restored and followed for a few more; every fiftieth for the whole 600, in a fresh context.
  for (let tick = 399; tick >= 0; tick--) {
    const isLong = tick % 50 === 20;
    const target = isLong ? new PhysicsContext() : physics;
    target.restoreCheckpoint(isLong ? structuredClone(checkpoints[tick]) : checkpoints[tick]);
    const later = [];
    run(target, isLong ? 600 : 3, () => later.push(target.computeStateHash()));
    expect(later, `from tick ${tick}`).toEqual(hashes.slice(tick + 1, tick + 1 + later.length));
  }
});

it.each([1, 2, 3])('mispredicted edits and queries leave no trace after a rollback (seed %d)', (seed) => {
  function edit(physics, random) {
    const pick = (list) => list[Random.int(random, 0, list.length)];
    const spot = () =>
      v(Random.float(random, -3, 3), Random.float(random, 1, 4), Random.float(random, -3, 3));
    const all = physics.getColliderIds('3d').flatMap((id) => physics.getBody(id) ?? []);
    const [one, other] = [pick(all), pick(all)];
    const tiles = physics.gridWorld.getTileGrid(
      physics.getCollider2D(physics.getColliderIds('2d')[0]).shape.grid,
    );
    const edits = [
      () =>
        physics.createBody({
          shape: pick([cuboid(), sphere(Random.float(random, 0.2, 0.6))]),
          position: spot(),
        }),
      () => all.length > 8 && one.destroy(),
      () => tiles.setCell(p(Random.int(random, 18, 24), 0), pick([0, 1])),
      () => one.deactivate(),
      () => one.setPosition(spot()),
      () => one.setScale(pick([v(1, 1, 1), v(0.5, 1.5, 1)])),
      () => one.setMotionType(pick(['dynamic', 'dynamic', 'kinematic', 'static'])),
      () =>
        one.motionType === 'kinematic' ? one.moveTo({ position: spot() }) : one.applyForce(spot(), spot()),
      () => one.id > other.id && other.isActive && other.parentId === undefined && one.setParent(other),
      () => one.sleep(),
    ];
    if (one.isActive) pick(edits)();
    else one.activate();
  }
  const straight = collapsingPile();
  let rolled = collapsingPile();
  for (let tick = 0; tick < 250; tick++) {
    const saved = rolled.captureCheckpoint();
    run(rolled, tick % 4, (ahead) => {
      edit(rolled, Random.create(-seed, 4 * tick + ahead));
      rolled.query3D.overlapAll({ shape: sphere(2), position: v() });
    });
    if (tick % 25 === 0) rolled = new PhysicsContext();
    rolled.restoreCheckpoint(tick % 3 ? saved : structuredClone(saved));
    for (const physics of [straight, rolled]) {
      edit(physics, Random.create(seed, tick));
      physics.tick();
    }
    expect(rolled.computeStateHash(), `tick ${tick}`).toBe(straight.computeStateHash());
  }
});

it('checkpoints share whatever has not changed, meshes above all', () => {
  const physics = collapsingPile();
  run(physics, 30);
  const before = new Set(physics.captureCheckpoint().blocks);
  const fresh = () => physics.captureCheckpoint().blocks.filter((block) => !before.has(block));
  expect(fresh()).toEqual([]);
  physics.tick();
  expect(fresh().map(({ key }) => key)).toEqual(['bodies/0', 'contact-pairs/0', 'contact-points/0']);

  for (const id of physics.getColliderIds()) (physics.getBody(id) ?? physics.getBody2D(id))?.sleep();
  run(physics, 900);
  for (const block of physics.captureCheckpoint().blocks) before.add(block);
  run(physics, 5);
  expect(fresh()).toEqual([]);
});

it('ids rewind, and handles follow what they name', () => {
  const physics = collapsingPile();
  const [kept, removed] = physics
    .getColliderIds()
    .slice(1)
    .map((id) => physics.getBody(id));
  const saved = physics.captureCheckpoint();
  const spawn = () => {
    physics.getBody(removed.id).destroy();
    return Array.from({ length: 300 }, (_, i) =>
      physics.createBody({ shape: sphere(0.1 + i / 1000), position: v(i, 50) }),
    );
  };
  const first = spawn();
  const grid = physics.gridWorld.createVoxelGrid({ size: v(1, 1, 1) });
  run(physics, 5);
  const hash = physics.computeStateHash();
  physics.restoreCheckpoint(saved);
  expect([diffCheckpoints(saved, physics.captureCheckpoint()), grid.isAlive]).toEqual([[], false]);
  expect(physics.query3D.overlap({ shape: sphere(20), position: v(100, 50) })).toBeUndefined();
  expect(spawn().map(({ id }) => id)).toEqual(first.map(({ id }) => id));
  expect(physics.gridWorld.createVoxelGrid({ size: v(1, 1, 1) }).id).toBe(grid.id);
  run(physics, 5);
  expect([physics.computeStateHash(), kept.isAlive, removed.isAlive, first[0].isAlive]).toEqual([
    hash,
    true,
    false,
    true,
  ]);
});

it('grid edits rewind, for queries too', () => {
  const physics = new PhysicsContext();
  const grid = physics.gridWorld.createVoxelGrid({ size: v(64, 8, 64) });
  physics.createCollider({ shape: grid.shape });
  const height = () => physics.query3D.raycast({ origin: v(40.5, 20, 50.5), direction: v(0, -1) })?.point.y;
  const saved = [undefined, 2, 5].map((top) => {
    if (top) grid.fillCells(v(30, 0, 45), v(50, top - 1, 55), 1);
    return [top, physics.captureCheckpoint()];
  });
  for (const [top, checkpoint] of [...saved, saved[0]]) {
    physics.restoreCheckpoint(checkpoint);
    expect([height(), grid.getCell(v(40, 0, 50))]).toEqual([top, top ? 1 : 0]);
  }
});

it('a diff names the field that differs', () => {
  const physics = collapsingPile();
  const before = physics.captureCheckpoint();
  const id = physics.getColliderIds()[2];
  physics.getBody(id).setLinearVelocity(v(0, 4));
  expect(diffCheckpoints(before, physics.captureCheckpoint())).toEqual([
    { member: '', field: `collider ${id}.linearVelocity.y`, left: 0, right: 4 },
  ]);
});

const set = (key, field, index, value) => (checkpoint) => {
  checkpoint.blocks.find((block) => block.key === key).fields[field][index] = value;
};
const drop = (key) => (checkpoint) =>
  Object.assign(checkpoint, { blocks: checkpoint.blocks.filter((block) => block.key !== key) });

it.each([
  set('bodies/0', 'position', 4, Number.NaN),
  set('bodies/0', 'position', 4, 1e9),
  set('bodies/0', 'rotation', 7, 5),
  set('colliders/0', 'mass', 1, 0),
  set('colliders/0', 'parent', 1, 2),
  set('colliders/0', 'parent', 1, 999),
  set('colliders/0', 'shape', 1, 77),
  set('colliders/0', 'scale', 3, -1),
  set('colliders/0', 'id', 1, 5),
  set('contact-pairs/0', 'a', 0, 9999),
  set('contact-pairs/0', 'firstManifold', 0, -4),
  set('contact-points/0', 'next', 0, 1),
  set('contact-points/0', 'pointCount', 0, 9),
  set('geometry/0', 'indices', 0, 1e6),
  set('collider-identities/0', 'identities', 1, 0.5),
  drop('geometry/1'),
  drop('contact-points/0'),
  drop('colliders/0'),
  drop('collider-ids/0'),
  drop('collider-identities/0'),
  ({ header }) => Object.assign(header.settings, { substeps: 1e9 }),
  ({ header }) => Object.assign(header.grids, { forms: [] }),
  ({ header }) => Object.assign(header.grids.forms[0].size, { x: 3 }),
])('damaged checkpoint %# is refused, and nothing changes', (damage) => {
  const physics = collapsingPile();
  run(physics, 40);
  const checkpoint = structuredClone(physics.captureCheckpoint());
  damage(checkpoint);
  run(physics, 2);
  const hash = physics.computeStateHash();
  expectError(() => physics.restoreCheckpoint(checkpoint), 'invalid-checkpoint');
  expect(physics.computeStateHash()).toBe(hash);
});

it("a body's handle dies in a history where its id names a bodyless collider", () => {
  const physics = new PhysicsContext();
  const empty = physics.captureCheckpoint();
  const { id } = physics.createCollider({ shape: cuboid() });
  const other = physics.captureCheckpoint();
  physics.restoreCheckpoint(empty);
  const body = physics.createBody({ shape: cuboid() });
  physics.restoreCheckpoint(other);
  expect([body.id, body.isAlive, physics.getCollider(id).isStatic]).toEqual([id, false, true]);
});

it("a grid's revision rises with each change to its cells, through restores too", () => {
  const physics = new PhysicsContext();
  const { id } = physics.gridWorld.createVoxelGrid({ size: v(2, 1, 1) });
  const grid = () => physics.gridWorld.getVoxelGrid(id);
  const checkpoint = physics.captureCheckpoint();
  const restore = () => physics.restoreCheckpoint(checkpoint);
  const fill = () => grid().setCell(v(), 1);
  const revive = () => {
    grid().destroy();
    restore();
  };
  const rises = [restore, fill, fill, restore, revive].map((change) => {
    const { revision } = grid();
    change();
    return Math.sign(grid().revision - revision);
  });
  expect(rises).toEqual([0, 1, 0, 1, 1]);
});
