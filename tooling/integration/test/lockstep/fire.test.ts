import { FireSimulation } from '@orrery/fire-gpu';
import { defineAction, LockstepClient, MemoryNetwork, Room } from '@orrery/lockstep';
import { defineGame, defineMember } from '@orrery/runtime';
import { expect, it } from 'vitest';
import { device } from '../fire/device.js';

const fire = defineMember('fire');
const light = defineAction({
  key: 'light',
  apply: (_, { get }, player) =>
    get(fire).registerChange({ cell: 6 + 7 * player, material: 'storage', heat: 15 }),
});
const game = defineGame({
  id: 'bonfire',
  version: 1,
  commands: [light],
  create: () => ({
    members: [fire.use(new FireSimulation({ device, size: { x: 5, y: 4, z: 2 }, tickRate: 20 }))],
  }),
});

it('GPU fire is awaited, predicted and rolled back', async () => {
  const network = new MemoryNetwork({ roundTripSeconds: 0.15 });
  const room = new Room({ game, hashInterval: 1 });
  const desyncs = [];
  room.onDesync((desync) => desyncs.push(desync));
  const clients = [0, 1].map(() => new LockstepClient({ game, transport: network.createTransport(room) }));
  const hashes = clients.map((client) => {
    const own = new Map();
    client.onHash(({ tickCount, hash }) => own.set(tickCount, hash));
    return own;
  });
  room.onTick((tickCount) => tickCount % 10 === 0 && clients[tickCount / 10 - 1]?.send(light));
  while (clients.some((client) => client.confirmedTickCount < 50 && !client.error)) {
    for (const each of [network, room, ...clients]) each.update(1 / 60);
    await Promise.all([room, ...clients].map(({ simulation }) => simulation.whenReady()));
  }
  expect([desyncs, clients.map(({ error }) => error)]).toEqual([[], [undefined, undefined]]);
  expect(hashes[0].get(50)).toBe(hashes[1].get(50) ?? 'missing');
  expect(clients.map(({ stats }) => stats.rollbacks > 1)).toEqual([true, true]);
  const { burningCount, burntCount } = clients[0].simulation.get(fire);
  expect(burningCount + burntCount).toBe(2);
  for (const each of [...clients, room]) each.dispose();
});
