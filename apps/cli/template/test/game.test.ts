import { checkDeterminism } from '@orrery/runtime';
import { expect, test } from 'vitest';
import { drive, game, match, presence, shoot, steer } from '../src/game.ts';

test('a match in which one player shoots and another drives is deterministic', async () => {
  const world = game.start();
  for (const player of [0, 1]) world.apply(presence.create({ player, args: 'join' }));
  const beforeTick = (tickCount: number) => {
    if (tickCount === 30) world.apply(shoot.create({ player: 0, args: undefined }));
    if (tickCount === 30) world.apply(drive.create({ player: 1, args: undefined }));
    world.apply(
      steer.create({ player: 1, args: { forward: Number(tickCount > 30), right: 0, jump: false } }),
    );
  };
  expect(await checkDeterminism(world, { ticks: 240, beforeTick })).toBeUndefined();
  expect(new Set(Object.values(world.stateOf(match).paint))).toEqual(new Set([0, 1]));
}, 120_000);
