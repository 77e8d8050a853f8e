import { diffCheckpoints, hashCheckpoint } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Context, defineRegistry, field, indexField, primaryKey, relation } from '../src/index.js';
import { createContext, eventsOf, registry, spawn } from './game.js';

const { position, velocity, age, body, name, sprite, frozen } = registry;

const changedKeys = (before, after) =>
  after.blocks.filter((block) => !before.blocks.includes(block)).map((block) => block.key);

it('a restore removes later spawns, revives later deletions and issues the same ids again', () => {
  const context = createContext();
  const [a, b, c] = spawn(context, 3, (i) => ({ age: i, name: `n${i}` }));
  context.destroyEntity(b);
  const checkpoint = context.captureCheckpoint();
  const later = spawn(context, 5000, () => ({ age: 9 }));
  context.destroyEntity(a);
  const group = context.createGroup({ include: [age] });
  const heard = eventsOf(group);
  context.onRestored(() => heard.push(group.toArray()));

  context.restoreCheckpoint(checkpoint);
  expect(heard).toEqual([[a, c]]);
  expect([later.some((entity) => context.isAlive(entity)), context.getEntityByKey(name, 'n0')]).toEqual([
    false,
    a,
  ]);
  expect(spawn(context, 5000)).toEqual(later);
});

it('checkpoints share the pages that have not changed, and those alone rebuild the whole', () => {
  const context = createContext();
  const entities = spawn(context, 10_000, (i) => ({ age: i, position: { x: i, y: 0 } }));
  const before = context.captureCheckpoint();
  context.set(entities[5000], age, 1);
  context.destroyEntity(entities[1]);
  const heir = context.buildEntity().add(age).add(position).create();
  const after = context.captureCheckpoint();
  const keys = changedKeys(before, after);
  expect(keys).toEqual(['component:age:0', 'component:age:1', 'component:position:0', 'entities:0']);

  const blocks = before.blocks.map((block, i) => (keys.includes(block.key) ? after.blocks[i] : block));
  const copy = createContext();
  copy.restoreCheckpoint(structuredClone({ ...before, blocks }));
  expect([copy.computeStateHash(), copy.get(heir, position)]).toEqual([
    context.computeStateHash(),
    { x: 0, y: 0 },
  ]);
  context.restoreCheckpoint(before);
  expect(changedKeys(before, context.captureCheckpoint())).toEqual([]);
});

it('a key may move between pages in one restore', () => {
  const context = createContext();
  const entities = spawn(context, 5000);
  const [first, last] = [entities[0], entities.at(-1)];
  context.set(first, name, 'king');
  const checkpoint = context.captureCheckpoint();
  context.remove(first, name);
  context.set(last, name, 'king');
  context.restoreCheckpoint(checkpoint);
  expect(context.getEntityByKey(name, 'king')).toBe(first);
});

describe('raw writes', () => {
  function keepColumn(token) {
    const context = createContext();
    const entities = spawn(context, 9000, (i) =>
      i === 8200 ? {} : { age: 1, position: { x: 1, y: 1 }, velocity: { x: 1, y: 1 } },
    );
    let kept;
    context.createGroup({ include: [token] }).readColumns([token], (_, columns) => {
      kept = columns.y ?? columns;
    });
    return { context, entities, kept };
  }

  it.each(Object.entries({ age, position, velocity }))(
    'through a kept column of %s are never missed',
    (key, token) => {
      const { context, kept } = keepColumn(token);
      const [before, hash] = [context.captureCheckpoint(), context.computeStateHash()];
      for (const slot of [4095, 8999]) {
        kept[slot] = 2;
        const after = context.captureCheckpoint();
        expect(changedKeys(before, after)).toEqual([`component:${key}:${slot >> 12}`]);
        expect(diffCheckpoints(before, after)).toMatchObject([{ left: 1, right: 2 }]);
        expect(context.computeStateHash()).not.toBe(hash);
        context.restoreCheckpoint(before);
        kept[slot] = 3;
        context.restoreCheckpoint(before);
        expect([kept[slot], context.computeStateHash()]).toEqual([1, hash]);
      }
    },
  );

  it('are noticed at every place in a page', () => {
    const context = createContext();
    spawn(context, 21, () => ({ velocity: { x: 0, y: 0 } }));
    const hashes = new Set([context.computeStateHash()]);
    context.createGroup({ include: [velocity] }).writeColumns([velocity], ({ slots }, { x }) => {
      for (const slot of slots) {
        x[slot] = 1;
        hashes.add(context.computeStateHash());
      }
    });
    expect(hashes.size).toBe(22);
  });

  it('to slots without the component, and negative zero, change no hash', () => {
    const { context, entities, kept } = keepColumn(position);
    kept[0] = 0;
    const hash = context.computeStateHash();
    kept[0] = -0;
    kept[8200] = kept[9500] = Number.NaN;
    expect(context.computeStateHash()).toBe(hash);
    expect(context.getOrAdd(entities[8200], position).y).toBe(0);
  });

  it.each([position, velocity])('of NaN or infinity are named, and can be repaired (%#)', (token) => {
    const { context, entities, kept } = keepColumn(token);
    const checkpoint = context.captureCheckpoint();
    kept[8300] = Number.NaN;
    expectError(
      () => context.captureCheckpoint(),
      'not-finite',
      new RegExp(`NaN in \\w+.y of entity ${entities[8300]}`),
    );
    context.set(entities[8300], token, { x: 1, y: 1 });
    expect(context.computeStateHash()).toBe(hashCheckpoint(checkpoint));
    kept[3] = -Infinity;
    expectError(() => context.computeStateHash(), 'not-finite', '-Infinity');
    context.restoreCheckpoint(checkpoint);
    expect(context.computeStateHash()).toBe(hashCheckpoint(checkpoint));
  });
});

describe('transient values', () => {
  it('never reach the hash, and survive a restore exactly if their entity does', () => {
    const context = createContext();
    const [stays, dies] = spawn(context, 2, () => ({ body: {} }));
    const checkpoint = context.captureCheckpoint();
    const picture = new Map();
    const dress = (entity) => {
      context.set(entity, sprite, picture);
      context.set(entity, body.mesh, picture);
    };
    [stays, dies].forEach(dress);
    expect(context.computeStateHash()).toBe(hashCheckpoint(checkpoint));
    context.destroyEntity(dies);
    dress(context.createEntity());
    dress(context.createEntity());
    const undressed = context.createGroup({ exclude: [sprite] });

    context.restoreCheckpoint(checkpoint);
    expect(context.get(stays, sprite)).toBe(picture);
    expect(context.get(stays, body.mesh)).toBe(picture);
    expect([context.get(dies, body.mesh), [...undressed]]).toEqual([undefined, [dies]]);
    expect(context.has(context.createEntity(), sprite)).toBe(false);
  });

  it('a transient collector is left alone', () => {
    const context = createContext();
    const collector = context
      .createCollector({ transient: true })
      .watchEntitiesAddedTo(context.createGroup());
    const checkpoint = context.captureCheckpoint();
    const entity = context.createEntity();
    expect(context.captureCheckpoint().blocks.map((block) => block.key)).toEqual(['entities:0']);
    context.restoreCheckpoint(checkpoint);
    expect([...collector]).toEqual([entity]);
  });
});

describe('a damaged checkpoint is refused, and changes nothing', () => {
  const edit = (key, change) => (blocks) => change(blocks.find((block) => block.key === key));
  const damages = {
    'no entities': (blocks) =>
      blocks.splice(
        blocks.findIndex((block) => block.key === 'entities:0'),
        1,
      ),
    'a gap in the entities': edit('entities:0', (block) => (block.key = 'entities:1')),
    'an unused generation': edit('entities:0', ({ fields }) => (fields.generations[2] = 0)),
    'a component of a dead entity': edit('entities:0', ({ fields }) => fields.generations[0]++),
    'a page beyond the entities': edit(
      'component:frozen:0',
      (block) => (block.key = 'component:frozen:9999'),
    ),
    'a short column': edit('component:position:0', ({ fields }) => (fields['value.x'] = new Float64Array(1))),
    'a NaN': edit('component:position:0', ({ fields }) => (fields['value.x'][0] = Number.NaN)),
    'a number for a string': edit('component:name:0', ({ header }) => (header.value[0] = 5)),
    'a duplicate key': edit('component:name:0', ({ header }) => header.value.fill('a')),
    'a dead target': edit('relation:likes:0', ({ fields }) => (fields.targets[0] = 77)),
    'a repeated pair': edit('relation:likes:0', ({ fields }) => fields.targets.fill(0)),
    'a collected non-entity': edit('collector:cold', ({ fields }) => (fields.entities[0] = 0.5)),
  };

  it.each(Object.entries(damages))('%s', (_, damage) => {
    const context = createContext();
    context.createCollector({ key: 'cold' }).watchEntitiesAddedTo(context.createGroup({ include: [frozen] }));
    const pair = spawn(context, 2, (i) => ({ position: { x: i, y: i }, name: `n${i}`, frozen: true }));
    context.createEntity({ likes: pair });
    const checkpoint = structuredClone(context.captureCheckpoint());
    context.destroyEntity(pair[0]);
    const hash = context.computeStateHash();
    damage(checkpoint.blocks);
    expect(() => context.restoreCheckpoint(checkpoint)).toThrow(
      expect.objectContaining({ code: expect.stringMatching(/^(invalid|incompatible)-checkpoint$/) }),
    );
    expect([context.computeStateHash(), context.isAlive(pair[0])]).toEqual([hash, false]);
  });
});

it('a checkpoint with any number spoilt is refused, or gives a world whose values can all be set again', () => {
  const patched = defineRegistry({
    at: field('vec2'),
    leader: field('entity'),
    flag: indexField('bool'),
    id: primaryKey('u8'),
    childOf: relation({ exclusive: true, cascade: true }),
  });
  const source = new Context({ registry: patched });
  source.tick();
  let leader = source.createEntity();
  for (let id = 0; id < 5; id++)
    leader = source.createEntity({ at: { x: id, y: 0 }, leader, flag: id > 2, id, childOf: leader });
  const outcomes = new Set();
  const spoilers = fc.constantFrom(Number.NaN, 1e30, -1, 0, 0.5, 2, 7, 2 ** 31 - 1);
  const property = fc.property(fc.nat(), fc.nat(5), spoilers, (which, at, spoiler) => {
    const checkpoint = structuredClone(source.captureCheckpoint());
    const arrays = checkpoint.blocks.flatMap(({ fields }) => Object.values(fields));
    arrays[which % arrays.length][at] = spoiler;
    const context = new Context({ registry: patched });
    try {
      context.restoreCheckpoint(checkpoint);
    } catch (error) {
      outcomes.add('refused');
      expect([error.code, context.entityCount]).toEqual([expect.stringMatching(/-checkpoint$/), 0]);
      return;
    }
    outcomes.add('restored');
    const hash = context.computeStateHash();
    for (const part of [patched.at, patched.leader, patched.flag, patched.id]) {
      for (const entity of context.createGroup({ include: [part] }))
        context.set(entity, part, context.get(entity, part));
    }
    expect(context.computeStateHash()).toBe(hash);
    for (const entity of context.createGroup()) context.destroyEntity(entity);
    expect([context.entityCount, context.isAlive(context.createEntity({ id: 0 }))]).toEqual([0, true]);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
  expect(outcomes.size).toBe(2);
});
