import { Context, defineRegistry, field, indexField, relation } from '@orrery/ecs';
import { Random, sin } from '@orrery/maths';
import { defineMember, defineSystem, Stack } from '@orrery/runtime';
import { rulesOf, runThroughSave } from './scenes.js';

const registry = defineRegistry({
  position: field('vec2'),
  phase: field('f32'),
  team: indexField('string'),
  childOf: relation({ exclusive: true, cascade: true }),
});
const { position, phase, childOf } = registry;
/** @type {import('@orrery/runtime').MemberKey<Context<typeof registry>>} */
const ecs = defineMember('ecs');

const swarm = defineSystem({
  key: 'swarm',
  version: 1,
  state: { random: Random.create(1) },
  tick({ random }, { get, tickCount }) {
    const context = get(ecs);
    const born = context.createEntity({
      position: { x: 0, y: 0 },
      phase: Random.float(random),
      team: `équipe ${tickCount % 7} 🚀`,
    });
    for (const entity of context.createGroup({ include: [position, phase] })) {
      if (entity === born) continue;
      context.getRef(entity, position).x += sin(tickCount * context.get(entity, phase));
      if (Random.chance(random, 0.02)) context.addRelation(entity, childOf, born);
      else if (Random.chance(random, 0.005)) context.destroyEntity(entity);
    }
  },
});

const start = () => new Stack({ members: [ecs.use(new Context({ registry })), swarm] });

/** @type {import('./index.js').Case} */
export const entityCase = {
  name: 'ecs/swarm',
  run: () => runThroughSave(start, 300),
  versions: () => rulesOf(start()),
  packages: () => ['ecs'],
};
