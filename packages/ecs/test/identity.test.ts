import { replay, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { Context, component, defineRegistry, field } from '../src/index.js';
import { createContext, registry, spawn } from './game.js';

const { position, age, sprite, body } = registry;
const slotOf = (entity) => entity % 2 ** 24;

/** Makes one entity on each of two branches, and ends on the first. */
function fork(context, createFirst, createSecond, beforeJump = () => {}) {
  const start = context.captureCheckpoint();
  const first = createFirst();
  const firstBranch = context.captureCheckpoint();
  context.restoreCheckpoint(start);
  const second = createSecond();
  const identity = context.identityOf(second);
  const kept = beforeJump(second);
  context.restoreCheckpoint(firstBranch);
  return { first, second, identity, kept };
}

describe('once the context has ticked', () => {
  it.each([
    ['other components', { age: 1 }, { age: 1, frozen: true }],
    ['another number', { position: { x: 1, y: 0 } }, { position: { x: 1.000001, y: 0 } }],
    ['the same numbers in other places', { position: { x: 1, y: 2 } }, { position: { x: 2, y: 1 } }],
    ['another name', { name: 'crate' }, { name: 'rocket' }],
    ['another reference', { items: ['axe'] }, { items: ['bow'] }],
    ['another target', { likes: 2 ** 24 }, { likes: 2 ** 24 + 1 }],
  ])('an id does not name an entity of another branch that has %s', (_, a, b) => {
    const context = createContext();
    spawn(context, 2);
    context.tick();
    const { first, second } = fork(
      context,
      () => context.createEntity(a),
      () => context.createEntity(b),
    );
    expect([slotOf(first), context.isAlive(second), context.identityOf(second)]).toEqual([
      slotOf(second),
      false,
      undefined,
    ]);
    expectError(() => context.destroyEntity(second), 'dead-entity');
  });

  it('nor one made alike in another tick', () => {
    const context = createContext();
    context.tick();
    const later = () => {
      context.tick();
      return context.createEntity();
    };
    expect(context.isAlive(fork(context, () => context.createEntity(), later).second)).toBe(false);
  });

  it('a repeated creation has the same id and identity, however it is spelt', () => {
    const context = createContext();
    context.tick();
    const again = fork(
      context,
      () => context.createEntity({ age: 3, body: { mesh: 'a' }, sprite: 'a' }),
      () => context.buildEntity().set(body.mesh, 'b').set(age, 3).create(),
    );
    expect([again.second, again.identity]).toEqual([again.first, context.identityOf(again.first)]);
  });

  it('a builder that is changed between two creations gives what a new one would', () => {
    const context = createContext();
    const target = context.createEntity();
    context.tick();
    const builder = context.buildEntity();
    for (const [change, values] of [
      [() => builder.set(age, 1).add(registry.frozen), { age: 1, frozen: true }],
      [() => builder.set(age, 2), { age: 2, frozen: true }],
      [() => builder.set(registry.frozen, false), { age: 2 }],
      [() => builder.addRelation(registry.likes, target), { age: 2, likes: target }],
    ]) {
      const { first, second } = fork(
        context,
        () => change().create(),
        () => context.createEntity(values),
      );
      expect(first).toBe(second);
    }
  });

  it('about one pair of branches in 4,096 shares an id, and identities and refs tell those apart', () => {
    const context = createContext();
    context.tick();
    const start = context.captureCheckpoint();
    const byId = new Map();
    const identities = new Set();
    let shared = 0;
    for (let x = 0; x < 1000; x++) {
      context.restoreCheckpoint(start);
      const entity = context.createEntity({ position: { x, y: 0 } });
      identities.add(context.identityOf(entity));
      const refs = byId.get(entity) ?? [];
      for (const ref of refs) expectError(() => ref.x, 'stale-handle');
      shared += refs.length;
      byId.set(entity, [...refs, context.getRef(entity, position)]);
    }
    // 499,500 pairs give 122, with a standard deviation of 11.
    expect(shared).toBeGreaterThan(80);
    expect(shared).toBeLessThan(165);
    expect(identities.size).toBe(1000);
  });

  it('ids never repeat in one history, and a context of fixed size does not wear out', () => {
    const [growing, fixed] = [createContext(), createContext({ maxEntities: 1 })];
    const ids = new Set();
    for (const context of [growing, fixed]) {
      context.tick();
      for (let i = 0; i < 150_000; i++) {
        const entity = context.createEntity({ position: { x: i, y: 0 } });
        if (context === growing) ids.add(entity);
        context.destroyEntity(entity);
      }
    }
    expect([ids.size, slotOf(growing.createEntity()), slotOf(fixed.createEntity())]).toEqual([150_000, 1, 0]);
    expectError(() => fixed.createEntity(), 'limit-exceeded');
  });
});

it('an identity lasts through changes, saves and replays', () => {
  const [context, loaded, replayed] = [createContext(), createContext(), createContext()];
  const recorder = startRecording(context);
  const entities = [context.createEntity({ age: 1 })];
  context.tick();
  entities.push(context.createEntity({ items: ['axe'], body: { mass: 2, mesh: {} }, likes: entities[0] }));
  const identities = entities.map((entity) => context.identityOf(entity));
  for (const entity of entities) context.set(entity, age, 9);
  replay(replayed, structuredClone(recorder.stop()));
  loaded.restoreCheckpoint(structuredClone(context.captureCheckpoint()));
  for (const world of [context, loaded, replayed])
    expect(entities.map((entity) => world.identityOf(entity))).toEqual(identities);
});

describe('before the first tick', () => {
  it('branches share ids, but not identities, refs or transient values', () => {
    const context = createContext();
    const { first, second, identity, kept } = fork(
      context,
      () => context.createEntity({ age: 1 }),
      () => context.createEntity({ age: 2, sprite: 'rocket' }),
      (entity) => context.getRef(entity, age),
    );
    expect([second, context.has(first, sprite)]).toEqual([first, false]);
    expect(context.identityOf(first)).not.toBe(identity);
    expectError(() => kept.value++, 'stale-handle', 'another entity');
    expect(context.get(first, age)).toBe(1);
  });

  function setUp(values) {
    const context = createContext();
    const hero = context.createEntity({ ...values, sprite: 'hero' });
    return { context, hero, ref: context.getRef(hero, age) };
  }

  it('an entity with a name is still itself in a checkpoint from before a patch', () => {
    const save = structuredClone(setUp({ age: 5, name: 'Thor' }).context.captureCheckpoint());
    const { context, hero, ref } = setUp({ age: 80, name: 'Thor', frozen: true });
    const identity = context.identityOf(hero);
    context.restoreCheckpoint(save);
    expect([ref.value, context.get(hero, sprite), context.identityOf(hero)]).toEqual([5, 'hero', identity]);
  });

  it('and in a save without fingerprints', () => {
    const save = structuredClone(setUp({ age: 5 }).context.captureCheckpoint());
    delete save.blocks.at(-1).fields.fingerprints;
    const { context, hero, ref } = setUp({ age: 80, frozen: true });
    context.restoreCheckpoint(save);
    expect([ref.value, context.get(hero, sprite), context.identityOf(hero)]).toEqual([5, 'hero', hero]);
  });
});

it('the order of definitions changes no id', () => {
  const ids = [
    { body: component({ at: field({ x: 'f32', y: 'f32' }) }) },
    { added: field('u8'), body: component({ at: field({ y: 'f32', x: 'f32' }) }) },
  ].map((definitions) => {
    const context = new Context({ registry: defineRegistry(definitions) });
    context.tick();
    return context.createEntity({ body: { at: { x: 1, y: 2 } } });
  });
  expect(ids[0]).toBe(ids[1]);
});
