import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { LockstepClient, type SharedGame } from '@orrery/lockstep';
import { createNodeWebSocketTransport } from '@orrery/lockstep/node';
import { Random } from '@orrery/maths';
import type { Game } from '@orrery/runtime';
import { median, type Row } from '../../measure.js';
import type { Usage } from './relay-process.js';
import { act, busyGame, costOfTicks, hollowGame, PLAYERS, SECONDS, WARM_UP_SECONDS } from './world.js';

/** As many as the one process that plays for all of them can keep up with. */
const [AUTHORITY_ROOMS, ORDERING_ROOMS] = [4, 50];

/** The milliseconds of CPU, all threads, that a relay process spends on one simulated second of one room. */
async function costOfRoom(game: SharedGame, rooms: number, isAuthority: boolean): Promise<number> {
  const { moduleUrl } = await import('./relay-process.js');
  const program = `import(${JSON.stringify(moduleUrl)}).then((module) => module.serve(${isAuthority}))`;
  const relay = spawn(process.execPath, ['-e', program], { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  const [url] = await once(relay, 'message');
  const clients = Array.from({ length: rooms * PLAYERS.length }, (_, index) => {
    const transport = createNodeWebSocketTransport(`${url}/room-${index % rooms}`);
    const client = new LockstepClient({ game, transport, mode: 'wait', maxRecordingBytes: 0 });
    client.onRefused(() => {});
    return client;
  });
  const random = Random.create(4);
  async function play(seconds: number): Promise<Usage> {
    for (let last = performance.now(), end = last + 1000 * seconds; last < end; ) {
      await sleep(16);
      const delta = (performance.now() - last) / 1000;
      last += 1000 * delta;
      for (const client of clients) {
        act(client, random, Math.min(delta, 0.25));
        client.update(delta);
      }
    }
    relay.send('usage');
    return (await once(relay, 'message'))[0];
  }
  try {
    const [before, after] = [await play(WARM_UP_SECONDS), await play(SECONDS)];
    if (clients.some(({ status }) => status !== 'playing')) throw new Error('a client is not playing');
    const roomSeconds = (after.ticks - before.ticks) / clients[0]!.simulation.info.tickRate;
    return (after.cpuMilliseconds - before.cpuMilliseconds) / roomSeconds;
  } finally {
    for (const client of clients) client.dispose();
    relay.kill();
  }
}

/** As many worlds as there are rooms, ticking in real time with no room or socket. Between ticks, caches go cold. */
async function costOfPacedTicks(game: Game): Promise<number> {
  const stacks = Array.from({ length: AUTHORITY_ROOMS }, () => game.start());
  const { tickRate } = stacks[0]!.info;
  let before = process.cpuUsage();
  for (let tick = -WARM_UP_SECONDS * tickRate; tick < SECONDS * tickRate; tick++) {
    if (tick === 0) before = process.cpuUsage();
    if (tick >= 0) await sleep(1000 / tickRate);
    for (const stack of stacks) stack.tick();
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / SECONDS / stacks.length;
}

export async function measureRooms(): Promise<Omit<Row, 'name'>> {
  const game = busyGame();
  const plain = costOfTicks(game);
  // A relay that only orders never sees the world, so its players send the game's commands into an empty one.
  const ordering = await costOfRoom(hollowGame(), ORDERING_ROOMS, false);
  const authority = await costOfRoom(game, AUTHORITY_ROOMS, true);
  return {
    unit: 'ms of CPU a second for a four-player room with an authority',
    ours: authority,
    baseline: plain,
    baselineName: 'its ticks alone',
    target: 2,
    details: {
      'its ticks alone again, once the compiler has finished, ms a second': median(
        [0, 1, 2, 3, 4].map(() => costOfTicks(game)),
      ),
      'those ticks in real time, ms of CPU a second': await costOfPacedTicks(game),
      'a room that only orders, ms of CPU a second': ordering,
    },
  };
}
