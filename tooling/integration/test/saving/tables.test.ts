import { defineSystem, replay, Stack, startRecording, Table } from '@orrery/runtime';
import { decodeSave, encodeSave, restoreSave } from '@orrery/serialization';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';

function start(version, state, more = {}) {
  const system = defineSystem({ key: 'wood', version, state, tick() {}, ...more });
  const stack = new Stack({ members: [system] });
  return { stack, state: () => stack.stateOf(system) };
}
const saveOf = ({ stack }) => decodeSave(encodeSave(stack.captureCheckpoint()));

it('a table goes through a replay file, whatever its keys', () => {
  const keys = ['', '$bigint', '__proto__', 'a"]\n\ud800', '7', 7, -0.5, 1e21];
  const tick = ({ trees }, { tickCount }) => void trees.set(keys[tickCount], { rings: BigInt(tickCount) });
  const [first, second] = [0, 1].map(() => start(1, { trees: new Table() }, { tick }));
  const recorder = startRecording(first.stack, { checkpointInterval: 3 });
  for (const _ of keys) first.stack.tick();
  const save = decodeSave(encodeSave(recorder.stop()));
  replay(second.stack, save.recording, { to: { tickCount: 7 } });
  expect(second.state().trees.get('__proto__')).toEqual({ rings: 2n });
  restoreSave(second.stack, saveOf(first));
  expect(keys.map((key) => second.state().trees.get(key).rings)).toEqual(keys.map((_, at) => BigInt(at)));
});

it('a patch turns an array into a table, edits it, and turns it back', () => {
  const plain = start(1, { trees: [{ age: 4 }, { age: 9 }] });
  const tabled = start(
    2,
    { trees: new Table() },
    { migrate: (saved) => ({ trees: new Table(saved.trees.entries()) }) },
  );
  restoreSave(tabled.stack, saveOf(plain));
  const edited = start(
    3,
    { n: 0, trees: new Table() },
    { migrate: ({ trees }) => ({ n: 1, trees: trees.set(5, { age: 1 }) }) },
  );
  restoreSave(edited.stack, saveOf(tabled));
  const back = start(
    4,
    { ages: [] },
    { migrate: ({ trees }) => ({ ages: [...trees].map(([id, { age }]) => [id, age]) }) },
  );
  restoreSave(back.stack, saveOf(edited));
  expect(back.state().ages).toEqual([
    [0, 4],
    [1, 9],
    [5, 1],
  ]);
});

it('a table that came without a new version is refused by name', () => {
  const tabled = start(1, { trees: new Table() });
  expectError(
    () => restoreSave(tabled.stack, saveOf(start(1, { trees: [] }))),
    'incompatible-checkpoint',
    '"trees"',
  );
});
