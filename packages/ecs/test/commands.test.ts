import {
  defineCommand,
  defineEffect,
  defineMember,
  defineSystem,
  replay,
  Stack,
  startRecording,
} from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { createContext, eventsOf, registry, spawn } from './game.js';

const { position, age, body, frozen, sprite, items } = registry;
const ecs = defineMember('ecs');

function replayInto(copy, recorder) {
  const recording = structuredClone(recorder.stop());
  replay(copy, recording);
  return recording.commands.map(({ command }) => command.type);
}

describe('recording', () => {
  it('covers refs and codecs, and leaves out transient values and what changes nothing', () => {
    const [context, copy] = [createContext(), createContext()];
    const recorder = startRecording(context, { audit: true });
    const mesh = new Map();
    const entity = context.createEntity({ sprite: mesh, body: { mesh }, items: ['axe'] });
    context.getOrAdd(entity, position).y = 4;
    context.set(entity, body.mesh, new Set());
    context.remove(entity, sprite);
    context.add(entity, body);
    context.remove(entity, frozen);
    expect(replayInto(copy, recorder)).toEqual(['createEntity', 'set', 'set']);
    expect([copy.get(entity, position), copy.get(entity, items)]).toEqual([{ x: 0, y: 4 }, ['axe']]);
    expect([context.get(entity, body.mesh), copy.get(entity, body.mesh)]).toEqual([new Set(), undefined]);
  });

  it("replays what listeners change once, also from inside the host's loop", () => {
    const [context, copy] = [createContext(), createContext()];
    for (const world of [context, copy]) {
      spawn(world, 3, () => ({ body: {} }));
      world
        .createGroup({ include: [frozen] })
        .onChanged(() => world.createEntity({ age: world.entityCount }));
    }
    const recorder = startRecording(context, { audit: true });
    for (const entity of context.createGroup({ include: [body] })) {
      context.add(entity, frozen);
      context.destroyEntity(entity);
    }
    expect(replayInto(copy, recorder)).toHaveLength(6);
    expect(copy.entityCount).toBe(6);
  });

  it('refuses writeColumns and set-up from outside', () => {
    const context = createContext();
    context.createEntity({ age: 1 });
    const group = context.createGroup({ include: [age] });
    startRecording(context, { audit: true });
    expectError(() => group.writeColumns([age], () => {}), 'unrecorded-write', 'inside a system');
    expectError(() => context.createCollector({ key: 'late' }), 'recording');
  });
});

describe('in a stack', () => {
  it("systems' changes and raw writes replay without being recorded", () => {
    const grow = defineSystem({
      key: 'grow',
      version: 1,
      state: {},
      tick(_, { get }) {
        get(ecs).createEntity({ age: 0 });
        get(ecs)
          .createGroup({ include: [age] })
          .writeColumns([age], ({ slots }, ages) => {
            for (const slot of slots) ages[slot]++;
          });
      },
    });
    const [stack, copy] = [0, 1].map(() => new Stack({ members: [ecs.use(createContext()), grow] }));
    const recorder = startRecording(stack, { audit: true });
    const first = stack.get(ecs).createEntity({ age: 10 });
    for (let i = 0; i < 5; i++) stack.tick();
    expect(replayInto(copy, recorder)).toEqual(['createEntity']);
    expect([copy.get(ecs).get(first, age), copy.get(ecs).entityCount]).toEqual([15, 6]);
  });

  it.each(['alone', 'in a loop'])(
    'a failed game command is undone whole, transient values too (%s)',
    (where) => {
      const context = createContext();
      const [a, b, c] = spawn(context, 3, (i) => ({
        age: i,
        sprite: `sprite ${i}`,
        body: { mesh: `mesh ${i}` },
      }));
      const group = context.createGroup({ include: [age, sprite] });
      const wreck = defineCommand({
        key: 'wreck',
        apply() {
          context.remove(b, sprite);
          group.writeColumns([age], (_, ages) => ages.fill(9));
          context.destroyEntity(a);
          context.set(b, body.mesh, 'other');
          context.createEntity({ age: 1, sprite: 'new' });
          throw new Error('no');
        },
      });
      const stack = new Stack({ members: [ecs.use(context)], commands: [wreck] });
      const hash = stack.computeStateHash();
      const visited = [];
      for (const entity of where === 'alone' ? group.toArray() : group) {
        visited.push(entity);
        expect(() => stack.apply(wreck.create())).toThrow('no');
      }
      expect([stack.computeStateHash(), visited, [...group]]).toEqual([hash, [a, b, c], [a, b, c]]);
      expect(
        [a, b].flatMap((entity) => [context.get(entity, sprite), context.get(entity, body.mesh)]),
      ).toEqual(['sprite 0', 'mesh 0', 'sprite 1', 'mesh 1']);
    },
  );

  it('a view that heard of a failed command is told to catch up', () => {
    const context = createContext();
    const fail = defineCommand({ key: 'fail', apply: () => context.get(context.createEntity(), age) });
    const stack = new Stack({ members: [ecs.use(context)], commands: [fail] });
    const heard = eventsOf(context.createGroup());
    context.onRestored(() => heard.push(context.entityCount));
    expectError(() => stack.apply(fail.create()), 'missing-component');
    stack.tick();
    expect(heard).toEqual([[expect.any(Number), true], 0]);
  });

  it('a listener may emit effects, also when the host made the change', () => {
    const context = createContext();
    const stack = new Stack({ members: [ecs.use(context)] });
    const ouch = defineEffect('ouch');
    const heard = [];
    stack.onEffect(ouch, { play: ({ payload }) => heard.push(payload) });
    context.onValueChanged(body.health, ({ newValue }) => stack.emit(ouch, newValue));
    context.createEntity({ body: { health: 3 } });
    expect(heard).toEqual([3]);
  });
});

it('a bad command is refused, and changes nothing', () => {
  const context = createContext();
  const entity = context.createEntity({ age: 1 });
  const [hash, events] = [context.computeStateHash(), eventsOf(context.createGroup())];
  const refusals = [
    ['set', undefined, 'invalid-argument'],
    ['set', { entity, component: 'agee' }, 'unknown-component'],
    ['set', { entity, component: 'likes' }, 'invalid-argument'],
    ['set', { entity, component: 'sprite' }, 'invalid-argument'],
    ['set', { entity, component: 'body', values: { mesh: 1 } }, 'invalid-argument'],
    ['set', { entity, component: 'age', values: { years: 1 } }, 'unknown-field'],
    ['set', { entity, component: 'age', values: 3 }, 'invalid-argument'],
    ['remove', { entity: entity + 1, component: 'age' }, 'dead-entity'],
    ['createEntity', { components: { age: 1 } }, 'invalid-argument'],
    ['createEntity', { components: [null] }, 'invalid-argument'],
    ['createEntity', { relations: [{ relation: 'age', target: entity }] }, 'invalid-argument'],
    ['addRelation', { entity, relation: 'likes' }, 'invalid-argument'],
    ['clearCollector', { key: 'none' }, 'unknown-collector'],
  ];
  for (const [type, args, code] of refusals)
    expectError(() => context.apply({ type, args }), code, `${type}:`);
  expect([context.computeStateHash(), events]).toEqual([hash, []]);
});
