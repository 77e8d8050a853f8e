import { fileURLToPath } from 'node:url';
import { decodeSave, encodeSave, restoreSave } from '@orrery/serialization';
import { readSave } from '@orrery/serialization/fs';
import { expect, it } from 'vitest';
import { createGame, play } from './old-game.js';

// The first release wrote this file, in state version 1. It is never written again.
const save = await readSave(fileURLToPath(new URL('state-1.replay.orrery', import.meta.url)));

const describe = ({ physics, clock, handles: { level, floor, thigh, bob, hero, rope, leg } }) => [
  [level.getCells(), floor.position, thigh.position, bob.shape, hero.position, hero.velocity],
  [rope.force, leg.linkIds, physics.getCoroutineState(clock)],
];

/** To three decimals, because the solver's rules have changed since the save was made. */
const roughly = (data) =>
  JSON.stringify(data, (_, value) => (typeof value === 'number' ? +value.toFixed(3) : value));

it.each([undefined, 'rope'])(
  'set-up handles work in a save without identities, and in its later saves (key: %s)',
  (key) => {
    const [played, loaded, reloaded] = [createGame(), createGame(key), createGame(key)];
    play(played);
    restoreSave(loaded.physics, save);
    expect(roughly(describe(loaded))).toEqual(roughly(describe(played)));
    for (let tick = 0; tick < 30; tick++) loaded.physics.tick();
    restoreSave(reloaded.physics, decodeSave(encodeSave(loaded.physics.captureCheckpoint())));
    expect(describe(reloaded)).toEqual(describe(loaded));
    expect(reloaded.physics.computeStateHash()).toBe(loaded.physics.computeStateHash());
  },
);

it('a handle from play does not pass to what has its id there, and set-up handles come back', () => {
  const game = createGame();
  const { physics, handles } = game;
  const [start, { identity }] = [physics.captureCheckpoint(), handles.bob];
  physics.tick();
  const shot = physics.createBody({ shape: { type: 'sphere', radius: 0.1 } });
  handles.bob.destroy();
  restoreSave(physics, save);
  expect([shot.isAlive, physics.getBody(shot.id).shape.type, handles.bob.isAlive]).toEqual([
    false,
    'cuboid',
    true,
  ]);
  physics.restoreCheckpoint(start);
  expect([handles.bob.identity, handles.bob.shape.radius]).toEqual([identity, expect.closeTo(0.4)]);
});

it('an object has one identity in the checkpoints of an old replay', () => {
  const { physics, handles } = createGame();
  const identities = [save.recording.start, save.checkpoint].map((checkpoint) => {
    physics.restoreCheckpoint(checkpoint);
    return [handles.thigh, handles.rope, handles.leg, handles.level].map(({ identity }) => identity);
  });
  expect(identities[1]).toEqual(identities[0]);
});
