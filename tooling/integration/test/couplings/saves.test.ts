import { readFileSync } from 'node:fs';
import { AtmosWorld } from '@orrery/api';
import { defineGridTransform } from '@orrery/couplings';
import { defineFireAir } from '@orrery/couplings/atmos-fire';
import { defineWalls, defineWindDrag } from '@orrery/couplings/atmos-physics';
import {
  defineEntityExposure,
  defineFireTargets,
  exposureComponent,
  fireTargetComponent,
} from '@orrery/couplings/ecs-fire';
import { bodyField, createBodyOwnership } from '@orrery/couplings/ecs-physics';
import { defineSandTerrain } from '@orrery/couplings/physics-sand';
import { Context, defineRegistry, field } from '@orrery/ecs';
import { defineBurnDamage, ResourceCatalog } from '@orrery/fire-host';
import { PhysicsContext } from '@orrery/physics';
import { Stack } from '@orrery/runtime';
import { SandWorld } from '@orrery/sand';
import { decodeSave, restoreSave } from '@orrery/serialization';
import { describe, expect, it } from 'vitest';

const transform = defineGridTransform();
const box = { min: { x: 0, y: 0 }, max: { x: 17, y: 3 } };
const area = { x: 0, y: 0, width: 8, height: 8 };
const east = { origin: { x: 1, y: 0.5, z: 1 }, direction: { x: 1, y: 0, z: 0 } };

/** Gas ends at x = 16. The fixture is a checkpoint of this game, with every coupling, after six ticks. */
function createGame({ walls = {}, isCoupled = true, setUp = (_: PhysicsContext) => {} } = {}) {
  const [atmos, physics, sand] = [new AtmosWorld(), new PhysicsContext(), new SandWorld()];
  const registry = defineRegistry({ body: bodyField() });
  const ecs = new Context({ registry });
  atmos.createSimulation({ flat: true }).createChunk({ x: 0, y: 0 });
  setUp(physics);
  const engines = Object.entries({ atmos, physics, sand, ecs }).map(([name, simulation]) => ({
    name,
    simulation,
  }));
  const couplings = isCoupled
    ? [
        defineWalls({ transform, ...box, ...walls }).build({ atmos, physics }),
        defineWindDrag({ transform }),
        defineSandTerrain({ transform, area }),
        createBodyOwnership({ ecs, physics, body: registry.body }),
      ]
    : [];
  return { stack: new Stack({ members: [...engines, ...couplings] }), physics };
}

describe('a save', () => {
  it('of version 1 keeps its colliders', () => {
    const { stack, physics } = createGame();
    restoreSave(stack, decodeSave(readFileSync(new URL('fixtures/version-1.orrery', import.meta.url))));
    const colliders = physics.getColliderIds();
    stack.tick();
    expect([colliders.length, physics.getColliderIds()]).toEqual([2, colliders]);
    expect(physics.query3D.raycast(east).distance).toBeCloseTo(15);
  });

  it("from before the walls were added keeps the grid and the collider that have the walls' ids", () => {
    const old = createGame({
      isCoupled: false,
      setUp(physics) {
        const grid = physics.gridWorld.createVoxelGrid({ size: { x: 18, y: 1, z: 4 } });
        grid.setCell({ x: 2, y: 0, z: 2 }, 7);
        physics.createCollider({ shape: grid.shape, position: { x: 0, y: 50, z: 0 } });
      },
    });
    const { stack, physics } = createGame();
    restoreSave(stack, { checkpoint: old.stack.captureCheckpoint() });
    const { grid } = physics.getCollider(physics.getColliderIds()[0]).shape;
    stack.tick();
    expect(physics.gridWorld.getVoxelGrid(grid).getCell({ x: 2, y: 0, z: 2 })).toBe(7);
    expect(physics.query3D.raycast(east).distance).toBeCloseTo(15);
  });

  it('from before the walls were moved gets new ones in their place', () => {
    const { stack, physics } = createGame({ walls: { min: { x: 5, y: 0 }, collider: { layer: 3 } } });
    restoreSave(stack, { checkpoint: createGame().stack.captureCheckpoint() });
    stack.tick();
    const { distance, collider } = physics.query3D.raycast(east);
    expect([distance, physics.getCollider(collider).layer]).toEqual([expect.closeTo(15), 3]);
    expect(physics.colliderCount).toBe(2);
  });
});

it('a save from before the ECS leaves each entity its own body, or none', () => {
  const createBalls = (keys) => {
    const physics = new PhysicsContext();
    const ids = keys.map((key) => physics.createBody({ shape: { type: 'sphere', radius: 1 }, key }).id);
    return { physics, ids, member: { name: 'physics', simulation: physics } };
  };
  const old = new Stack({ members: [createBalls(['b', 'a', 'rock', 'same']).member] });
  const { physics, ids, member } = createBalls(['a', 'b', 'new', 'same']);
  const registry = defineRegistry({ body: bodyField() });
  const ecs = new Context({ registry });
  const ownership = createBodyOwnership({ ecs, physics, body: registry.body });
  const entities = ids.map((body) => ecs.createEntity({ body }));
  const stack = new Stack({ members: [member, { name: 'ecs', simulation: ecs }, ownership] });
  restoreSave(stack, { checkpoint: old.captureCheckpoint() });
  stack.tick();
  expect(entities.map((entity) => ecs.tryGet(entity, registry.body))).toEqual(
    ['a', 'b', 'new', 'same'].map((key) => physics.findId(key)),
  );
  for (const entity of entities) ecs.destroyEntity(entity);
  expect(physics.getColliderIds().map((id) => physics.getBody(id).key)).toEqual(['rock']);
});

describe('the options that peers and replays compare', () => {
  const registry = defineRegistry({
    body: bodyField(),
    position: field('vec3'),
    target: fireTargetComponent(),
    exposure: exposureComponent(),
    hull: bodyField(),
    home: field('vec3'),
    ruin: fireTargetComponent(),
    pet: exposureComponent(),
  });
  const { body, position, target, exposure, hull, home, ruin, pet } = registry;
  const damage = defineBurnDamage({ catalog: new ResourceCatalog({}), descriptors: {} });
  const moved = { transform: defineGridTransform({ origin: { x: 1, y: 0, z: 0 } }) };
  const engines = { ecs: new Context({ registry }), physics: new PhysicsContext() };

  it.each([
    [defineWalls, box, [moved, { max: { x: 9, y: 3 } }, { collider: { layer: 1 } }, { dimension: '2d' }]],
    [defineWindDrag, {}, [moved, { suction: 2 }, { layerMask: 1 }, { members: { atmos: 'air' } }]],
    [defineFireAir, { transforms: { fire: transform } }, [{ heat: 1 }, { ignitionTemperature: 900 }]],
    [defineSandTerrain, { transform, area }, [moved, { splash: 1 }, { area: { ...area, x: 1 } }]],
    [defineFireTargets, { target, damage }, [{ whenBurnt: 'keep' }, { target: ruin }]],
    [
      defineEntityExposure,
      { transform, exposure, position },
      [moved, { members: { ecs: 'crew' } }, { severity: 'death' }, { position: home }, { exposure: pet }],
    ],
    [
      createBodyOwnership,
      { ...engines, body, position },
      [{ whenBodyIsGone: 'destroy' }, { position: undefined }, { position: home }, { body: hull }],
    ],
  ])('cover those of %o', (define, usual, changes) => {
    const { options } = define(usual);
    expect(define(usual).options).toEqual(options);
    for (const change of changes) expect(define({ ...usual, ...change }).options).not.toEqual(options);
  });

  it('are named when a checkpoint has others', () => {
    const checkpoint = createGame().stack.captureCheckpoint();
    const { stack } = createGame({ walls: { collider: { layer: 3 } } });
    expect(() => stack.restoreCheckpoint(checkpoint)).toThrow('collider.layer');
  });
});
