import { defineGame, defineSystem } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { startScene } from '../src/index.js';

const holding = (key, seed) => defineSystem({ key, version: 1, state: { seed }, tick() {} });
const scene = { name: 'plain', options: ['sleep'], createMembers: ({ seed }) => [holding('scene', seed)] };

it("puts a game's members after the scene's, and gives both the seed", () => {
  const game = defineGame({
    id: 'game',
    version: 1,
    create: ({ seed }) => ({ members: [holding('game', seed)] }),
  });
  const { members } = startScene(scene, { seed: 3, game, workers: undefined }).captureCheckpoint();
  expect(members.map(({ name, checkpoint }) => [name, checkpoint.header.state.seed])).toEqual([
    ['scene', 3],
    ['game', 3],
  ]);
});

it('refuses an option that the scene would ignore', () => {
  expectError(() => startScene(scene, { workers: 2 }), 'invalid-argument', 'It takes "seed", "sleep"');
});
