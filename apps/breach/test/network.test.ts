import { LockstepClient, MemoryNetwork, Room } from '@orrery/lockstep';
import { Random } from '@orrery/maths';
import { expect, it } from 'vitest';
import { game, plantCharge, steer, useDoor } from '../src/index.js';
import { registry } from '../src/rules/registry.js';
import { entitiesWith, worldOf } from '../src/rules/world.js';

it('keeps reckless players in step through fire, breaches and a late join', () => {
  const room = new Room({ game, seed: 3 });
  const network = new MemoryNetwork({ seed: 1, roundTripSeconds: 0.12, jitterSeconds: 0.03 });
  const random = Random.create(5);
  const clients = [];
  const desyncs = [];
  const hashes = new Map();
  for (let frame = 0; frame < 20 * 30; frame++) {
    if (frame === 0 || frame === 15 * 30) {
      const client = new LockstepClient({ game, transport: network.createTransport(room), mode: 'predict' });
      client.onRefused(() => {});
      client.onDesync((desync) => desyncs.push(desync));
      client.onHash(({ tickCount, hash }) => hashes.set(tickCount, [...(hashes.get(tickCount) ?? []), hash]));
      clients.push(client);
    }
    for (const client of clients) {
      if (client.status !== 'playing' || !Random.chance(random, 0.1)) continue;
      const [x, y, aim] = [Random.int(random, -1, 2), Random.int(random, -1, 2), Random.int(random, 0, 64)];
      client.setInput(steer, { x, y, aim, isSpraying: aim < 16, isWorking: aim > 48 });
      client.send(aim % 2 ? useDoor : plantCharge);
    }
    for (const part of [network, room, ...clients]) part.update(1 / 30);
  }
  const shared = [...hashes.values()].filter((seen) => seen.length === 2);
  expect(shared.length).toBeGreaterThan(10);
  expect([shared.filter(([first, second]) => first !== second), desyncs]).toEqual([[], []]);
  expect(clients[0].stats.rollbacks).toBeGreaterThan(0);
  const world = worldOf(clients[1].simulation);
  expect(entitiesWith(world, registry.player)).toHaveLength(2);
  expect(entitiesWith(world, registry.hole).length).toBeGreaterThan(0);
});
