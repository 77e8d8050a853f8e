import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { GENERATION_LIMIT } from '../src/entity.js';
import { Context, component, defineRegistry, field, refField, relation, tag } from '../src/index.js';
import { createContext, eventsOf, registry, spawn } from './game.js';

const { position, age, body, frozen, likes, name } = registry;

it('an old id stays dead through a million respawns, and memory stays flat', () => {
  const context = createContext();
  const first = context.createEntity({ age: 7 });
  context.destroyEntity(first);
  let revivals = 0;
  for (let i = 0; i < 1_000_000; i++) {
    const entity = context.createEntity({ age: 1 });
    if (context.isAlive(first) || context.has(first, age)) revivals++;
    context.destroyEntity(entity);
  }
  expect(revivals).toBe(0);
  expect(context.captureCheckpoint().blocks.map((block) => block.fields.generations.length)).toEqual([1]);
  expectError(() => context.get(first, age), 'dead-entity', `get: entity ${first} is not alive`);
});

it('retires a slot whose generations have run out', () => {
  const context = createContext();
  const generations = Int32Array.of(GENERATION_LIMIT - 2);
  context.restoreCheckpoint({
    ...context.captureCheckpoint(),
    blocks: [{ key: 'entities:0', fields: { generations } }],
  });
  const last = context.createEntity();
  expect([Number.isSafeInteger(last), last % 2 ** 24]).toEqual([true, 0]);
  context.destroyEntity(last);
  const copy = createContext();
  copy.restoreCheckpoint(context.captureCheckpoint());
  expect([context.createEntity() % 2 ** 24, copy.createEntity() % 2 ** 24]).toEqual([1, 1]);
});

it('a reused slot starts with no components, and then at the defaults', () => {
  const context = createContext();
  context.destroyEntity(
    context.createEntity({ position: { x: 5, y: 6 }, body: { mass: 9, health: 2, mesh: {} } }),
  );
  const entity = context.createEntity();
  expect([context.has(entity, position), context.has(entity, body)]).toEqual([false, false]);
  context.add(entity, position);
  context.set(entity, body.health, 3);
  expect(context.get(entity, position)).toEqual({ x: 0, y: 0 });
  expect(context.get(entity, body)).toEqual({ mass: 1, health: 3, mesh: undefined });
});

it('a death takes every one of a hundred components, also after a restore', () => {
  const names = Array.from({ length: 100 }, (_, i) => `tag${i}`);
  const many = defineRegistry(Object.fromEntries(names.map((key) => [key, tag()])));
  const [context, copy] = [new Context({ registry: many }), new Context({ registry: many })];
  const [first, second] = spawn(context, 2, () => Object.fromEntries(names.map((key) => [key, true])));
  copy.restoreCheckpoint(context.captureCheckpoint());
  for (const world of [context, copy]) {
    world.destroyEntity(first);
    const counts = [world.createEntity(), second].map(
      (entity) => names.filter((key) => world.has(entity, many[key])).length,
    );
    expect(counts).toEqual([0, 100]);
  }
});

it('contexts of different sizes share a registry and no state, and overflow is clear', () => {
  const [small, large] = [createContext({ maxEntities: 3 }), createContext()];
  const few = spawn(small, 3, () => ({ age: 1 }));
  const many = spawn(large, 20_000, (i) => ({ age: i }));
  expect(few.map((entity) => small.get(entity, age))).toEqual([1, 1, 1]);
  expect(many.map((entity) => large.get(entity, age))).toEqual([...many.keys()]);
  const hash = small.computeStateHash();
  expectError(() => small.createEntity({ name: 'x' }), 'limit-exceeded', 'full at 3 entities');
  expectError(
    () => small.restoreCheckpoint(large.captureCheckpoint()),
    'incompatible-checkpoint',
    'maxEntities is 3',
  );
  expect(small.computeStateHash()).toBe(hash);
  small.destroyEntity(few[0]);
  expect(small.isAlive(small.createEntity({ name: 'x' }))).toBe(true);
});

it('groups see a new entity only once it is whole, and a refused one never', () => {
  const context = createContext();
  const events = eventsOf(context.createGroup({ include: [position], exclude: [frozen] }));
  context.buildEntity().add(position).add(frozen).set(name, 'a').create();
  const hash = context.computeStateHash();
  expectError(() => context.createEntity({ position: { x: 0, y: 0 }, name: 'a' }), 'duplicate');
  expectError(() => context.createEntity({ position: { x: 0, y: 0 }, age: -1 }), 'invalid-argument', 'age');
  expectError(
    () => context.createEntity({ position: { x: 0, y: 0 }, likes: [5] }),
    'invalid-argument',
    '5 is not',
  );
  expectError(() => context.createEntity({ positon: {} }), 'unknown-component', /"positon".*"position"/);
  expect([events, context.computeStateHash()]).toEqual([[], hash]);
});

it('a builder copies its values, merges fields and serves as a template', () => {
  const context = createContext();
  const scratch = { x: 1, y: 2 };
  const builder = context
    .buildEntity()
    .set(position, scratch)
    .set(body.mass, 5)
    .set(body, { health: 6 })
    .add(body);
  scratch.x = 99;
  expectError(() => builder.set(body, { mass: 7, health: 0.5 }), 'invalid-argument', 'body.health');
  const [first, second] = [builder.set(frozen, true).create(), builder.set(frozen, false).create()];
  expect(context.get(second, position)).toEqual({ x: 1, y: 2 });
  expect(context.get(second, body)).toMatchObject({ mass: 5, health: 6 });
  expect([context.has(first, frozen), context.has(second, frozen)]).toEqual([true, false]);
});

it('the checked path names a dead entity, a missing component and a wrong token', () => {
  const context = createContext();
  const [dead, bare] = spawn(context, 2);
  context.destroyEntity(dead);
  for (const operation of ['get', 'add', 'remove', 'getRef', 'getOrAdd']) {
    expectError(() => context[operation](dead, age), 'dead-entity', `${operation}: entity ${dead}`);
  }
  expectError(() => context.set(dead, age, 1), 'dead-entity');
  expectError(() => context.destroyEntity(dead), 'dead-entity');
  expect([context.has(dead, age), context.tryGet(dead, age), context.tryGet(bare, age)]).toEqual([
    false,
    undefined,
    undefined,
  ]);
  expectError(() => context.get(bare, body.mass), 'missing-component', `entity ${bare} has no body`);
  for (const value of [undefined, null, 0, -bare, bare + 0.5, String(bare), 1n, context.buildEntity()]) {
    expect(context.isAlive(value)).toBe(false);
    expectError(() => context.get(value, age), 'invalid-argument', 'is not an entity');
  }
  expectError(() => context.get(bare, 'age'), 'invalid-argument', 'Take it from the registry');
  expectError(() => context.get(bare, likes), 'invalid-argument', 'likes is a relation');
  expectError(() => context.getRef(bare, body.health), 'invalid-argument', 'body.health is a reactive field');
  const other = defineRegistry({ age: field('u16'), childOf: relation() });
  expectError(() => context.has(bare, other.age), 'foreign-handle', 'age is from another registry');
  expectError(() => context.getTargets(bare, other.childOf), 'foreign-handle');
});

it('a call in the wrong form is refused, and never half understood', () => {
  const context = createContext();
  const entity = context.createEntity();
  expectError(() => context.add(entity, age, 5), 'invalid-argument', 'Use set');
  expectError(() => context.buildEntity().add(age, 5), 'invalid-argument', 'Use set');
  expectError(() => context.has(entity, likes), 'invalid-argument', 'hasRelation');
  for (const filter of [age, [age]])
    expectError(() => context.createGroup(filter), 'invalid-argument', '{ include:');
  for (const values of [age, [], new Map([['age', 1]]), null, 'age']) {
    expectError(() => context.createEntity(values), 'invalid-argument', 'values by component name');
  }
  expect([context.entityCount, context.has(entity, age)]).toEqual([1, false]);
});

it('a disposed context refuses everything', () => {
  const context = createContext();
  const entity = context.createEntity({ age: 1 });
  const [group, ref, builder] = [context.createGroup(), context.getRef(entity, age), context.buildEntity()];
  const collector = context.createCollector({ key: 'c' });
  context.dispose();
  const uses = [
    () => context.createEntity(),
    () => context.destroyEntity(entity),
    () => context.has(entity, age),
    () => context.getTargets(entity, likes),
    () => [...group],
    () => ref.value,
    () => builder.create(),
    () => collector.size,
  ];
  for (const use of uses) expectError(use, 'disposed');
  expect(context.isAlive(entity)).toBe(false);
});

it.each([
  [{ a: 'f32' }, 'a is "f32". Use what field'],
  [{ a: field('float') }, /the type of a is "float". Use "f32"/],
  [{ a: field({ x: {} }) }, 'the type of a.x'],
  [{ a: field('u8', { default: 256 }) }, 'a must be a whole number from 0 to 255'],
  [{ a: component({ b: tag() }) }, 'a.b is an object. Use a field'],
  [{ a: component(null) }, 'the fields of a must be an object'],
  [{ 'a.b': tag() }, '"a.b" in its argument is not a name'],
  [{ a: refField({ default: new Map() }) }, /instance of Map.*codec/],
])('refuses the bad definition %#', (definitions, message) => {
  expectError(() => defineRegistry(definitions), 'invalid-argument', message);
});

it('refuses bad options', () => {
  expectError(() => new Context(registry), 'invalid-argument', 'the registry itself');
  expectError(() => new Context(), 'invalid-argument', '{ registry }');
  expectError(() => createContext({ capacity: 5 }), 'invalid-argument', '"capacity"');
  expectError(() => createContext({ maxEntities: 0 }), 'invalid-argument', 'maxEntities');
  expectError(() => relation({ exclusive: 1 }), 'invalid-argument', 'exclusive');
  expectError(() => refField({}), 'invalid-argument', 'default');
  expectError(() => refField({ default: 1, codec: {} }), 'invalid-argument', 'codec.encode');
});

it('any name works, also those of built-in properties', () => {
  const odd = defineRegistry({
    constructor: component({ name: field('u8'), toString: field('u8') }),
    größe: tag(),
  });
  const context = new Context({ registry: odd });
  const entity = context.createEntity({ constructor: { name: 1 }, größe: true });
  const copy = new Context({ registry: odd });
  copy.restoreCheckpoint(structuredClone(context.captureCheckpoint()));
  expect([{ ...copy.get(entity, odd.constructor) }, copy.get(entity, odd.größe)]).toEqual([
    { name: 1, toString: 0 },
    true,
  ]);
});
