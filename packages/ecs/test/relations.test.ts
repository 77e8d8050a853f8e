import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { createContext, eventsOf, registry, spawn } from './game.js';

const { likes, childOf } = registry;

it('both directions keep the order of adding, through churn and a restore', () => {
  const context = createContext();
  const [a, b, c, d] = spawn(context, 4);
  for (const [source, target] of [
    [c, a],
    [a, d],
    [b, a],
    [a, a],
    [a, b],
  ])
    context.addRelation(source, likes, target);
  for (let i = 0; i < 100; i++) {
    context.removeRelation(c, likes, a);
    context.addRelation(c, likes, a);
  }
  expect(context.addRelation(a, likes, d)).toBe(false);
  const copy = createContext();
  copy.restoreCheckpoint(structuredClone(context.captureCheckpoint()));
  for (const world of [context, copy]) {
    expect([world.getTargets(a, likes), world.getSources(a, likes)]).toEqual([
      [d, a, b],
      [b, a, c],
    ]);
  }
});

it('removing takes one pair or all, and an undefined target never means all', () => {
  const context = createContext();
  const [a, b, c] = spawn(context, 3);
  const fan = context.createEntity({ likes: [a, b, c] });
  const removals = [context.removeRelation(fan, likes, undefined), context.removeRelation(fan, likes, b)];
  expect([removals, context.getTargets(fan, likes)]).toEqual([
    [false, true],
    [a, c],
  ]);
  expect([context.removeRelation(fan, likes), context.removeRelation(fan, likes)]).toEqual([true, false]);
  expect([context.hasRelation(fan, likes), context.getTarget(fan, likes)]).toEqual([false, undefined]);
});

it("a dead target's pairs go, and whoever takes its slot inherits none", () => {
  const context = createContext();
  const idol = context.createEntity();
  const fan = context.createEntity({ likes: idol });
  const events = eventsOf(context.createGroup({ include: [likes] }));
  context.destroyEntity(idol);
  const heir = context.createEntity();
  expect([context.getTargets(fan, likes), context.getSources(heir, likes), events]).toEqual([
    [],
    [],
    [[fan, false]],
  ]);
  context.addRelation(fan, likes, heir);
  expect([context.hasRelation(fan, likes, idol), context.removeRelation(fan, likes, idol)]).toEqual([
    false,
    false,
  ]);
  expectError(() => context.addRelation(fan, likes, idol), 'dead-entity', String(idol));
});

it('an exclusive relation replaces its target without leaving its groups', () => {
  const context = createContext();
  const [first, second] = spawn(context, 2);
  const child = context.createEntity({ childOf: first });
  const events = eventsOf(context.createGroup({ include: [childOf] }));
  context.addRelation(child, childOf, second);
  context.destroyEntity(first);
  expect([context.getTargets(child, childOf), events]).toEqual([[second], []]);
  expectError(() => context.createEntity({ childOf: [child, second] }), 'invalid-argument', '2 targets');
});

it('a cascade goes down and not up, along long chains, wide families and cycles', () => {
  const context = createContext();
  const ancestor = context.createEntity();
  const root = context.createEntity({ childOf: ancestor });
  let last = root;
  for (let i = 0; i < 50_000; i++) last = context.createEntity({ childOf: last });
  spawn(context, 50_000, () => ({ childOf: root }));
  const fan = context.createEntity({ likes: last });
  const egg = context.createEntity();
  context.addRelation(egg, childOf, context.createEntity({ childOf: egg }));
  context.destroyEntity(root);
  context.destroyEntity(egg);
  expect(context.createGroup().toArray()).toEqual([ancestor, fan]);
  expect([context.getSources(ancestor, childOf), context.getTargets(fan, likes)]).toEqual([[], []]);
});
