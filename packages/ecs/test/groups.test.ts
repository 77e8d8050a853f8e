import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { Context, defineRegistry, field } from '../src/index.js';
import { createContext, eventsOf, registry, spawn } from './game.js';

const { position, age, body, frozen, sprite, childOf } = registry;

function createAged(count, options) {
  const context = createContext(options);
  const entities = spawn(context, count, (i) => ({ age: i }));
  return { context, entities, group: context.createGroup({ include: [age], exclude: [frozen] }) };
}

it('equal filters give one group, and asking changes no hash', () => {
  const context = createContext();
  const entity = context.createEntity({ age: 1, body: {} });
  const hash = context.computeStateHash();
  const group = context.createGroup({ include: [age, body] });
  expect(context.createGroup({ include: [body.mass, age, age], exclude: [] })).toBe(group);
  expect([[...group], context.computeStateHash()]).toEqual([[entity], hash]);
  expectError(() => context.createGroup({ include: [age], exclude: [age] }), 'invalid-argument', 'both');
  expectError(() => context.createGroup({ include: age }), 'invalid-argument', 'an array');
  expectError(() => context.createGroup({ all: [age] }), 'invalid-argument', '"all"');
});

it('a filter without includes takes every entity, and a dying entity joins nothing', () => {
  const context = createContext();
  const roots = context.createGroup({ exclude: [childOf, frozen] });
  const events = eventsOf(roots);
  const parent = context.createEntity();
  context.createEntity({ childOf: parent, frozen: true });
  context.createEntity({ childOf: parent });
  context.destroyEntity(parent);
  expect(events).toEqual([
    [parent, true],
    [parent, false],
  ]);
});

it('the order of events does not depend on the order in which groups were asked for', () => {
  const filters = [{ include: [age] }, { include: [age], exclude: [frozen] }];
  const [one, other] = [filters, filters.toReversed()].map((order) => {
    const context = createContext();
    const heard = [];
    for (const filter of order)
      context.createGroup(filter).onChanged(() => heard.push(filters.indexOf(filter)));
    context.createEntity({ age: 1 });
    return heard;
  });
  expect([one.length, one]).toEqual([2, other]);
});

describe('changes during a loop', () => {
  it('each original survivor is visited exactly once, and no newcomer', () => {
    const { context, entities, group } = createAged(9000);
    const visited = [];
    for (const entity of group) {
      const i = context.get(entity, age);
      visited.push(entity);
      if (i % 3 === 0) context.destroyEntity(entities[i + 1]);
      // It takes the slot that has just been freed, which lies ahead.
      context.createEntity({ age: 0 });
      if (i % 2 === 0) context.destroyEntity(entity);
    }
    expect(visited).toEqual(entities.filter((_, i) => i % 3 !== 1));
  });

  it('values change at once, while membership and events wait for the outermost loop', () => {
    const {
      context,
      entities: [a, b, c],
      group,
    } = createAged(3);
    const events = eventsOf(group);
    const visited = [];
    let born;
    for (const entity of group) {
      visited.push(entity);
      if (entity !== a) continue;
      group.forEach(() => void context.add(b, frozen));
      context.set(c, age, 50);
      context.add(c, frozen);
      context.remove(c, frozen);
      born = context.createEntity({ age: 9 });
      context.destroyEntity(context.createEntity({ age: 9 }));
      expect([context.has(b, frozen), context.get(c, age)]).toEqual([true, 50]);
      expect([group.size, group.has(b), group.has(born), events]).toEqual([3, true, false, []]);
      expect([...group]).toEqual([a, c]);
    }
    expect([visited, group.toArray()]).toEqual([
      [a, c],
      [a, c, born],
    ]);
    expect(events).toEqual([
      [b, false],
      [born, true],
    ]);
  });

  const stop = () => {
    throw new Error('stop');
  };
  it.each(
    Object.entries({
      break(group, change) {
        for (const _ of group) if (change()) break;
      },
      throw(group, change) {
        for (const _ of group) change() && stop();
      },
      forEach: (group, change) => group.forEach(() => void (change() && stop())),
      writeColumns: (group, change) => group.writeColumns([], () => change() && stop()),
    }),
  )('membership catches up after %s', (exit, loop) => {
    const {
      context,
      entities: [a],
      group,
    } = createAged(3);
    const events = eventsOf(group);
    const run = () => loop(group, () => context.add(a, frozen));
    if (exit === 'break') run();
    else expect(run).toThrow('stop');
    expect([group.size, events]).toEqual([2, [[a, false]]]);
    context.tick();
  });

  it('an unfinished loop stops ticks, and a restore ends it', () => {
    const { context, entities, group } = createAged(2);
    const checkpoint = context.captureCheckpoint();
    const loop = group[Symbol.iterator]();
    context.destroyEntity(loop.next().value);
    expectError(() => context.tick(), 'busy', 'toArray');
    context.restoreCheckpoint(checkpoint);
    context.tick();
    expectError(() => loop.next(), 'stale-handle');
    expect([group.size, [...group]]).toEqual([2, entities]);
  });
});

describe('columns', () => {
  it('list the members as slots and as runs, and writes reach the checked path', () => {
    const { context, entities, group } = createAged(10_000);
    const gaps = [0, 4095, 4096, 4098, 9999];
    for (const step of [1, 2]) {
      for (const i of gaps) context.set(entities[i], frozen, step === 1 || i > 4096);
      const runs = [];
      group.writeColumns([age], ({ slots, forEachRun, entityAt }, ages) => {
        expect(Array.from(slots, entityAt)).toEqual([...group]);
        forEachRun((start, end) => runs.push(start, end));
        for (const slot of slots) ages[slot]++;
      });
      expect(runs).toEqual(step === 1 ? [1, 4095, 4097, 4098, 4099, 9999] : [0, 4098, 4099, 9999]);
    }
    expect([0, 5000, 9999].map((i) => context.get(entities[i], age))).toEqual([1, 5002, 9999]);
  });

  it('never move, and no slot changes hands, while the callback creates and destroys', () => {
    const {
      context,
      entities: [a, b],
      group,
    } = createAged(2);
    let born;
    group.writeColumns([age], ({ slots, entityAt }, ages) => {
      context.destroyEntity(b);
      born = spawn(context, 20_000, () => ({ age: 7 }));
      for (let i = 0; i < 3; i++) {
        context.add(born[i], frozen);
        group.readColumns([age], (inner, same) => {
          expect([[...inner.slots], same === ages]).toEqual([[0], true]);
        });
      }
      for (const slot of slots) ages[slot] = 99;
      expect(Array.from(slots, entityAt)).toEqual([a, b]);
    });
    group.writeColumns([age], ({ slots }, ages) => {
      for (const slot of slots) ages[slot]++;
    });
    expect(context.get(a, age)).toBe(100);
    expect(new Set(born.slice(3).map((entity) => context.get(entity, age)))).toEqual(new Set([8]));
    expect(context.createEntity() % 2 ** 24).toBe(1);
  });

  it("an inner loop never rewrites an outer loop's slots", () => {
    const { context, entities, group } = createAged(5);
    group.readColumns([], ({ slots }) => {
      for (const [i, entity] of entities.entries()) {
        context.add(entity, frozen);
        group.readColumns([], (inner) => expect([...inner.slots]).toEqual([0, 1, 2, 3, 4].slice(i + 1)));
      }
      expect([...slots]).toEqual([0, 1, 2, 3, 4]);
    });
  });

  it('are fixed for life in a context with maxEntities, through growth and restores', () => {
    const { context, entities, group } = createAged(1, { maxEntities: 10_000 });
    const ages = context.getFixedColumns(age);
    const last = spawn(context, 9999, () => ({ age: 3 })).at(-1);
    const checkpoint = context.captureCheckpoint();
    group.writeColumns([], () => ages.fill(5));
    expect([context.get(entities[0], age), context.get(last, age)]).toEqual([5, 5]);
    context.restoreCheckpoint(checkpoint);
    expect([ages[9999], context.getFixedColumns(age) === ages]).toEqual([3, true]);
    expectError(() => createContext().getFixedColumns(age), 'invalid-argument', 'maxEntities');
  });

  it('are only for plain fields that every member has', () => {
    const group = createContext().createGroup({ include: [body] });
    expectError(() => group.writeColumns([body.health], () => {}), 'invalid-argument', 'a plain field');
    expectError(() => group.writeColumns([position], () => {}), 'missing-component', 'Include it');
    expectError(() => group.readColumns(() => {}), 'invalid-argument', 'an array of fields');
    const texts = new Context({ registry: defineRegistry({ text: field('string') }), maxEntities: 1 });
    expectError(() => texts.getFixedColumns(texts.registry.text), 'invalid-argument', 'only strings');
  });
});

describe('collectors', () => {
  it('keep each entity once, in order, dead ones too, and drain keeps what the loop causes', () => {
    const {
      context,
      entities: [a, b, c],
      group,
    } = createAged(3);
    const collector = context
      .createCollector({ key: 'left' })
      .watchEntitiesRemovedFrom(group)
      .watchEntitiesRemovedFrom(group);
    context.add(c, frozen);
    context.destroyEntity(a);
    context.remove(c, frozen);
    context.remove(c, age);
    const drained = collector.drain();
    for (const _ of drained) context.add(b, frozen);
    expect([drained, [...collector], collector.size]).toEqual([[c, a], [b], 1]);
    expect(context.getCollector('left')).toBe(collector);
  });

  it('toggling an excluded component reports no change of a field', () => {
    const context = createContext();
    const entity = context.createEntity({ body: {} });
    context.createGroup({ include: [body], exclude: [frozen] });
    const collector = context.createCollector({ key: 'hurt' }).watchChangesOf(body.health);
    context.add(entity, frozen);
    context.remove(entity, frozen);
    expect(collector.size).toBe(0);
  });

  it('a disposed one stops collecting and leaves the state', () => {
    const context = createContext();
    const collector = context.createCollector({ key: 'new' }).watchEntitiesAddedTo(context.createGroup());
    context.createEntity();
    context.captureCheckpoint();
    collector[Symbol.dispose]();
    context.createEntity();
    expect(context.captureCheckpoint().blocks.map((block) => block.key)).toEqual(['entities:0']);
    expectError(() => collector.size, 'disposed');
    collector.dispose();
    expect(context.createCollector({ key: 'new' }).size).toBe(0);
  });

  it('must say whether they are saved, and watch only what fits', () => {
    const context = createContext();
    const saved = context.createCollector({ key: 'a' });
    expectError(() => context.createCollector(), 'invalid-argument', '{ transient: true }');
    expectError(() => context.createCollector({ key: 'a' }), 'duplicate');
    expectError(() => saved.watchChangesOf(age), 'invalid-argument', 'a reactive field');
    expectError(() => saved.watchEntitiesAddedTo(createContext().createGroup()), 'foreign-handle');
    expectError(
      () => saved.watchEntitiesAddedTo(context.createGroup({ exclude: [sprite] })),
      'invalid-argument',
      'transient',
    );
  });
});
