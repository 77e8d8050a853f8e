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
} from '@orrery/fire-host';
import { Stack } from '@orrery/runtime';

export const at = (x, y = 0, z = 0) => ({ x, y, z });
const barn = { origin: at(1, 1), size: at(2, 2, 2) };

/** The game whose saves the first release wrote to `fixtures`. It has every service. */
export function createHamlet(device) {
  const catalog = new ResourceCatalog({ log: { fuelValue: 9, flammability: 2 } });
  const mapper = defineCellMapper({
    size: at(8, 6, 3),
    sources: [
      { kind: 'resource', footprint: { origin: at(0), size: at(7, 6, 1) } },
      { kind: 'building', key: 'barn', footprint: barn, targetId: 1, contamination: 2 },
    ],
  });
  const damage = defineBurnDamage({
    catalog,
    descriptors: { barn: { material: 'building', construction: { log: 50 } } },
  });
  const goods = defineStoredGoods({ catalog, inventory: { list: () => ({ log: 40 }), remove() {} } });
  const ash = defineAsh();
  const exposure = defineExposure({ creatures: () => [{ id: 1, position: at(0, 1, 1) }] });
  const suppression = defineSuppression();
  const ignition = defineRareIgnition({ candidates: () => [{ cell: at(6, 5), kind: 'dead-vegetation' }] });
  const alerts = defineAlerts({ damage, goods, exposure, ash });
  const services = [
    mapper,
    damage,
    goods,
    ash,
    exposure,
    suppression,
    ignition,
    defineContamination(),
    alerts,
  ];
  const fire = new FireSimulation({ device, field: mapper.createField(), wind: { x: 2, y: 0 } });
  const stack = new Stack({
    members: [{ name: 'fire', simulation: fire }, ...services],
    commands: services.flatMap(({ commands }) => commands),
  });
  return { stack, fire, services, mapper, damage, suppression };
}
