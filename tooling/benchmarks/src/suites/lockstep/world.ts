import { type Controls, defineBreach, plantCharge, presence, steer, useDoor } from '@orrery/breach';
import { LockstepClient, MemoryNetwork, Room } from '@orrery/lockstep';
import { Random } from '@orrery/maths';
import { defineGame, type Game, type Stack } from '@orrery/runtime';
import { millisecondsOf } from '../../measure.js';

export const PLAYERS: readonly number[] = [0, 1, 2, 3];
export const WARM_UP_SECONDS = 3;
export const SECONDS = 4;
/** By then a gas leak has become a steady fire. */
const BUSY_TICK = 500;

export function controlsOf(random: Random): Controls {
  const axis = (): Controls['x'] => Random.int(random, -1, 2) as Controls['x'];
  return { x: axis(), y: axis(), aim: Random.int(random, 0, 64), isSpraying: false, isWorking: false };
}

/** The sample game, started at a busy moment, with four crew members walking about. */
export function busyGame(stations: number = 1): Game {
  const game = defineBreach({ stations });
  const stack = game.start();
  const random = Random.create(1);
  for (const player of PLAYERS) stack.apply(presence.create({ player, args: 'join' }));
  while (stack.tickCount < BUSY_TICK) {
    if (stack.tickCount % 15 === 0)
      for (const player of PLAYERS) stack.apply(steer.create({ player, args: controlsOf(random) }));
    stack.tick();
  }
  const busy = stack.captureCheckpoint();
  const start = (): Stack => {
    const fresh = game.start();
    fresh.restoreCheckpoint(busy);
    return fresh;
  };
  return { ...game, start };
}

/** The sample game's commands and tick rate around an empty world: what a room costs besides its ticks. */
export function hollowGame(): Game {
  const game = defineBreach();
  const { tickRate } = game.start().info;
  return defineGame({
    id: 'hollow',
    version: 1,
    commands: game.commands!.map((command) => ({ ...command, apply() {} })),
    create: () => ({ members: [], tickRate }),
  });
}

/** The milliseconds that a second of a game's ticks take, with nothing else, over the seconds that `rooms` measures. */
export function costOfTicks(game: Game): number {
  const stack = game.start();
  const simulate = (seconds: number): void => {
    for (let tick = 0; tick < seconds * stack.info.tickRate; tick++) stack.tick();
  };
  simulate(WARM_UP_SECONDS);
  return millisecondsOf(() => simulate(SECONDS)) / SECONDS;
}

/** A player's frame: on average three changes of input a second, and an action every two seconds. */
export function act(client: LockstepClient, random: Random, seconds: number): void {
  if (client.status !== 'playing') return;
  if (Random.chance(random, 3 * seconds)) client.setInput(steer, controlsOf(random));
  if (Random.chance(random, seconds / 2)) client.send(Random.chance(random, 0.9) ? useDoor : plantCharge);
}

/** Plays a match of four as fast as it can, which has the compiler optimise all that a room does. */
export function playInMemory(game: Game, seconds: number): void {
  const [room, network, random] = [new Room({ game }), new MemoryNetwork(), Random.create(5)];
  const clients = PLAYERS.map(
    () => new LockstepClient({ game, mode: 'wait', transport: network.createTransport(room) }),
  );
  for (const client of clients) client.onRefused(() => {});
  for (let frame = 0; frame < 60 * seconds; frame++) {
    for (const client of clients) act(client, random, 1 / 60);
    for (const each of [network, room, ...clients]) each.update(1 / 60);
  }
  for (const each of [room, ...clients]) each.dispose();
}
