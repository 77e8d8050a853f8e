import { LockstepClient, MemoryNetwork, Room } from '@orrery/lockstep';
import { Random } from '@orrery/maths';
import type { Row } from '../../measure.js';
import { act, busyGame, PLAYERS } from './world.js';

const FRAME_SECONDS = 1 / 60;
const SECONDS = 10;
const LARGE_STATIONS = 16;

/** Bytes for one of four players: a second in each direction, and once on joining. */
function trafficOf(stations: number): { sent: number; received: number; joining: number } {
  const game = busyGame(stations);
  const room = new Room({ game });
  const network = new MemoryNetwork({ roundTripSeconds: 0.15, jitterSeconds: 0.02 });
  const clients = PLAYERS.map(
    () => new LockstepClient({ game, transport: network.createTransport(room), mode: 'wait' }),
  );
  for (const client of clients) client.onRefused(() => {});
  const random = Random.create(3);
  const play = (seconds: number): { sent: number; received: number } => {
    for (let frame = 0; frame < seconds / FRAME_SECONDS; frame++) {
      for (const client of clients) act(client, random, FRAME_SECONDS);
      for (const each of [network, room, ...clients]) each.update(FRAME_SECONDS);
    }
    const meanOf = (key: 'bytesSent' | 'bytesReceived'): number =>
      clients.reduce((sum, { stats }) => sum + stats[key], 0) / clients.length;
    return { sent: meanOf('bytesSent'), received: meanOf('bytesReceived') };
  };
  const joined = play(0.2);
  const [before, after] = [play(1), play(SECONDS)];
  if (clients.some(({ status }) => status !== 'playing')) throw new Error('a client has dropped out');
  return {
    sent: (after.sent - before.sent) / SECONDS,
    received: (after.received - before.received) / SECONDS,
    joining: joined.received,
  };
}

export function measureTraffic(): Omit<Row, 'name'> {
  const [small, large] = [trafficOf(1), trafficOf(LARGE_STATIONS)];
  return {
    unit: `bytes a second for each player, in a world of ${LARGE_STATIONS} stations`,
    ours: large.sent + large.received,
    baseline: small.sent + small.received,
    baselineName: 'one station',
    target: 1.05,
    details: {
      'sent, bytes a second': large.sent,
      'received, bytes a second': large.received,
      'joining one station, bytes': small.joining,
      [`joining ${LARGE_STATIONS} stations, bytes`]: large.joining,
    },
  };
}
