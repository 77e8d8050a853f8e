import { createWebSocketTransport, LockstepClient } from '@orrery/lockstep';
import { formatHash, Random } from '@orrery/maths';
import game, { act, ecs, registry } from './quarry.js';

const FRAME_SECONDS = 0.02;

/**
 * Plays, in a page or a process, until `ticks` have passed since all `players` were there. On the way it breaks its
 * connection once.
 */
export default async function play(
  { url, mode, players, ticks },
  createTransport = createWebSocketTransport,
) {
  const sockets = createTransport(url);
  let connection;
  const transport = { connect: (receiver) => (connection = sockets.connect(receiver)) };
  const client = new LockstepClient({ game, mode, transport });
  const [hashes, statuses] = [{}, []];
  client.onHash(({ tickCount, hash }) => (hashes[tickCount] = formatHash(hash)));
  client.onStatus((status) => statuses.push(status));
  const random = Random.create(mode.length);
  async function playUntil(isDone) {
    while (!isDone()) {
      if (client.error) throw client.error;
      act(client, random, FRAME_SECONDS, 0.3);
      await new Promise((resolve) => setTimeout(resolve, 1000 * FRAME_SECONDS));
      client.update(FRAME_SECONDS);
    }
  }
  const context = client.simulation.get(ecs);
  const hasScored = (entity) => context.get(entity, registry.score) > 0;
  const scorers = context.createGroup({ include: [registry.score] });
  await playUntil(() => scorers.toArray().filter(hasScored).length === players);
  const from = client.confirmedTickCount;
  connection.close();
  await playUntil(() => statuses.includes('reconnecting') && client.status === 'playing');
  await playUntil(() => client.confirmedTickCount >= from + ticks);
  // It keeps its seat, so that the others still count it however slow they are.
  return { hashes, player: client.player };
}
