import { hashCheckpoint, replay, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  Context,
  defineRegistry,
  field,
  indexField,
  primaryKey,
  reactiveField,
  relation,
  tag,
} from '../src/index.js';
import { filters, NaiveModel } from './naive-model.js';

const registry = defineRegistry({
  age: field('i32'),
  health: reactiveField('u8', { default: 100 }),
  name: primaryKey('string'),
  cell: indexField('u8'),
  frozen: tag(),
  ballast: tag(),
  likes: relation(),
  childOf: relation({ exclusive: true, cascade: true }),
});
const parts = ['age', 'health', 'name', 'cell', 'frozen'];
const relations = ['likes', 'childOf'];
const collectorKeys = ['entered', 'left', 'hurt'];
const valueFor = (part, n) => ({ name: `n${n % 6}`, frozen: true })[part] ?? n % 3;
const pick = (list, n) => list[n % list.length];
const sorted = (list) => list.toSorted((a, b) => a - b);

// Idle entities fill most of the first page, so that the busy ones straddle two.
const BALLAST = 4092;
const start = (() => {
  const context = new Context({ registry });
  for (let i = 0; i < BALLAST; i++) context.createEntity({ ballast: true });
  return context.captureCheckpoint();
})();

function createWorld(checkpoint) {
  const context = new Context({ registry });
  const tokens = (names) => names.map((name) => registry[name]);
  const groups = filters.map(({ include, exclude }) =>
    context.createGroup({ include: tokens(include), exclude: tokens([...exclude, 'ballast']) }),
  );
  context.createCollector({ key: 'entered' }).watchEntitiesAddedTo(groups[1]);
  context.createCollector({ key: 'left' }).watchEntitiesRemovedFrom(groups[1]);
  context.createCollector({ key: 'hurt' }).watchChangesOf(registry.health);
  // Each mirror follows its group by events alone, and so shows a missing, doubled or early one.
  const mirrors = groups.map((group) => {
    const mirror = { members: new Set() };
    group.onChanged((entity, isAdded) => {
      expect(mirror.members.has(entity)).toBe(!isAdded);
      mirror.members[isAdded ? 'add' : 'delete'](entity);
    });
    context.onRestored(() => {
      mirror.members = new Set(group);
    });
    return mirror;
  });
  context.restoreCheckpoint(checkpoint);
  return { context, groups, mirrors };
}

/** Changes that may come at any time. Each is made to the context and to the model. */
const edits = {
  create(context, model, bits, n) {
    const values = Object.fromEntries(
      parts.filter((_, i) => bits & (1 << i)).map((part) => [part, valueFor(part, n)]),
    );
    if (values.name && model.holders('name', values.name).length > 0) {
      expectError(() => context.createEntity(values), 'duplicate');
    } else {
      expect(context.createEntity(values)).toBe(model.create(values));
    }
  },
  destroy(context, model, a) {
    const entity = pick(model.alive, a);
    context.destroyEntity(entity);
    model.destroy(entity);
    expectError(() => context.get(entity, registry.age), 'dead-entity');
  },
  set(context, model, a, b, n) {
    const [entity, part] = [pick(model.alive, a), pick(parts, b)];
    const value = valueFor(part, n);
    const set = () => context.set(entity, registry[part], value);
    if (part === 'name' && model.holders(part, value).some((other) => other !== entity)) {
      expectError(set, 'duplicate');
    } else {
      set();
      model.set(entity, part, value);
    }
  },
  add(context, model, a, b) {
    const [entity, part] = [pick(model.alive, a), pick(['age', 'health', 'cell', 'frozen'], b)];
    expect(context.add(entity, registry[part])).toBe(!model.has(entity, part));
    model.set(entity, part);
  },
  remove(context, model, a, b) {
    const [entity, part] = [pick(model.alive, a), pick(parts, b)];
    expect(context.remove(entity, registry[part])).toBe(model.has(entity, part));
    model.remove(entity, part);
  },
  link(context, model, a, b, n) {
    const [entity, target, name] = [pick(model.alive, a), pick(model.alive, b), pick(relations, n)];
    context.addRelation(entity, registry[name], target);
    model.link(entity, name, target);
  },
  unlink(context, model, a, b, n) {
    const [entity, name] = [pick(model.alive, a), pick(relations, n)];
    const target = model.targets(entity, name).slice(b % 3, (b % 3) + 1);
    context.removeRelation(entity, registry[name], ...target);
    model.unlink(entity, name, ...target);
  },
  clear(context, model, a) {
    context.getCollector(pick(collectorKeys, a)).clear();
    model.state[pick(collectorKeys, a)] = [];
  },
};

function applyEdit(context, model, [name, ...numbers]) {
  if (name === 'create' || model.alive.length > 0)
    model.change(() => edits[name](context, model, ...numbers));
}

function loop({ context, groups, mirrors }, model, index, inner) {
  const before = filters.map((filter) => model.members(filter));
  const waiting = [...before[index]];
  const matches = (entity) => model.members(filters[index]).includes(entity);
  const todo = [...inner];
  for (const entity of groups[index]) {
    while (waiting.length > 0 && !matches(waiting[0])) waiting.shift();
    expect(entity).toBe(waiting.shift());
    if (todo.length === 0) return;
    for (const edit of todo.splice(0, 2)) applyEdit(context, model, edit);
    groups.forEach((group, i) => {
      const known = [...new Set([...before[i], ...model.alive])];
      expect([group.size, known.filter((other) => group.has(other))]).toEqual([before[i].length, before[i]]);
      expect(mirrors[i].members).toEqual(new Set(before[i]));
    });
  }
  expect(waiting.filter(matches)).toEqual([]);
}

function describeWorld({ context, groups, mirrors }) {
  const alive = context.createGroup({ exclude: [registry.ballast] }).toArray();
  const slotted = (group) => {
    let entities;
    group.readColumns([], ({ slots, entityAt }) => {
      entities = Array.from(slots, entityAt);
    });
    return entities;
  };
  return {
    alive,
    values: alive.map((entity) => parts.map((part) => context.tryGet(entity, registry[part]))),
    pairs: alive.map((entity) =>
      relations.map((name) => [
        context.getTargets(entity, registry[name]),
        context.getSources(entity, registry[name]),
      ]),
    ),
    groups: groups.map((group, i) => [
      [...group],
      slotted(group),
      group.size,
      sorted([...mirrors[i].members]),
    ]),
    // A cascade collects in its own order, which the model does not imitate.
    collectors: collectorKeys.map((key) =>
      (key === 'left' ? sorted : Array.from)(context.getCollector(key).toArray()),
    ),
    names: [0, 1, 2, 3, 4, 5].map((n) => context.tryGetEntityByKey(registry.name, `n${n}`)),
    cells: [0, 1, 2].map((n) => context.getEntitiesAssociatedWith(registry.cell, n)),
  };
}

function describeModel(model) {
  const { alive, state } = model;
  return {
    alive,
    values: alive.map((entity) => parts.map((part) => state.entities[entity][part])),
    pairs: alive.map((entity) =>
      relations.map((name) => [model.targets(entity, name), model.sources(entity, name)]),
    ),
    groups: filters.map((filter) => model.members(filter)).map((all) => [all, all, all.length, sorted(all)]),
    collectors: collectorKeys.map((key) => (key === 'left' ? sorted(state[key]) : state[key])),
    names: [0, 1, 2, 3, 4, 5].map((n) => model.holders('name', `n${n}`)[0]),
    cells: [0, 1, 2].map((n) => model.holders('cell', n)),
  };
}

const number = fc.noBias(fc.nat(959));
const edit = fc.tuple(
  fc.noBias(fc.constantFrom('create', 'create', 'set', 'link', ...Object.keys(edits))),
  number,
  number,
  number,
);
const step = fc.oneof(
  { weight: 8, arbitrary: edit },
  { weight: 1, arbitrary: fc.tuple(fc.constant('loop'), number, fc.array(edit, { maxLength: 10 })) },
  { weight: 3, arbitrary: fc.tuple(fc.constantFrom('save', 'save', 'restore', 'reload', 'raw'), number) },
);
const script = (arbitrary) => fc.array(arbitrary, { maxLength: 150, size: 'max' });

it('agrees with a naive model over random edits, loops, raw writes and restores', () => {
  const run = (steps) => {
    let world = createWorld(start);
    const model = new NaiveModel(BALLAST);
    const saves = [{ checkpoint: start, state: structuredClone(model.state) }];
    for (const current of steps) {
      const [name, n, inner] = current;
      if (name === 'save') {
        saves.push({ checkpoint: world.context.captureCheckpoint(), state: structuredClone(model.state) });
      } else if (name === 'restore' || name === 'reload') {
        const { checkpoint, state } = pick(saves.slice(-4), n);
        if (name === 'reload') world = createWorld(structuredClone(checkpoint));
        else world.context.restoreCheckpoint(checkpoint);
        model.state = structuredClone(state);
        expect(world.context.computeStateHash()).toBe(hashCheckpoint(checkpoint));
      } else if (name === 'raw') {
        world.groups[1].writeColumns([registry.age], ({ slots }, ages) => {
          for (const slot of slots) ages[slot] += n;
        });
        for (const entity of model.members(filters[1])) model.state.entities[entity].age += n;
      } else if (name === 'loop') {
        loop(world, model, n % filters.length, inner);
      } else {
        applyEdit(world.context, model, current);
      }
      expect(describeWorld(world)).toEqual(describeModel(model));
    }
  };
  fc.assert(fc.property(script(step), run), { seed: 5, numRuns: 150 });
});

it('any recorded sequence of edits replays to the same world', () => {
  const run = (steps) => {
    const [world, copy] = [createWorld(start), createWorld(start)];
    const model = new NaiveModel(BALLAST);
    const recorder = startRecording(world.context, { audit: true });
    for (const current of steps) applyEdit(world.context, model, current);
    replay(copy.context, structuredClone(recorder.stop()));
    expect(describeWorld(copy)).toEqual(describeModel(model));
  };
  fc.assert(fc.property(script(edit), run), { seed: 6, numRuns: 40 });
});
