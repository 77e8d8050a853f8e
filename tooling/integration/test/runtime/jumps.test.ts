// A world's own checkpoint is restored by its changes alone, and a copy of it whole. The two must never differ.
import { AtmosWorld, defineChunkField, realGases } from '@orrery/api';
import { Random, Vec3 } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { hashCheckpoint, isOrreryError } from '@orrery/runtime';
import { expect, it } from 'vitest';

const seeds = Array.from({ length: Number(process.env.ORRERY_SEEDS ?? 2) }, (_, seed) => seed + 1);
const v = Vec3.create;
const pickWith = (random) => (list) => list[Random.int(random, 0, Math.max(1, list.length))];

/** Jumps about among branches of random edits. After each jump, a twin that has loaded a copy must keep step. */
function wander({ create, edits, observe }, seed) {
  const [world, random] = [create(true), Random.create(seed)];
  const saves = [world.captureCheckpoint()];
  let refusals = 0;
  for (let jump = 0; jump < 14; jump++) {
    const target = pickWith(random)(saves);
    world.restoreCheckpoint(target);
    const twin = create(false);
    twin.restoreCheckpoint(structuredClone(target));
    expect(world.computeStateHash()).toBe(hashCheckpoint(target));
    for (let step = 0; step < 6; step++) {
      const where = `seed ${seed}, jump ${jump}, step ${step}`;
      expect(observe(world), where).toBe(observe(twin));
      const salt = Random.int(random, 0, 1e9);
      for (const each of [world, twin]) {
        const own = Random.create(salt);
        try {
          pickWith(own)(edits(each, own))();
        } catch (error) {
          if (!isOrreryError(error)) throw error;
          if (each === world) refusals++;
        }
        if (salt % 3 > 0) each.tick();
      }
      // The last edits are left uncaptured, as a rollback finds them.
      if (step > 3) continue;
      expect(world.computeStateHash(), where).toBe(twin.computeStateHash());
      if (step % 2 === 1) saves.push(world.captureCheckpoint());
    }
    twin.dispose();
  }
  world.dispose();
  expect(refusals).toBeLessThan(8);
}

const box = (x) => ({ type: 'cuboid', size: v(x, 1, 1) });

const bodies = {
  create(isFilled) {
    const physics = new PhysicsContext();
    if (!isFilled) return physics;
    const grid = physics.gridWorld.createVoxelGrid({ size: v(140, 1, 140), key: 'ground' });
    grid.fillCells(v(), v(139, 0, 139), 1);
    physics.createCollider({ shape: grid.shape, position: v(-2, -1, -2) });
    // Just short of two whole blocks of records.
    for (let i = 0; i < 505; i++)
      physics.createBody({
        shape: box(1 + (i % 300) / 1000),
        position: v(2 * (i % 25), 0.5, 2 * Math.floor(i / 25)),
      });
    for (let tick = 0; tick < 45; tick++) physics.tick();
    return physics;
  },
  edits(physics, random) {
    const pick = pickWith(random);
    const all = physics.getColliderIds().flatMap((id) => physics.getBody(id) ?? []);
    const spawn = (key) =>
      physics.createBody({
        shape: box(Random.float(random, 0.5, 2)),
        position: v(Random.float(random, 0, 48), 1.4, Random.float(random, 0, 40)),
        key,
      });
    return [
      () => spawn(pick(['a', 'b'])),
      () => Array.from({ length: 12 }, () => spawn()),
      () => all.slice(pick([-20, -280])).map((body) => body.destroy()),
      () => pick(all)?.destroy(),
      () => pick(all)?.setShape(box(Random.float(random, 0.5, 3))),
      () => pick(all)?.setScale(v(2, 1, 1)),
      () => pick(all)?.setParent(pick(all)),
      () => pick(all)?.setLinearVelocity(v(9, 0, 0)),
      () => all.length > 1 && physics.createJoint({ type: 'distance', bodyA: pick(all), bodyB: pick(all) }),
      () => physics.getJoint(pick(physics.getJointIds()))?.destroy(),
      () =>
        physics.gridWorld
          .getVoxelGrid(physics.gridWorld.findId('ground'))
          .fillCells(v(), v(6, 0, 99), pick([0, 1])),
      () =>
        physics.createCollider({
          shape: physics.gridWorld.createVoxelGrid({ size: v(2, 1, 1), cells: [1, 1] }).shape,
        }),
    ];
  },
  observe(physics) {
    const colliders = physics.getColliderIds().map((id) => physics.getCollider(id));
    const hits = colliders.map(
      ({ position }) =>
        physics.query3D.raycast({ origin: v(position.x + 0.7, 9, position.z), direction: v(0, -1, 0) })
          ?.distance,
    );
    const shapes = colliders.map(({ id, shape, parentId }) => [id, shape, parentId, physics.identityOf(id)]);
    return JSON.stringify([physics.colliderCount, physics.findId('a'), physics.findId('b'), shapes, hits]);
  },
};

const soot = defineChunkField({ key: 'soot', type: 'u8', rollback: true });

function addDeck(world, side) {
  const deck = world.createSimulation({ flat: true, chunkSize: { x: 2, y: 2 } });
  for (let i = 0; i < side * side; i++) deck.createChunk({ x: i % side, y: Math.floor(i / side) });
  deck.editBox({ min: { x: 0, y: 0 }, max: { x: 2 * side - 1, y: 2 * side - 1 }, air: true });
}

const gas = {
  create(isFilled) {
    const world = new AtmosWorld({ config: { gases: realGases } });
    for (const side of isFilled ? [12, 2] : []) addDeck(world, side);
    for (let tick = 0; isFilled && tick < 3; tick++) world.tick();
    return world;
  },
  edits(world, random) {
    const pick = pickWith(random);
    const chunk = () => pick(pick(world.simulations).chunks);
    const link = () => world.createPortal(chunk().getCell(0), chunk().getCell(3));
    const addition = { gas: pick(['oxygen', 'methane']), moles: 9, temperature: 300 };
    return [
      () => pick(world.simulations).addGas({ x: 1, y: 1 }, addition),
      () => world.simulations[0].createChunk({ x: 12, y: Random.int(random, 0, 3) }),
      () => pick(world.simulations[0].chunks).destroy(),
      () => chunk().setField(soot, 1, pick([0, 7])),
      () => addDeck(world, pick([1, 2])),
      () => pick(world.simulations.slice(1))?.dispose(),
      link,
      () => [link(), link(), link()],
      () => pick(world.linkSets)?.setOpenFraction(Random.float(random)),
      () => pick(world.linkSets)?.destroy(),
      () => world.createContainer({ volume: pick([1, 2]) }).addGas(addition),
      () => pick(world.containers)?.destroy(),
    ];
  },
  observe: (world) =>
    JSON.stringify([
      world.simulations.map((deck) => [deck.id, deck.awakeChunkCount, String(deck.computeDigest())]),
      world.linkSets.map(({ id, links, openFraction }) => [id, links, openFraction]),
      world.containers.map(({ id, volume }) => [id, volume]),
    ]),
};

it.each(seeds)('rigid bodies jump between branches as a loaded copy does (seed %i)', (seed) =>
  wander(bodies, seed),
);
it.each(seeds)('gas jumps between branches as a loaded copy does (seed %i)', (seed) => wander(gas, seed));

/** The size of the blocks that a change makes anew. */
function costOf(world, change) {
  const before = new Set(world.captureCheckpoint().blocks);
  change();
  const fresh = world.captureCheckpoint().blocks.filter((block) => !before.has(block));
  return JSON.stringify(fresh, (_, value) =>
    ArrayBuffer.isView(value) ? '.'.repeat(value.byteLength) : value,
  ).length;
}

it('a spawn and a valve cost a checkpoint as much in a large world as in a small one', () => {
  const costs = [1, 4].map((pages) => {
    const physics = new PhysicsContext();
    const spawn = (i) => physics.createBody({ shape: box(1), position: v(2 * i), key: `box ${1000 + i}` });
    for (let i = 0; i < 256 * pages; i++) spawn(i);
    const world = new AtmosWorld({ config: { gases: realGases } });
    addDeck(world, 12);
    const { chunks } = world.simulations[0];
    const links = chunks
      .slice(0, 30 * pages)
      .map((chunk) => world.createPortal(chunk.getCell(0), chunk.getCell(3)));
    return [costOf(physics, () => spawn(-1)), costOf(world, () => links[0].setOpenFraction(0.5))];
  });
  for (const kind of [0, 1]) expect(costs[1][kind]).toBeLessThan(1.05 * costs[0][kind]);
});
