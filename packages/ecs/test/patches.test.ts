import { hashCheckpoint } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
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
} from '../src/index.js';

// Saves from one version of a game, opened by the next.

const shipped = {
  health: field('i16'),
  body: component({ at: field({ x: 'f32', y: 'f32' }), label: field('string') }),
  hero: tag(),
  unused: tag(),
  likes: relation(),
};

const old = new Context({ registry: defineRegistry(shipped) });
old
  .createCollector({ key: 'heroes' })
  .watchEntitiesAddedTo(old.createGroup({ include: [old.registry.hero] }));
const friend = old.createEntity({ health: 300, body: {} });
const hero = old.createEntity({
  health: 7,
  body: { at: { x: 1, y: 2 }, label: 'Thor' },
  hero: true,
  likes: friend,
});
old.addRelation(hero, old.registry.likes, hero);
const save = structuredClone(old.captureCheckpoint());

function open(definitions, collectorKeys = ['heroes']) {
  const context = new Context({ registry: defineRegistry(definitions) });
  for (const key of collectorKeys) context.createCollector({ key });
  context.restoreCheckpoint(save);
  return context;
}

const without = (name) => Object.fromEntries(Object.entries(shipped).filter(([key]) => key !== name));

it('reordering, adding components and dropping an unused one keep even the hash', () => {
  const context = open(
    {
      added: field('f64'),
      childOf: relation(),
      ...Object.fromEntries(Object.entries(without('unused')).reverse()),
      body: component({ label: field('string'), at: field({ y: 'f32', x: 'f32' }) }),
    },
    ['new', 'heroes'],
  );
  expect(context.get(hero, context.registry.body)).toEqual({ at: { x: 1, y: 2 }, label: 'Thor' });
  expect(context.getTargets(hero, context.registry.likes)).toEqual([friend, hero]);
  expect([...context.getCollector('heroes')]).toEqual([hero]);
  expect(context.computeStateHash()).toBe(hashCheckpoint(save));
});

it('new fields take their defaults, a shorthand or a tag may grow, and types may widen', () => {
  const patched = {
    ...shipped,
    health: component({ value: reactiveField('i32'), max: field('i32', { default: 500 }) }),
    body: component({
      at: field('vec3', { default: { x: 9, y: 9, z: 9 } }),
      label: indexField('string'),
      items: refField({ default: ['map'] }),
    }),
    hero: component({ level: field('u8', { default: 1 }) }),
  };
  const context = open(patched);
  const { health, body } = context.registry;
  expect(context.get(friend, health)).toEqual({ value: 300, max: 500 });
  expect(context.get(hero, body)).toEqual({ at: { x: 1, y: 2, z: 9 }, label: 'Thor', items: ['map'] });
  expect(context.get(hero, context.registry.hero.level)).toBe(1);
  expect(context.getEntitiesAssociatedWith(body.label, 'Thor')).toEqual([hero]);

  // The hash is that of the values, as if the patched game had set them itself.
  const hash = context.computeStateHash();
  context.set(friend, health.max, 500);
  context.set(hero, body.items, ['map']);
  expect(context.computeStateHash()).toBe(hash);
});

it.each([
  [without('hero'), 'the component "hero"'],
  [without('likes'), 'the relation "likes"'],
  [{ ...shipped, health: transientField() }, 'the component "health"'],
  [{ ...shipped, body: component({ label: field('string') }) }, 'the field "body.at.x"'],
  [{ ...shipped, health: field('u8') }, '300 in health, which is now u8'],
  [{ ...shipped, health: field('string') }, 'numbers in health, which is now string'],
  [
    { ...shipped, health: component({ value: field('i16'), id: primaryKey('u32') }) },
    'primary key health.id 0',
  ],
  [{ ...shipped, likes: relation({ exclusive: true }) }, 'several targets of likes'],
])('what no longer fits is refused by name (%#)', (definitions, message) => {
  expectError(() => open(definitions), 'incompatible-checkpoint', message);
});

it('a missing collector is refused by name', () => {
  expectError(() => open(shipped, []), 'incompatible-checkpoint', 'the collector "heroes"');
});
