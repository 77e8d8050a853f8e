import { Vec3 } from '@orrery/maths';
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
} from '../src/index.js';

// The everyday programs, each from its registry on.

const zero = { x: 0, y: 0, z: 0 };
const forward = { x: 0, y: 0, z: 1 };

function playThor(context, { playerName, position, velocity }, nameComponent) {
  const thor = context
    .buildEntity()
    .set(playerName, 'Thor')
    .set(position, zero)
    .set(velocity, forward)
    .create();
  expect(context.get(thor, playerName)).toBe('Thor');
  expect(context.has(thor, nameComponent)).toBe(true);

  const at = context.getRef(thor, position);
  Vec3.add(at, context.getRef(thor, velocity), at);
  expect(context.get(thor, position)).toEqual(forward);

  context.remove(thor, velocity);
  expect([context.has(thor, velocity), context.has(thor, position)]).toEqual([false, true]);
  context.destroyEntity(thor);
  expect([context.isAlive(thor), context.has(thor, position), context.entityCount]).toEqual([
    false,
    false,
    0,
  ]);
}

it('components of named fields', () => {
  const registry = defineRegistry({
    position: component({ value: field('vec3') }),
    velocity: component({ value: field('vec3') }),
    playerName: component({ value: refField({ default: '' }) }),
  });
  const context = new Context({ registry });
  const { position, velocity, playerName } = context.registry;
  const fields = { position: position.value, velocity: velocity.value, playerName: playerName.value };
  playThor(context, fields, playerName);
});

const shorthands = defineRegistry({
  position: field('vec3'),
  velocity: field('vec3'),
  playerName: refField({ default: '' }),
  health: component({ value: reactiveField('i32') }),
});
const { position, velocity, health } = shorthands;

function createMovers() {
  const context = new Context({ registry: shorthands });
  return { context, group: context.createGroup({ include: [position, velocity] }) };
}

it('one-field shorthands', () => {
  playThor(new Context({ registry: shorthands }), shorthands, shorthands.playerName);
});

it('moving a group through refs', () => {
  const { context, group } = createMovers();
  const mover = context.createEntity({ position: { x: 1, y: 2, z: 3 }, velocity: forward });
  const statue = context.createEntity({ position: zero });
  for (const entity of group) {
    const at = context.getRef(entity, position);
    Vec3.add(at, context.getRef(entity, velocity), at);
  }
  expect([context.get(mover, position), context.get(statue, position)]).toEqual([{ x: 1, y: 2, z: 4 }, zero]);
});

it('hearing of changes to a group', () => {
  const { context, group } = createMovers();
  const log = [];
  group.onChanged((entity, isAdded) => log.push(`${entity} was ${isAdded ? 'added' : 'removed'}`));
  const entity = context.createEntity({ position: zero, velocity: forward });
  context.remove(entity, velocity);
  expect(log).toEqual([`${entity} was added`, `${entity} was removed`]);
});

it('collecting from a group and a reactive field, and changing things in the loop', () => {
  const { context, group } = createMovers();
  const collector = context
    .createCollector({ key: 'touched' })
    .watchEntitiesAddedTo(group)
    .watchChangesOf(health.value);
  const first = context.buildEntity().set(position, zero).set(velocity, forward).create();
  const second = context.buildEntity().set(health.value, 100).create();
  context.createEntity({ position: zero });

  const seen = [];
  for (const entity of collector) {
    seen.push(entity);
    context.destroyEntity(entity);
    context.createEntity({ health: { value: 1 } });
  }
  expect(seen).toEqual([first, second]);
  collector.clear();
  expect(collector.toArray()).toEqual([]);
});

it('a collector remembers rather than checks', () => {
  const { context, group } = createMovers();
  const collector = context.createCollector({ key: 'started' }).watchEntitiesAddedTo(group);
  const entity = context.createEntity();
  context.set(entity, position, zero);
  context.set(entity, velocity, forward);
  expect(collector.has(entity)).toBe(true);
  context.remove(entity, position);
  expect(collector.has(entity)).toBe(true);
  collector.clear();
  expect(collector.has(entity)).toBe(false);
});

it('a relation with many targets', () => {
  const context = new Context({ registry: defineRegistry({ likes: relation() }) });
  const { likes } = context.registry;
  const [alice, apples, burgers, sweets] = Array.from({ length: 4 }, () => context.createEntity());
  for (const food of [apples, burgers, sweets]) context.addRelation(alice, likes, food);
  expect(context.getTargets(alice, likes)).toEqual([apples, burgers, sweets]);
  expect(context.getSources(apples, likes)).toEqual([alice]);
  expect([context.hasRelation(alice, likes, apples), context.hasRelation(apples, likes, alice)]).toEqual([
    true,
    false,
  ]);

  context.removeRelation(alice, likes, apples);
  expect(context.getTargets(alice, likes)).toEqual([burgers, sweets]);
  context.destroyEntity(alice);
  expect(context.getSources(sweets, likes)).toEqual([]);
});

it('a hierarchy from a relation', () => {
  const context = new Context({ registry: defineRegistry({ childOf: relation() }) });
  const { childOf } = context.registry;
  const parent = context.createEntity();
  const first = context.buildEntity().addRelation(childOf, parent).create();
  const second = context.buildEntity().addRelation(childOf, parent).create();
  expect(context.getSources(parent, childOf)).toEqual([first, second]);
  expect(context.getTarget(first, childOf)).toBe(parent);
});

it('a primary key that is a struct', () => {
  const context = new Context({ registry: defineRegistry({ externalId: primaryKey({ id: 'i32' }) }) });
  const { externalId } = context.registry;
  const entity = context.buildEntity().set(externalId, { id: 1 }).create();
  expect(context.has(entity, externalId)).toBe(true);
  expect([context.tryGet(entity, externalId), context.get(entity, externalId)]).toEqual([
    { id: 1 },
    { id: 1 },
  ]);
  expect(context.tryGetEntityByKey(externalId, { id: 1 })).toBe(entity);
  expect(context.getEntityByKey(externalId, { id: 1 })).toBe(entity);
});

it('a hierarchy from an index', () => {
  const context = new Context({
    registry: defineRegistry({ parent: component({ value: indexField('entity') }) }),
  });
  const parent = context.registry.parent.value;
  const [root, ...children] = Array.from({ length: 4 }, () => context.createEntity());
  for (const child of children) context.set(child, parent, root);
  expect(context.getEntitiesAssociatedWith(parent, root)).toEqual(children);
});
