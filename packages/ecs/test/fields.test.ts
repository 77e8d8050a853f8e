import { inspect } from 'node:util';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import {
  Context,
  component,
  defineRegistry,
  field,
  primaryKey,
  reactiveField,
  refField,
} from '../src/index.js';
import { createContext, registry, spawn } from './game.js';

const { position, age, body, name, cell, items, frozen } = registry;

function contextWith(definition) {
  const context = new Context({ registry: defineRegistry({ it: definition }) });
  return { context, token: context.registry.it, entity: context.createEntity() };
}

describe('plain fields', () => {
  it.each([
    ['f32', 0, [0.5, -3.4028234663852886e38], [1e39, Number.NaN, '1']],
    ['f64', 0, [0.1, -1e300], [Infinity, Number.NaN, null]],
    ['i8', 0, [-128, 127], [128, -129, 0.5]],
    ['u8', 0, [255], [256, -1]],
    ['i16', 0, [-32768, 32767], [32768]],
    ['u16', 0, [65535], [65536]],
    ['i32', 0, [-(2 ** 31), 2 ** 31 - 1], [2 ** 31]],
    ['u32', 0, [2 ** 32 - 1], [2 ** 32, -1]],
    ['bool', false, [true, false], [1, undefined]],
    ['entity', null, [2 ** 24 + 5, null], [0, 5, undefined]],
    ['string', '', ['Þór 🔨'], [5]],
    ['vec3', { x: 0, y: 0, z: 0 }, [{ x: 0.1, y: 2, z: 3 }], [{ x: 9, y: 9 }, [1, 2, 3]]],
    ['int3', { x: 0, y: 0, z: 0 }, [{ x: 1, y: -2, z: 3 }], [{ x: 9, y: 9, z: 0.5 }]],
    ['quat', { x: 0, y: 0, z: 0, w: 1 }, [{ x: 1, y: 0, z: 0, w: 0 }], [null]],
    [
      { at: 'vec2', look: { isOn: 'bool', label: 'string' } },
      { at: { x: 0, y: 0 }, look: { isOn: false, label: '' } },
      [{ at: { x: 1, y: 2 }, look: { isOn: true, label: 'a' } }],
      [{ at: { x: 9, y: 9 }, look: {} }],
    ],
  ])('%j holds, saves and refuses what it should', (type, initial, good, bad) => {
    const { context, token } = contextWith(field(type));
    // The second entity, so that its page is packed with a gap.
    const entity = context.createEntity();
    context.add(entity, token);
    expect(context.get(entity, token)).toEqual(initial);
    const copy = new Context({ registry: context.registry });
    for (const value of good) {
      context.set(entity, token, value);
      copy.restoreCheckpoint(structuredClone(context.captureCheckpoint()));
      expect([context.get(entity, token), copy.get(entity, token)]).toEqual([value, value]);
    }
    for (const value of bad)
      expectError(() => context.set(entity, token, value), 'invalid-argument', /^set: it/);
    expect(context.get(entity, token)).toEqual(good.at(-1));
  });

  it('rounds to f32, and stores no negative zero', () => {
    const { context, token, entity } = contextWith(field({ a: 'f32', b: 'f32', c: 'f64' }));
    context.set(entity, token, { a: 0.1, b: -1e-60, c: -0 });
    expect(context.get(entity, token)).toEqual({ a: Math.fround(0.1), b: 0, c: 0 });
  });

  it('get gives a copy, or fills the object that it is given', () => {
    const { context, token, entity } = contextWith(component({ at: field('vec2'), size: field('u8') }));
    context.set(entity, token, { at: { x: 1, y: 2 }, size: 3 });
    context.get(entity, token.at).x = 9;
    const at = { x: 0, y: 0 };
    const out = { at, size: 0 };
    expect(context.get(entity, token, out)).toBe(out);
    expect([at, out.size]).toEqual([{ x: 1, y: 2 }, 3]);
  });

  it('a component takes some of its fields, and refuses an unknown one whole', () => {
    const context = createContext();
    const entity = context.createEntity({ body: { mass: 2 } });
    context.set(entity, body, { health: 5, mass: undefined });
    expectError(
      () => context.set(entity, body, { health: 6, mas: 1 }),
      'unknown-field',
      'body has no field "mas"',
    );
    expect([context.add(entity, body), context.get(entity, body)]).toEqual([false, { mass: 2, health: 5 }]);
    expect([context.remove(entity, body.mass), context.remove(entity, body)]).toEqual([true, false]);
  });

  it('a tag is set with true or false', () => {
    const context = createContext();
    const entity = context.createEntity({ frozen: false });
    const seen = [false, true, true, false].map((value) => {
      context.set(entity, frozen, value);
      return context.has(entity, frozen);
    });
    expect(seen).toEqual([false, true, true, false]);
  });
});

describe('refs', () => {
  it('getOrAdd and getOrSet fill only a missing component', () => {
    const context = createContext();
    const entity = context.createEntity();
    context.getOrAdd(entity, body.mass).value += 2;
    context.getOrAdd(entity, body.mass).value += 2;
    context.getOrSet(entity, position, { x: 1, y: 1 }).x++;
    context.getOrSet(entity, position, { x: 50, y: 50 }).y--;
    expect([context.get(entity, body.mass), context.get(entity, position)]).toEqual([5, { x: 2, y: 0 }]);
  });

  it('a ref stays live across growth, checks its writes, and dies with its component', () => {
    const context = createContext();
    const entity = context.createEntity({ age: 1 });
    const ref = context.getRef(entity, age);
    spawn(context, 10_000, () => ({ age: 2 }));
    context.createGroup({ include: [age] }).readColumns([age], () => {});
    context.set(entity, age, 7);
    expect(ref.value).toBe(7);
    expectError(() => (ref.value = -1), 'invalid-argument', 'age');
    context.remove(entity, age);
    expectError(() => ref.value, 'missing-component');
    context.destroyEntity(entity);
    context.createEntity({ age: 3 });
    expectError(() => (ref.value = 1), 'dead-entity');
  });

  it('reaches into nested structs', () => {
    const { context, token, entity } = contextWith(field({ min: 'vec2', max: 'vec2' }));
    const box = context.getOrAdd(entity, token);
    box.min.y = 4;
    box.max = { x: 5, y: 6 };
    expect([JSON.stringify(box.min), inspect(box.max)]).toEqual(['{"x":0,"y":4}', '{ x: 5, y: 6 }']);
    expect(context.get(entity, token)).toEqual({ min: { x: 0, y: 4 }, max: { x: 5, y: 6 } });
  });
});

describe('reference fields', () => {
  it('hold a frozen copy of plain data', () => {
    const context = createContext();
    const given = [{ id: 'sword' }];
    const entity = context.createEntity({ items: given });
    given[0].id = 'spoon';
    expect(context.get(entity, items)).toEqual([{ id: 'sword' }]);
    expect(() => context.get(entity, items).push(1)).toThrow(TypeError);
    expectError(
      () => context.set(entity, items, [new Set()]),
      'invalid-argument',
      /items\[0\].*transientField/,
    );
    expectError(
      () => context.set(entity, items, [new Uint8Array(1)]),
      'invalid-argument',
      'cannot be frozen',
    );
  });

  it('hold anything else through a codec', () => {
    const weapons = { axe: { id: 'axe', swing: () => 3 }, bow: { id: 'bow', swing: () => 1 } };
    const codec = { encode: (weapon) => weapon.id, decode: (id) => weapons[id] ?? assertKnown(id) };
    const assertKnown = (id) => {
      throw new Error(`no weapon ${id}`);
    };
    const { context, token, entity } = contextWith(refField({ default: weapons.axe, codec }));
    context.set(entity, token, weapons.bow);
    const checkpoint = structuredClone(context.captureCheckpoint());
    const copy = new Context({ registry: context.registry });
    copy.restoreCheckpoint(checkpoint);
    expect(copy.get(entity, token)).toBe(weapons.bow);
    expect(copy.get(copy.buildEntity().add(token).create(), token)).toBe(weapons.axe);
    expectError(
      () => context.set(entity, token, { id: 'gun' }),
      'invalid-argument',
      'could not decode the value: no weapon gun',
    );
    delete weapons.bow;
    expectError(
      () => copy.restoreCheckpoint(structuredClone(checkpoint)),
      'incompatible-checkpoint',
      'no weapon bow',
    );
    expect(copy.entityCount).toBe(2);
  });
});

describe('reactive fields', () => {
  it('report the first value and each different one, with the old', () => {
    const context = createContext();
    const changes = [];
    const stop = context.onValueChanged(body.health, (change) => changes.push(change));
    const entity = context.createEntity({ body: {} });
    context.set(entity, body.health, 100);
    context.set(entity, body.mass, 3);
    context.set(entity, body, { health: 40 });
    context.remove(entity, body);
    stop();
    context.add(entity, body);
    expect(changes).toMatchObject([
      { entity, oldValue: undefined, newValue: 100 },
      { entity, oldValue: 100, newValue: 40 },
    ]);
    expect(changes[0].component).toBe(body);
    expect(changes[0].field).toBe(body.health);
  });

  it('compare structs by value', () => {
    const { context, token, entity } = contextWith(reactiveField('vec2'));
    context.set(entity, token, { x: 1, y: 2 });
    const changes = [];
    context.onValueChanged(token, ({ oldValue, newValue }) => changes.push([oldValue, newValue]));
    for (const y of [2, 3]) context.set(entity, token, { x: 1, y });
    expect(changes).toEqual([
      [
        { x: 1, y: 2 },
        { x: 1, y: 3 },
      ],
    ]);
  });

  it('deliver what a listener causes after the event that caused it', () => {
    const context = createContext();
    const entity = context.createEntity({ body: {} });
    const seen = [];
    context.onValueChanged(
      body.health,
      ({ newValue }) => newValue < 0 && context.set(entity, body.health, 0),
    );
    context.onValueChanged(body.health, ({ newValue }) => seen.push(newValue));
    context.set(entity, body.health, -5);
    expect([seen, context.get(entity, body.health)]).toEqual([[-5, 0], 0]);
  });
});

it('onRemoved hands over the last value, on a removal and on a death', () => {
  const context = createContext();
  const [a, b, c] = spawn(context, 3, (i) => ({ body: { mesh: `mesh ${i}` } }));
  const heard = [];
  context.onRemoved(body.mesh, (entity, mesh) => heard.push([entity, mesh, context.isAlive(entity)]));
  const stop = context.onRemoved(body, (_, { health }) => heard.push(health));
  context.remove(a, body);
  stop();
  context.destroyEntity(a);
  context.destroyEntity(b);
  context.remove(c, position);
  expect(heard).toEqual([[a, 'mesh 0', true], 100, [b, 'mesh 1', false]]);
});

describe('keys', () => {
  it('a primary key refuses a duplicate, and is freed by a change, a removal or a death', () => {
    const context = createContext();
    const [a, b] = spawn(context, 2, (i) => ({ name: `n${i}` }));
    context.set(a, name, 'n0');
    expectError(() => context.set(b, name, 'n0'), 'duplicate', `entity ${a} has the name "n0" already`);
    expect(context.getEntityByKey(name, 'n1')).toBe(b);
    context.set(a, name, 'other');
    context.set(b, name, 'n0');
    expect(context.tryGetEntityByKey(name, 'n1')).toBeUndefined();
    context.remove(a, name);
    context.destroyEntity(b);
    expectError(() => context.getEntityByKey(name, 'other'), 'unknown-key', 'no entity has the name "other"');
    expect(context.tryGetEntityByKey(name, 'n0')).toBeUndefined();
  });

  it('composite keys compare by value, member by member', () => {
    const { context, token, entity } = contextWith(primaryKey({ a: 'string', b: 'string', at: 'f32' }));
    context.set(entity, token, { a: 'x,', b: 'y', at: 0.1 });
    const other = context.createEntity({ it: { a: 'x', b: ',y', at: 0.1 } });
    expect(context.getEntityByKey(token, { at: 0.1, b: ',y', a: 'x' })).toBe(other);
    expectError(() => context.set(other, token, { a: 'x,', b: 'y', at: 0.1 }), 'duplicate');
  });

  it.each([
    [{ a: 'i32', b: 'i16' }, [-(2 ** 31), -1, 0, 2 ** 31 - 1], [-32768, -1, 0, 32767]],
    [{ a: 'u32', b: 'u32' }, [0, 1, 2 ** 32 - 2, 2 ** 32 - 1], [0, 1, 2 ** 32 - 2, 2 ** 32 - 1]],
  ])('no two keys of %j collide, even at the ends of their ranges', (type, as, bs) => {
    const { context, token } = contextWith(primaryKey(type));
    const keys = as.flatMap((a) => bs.map((b) => ({ a, b })));
    const entities = keys.map((key) => context.createEntity({ it: key }));
    expect(keys.map((key) => context.getEntityByKey(token, key))).toEqual(entities);
  });

  it('a default key can be taken only once, and a refused component leaves nothing', () => {
    const { context, token, entity } = contextWith(component({ id: primaryKey('u8'), level: field('u8') }));
    context.set(entity, token.level, 1);
    context.set(entity, token.level, 2);
    const other = context.createEntity();
    expectError(() => context.set(other, token.level, 1), 'duplicate', 'default it.id 0');
    expect(context.has(other, token)).toBe(false);
  });

  it('an index follows every change', () => {
    const context = createContext();
    const [here, there] = [
      { x: 1, y: 2 },
      { x: 2, y: 1 },
    ];
    const [a, b, c, d] = spawn(context, 4, () => ({ cell: here }));
    context.set(a, cell, there);
    context.set(a, cell, here);
    context.set(b, cell, there);
    context.destroyEntity(c);
    expect([here, there].map((at) => context.getEntitiesAssociatedWith(cell, at))).toEqual([[a, d], [b]]);
    context.remove(b, cell);
    expect(context.getEntitiesAssociatedWith(cell, there)).toEqual([]);
  });
});
