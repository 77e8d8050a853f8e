import { defineCommand, defineMember, defineSystem, replay, Stack, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it, vi } from 'vitest';
import { createContext, registry, spawn } from './game.js';

const { body, age } = registry;
const ecs = defineMember('ecs');

function fail() {
  throw new Error('oops');
}

function createWatched() {
  const errors = [];
  return { errors, context: createContext({ onError: (error) => errors.push(error) }) };
}

function createFailing() {
  const { context, errors } = createWatched();
  const seen = [];
  context.onValueChanged(body.health, fail);
  context.onValueChanged(body.health, ({ newValue }) => seen.push(newValue));
  return { context, errors, seen };
}

describe('a listener that throws', () => {
  it('stops neither the change nor the other listeners, and the caller still gets its id', () => {
    const { context, errors, seen } = createFailing();
    const entity = context.createEntity({ body: { health: 1 } });
    context.set(entity, body.health, 2);
    context.tick();
    expect([seen, errors.map(({ message }) => message)]).toEqual([
      [1, 2],
      ['oops', 'oops'],
    ]);
  });

  it('is logged if there is no handler, as is a handler that throws', () => {
    const log = vi.spyOn(console, 'error').mockImplementation(() => {});
    for (const context of [createContext(), createContext({ onError: fail })]) {
      context.createGroup().onChanged(fail);
      context.createEntity();
    }
    expect(log).toHaveBeenCalledTimes(2);
    log.mockRestore();
    expectError(() => createContext({ onError: true }), 'invalid-argument', 'onError');
  });

  it('leaves a recording whole', () => {
    const [live, copy] = [createFailing(), createFailing()];
    const recorder = startRecording(live.context);
    live.context.createEntity({ body: {} });
    live.context.tick();
    replay(copy.context, recorder.stop());
    expect([copy.context.computeStateHash(), copy.errors.length]).toEqual([
      live.context.computeStateHash(),
      1,
    ]);
  });

  it('undoes a game command, and faults a tick', () => {
    const { context, errors, seen } = createFailing();
    const create = () => void context.createEntity({ body: {} });
    const command = defineCommand({ key: 'create', apply: create });
    const system = defineSystem({ key: 'creator', version: 1, state: {}, tick: create });
    const stack = new Stack({ members: [ecs.use(context), system], commands: [command] });
    const hash = stack.computeStateHash();
    expect(() => stack.apply(command.create())).toThrow('oops');
    expect(stack.computeStateHash()).toBe(hash);
    expect(() => stack.tick()).toThrow('oops');
    expectError(() => stack.tick(), 'faulted');
    expect([errors, seen]).toEqual([[], [100, 100]]);
  });

  it('does not fail a restore, or hide it from the other listeners', () => {
    const { context, errors } = createWatched();
    const checkpoint = context.captureCheckpoint();
    const counts = [];
    context.onRestored(fail);
    context.onRestored(() => counts.push(context.entityCount));
    context.createEntity();
    context.restoreCheckpoint(checkpoint);
    expect([counts, errors.length]).toEqual([[0], 1]);
  });
});

describe('listeners that set each other off', () => {
  it.each([1, 50])('are stopped, and the context goes on (%i events from each)', (fanOut) => {
    const { context, errors } = createWatched();
    const entity = context.createEntity({ body: {} });
    const stop = context.onValueChanged(body.health, () => {
      for (let i = 0; i < fanOut; i++) context.set(entity, body.health, context.get(entity, body.health) + 1);
    });
    context.set(entity, body.health, 0);
    expect(errors.map(({ code }) => code)).toEqual(['limit-exceeded']);
    stop();
    const seen = [];
    context.onValueChanged(body.health, ({ newValue }) => seen.push(newValue));
    context.set(entity, body.health, -1);
    expect(seen).toEqual([-1]);
  });

  it('may run through a long chain that ends', () => {
    const { context, errors } = createWatched();
    const entities = spawn(context, 50_000, (i) => ({ age: i }));
    context.onRemoved(age, (_, i) => i + 1 < entities.length && context.destroyEntity(entities[i + 1]));
    context.destroyEntity(entities[0]);
    expect([context.entityCount, errors]).toEqual([0, []]);
  });
});

it('a key reports its old value, however it is replaced', () => {
  const context = createContext();
  const heard = [];
  context.onValueChanged(registry.name, ({ oldValue, newValue }) => heard.push([oldValue, newValue]));
  context.onValueChanged(registry.cell, ({ oldValue }) => heard.push(oldValue));
  const entity = context.createEntity({ name: 'a' });
  context.set(entity, registry.name, 'b');
  context.set(entity, registry.name, 'b');
  context.apply({ type: 'set', args: { entity, component: 'name', values: { value: 'c' } } });
  context.add(entity, registry.cell);
  context.set(entity, registry.cell, { x: 1, y: 2 });
  expect(heard).toEqual([[undefined, 'a'], ['a', 'b'], ['b', 'c'], undefined, { x: 0, y: 0 }]);
});
