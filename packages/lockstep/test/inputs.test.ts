import { defineAction, defineInput } from '@orrery/lockstep';
import { defineEffect, defineGame, defineSystem, replay } from '@orrery/runtime';
import { decodeSave, encodeSave } from '@orrery/serialization';
import { describe, expect, it } from 'vitest';
import { chime, collect, createTable, grab, setups, shoot, stateOf } from './arena.js';

/** It notes the input, and looks for presses in its tick, as the manual advises. */
const pad = defineSystem({
  key: 'pad',
  version: 1,
  state: { value: null, seen: [], releases: 0, words: [] },
  tick(state, { emit }) {
    if (JSON.stringify(state.value) === JSON.stringify(state.seen.at(-1) ?? null)) return;
    state.seen.push(state.value);
    emit(change, state.value);
  },
});
const change = defineEffect('change');
const hold = defineInput({
  key: 'hold',
  parse: (value) => value,
  apply: (value, { stateOf }) => Object.assign(stateOf(pad), { value }),
  release({ stateOf }) {
    stateOf(pad).value = null;
    stateOf(pad).releases++;
  },
});
const say = defineAction({
  key: 'say',
  // It would refuse its own result.
  parse: ({ text }) => text.split(' '),
  apply: (words, { stateOf }) => void stateOf(pad).words.push(...words),
});
const game = defineGame({
  id: 'pad',
  version: 1,
  commands: [hold, say],
  create: () => ({ members: [pad], tickRate: 20 }),
});
const padOf = (peer) => peer.simulation.stateOf(pad);

it.each([
  ['a boolean', (isDown) => isDown],
  ['a number', (isDown) => Number(isDown)],
  ['a held input', (isDown) => isDown || undefined],
  ['a bit beside another', (isDown) => 4 + Number(isDown)],
  ['a field beside a moving mouse', (isDown, frame) => ({ isDown, aim: frame / 7 })],
])('every one-frame press of %s reaches a tick, also when a delay brings several at once', (_, inputOf) => {
  const table = createTable({ game, network: { jitterSeconds: 0.07 }, stallSeconds: 0 });
  const [a] = table.seat(2);
  table.run(10, (frame) => a.setInput(hold, inputOf(frame % 13 === 3, frame)));
  table.run(1);
  const downs = padOf(table.room).seen.map((value) => [true, 1, 5].includes(value?.isDown ?? value));
  expect(downs.filter((isDown, index) => isDown && !downs[index - 1])).toHaveLength(46);
  expect(downs.at(-1)).toBe(false);
});

it('a mouse that moves in every frame builds up no delay', () => {
  const table = createTable({ game });
  const [a] = table.seat(1);
  table.run(5, (frame) => {
    const aim = { x: frame, y: Math.sin(frame) };
    a.setInput(hold, aim);
    if (frame > 60) expect(frame - padOf(a).value.x).toBeLessThanOrEqual(4);
  });
});

describe.each(setups)('$name', ({ setup }) => {
  it('an input is released once when it is let go, and when its player disconnects or leaves', () => {
    const table = createTable({ game, ...setup });
    const [a, b] = table.seat(2, { game });
    const ends = [() => b.setInput(hold, undefined), () => b.transport.disconnect(1.5), () => b.dispose()];
    for (const [count, end] of ends.entries()) {
      b.setInput(hold, 'walk');
      table.run(3);
      expect(padOf(a)).toMatchObject({ value: 'walk', releases: count });
      end();
      table.run(1);
      expect(padOf(a)).toMatchObject({ value: null, releases: count + 1 });
    }
    const copy = game.start();
    replay(copy, a.toRecordings()[0]);
    expect(copy.stateOf(pad).releases).toBe(3);
  });

  it('a listener for confirmed effects hears each once, and no misprediction', () => {
    const table = createTable(setup);
    const [a, b] = table.seat(2);
    const heard = [];
    b.onRefused(() => {});
    b.simulation.onEffect(chime, {
      confirmedOnly: true,
      play: ({ payload, tick }) => heard.push([payload, tick <= b.confirmedTickCount]),
    });
    a.send(grab);
    table.run(0.1);
    b.send(grab);
    table.run(2);
    expect(heard).toEqual([[0, true]]);
  });
});

it('a recording holds what parse has kept, and a held input once', () => {
  const table = createTable({ game });
  const [a] = table.seat(1);
  a.send(say, { text: 'open sesame', padding: 'x'.repeat(10_000) });
  a.setInput(hold, 'y'.repeat(10_000));
  table.run(10);
  const { recording } = decodeSave(encodeSave(table.room.toRecordings()[0]), { maxBytes: 400_000 });
  expect(JSON.stringify(recording.commands.find(({ command }) => command.type === 'say'))).not.toContain(
    'xx',
  );
  const copy = game.start();
  replay(copy, recording);
  expect(copy.stateOf(pad).words).toEqual(['open', 'sesame']);
});

it('a recording counts what its arguments take in memory, not their text', () => {
  const keep = defineAction({ key: 'keep', parse: (value) => value, apply() {} });
  const bare = defineGame({ id: 'bare', version: 1, commands: [keep], create: game.create });
  const table = createTable({ game: bare, maxRecordingBytes: 2 ** 20 });
  const [a] = table.seat(1, { maxRecordingBytes: 0, mode: 'wait' });
  const lists = Array.from({ length: 3000 }, () => []);
  table.run(10, (frame) => frame % 30 === 0 && a.send(keep, lists));
  const { length } = table.room.toRecordings().flatMap(({ commands }) => commands);
  // All twenty have 180 KB of text, but an empty list takes at least 32 bytes.
  expect([length > 0, length * 3000 * 32 < 2 ** 20]).toEqual([true, true]);
});

it("a player's actions beyond the limit are refused, and the player stays", () => {
  const table = createTable({ limits: { maxActionsPerSecond: 5 } });
  const [a] = table.seat(1);
  const refusals = collect((listener) => a.onRefused(listener));
  table.run(4, (frame) => a.send(shoot, frame));
  table.run(1);
  const { length } = stateOf(table.room).shots;
  expect(length).toBeCloseTo(40, -0.6);
  expect([a.status, refusals.length, refusals[0].reason]).toEqual([
    'playing',
    240 - length,
    expect.stringContaining('5 actions a second'),
  ]);
});
