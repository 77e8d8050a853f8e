import { Random } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { createTable, expectAgreement, faulty, replayed, shoot, stateOf, steer } from './arena.js';

const seeds = Array.from({ length: Number(process.env.ORRERY_SEEDS ?? 2) }, (_, seed) => seed);

describe.each([
  { name: 'with an authority', setup: {} },
  { name: 'with no authority', setup: { game: undefined } },
])('$name', ({ setup }) => {
  it.each(seeds)(
    'drops, pauses, full buffers, desyncs, joins and departures end in agreement: %i',
    (seed) => {
      const random = Random.create(seed);
      const pick = (items) => items[Random.int(random, 0, items.length)];
      const table = createTable({
        ...setup,
        maxPlayers: 100,
        hashInterval: pick([1, 5, 40]),
        network: { seed, jitterSeconds: 0.06 },
      });
      const sent = new Map();
      let isWild = true;
      const congested = (connection) => ({
        ...connection,
        get bufferedBytes() {
          return isWild && Random.chance(random, 0.3) ? 300_000 : 0;
        },
      });
      const { accept } = table.room;
      table.room.accept = (connection) => accept.call(table.room, congested(connection));
      // Two who are always there and right, so that the world is never lost or outvoted for good.
      const steady = table.seat(2);
      const others = [];
      const join = () => {
        const wrongTick = table.room.tickCount + Random.int(random, 20, 300);
        const client = table.join({
          mode: pick(['wait', 'predict']),
          game: faulty((tick) => isWild && tick === wrongTick),
        });
        others.push(client);
        sent.set(client, []);
      };
      table.run(25, (frame) => {
        if (frame % 20 > 0) return;
        if (others.length < 2) return join();
        const client = pick(others);
        pick([
          () => client.transport.disconnect(pick([0, 0, 1, 4])),
          () => table.suspended[pick(['add', 'delete', 'delete'])](client),
          () => Random.chance(random, 0.3) && others.splice(others.indexOf(client), 1)[0].dispose(),
          () => pick([client, ...steady]).setInput(steer, frame % 9),
          () => sent.get(client).push(frame) && client.send(shoot, frame),
        ])();
      });
      isWild = false;
      table.suspended.clear();
      table.run(10);

      expectAgreement(table.room, steady);
      const shots = stateOf(steady[0]).shots.map(([, id]) => id);
      const [tick, hash] = [...steady[0].hashes].findLast(([each]) => each < table.room.tickCount - 10);
      for (const client of others) {
        expect([client.error, client.status]).toEqual([undefined, 'playing']);
        expect(client.hashes.get(tick)).toBe(hash);
        expect(shots.filter((id) => sent.get(client).includes(id))).toEqual(sent.get(client));
        expect(replayed(client.toRecordings().at(-1)).tickCount).toBe(client.confirmedTickCount);
      }
      expect(table.desyncs.filter(({ player }) => player < 2)).toEqual([]);
    },
  );
});
