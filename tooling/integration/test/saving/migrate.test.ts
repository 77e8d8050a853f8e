import { PhysicsContext } from '@orrery/physics';
import { defineGame, defineMember, defineSystem, replay, Stack, startRecording } from '@orrery/runtime';
import { decodeSave, encodeSave, restoreSave } from '@orrery/serialization';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';

const bodies = defineMember('physics');
const bankWith = (options) =>
  defineSystem({ key: 'bank', version: 1, state: { gold: 0 }, options, tick: (state) => void state.gold++ });
const bank = bankWith();
const wall = { shape: { type: 'sphere', radius: 1 } };

const start = (version, migrate) =>
  defineGame({
    id: 'miner',
    version,
    migrate,
    create: () => ({ members: [bodies.use(new PhysicsContext()), bank] }),
  }).start();

function saveOf(stack) {
  for (let tick = 0; tick < 3; tick++) stack.tick();
  return decodeSave(encodeSave(stack.captureCheckpoint()));
}

it("a game's migrate sees the loaded stack and the save's version, before onRestored", () => {
  let added;
  const stack = start(4, ({ get, stateOf }, savedVersion) => {
    stateOf(bank).gold *= 10 * savedVersion;
    added = get(bodies).createBody(wall);
  });
  const seen = [];
  stack.onRestored(() => seen.push(stack.stateOf(bank).gold));
  restoreSave(stack, saveOf(start(2)));
  expect([seen, stack.tickCount, added.position.y]).toEqual([[60], 3, 0]);

  const again = start(4, () => expect.unreachable());
  restoreSave(again, saveOf(stack));
  expect(again.computeStateHash()).toBe(stack.computeStateHash());
});

it.each([
  ['throws', () => JSON.parse(''), SyntaxError],
  ['leaves NaN', (state) => Object.assign(state, { gold: Number.NaN }), 'state.gold is NaN'],
])('a migrate that %s leaves the game and the save as they were', (_, spoil, error) => {
  const stack = start(2, ({ get, stateOf }) => {
    get(bodies).createBody(wall);
    spoil(stateOf(bank));
  });
  stack.tick();
  const [hash, save] = [stack.computeStateHash(), saveOf(start(1))];
  const copy = structuredClone(save);
  expect(() => restoreSave(stack, save)).toThrow(error);
  expect([stack.computeStateHash(), save]).toEqual([hash, copy]);
  stack.tick();
  expect(stack.stateOf(bank).gold).toBe(2);
});

it('an async migrate is refused', () => {
  const stack = start(2, async () => {});
  expectError(() => restoreSave(stack, saveOf(start(1))), 'invalid-argument', 'async');
  expect(stack.tickCount).toBe(0);
});

it('plain stacks migrate by their own versions, inner ones first', () => {
  const calls = [];
  const create = (version) => {
    const optionsOf = (name) => version && { version, migrate: (_, saved) => calls.push(`${name} ${saved}`) };
    const inner = new Stack({ members: [bank], ...optionsOf('inner') });
    return new Stack({ members: [{ name: 'inner', simulation: inner }], ...optionsOf('outer') });
  };
  const [old, stack] = [saveOf(create(0)), create(1)];
  expectError(() => stack.restoreCheckpoint(old.checkpoint), 'incompatible-checkpoint', 'version 1');
  expectError(() => replay(stack, startRecording(create(0)).stop()), 'other-rules', 'was version 0');
  restoreSave(stack, old);
  restoreSave(create(2), saveOf(stack));
  expect(calls).toEqual(['inner 0', 'outer 0', 'inner 1', 'outer 1']);
  expectError(() => restoreSave(stack, saveOf(create(2))), 'incompatible-checkpoint', 'version 2');
  expectError(() => new Stack({ members: [], migrate() {} }), 'invalid-argument', 'version of 1');
});

it.each([undefined, { rate: 1 }])("restoreSave gives a save with the options %o today's", (options) => {
  const [stack, twin] = [0, 1].map(() => new Stack({ members: [bankWith({ rate: 2 })] }));
  restoreSave(stack, saveOf(new Stack({ members: [bankWith(options)] })));
  saveOf(twin);
  expect(stack.computeStateHash()).toBe(twin.computeStateHash());
});

it("a file keeps the nested members of a user's own simulation", () => {
  const create = () => {
    const inner = new Stack({ members: [bank] });
    const own = { info: inner.info, tickCount: 0 };
    for (const name of ['tick', 'apply', 'captureCheckpoint', 'restoreCheckpoint'])
      own[name] = (value) => inner[name](value);
    return { inner, stack: new Stack({ members: [{ name: 'own', simulation: own }] }) };
  };
  const { inner, stack } = create();
  restoreSave(stack, saveOf(create().stack));
  expect(inner.stateOf(bank).gold).toBe(3);
});
