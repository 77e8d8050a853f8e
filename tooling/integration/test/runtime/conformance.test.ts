import { Random } from '@orrery/maths';
import { defineCommand, defineSystem, Stack } from '@orrery/runtime';
import { conformanceTests } from '@orrery/runtime/conformance';
import { requireInteger } from '@orrery/runtime/engine';
import { expect, it } from 'vitest';
import { describeConformance } from '../../src/conformance.js';

/** A random walk. `flaw` breaks one promise of the contract. */
function walk(flaw) {
  let instances = 0;
  const outside = new WeakMap();
  const walker = defineSystem({
    key: 'walker',
    version: 1,
    state: { position: 0, random: Random.create(1) },
    tick(state) {
      state.position += Random.int(state.random, -3, 4);
    },
  });
  const push = defineCommand({
    key: 'push',
    apply(by, stack) {
      stack.stateOf(walker).position += requireInteger('push', 'by', by);
    },
  });
  return {
    create() {
      const hidden = { count: flaw === 'unlike twins' ? instances++ : 0 };
      const drift = defineSystem({
        key: 'drift',
        version: 1,
        state: { total: 0 },
        tickRate: 30,
        tick(state) {
          state.total += flaw === 'hidden state' ? hidden.count++ : hidden.count;
        },
      });
      const stack = new Stack({ tickRate: 60, members: [walker, drift], commands: [push] });
      outside.set(stack, hidden);
      return stack;
    },
    mutators: {
      push: (stack) => stack.apply(push.create(flaw === 'no change' ? 0 : 5)),
      ...(flaw === 'unrecorded' ? { poke: (stack) => outside.get(stack).count++ } : {}),
    },
    refusals: {
      fraction(stack) {
        if (flaw === 'half done') stack.apply(push.create(1));
        stack.apply(push.create(0.5));
      },
    },
  };
}

describeConformance('a stack of systems', walk());

it.each([
  ['unlike twins', 'twin runs'],
  ['hidden state', 'same instance'],
  ['hidden state', 'fresh instance'],
  ['unrecorded', 'is recorded'],
  ['half done', 'failed operation'],
  ['no change', 'changed value'],
])('the suite catches %s in its check of %s', async (flaw, words) => {
  const { run } = conformanceTests(walk(flaw)).find(({ name }) => name.includes(words));
  await expect(run()).rejects.toMatchObject({ code: 'not-conformant' });
});
