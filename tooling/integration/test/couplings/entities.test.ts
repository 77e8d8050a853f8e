import { defineGridTransform } from '@orrery/couplings';
import {
  defineEntityExposure,
  defineFireTargets,
  exposureComponent,
  fireTargetComponent,
} from '@orrery/couplings/ecs-fire';
import { Context, defineRegistry, field } from '@orrery/ecs';
import { FireSimulation } from '@orrery/fire-gpu';
import { defineBurnDamage, defineCellMapper, ResourceCatalog } from '@orrery/fire-host';
import { Stack } from '@orrery/runtime';
import { describe, expect, it, onTestFinished } from 'vitest';
import { device } from '../fire/device.js';

const registry = defineRegistry({
  target: fireTargetComponent(),
  exposure: exposureComponent(),
  position: field('vec3'),
});
const { target, exposure, position } = registry;
const transform = defineGridTransform({ origin: { x: 100, y: 0, z: 0 }, cellSize: 2 });
const catalog = new ResourceCatalog({ log: { fuelValue: 10, flammability: 2 } });
const cell = { x: 2, y: 2, z: 0 };

function start(options = {}, [fireRate, ecsRate, tickRate] = [4, 4]) {
  const mapper = defineCellMapper({ size: { x: 12, y: 6, z: 3 }, catalog, sources: [] });
  const damage = defineBurnDamage({
    catalog,
    descriptors: { hut: { material: 'building', construction: { log: 20 } } },
  });
  const fuel = { mapper, sources: { hut: { kind: 'building', resources: { log: 20 } } } };
  const creatures = defineEntityExposure({ transform, exposure, position, severity: 'death', tickRate });
  const ecs = new Context({ registry, tickRate: ecsRate });
  const fire = new FireSimulation({ device, field: mapper.createField(), tickRate: fireRate });
  const stack = new Stack({
    members: [
      { name: 'ecs', simulation: ecs },
      { name: 'fire', simulation: fire },
      mapper,
      damage,
      defineFireTargets({ target, damage, fuel, tickRate, ...options }),
      creatures,
    ],
  });
  onTestFinished(() => stack.dispose());
  const run = async (ticks, isDone = () => false) => {
    for (let tick = 0; tick < ticks && !isDone(); tick++) {
      await stack.whenReady();
      stack.tick();
    }
  };
  const build = (origin) => ecs.createEntity({ target: { specId: 'hut', origin } });
  return { stack, ecs, fire, damage, creatures, run, build };
}

it('gives an entity fuel, reports its damage, and destroys it once it has burnt', async () => {
  const { stack, ecs, fire, damage, run, build } = start();
  const [hut, farHut] = [build(cell), build({ x: 10, y: 2, z: 0 })];
  const shares = [];
  ecs.onValueChanged(target.damage, ({ newValue }) => shares.push(newValue));
  await run(2);
  expect(fire.getCell(cell)).toMatchObject({ fuel: 10, targetId: ecs.get(hut, target.targetId) });
  fire.registerChange({ cell, heat: 15 });
  await run(100, () => !ecs.isAlive(hut));
  expect(shares).toEqual([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]);
  expect(ecs.isAlive(hut)).toBe(false);
  expect(ecs.get(farHut, target.damage)).toBe(0);
  expect([...stack.stateOf(damage).targets.keys()]).toEqual([ecs.get(farHut, target.targetId)]);
});

it('keeps a ruin if asked to, and takes away the fuel of an entity that goes', async () => {
  const { ecs, fire, run, build } = start({ whenBurnt: 'keep' });
  const spare = { x: 10, y: 2, z: 0 };
  const [hut, other] = [build(cell), build(spare)];
  await run(2);
  fire.registerChange({ cell, heat: 15 });
  ecs.remove(other, target);
  await run(100, () => ecs.get(hut, target.damage) === 1);
  await run(2);
  expect(ecs.get(hut, target.damage)).toBe(1);
  expect(fire.getCell(spare)).toMatchObject({ fuel: 0, targetId: 0 });
});

it('claims fuel that is there already, and names a type that it does not know', async () => {
  const { ecs, fire, run, build } = start({ fuel: undefined });
  const hut = build(cell);
  fire.registerChange({ cell, material: 'tree', heat: 15 });
  await run(100, () => !ecs.isAlive(hut));
  expect(ecs.isAlive(hut)).toBe(false);
  ecs.createEntity({ target: { specId: 'barn' } });
  await expect(run(1)).rejects.toThrow('"barn"');
});

it('hurts the entity that stands in flames, by its place in the world, and forgets it when it is gone', async () => {
  const { stack, ecs, fire, creatures, run } = start();
  const [near, far] = [cell, { x: 10, y: 2, z: 0 }].map((at) =>
    ecs.createEntity({ exposure: {}, position: transform.centerOf(at) }),
  );
  fire.registerChange({ cell, material: 'tree', fuel: 15, heat: 15 });
  await run(3);
  expect(ecs.get(near, exposure)).toMatchObject({ burns: 'singed', isDead: false });
  await run(20);
  expect(ecs.get(near, exposure)).toMatchObject({ burns: 'burned', isDead: true, moveSpeed: 0 });
  expect(ecs.get(far, exposure)).toMatchObject({ burns: 'none', breathing: 'clear', moveSpeed: 1 });
  ecs.destroyEntity(near);
  await run(1);
  expect(stack.stateOf(creatures)).toMatchObject({ creatures: {}, callbackFailures: 0 });
  expect(stack.stateOf(creatures).creatures.size).toBe(0);
});

/** Of the fire, of the entities, and of the couplings, which by default have the stack's. */
describe.each([
  [4, 4, undefined],
  [4, 60, undefined],
  [4, 2, 4],
  [4, 30, 6],
  [8, 20, undefined],
  [2, 10, 10],
])('the fire at %i Hz, entities at %i Hz, the couplings at %s', (...rates) => {
  const [fireRate] = rates;

  it('a hut is damaged once for each unit of its fuel, and then goes', async () => {
    const { stack, ecs, fire, run, build } = start({}, rates);
    const hut = build(cell);
    const shares = [];
    ecs.onValueChanged(target.damage, ({ newValue }) => shares.push(newValue));
    await run(stack.info.tickRate);
    fire.registerChange({ cell, heat: 15 });
    await run(30 * stack.info.tickRate, () => !ecs.isAlive(hut));
    expect([shares, ecs.isAlive(hut)]).toEqual([[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1], false]);
  });

  it('a second in flames gives the same dose', async () => {
    const { stack, ecs, fire, creatures, run } = start({}, rates);
    const victim = ecs.createEntity({ exposure: {}, position: transform.centerOf(cell) });
    const dose = () => stack.stateOf(creatures).creatures.get(victim)?.burn ?? 0;
    fire.registerChange({ cell, material: 'tree', fuel: 15, heat: 15 });
    await run(10 * stack.info.tickRate, () => dose() > 0);
    const first = dose();
    await run(stack.info.tickRate);
    // In each quarter of a second, heat gives 1 and flames give 3.
    expect([first, dose() - first]).toEqual([4 / fireRate, 12]);
    expect(ecs.get(victim, exposure).burns).toBe('burned');
  });
});
