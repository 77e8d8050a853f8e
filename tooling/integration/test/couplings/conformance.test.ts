import { AtmosWorld, airMoles, realGases } from '@orrery/api';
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
import { FireSimulation } from '@orrery/fire-gpu';
import { defineBurnDamage, defineCellMapper, ResourceCatalog } from '@orrery/fire-host';
import { PhysicsContext } from '@orrery/physics';
import { defineMember, Stack } from '@orrery/runtime';
import { SandWorld } from '@orrery/sand';
import { expect, it, onTestFinished } from 'vitest';
import { describeConformance } from '../../src/conformance.js';
import { device } from '../fire/device.js';

const registry = defineRegistry({
  body: bodyField(),
  position: field('vec3'),
  target: fireTargetComponent(),
  exposure: exposureComponent(),
});
const { body, position, target, exposure } = registry;
const [atmos, physics, fire, sand, ecs] = ['atmos', 'physics', 'fire', 'sand', 'ecs'].map(defineMember);
const tickRate = 20;
const transform = defineGridTransform();
const room = { min: { x: 0, y: 0 }, max: { x: 3, y: 3 } };
const area = { x: 0, y: -8, width: 16, height: 14 };
const log = { x: 1, y: 1, z: 0 };

// Shared by every stack below, so anything that a coupling remembered across worlds would show.
const catalog = new ResourceCatalog({ wood: { fuelValue: 4, flammability: 3 } });
const mapper = defineCellMapper({ size: { x: 4, y: 4, z: 2 }, sources: [] });
const damage = defineBurnDamage({ catalog, descriptors: { log: { material: 'tree', yields: { wood: 5 } } } });
const couplings = [
  defineWalls({ transform, ...room }),
  defineWindDrag({ transform }),
  defineSandTerrain({
    transform: defineGridTransform({ cellSize: { x: 0.25, y: 0.25, z: 4 }, axes: ['+x', '-y', '+z'] }),
    area,
  }),
  defineFireAir({ transforms: { atmos: transform, fire: transform }, ignitionTemperature: 900 }),
  mapper,
  damage,
  defineFireTargets({
    target,
    damage,
    fuel: { mapper, sources: { log: { kind: 'resource', material: 'tree' } } },
  }),
  defineEntityExposure({ transform, exposure, position }),
];

/** A room of air on a floor of sand, with a log, and a crate on its way down. */
function create() {
  const air = new AtmosWorld({ config: { gases: realGases } });
  const deck = air.createSimulation({ flat: true, chunkSize: { x: 4, y: 4 } });
  deck.createChunk({ x: 0, y: 0 });
  deck.editBox({ ...room, gases: airMoles() });
  const ground = new SandWorld({ tickRate, bounds: area });
  ground.fillRect({ ...area, y: 0, height: 6, material: 'sand' });
  const [bodies, entities] = [new PhysicsContext({ tickRate }), new Context({ registry, tickRate })];
  const crate = bodies.createBody({
    shape: { type: 'cuboid', size: { x: 0.6, y: 0.6, z: 0.6 } },
    position: { x: 2.5, y: 1, z: 1.5 },
    linearVelocity: { x: 0, y: -8, z: 0 },
    mass: 40,
  });
  entities.createEntity({ body: crate.id, exposure: {} });
  entities.createEntity({ target: { specId: 'log', origin: log } });
  const stack = new Stack({
    members: [
      atmos.use(air),
      sand.use(ground),
      fire.use(new FireSimulation({ device, field: mapper.createField(), tickRate })),
      ecs.use(entities),
      ...couplings,
      physics.use(bodies),
      createBodyOwnership({ ecs: entities, physics: bodies, body, position }),
    ],
  });
  onTestFinished(() => stack.dispose());
  return stack;
}

const deckOf = (stack) => stack.get(atmos).simulations[0];
const mutators = {
  wall: (stack) => deckOf(stack).setClassification({ x: 0, y: 3 }, 'solid'),
  pour: (stack) => stack.get(sand).fillRect({ x: 8, y: -3, width: 4, height: 2, material: 'sand' }),
  ignite: (stack) => stack.get(fire).registerChange({ cell: log, heat: 15 }),
  door: (stack) => deckOf(stack).setClassification({ x: 0, y: 3 }, 'open'),
  build: (stack) => stack.get(ecs).createEntity({ target: { specId: 'log', origin: { x: 0, y: 0, z: 0 } } }),
  breach: (stack) =>
    deckOf(stack).editBox({ min: { x: 3, y: 0 }, max: { x: 3, y: 3 }, classification: 'void' }),
  dig: (stack) => stack.get(sand).fillRect({ ...area, y: 4, height: 1, material: 'empty' }),
  destroy: (stack) =>
    stack.get(ecs).destroyEntity(
      stack
        .get(ecs)
        .createGroup({ include: [body] })
        .toArray()[0],
    ),
};

describeConformance('A stack with every coupling', {
  create,
  mutators,
  refusals: {
    'a wall outside the grid': (stack) => deckOf(stack).setClassification({ x: 9, y: 9 }, 'solid'),
  },
  observe(stack) {
    stack.get(physics).query3D.raycast({ origin: { x: 2, y: 3, z: 2 }, direction: { x: 0, y: -1, z: 0 } });
    stack.get(sand).readRegion(area);
  },
  quietTicks: 5,
});

it('runs a script in which the couplings act', async () => {
  const stack = create();
  const stateOf = (key) => stack.stateOf({ key });
  let wasExposed = false;
  for (let step = 0; step < 13; step++) {
    Object.values(mutators)[step]?.(stack);
    await stack.whenReady();
    stack.tick();
    wasExposed ||= stateOf('fire-exposure').counters.burnSamples > 0;
  }
  const { oxygenUsed, smothered } = stateOf('fire-air').counters;
  expect([oxygenUsed, smothered, stateOf('sand-terrain').thrownCells].map(Math.sign)).toEqual([1, 1, 1]);
  expect([wasExposed, stateOf('fire-damage').counters.registered]).toEqual([true, 2]);
  expect(stack.get(physics).colliderCount).toBe(2);
});
