// The game's own state, and the services that connect it to the fire.
import { FireSimulation } from '@orrery/fire-gpu';
import {
  type Alerts,
  type Ash,
  type BurnDamage,
  type CellMapper,
  defineAlerts,
  defineAsh,
  defineBurnDamage,
  defineCellMapper,
  defineContamination,
  defineExposure,
  defineRareIgnition,
  defineStoredGoods,
  defineSuppression,
  type Exposure,
  type Int3,
  ResourceCatalog,
  type Suppression,
} from '@orrery/fire-host';
import { defineMember, defineSystem, type MemberKey, Stack, type SystemDefinition } from '@orrery/runtime';
import { at, madeOf, size, sources, tanneryYard, things } from './map.js';

export interface Village {
  goods: Record<string, number>;
  villagers: { id: number; name: string; position: Int3; workplace?: Int3 }[];
  news: string[];
}

export const fireMember: MemberKey<FireSimulation> = defineMember('fire');

const GRANARY = 2;

// Glass is missing on purpose: it is counted as unknown, and adds no fuel.
const catalog = new ResourceCatalog({
  plank: { fuelValue: 12, flammability: 2 },
  grain: { fuelValue: 5, flammability: 3 },
  salt: { fuelValue: 0, flammability: 0 },
  oil: { fuelValue: 14, flammability: 3, hazard: 'volatile' },
});

/** Villagers who have dropped their work make for the safest place one step away, eastwards if it is all the same. */
export const village: SystemDefinition<Village> = defineSystem<Village>({
  key: 'village',
  version: 1,
  state: {
    goods: { grain: 200, salt: 10, oil: 6 },
    villagers: [
      { id: 1, name: 'baker', position: at(5, 4), workplace: at(4, 4) },
      { id: 2, name: 'farmer', position: at(12, 6), workplace: at(12, 6) },
    ],
    news: [],
  },
  tick({ villagers }, stack) {
    if (stack.tickCount % 2 === 1) return;
    for (const villager of villagers) {
      if (villager.workplace || exposure.conditionOf(stack, villager.id).moveSpeed === 0) continue;
      const { x, y } = villager.position;
      const steps = [
        at(Math.min(x + 1, size.x - 1), y),
        at(x, Math.max(y - 1, 0)),
        at(x, Math.min(y + 1, size.y - 1)),
      ];
      villager.position = steps.reduce((best, step) =>
        exposure.pathCostAt(stack, step) < exposure.pathCostAt(stack, best) ? step : best,
      );
    }
  },
});

const mapper: CellMapper = defineCellMapper({ size, sources, catalog });

export const damage: BurnDamage = defineBurnDamage({
  catalog,
  descriptors: {
    cottage: { material: 'building', construction: madeOf.cottage },
    granary: { material: 'storage', construction: madeOf.granary },
    wheat: { material: 'crop', yields: madeOf.wheat },
  },
  onDamage({ targetId, isDestroyed }, stack) {
    if (isDestroyed)
      stack.stateOf(village).news.push(`The ${things.find(({ id }) => id === targetId)!.name} is lost.`);
  },
});

const goods = defineStoredGoods({
  catalog,
  inventory: {
    list: (targetId, stack) => (targetId === GRANARY ? stack.stateOf(village).goods : undefined),
    remove({ resource, amount }, stack) {
      stack.stateOf(village).goods[resource]! -= amount;
    },
  },
});

const exposure: Exposure = defineExposure({
  creatures: (stack) => stack.stateOf(village).villagers,
  onWorkInterrupted(id, stack) {
    const { villagers, news } = stack.stateOf(village);
    const villager = villagers.find((other) => other.id === id)!;
    delete villager.workplace;
    news.push(`The ${villager.name} drops everything and runs.`);
  },
});

// Far likelier than in a real game, so that the example has something to show.
const ignition = defineRareIgnition({
  chance: 0.2,
  candidates: () => [
    { cell: at(3, 4), kind: 'fire-using-building' },
    { cell: at(27, 4), kind: 'building' },
  ],
  onIgnition: (_, stack) => stack.stateOf(village).news.push("The bakery's oven throws a spark."),
});

const contamination = defineContamination();
export const suppression: Suppression = defineSuppression();
export const ash: Ash = defineAsh();
export const alerts: Alerts = defineAlerts({ damage, goods, exposure, ash, cooldownTicks: 80 });

export function createVillage(device: GPUDevice): Stack {
  const services = [mapper, ignition, suppression, damage, goods, ash, contamination, exposure, alerts];
  const fire = new FireSimulation({ device, field: mapper.createField(), seed: 1, wind: { x: 2, y: 0 } });
  const stack = new Stack({
    members: [fireMember.use(fire), ...services, village],
    commands: services.flatMap((service) => service.commands),
  });
  damage.register(
    stack,
    things.map(({ id, spec, footprint }) => ({ targetId: id, specId: spec, footprint })),
  );
  contamination.contaminate(stack, { footprint: tanneryYard, level: 5 });
  return stack;
}
