import { Random } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { createContext, registry, spawn } from './game.js';

const { likes, childOf } = registry;

function createFamily(childCount) {
  const context = createContext();
  const [mother, aunt] = spawn(context, 2);
  const children = spawn(context, childCount, () => ({ childOf: mother }));
  return { context, mother, aunt, children };
}

it('moving one child among many copies two pages, and a restore puts it back in its place', () => {
  const { context, mother, aunt, children } = createFamily(20_000);
  const before = context.captureCheckpoint();
  context.addRelation(children[5000], childOf, aunt);
  const copied = context.captureCheckpoint().blocks.filter((block) => !before.blocks.includes(block));
  expect(copied.map(({ key }) => key)).toEqual(['relation:childOf:1', 'relation:childOf:4']);
  context.restoreCheckpoint(before);
  expect(context.getSources(mother, childOf)).toEqual(children);
  expect(context.getSources(aunt, childOf)).toEqual([]);
});

it('keeps the order of a plain list through churn that closes the gaps, and through any rewind', () => {
  const random = Random.create(18);
  const context = createContext();
  const entities = spawn(context, 12);
  const pick = () => entities[Random.int(random, 0, entities.length)];
  let list = [];
  const past = [];
  for (let step = 0; step < 30_000; step++) {
    // The first pair stays, so that the gaps pile up behind it.
    const [source, target] = [pick(), pick()];
    const at = list.findIndex((pair) => pair[0] === source && pair[1] === target);
    if (at > 0) context.removeRelation(source, likes, target);
    else context.addRelation(source, likes, target);
    if (at !== 0) list = at > 0 ? list.toSpliced(at, 1) : [...list, [source, target]];
    if (step % 1000 === 0) past.push([context.captureCheckpoint(), context.computeStateHash(), list]);
  }
  const pageCounts = past.map(
    ([{ blocks }]) => blocks.filter(({ key }) => key.startsWith('relation:')).length,
  );
  expect(Math.max(...pageCounts)).toBeLessThanOrEqual(2);
  for (let jump = 0; jump < 60; jump++) {
    const [checkpoint, hash, pairs] = past[Random.int(random, 0, past.length)];
    context.restoreCheckpoint(jump % 2 ? checkpoint : structuredClone(checkpoint));
    expect(context.computeStateHash()).toBe(hash);
    const entity = pick();
    const targets = pairs.filter(([source]) => source === entity).map(([, target]) => target);
    expect(context.getTarget(entity, likes)).toBe(targets[0]);
    expect(context.getTargets(entity, likes)).toEqual(targets);
    expect(context.getSources(entity, likes)).toEqual(
      pairs.filter(([, target]) => target === entity).map(([source]) => source),
    );
  }
});

it('refuses a checkpoint that keeps a page of pairs and drops one of their entities', () => {
  const { context, children } = createFamily(3);
  const whole = context.captureCheckpoint();
  context.destroyEntity(children[1]);
  const [entitiesWithoutIt] = context.captureCheckpoint().blocks;
  context.restoreCheckpoint(whole);
  const blocks = whole.blocks.map((block) => (block.key === 'entities:0' ? entitiesWithoutIt : block));
  expectError(() => context.restoreCheckpoint({ ...whole, blocks }), 'invalid-checkpoint', /not alive/);
});

it('opens state version 1, which holds a relation in one block', () => {
  const { context, mother, children } = createFamily(5000);
  const today = context.captureCheckpoint();
  const sources = Int32Array.from(children, (_, i) => i + 2).reverse();
  const relation = { key: 'relation:childOf', fields: { sources, targets: new Int32Array(5000) } };
  const blocks = [...today.blocks.filter(({ key }) => key.startsWith('entities:')), relation];
  const fresh = createContext();
  fresh.restoreCheckpoint({ ...today, info: { ...today.info, stateVersion: 1 }, blocks });
  expect(fresh.getSources(mother, childOf)).toEqual(children.toReversed());
});
