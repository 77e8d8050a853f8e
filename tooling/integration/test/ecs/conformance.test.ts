import {
  Context,
  component,
  defineRegistry,
  field,
  indexField,
  primaryKey,
  reactiveField,
  refField,
  relation,
  tag,
  transientField,
} from '@orrery/ecs';
import { Random } from '@orrery/maths';
import { defineCommand, defineMember, defineSystem, Stack } from '@orrery/runtime';
import { describeConformance } from '../../src/conformance.js';

const registry = defineRegistry({
  position: field('vec2'),
  body: component({ health: reactiveField('i32', { default: 10 }), team: indexField('u8') }),
  name: primaryKey('string'),
  keys: refField({
    default: new Set(),
    codec: { encode: (set) => [...set], decode: (list) => new Set(list) },
  }),
  sprite: transientField(),
  dead: tag(),
  likes: relation(),
  childOf: relation({ exclusive: true, cascade: true }),
});
const { position, body, name, keys, sprite, dead, likes, childOf } = registry;

function createEmpty() {
  const context = new Context({ registry });
  context.createCollector({ key: 'hurt' }).watchChangesOf(body.health);
  context.onValueChanged(body.health, ({ entity, newValue }) => context.set(entity, dead, newValue <= 0));
  return context;
}

function create() {
  const context = createEmpty();
  let parent;
  for (const [i, key] of ['odin', 'thor', 'magni', 'loki'].entries()) {
    const values = { name: key, position: { x: i, y: 0 }, body: { team: i % 2 } };
    parent = context.createEntity({ ...values, childOf: i < 3 ? parent : undefined });
  }
  return context;
}

const named = (context, key) => context.getEntityByKey(name, key);

function observe(context) {
  for (const entity of context.createGroup({ exclude: [sprite] })) context.set(entity, sprite, new Map());
  context.createGroup({ include: [position] }).readColumns([position], () => {});
  context.createCollector({ transient: true }).watchEntitiesRemovedFrom(context.createGroup());
  context.getEntitiesAssociatedWith(body.team, 1);
}

describeConformance('a context', {
  create,
  createEmpty,
  observe,
  mutators: {
    createEntity: (context) => context.createEntity({ name: 'sif', likes: named(context, 'thor') }),
    buildEntity: (context) =>
      context
        .buildEntity()
        .set(keys, new Set(['gate']))
        .add(body)
        .create(),
    set: (context) => context.set(named(context, 'loki'), body.health, 0),
    setThroughCodec: (context) => context.set(named(context, 'odin'), keys, new Set(['hall', 'well'])),
    add: (context) => context.add(named(context, 'sif'), position),
    ref: (context) => context.getRef(named(context, 'sif'), position).y++,
    getOrAdd: (context) => context.getOrAdd(context.getCollector('hurt').toArray().at(-1), position),
    remove: (context) => context.remove(named(context, 'loki'), position),
    getOrSet: (context) => context.getOrSet(named(context, 'loki'), position, { x: 3, y: 4 }),
    addRelation: (context) => context.addRelation(named(context, 'loki'), childOf, named(context, 'odin')),
    removeRelation: (context) => context.removeRelation(named(context, 'sif'), likes),
    destroyEntity: (context) => context.destroyEntity(named(context, 'thor')),
    reuseSlot: (context) => context.createEntity({ name: 'thor' }),
    drain: (context) => context.getCollector('hurt').drain(),
  },
  refusals: {
    'a duplicate key': (context) => context.createEntity({ position: { x: 0, y: 0 }, name: 'odin' }),
    'half a vector': (context) => context.set(named(context, 'odin'), position, { x: 5, y: Number.NaN }),
    'a dead entity': (context) => context.destroyEntity(named(context, 'odin') + 100),
    'a dead target': (context) => context.createEntity({ likes: named(context, 'odin') + 100 }),
  },
  quietTicks: 3,
});

const ecs = defineMember('ecs');

const life = defineSystem({
  key: 'life',
  version: 1,
  state: { random: Random.create(3) },
  tick({ random }, { get }) {
    const context = get(ecs);
    context.createEntity({ position: { x: 0, y: 0 }, body: { health: Random.int(random, 1, 9) } });
    const living = context.createGroup({ include: [position, body], exclude: [dead] });
    living.writeColumns([position], ({ slots }, { x }) => {
      for (const slot of slots) x[slot] += Random.int(random, -2, 3);
    });
    for (const entity of living)
      context.set(entity, body.health, context.get(entity, body.health) - Random.int(random, 0, 2));
    for (const entity of context.getCollector('hurt').drain()) {
      if (context.has(entity, dead)) context.destroyEntity(entity);
    }
  },
});

const shove = defineCommand({
  key: 'shove',
  apply(by, { get }) {
    get(ecs)
      .createGroup({ include: [position] })
      .writeColumns([position], ({ slots }, { y }) => {
        for (const slot of slots) y[slot] += by;
      });
    if (by < 0) get(ecs).createEntity({ name: 'odin' });
  },
});

const stackOf = (context) => new Stack({ members: [ecs.use(context), life], commands: [shove] });

describeConformance('a context that systems drive', {
  create: () => stackOf(create()),
  createEmpty: () => stackOf(createEmpty()),
  observe: (stack) => observe(stack.get(ecs)),
  mutators: {
    shove: (stack) => stack.apply(shove.create(2)),
    direct: (stack) => stack.get(ecs).createEntity({ name: 'sif' }),
  },
  refusals: { 'a command that fails after raw writes': (stack) => stack.apply(shove.create(-1)) },
  quietTicks: 40,
});
