import { FireSimulation } from '@orrery/fire-gpu';
import {
  defineAlerts,
  defineAsh,
  defineBurnDamage,
  defineCellMapper,
  defineContamination,
  defineExposure,
  defineRareIgnition,
  defineStoredGoods,
  defineSuppression,
  ResourceCatalog,
  VisualRegions,
} from '@orrery/fire-host';
import { defineMember, defineSystem, Stack } from '@orrery/runtime';
import { describeConformance } from '../../src/conformance.js';
import { device } from './device.js';

const at = (x, y = 0, z = 0) => ({ x, y, z });
const size = at(7, 5, 2);
const barn = { origin: at(1), size: at(2, 1, 2) };
const mapper = defineCellMapper({
  size,
  sources: [
    { kind: 'resource', material: 'crop', footprint: { origin: at(0), size: at(6, 4, 1) } },
    { kind: 'building', key: 'barn', footprint: barn, targetId: 1, contamination: 4 },
    { kind: 'water', footprint: { origin: at(6), size: at(1, 5, 1) } },
  ],
});

function createFire(seed = 3) {
  const fire = new FireSimulation({ device, field: mapper.createField(), seed, parameters: 'harsh' });
  fire.registerChanges([
    { cell: 1, heat: 15 },
    { cell: at(0, 4), ash: 7 },
    { cell: at(5, 4), ash: 7, ashContamination: 3 },
  ]);
  return fire;
}

describeConformance('a fire', {
  create: createFire,
  createEmpty: () => new FireSimulation({ device, size }),
  mutators: {
    change: (fire) => fire.registerChange({ cell: at(4, 2), heat: 15 }),
    wind: (fire) => fire.setWind({ x: 9, y: 2 }),
    changes: (fire) =>
      fire.registerChanges([
        { cell: 2, water: 3 },
        { cell: 9, material: 'storage', targetId: 4 },
      ]),
    parameters: (fire) => fire.setParameters({ preset: 'wildfire', spread: 60 }),
  },
  refusals: {
    'half a batch': (fire) =>
      fire.registerChanges([
        { cell: 0, heat: 1 },
        { cell: 70, heat: 1 },
      ]),
    'a hurricane': (fire) => fire.setWind({ x: 16, y: 0 }),
    'an unknown preset': (fire) => fire.setParameters('mild'),
    'no arguments': (fire) => fire.apply({ type: 'registerChanges' }),
    'no device': (fire) => fire.replaceDevice(undefined),
  },
  observe: (fire) => [fire.getCell(3), fire.captureField(), [...fire.lastStep.deltas], fire.stats],
  quietTicks: 8,
});

const fireKey = defineMember('fire');
const catalog = new ResourceCatalog({
  log: { fuelValue: 9, flammability: 2 },
  oil: { fuelValue: 9, flammability: 3, hazard: 'volatile' },
});
const store = defineSystem({ key: 'store', version: 1, state: { log: 40, oil: 9, gems: 1 }, tick() {} });
const damage = defineBurnDamage({
  catalog,
  descriptors: { barn: { material: 'building', construction: { log: 5 } } },
});
const goods = defineStoredGoods({
  catalog,
  inventory: {
    list: (_, stack) => stack.stateOf(store),
    remove({ resource, amount }, stack) {
      stack.stateOf(store)[resource] -= amount;
    },
  },
});
const ash = defineAsh({ cleanFadeTicks: 9, taintedFadeTicks: 11 });
const contamination = defineContamination();
const exposure = defineExposure({ creatures: () => [{ id: 1, position: at(1, 1, 1), workplace: at(1) }] });
const suppression = defineSuppression();
const ignition = defineRareIgnition({
  chance: 0.1,
  candidates: () => [{ cell: at(5, 3), kind: 'dead-vegetation' }],
});
const alerts = defineAlerts({ damage, goods, exposure, ash, cooldownTicks: 3 });
const services = [mapper, damage, goods, ash, contamination, exposure, suppression, ignition, alerts];

// The first service comes before the fire, where it sees each tick's deltas a tick late, also across a restore.
const createHost = (fire) =>
  new Stack({
    members: [
      contamination,
      fireKey.use(fire),
      ...services.filter((service) => service !== contamination),
      store,
    ],
    commands: services.flatMap((service) => service.commands),
  });

describeConformance('a fire with every host service', {
  create: () => createHost(createFire()),
  createEmpty: () => createHost(new FireSimulation({ device, size })),
  mutators: {
    register: (stack) => damage.register(stack, [{ targetId: 1, specId: 'barn', footprint: barn }]),
    collect: (stack) => ash.collect(stack, { cell: at(0, 4), amount: 2 }),
    apply: (stack) => ash.apply(stack, { cell: at(2, 4), amount: 2 }),
    contaminate: (stack) => contamination.contaminate(stack, { footprint: { origin: at(2, 4) }, level: 3 }),
    build: (stack) =>
      mapper.place(stack, [{ key: 'shed', kind: 'building', footprint: { origin: at(4, 1) } }]),
    spray: (stack) =>
      suppression.place(stack, { key: 'hose', kind: 'sprayer', footprint: { origin: at(3, 2) } }),
    bucket: (stack) => suppression.dumpBucket(stack, { cell: 3 }),
    stamp: (stack) => suppression.stamp(stack, { cell: 8 }),
    heal: (stack) => exposure.heal(stack, 1),
    chance: (stack) => ignition.setChance(stack, 0.5),
    'stop spraying': (stack) => suppression.remove(stack, 'hose'),
    unregister: (stack) => damage.unregister(stack, [1]),
    raze: (stack) => mapper.remove(stack, ['barn']),
  },
  refusals: {
    'an unknown spec': (stack) => damage.register(stack, [{ targetId: 2, specId: 'mill', footprint: barn }]),
    'a bucket outside': (stack) => suppression.dumpBucket(stack, { cell: 999 }),
    "a peer's nonsense": (stack) => stack.apply({ type: 'fire-ash.apply', args: 'lots' }),
  },
  observe(stack) {
    new VisualRegions({ fire: stack.get(fireKey) }).dispose();
    exposure.pathCostAt(stack, at(1));
    ash.findFertile(stack, { origin: at(0), size });
  },
  quietTicks: 3,
});
