import { applyDeckPlan, atmosMember, createDeck, createGasWorld } from '@orrery/atmos-tools';
import { defineGridTransform } from '@orrery/couplings';
import { defineFireAir } from '@orrery/couplings/atmos-fire';
import { defineWalls, defineWindDrag } from '@orrery/couplings/atmos-physics';
import { defineEntityExposure, defineFireTargets } from '@orrery/couplings/ecs-fire';
import { createBodyOwnership } from '@orrery/couplings/ecs-physics';
import { Context } from '@orrery/ecs';
import { defineBurnDamage, defineCellMapper, mapCells, ResourceCatalog } from '@orrery/fire-host';
import { createFire, fireMember } from '@orrery/fire-tools';
import { readDeckPlan } from '@orrery/levels';
import { PhysicsContext } from '@orrery/physics';
import { defineMember, defineSystem, type SystemDefinition } from '@orrery/runtime';
import type { Scene } from '@orrery/toolkit';
import { createDunes, defineDuneTerrain } from './dunes.js';
import {
  defineOutpostRegistry,
  FURNITURE,
  findCells,
  furnishOutpost,
  OUTPOST_PLAN,
  OUTPOST_SIZE,
  type OutpostRegistry,
  WEAK_HULL,
} from './outpost.js';

const FIRE_RATE = 10;
/** m/s. It keeps the cargo over the dunes. */
const MAX_SPEED = 13;
const SPARK_TICK = 30;
/** Metres. Whatever misses the dunes is dropped here. */
const ABYSS = -30;

const FUEL = {
  timber: { kind: 'resource', material: 'storage', fuel: 8, flammability: 3 },
  bunk: { kind: 'building', fuel: 15, flammability: 2 },
} as const;

const ecsMember = /* @__PURE__ */ defineMember<Context<OutpostRegistry>>('ecs');

/** The scene's only rules of its own: a spark, and a hull that gives way once its timber has burnt. */
function defineStory({ holdsHull, position }: OutpostRegistry): SystemDefinition {
  return defineSystem({
    key: 'story',
    version: 1,
    tickRate: FIRE_RATE,
    state: { isBreached: false },
    tick(state, { get, tickCount }) {
      const ecs = get(ecsMember);
      if (tickCount + 1 === SPARK_TICK)
        get(fireMember).registerChanges(findCells('TB').map((cell) => ({ cell, heat: 15 })));
      for (const entity of ecs.createGroup({ include: [position] })) {
        if (ecs.get(entity, position).y < ABYSS) ecs.destroyEntity(entity);
      }
      if (state.isBreached || ecs.createGroup({ include: [holdsHull] }).size > 0) return;
      state.isBreached = true;
      get(atmosMember).simulations[0]?.editBox({ ...WEAK_HULL, classification: 'open' });
    },
  });
}

function defineFireHost({ flammable }: OutpostRegistry): SystemDefinition[] {
  const tickRate = FIRE_RATE;
  const catalog = new ResourceCatalog({ wood: { fuelValue: 8, flammability: 3 } });
  const mapper = defineCellMapper({ size: OUTPOST_SIZE, sources: [], tickRate });
  const descriptors = {
    timber: { material: 'storage', yields: { wood: 10 } },
    bunk: { material: 'building', construction: { wood: 10 } },
  };
  const damage = defineBurnDamage({ catalog, descriptors, tickRate });
  return [
    mapper,
    damage,
    defineFireTargets({ target: flammable, damage, fuel: { mapper, sources: FUEL }, tickRate }),
  ];
}

export const everything: Scene = {
  name: 'everything',
  description:
    'Fire eats through an outpost; its air rushes out, kills the fire and flings the cargo into the dunes.',
  ticks: 780,
  options: ['device', 'workers'],
  createMembers(options) {
    const { seed = 0 } = options;
    const atmos = createGasWorld(options, { substeps: 2 });
    applyDeckPlan(createDeck(atmos, options), readDeckPlan(OUTPOST_PLAN));
    const physics = new PhysicsContext({ environment: { maxSpeed: MAX_SPEED } });
    const registry = defineOutpostRegistry();
    const { body, position, exposure } = registry;
    const ecs = new Context({ registry });
    furnishOutpost(ecs, physics, seed);
    // The entities place the same fuel themselves, but only in the first tick.
    const sources = FURNITURE.flatMap(([symbols, specId]) =>
      findCells(symbols).map((origin) => ({ ...FUEL[specId], footprint: { origin } })),
    );
    const { field } = mapCells({ size: OUTPOST_SIZE, sources });
    const sand = createDunes(options);
    const fire = createFire('everything', options, { field, tickRate: FIRE_RATE });
    const transform = defineGridTransform();
    return [
      atmosMember.use(atmos),
      defineWalls({
        transform,
        min: { x: 0, y: 0 },
        max: { x: OUTPOST_SIZE.x - 1, y: OUTPOST_SIZE.y - 1 },
      }).build({ atmos, physics }),
      defineWindDrag({ transform, suction: 0.3 }),
      { name: 'sand', simulation: sand },
      defineDuneTerrain().build({ physics, sand }),
      { name: 'physics', simulation: physics },
      fireMember.use(fire),
      defineFireAir({ transforms: { atmos: transform, fire: transform }, tickRate: FIRE_RATE }),
      ecsMember.use(ecs),
      createBodyOwnership({ ecs, physics, body, position, whenBodyIsGone: 'destroy' }),
      ...defineFireHost(registry),
      defineEntityExposure({ transform, exposure, position, tickRate: FIRE_RATE }),
      defineStory(registry),
    ];
  },
};
